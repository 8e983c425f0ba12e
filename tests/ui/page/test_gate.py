import httpx
import pytest

from groupsketch.ui import gate
from groupsketch.ui.editor import routes


@pytest.fixture
def bystander(stand_in):
    """A server of ours that no request should reach: its address, and what did reach it."""
    reached = []
    return stand_in(lambda path, *_: (reached.append(path), (200, "{}"))[1]), reached


@pytest.mark.parametrize(
    ("method", "route"),
    [
        ("GET", "deep_link?session_hash=x"),
        ("GET", "runs"),
        ("POST", "run/export"),
        ("POST", "api/export"),
        ("POST", "process_recording"),
        ("POST", "component_server"),
    ],
)
def test_routes_that_save_sessions_or_skip_the_queue_are_gone(public, method, route):
    reply = httpx.request(method, f"{public}gradio_api/{route}")
    assert (reply.status_code, reply.json()) == (404, {"detail": "Not found."})


def test_the_server_fetches_no_address(public, bystander):
    address, reached = bystander
    file = {"path": f"{address}/a.svg", "meta": {"_type": "gradio.FileData"}}
    for route in ("queue/join", "call/open", "call/v2/open"):
        call = {"data": [file], "fn_index": 0, "session_hash": "x"}
        reply = httpx.post(f"{public}gradio_api/{route}", json=call)
        assert reply.status_code == 400
        assert "fetches no addresses" in reply.text
    for route in ("file", "proxy"):
        assert httpx.get(f"{public}gradio_api/{route}={address}/a.svg").status_code == 404
    assert not reached


def test_files_outside_the_app_are_not_served(public, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    assert httpx.get(f"{public}gradio_api/file={tmp_path}/private.txt").status_code == 403


@pytest.mark.parametrize("route", ["gradio_api/upload", "editor/bake", "gradio_api/queue/join"])
def test_an_oversized_request_is_refused_even_with_no_stated_length(public, monkeypatch, route):
    monkeypatch.setattr(gate, "MAX_REQUEST_BYTES", 1000)
    reply = httpx.post(f"{public}{route}", content=iter([bytes(600)] * 2))
    assert reply.status_code == 413


def test_a_private_copy_answers_only_to_its_own_name(laptop, public):
    renamed = {"Host": "sketch.invalid"}
    assert httpx.get(f"{laptop}config").status_code == 200
    assert httpx.get(f"{laptop}config", headers=renamed).status_code == 403
    assert httpx.get(f"{public}config", headers=renamed).status_code == 200


def test_nothing_is_recorded(public):
    config = httpx.get(f"{public}config").json()
    assert config["analytics_enabled"] is False
    assert config["run_history"] is False


def test_calls_that_skip_the_queue_are_turned_away_when_too_many_wait(public, monkeypatch):
    call = {"url": f"{public}editor/example", "json": {"name": "fetch"}, "timeout": 60}
    assert httpx.post(**call).json()["title"] == "Fetch"
    monkeypatch.setattr(routes, "MAX_CALLS", 0)
    assert httpx.post(**call).status_code == 429
