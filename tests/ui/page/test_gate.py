import threading
from concurrent.futures import ThreadPoolExecutor

import gradio as gr
import httpx
import pytest
from starlette.middleware import Middleware

from groupsketch.ui import gate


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


@pytest.mark.parametrize("route", ["upload", "component_server", "queue/join"])
def test_an_oversized_request_is_refused_even_with_no_stated_length(public, monkeypatch, route):
    monkeypatch.setattr(gate, "MAX_REQUEST_BYTES", 1000)
    reply = httpx.post(f"{public}gradio_api/{route}", content=iter([bytes(600)] * 2))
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


def test_calls_that_skip_the_queue_wait_their_turn_or_are_turned_away(serve, monkeypatch):
    monkeypatch.setattr(gate, "MAX_RUNNING_CALLS", 2)
    monkeypatch.setattr(gate, "MAX_WAITING_CALLS", 1)
    entered, release = threading.Semaphore(0), threading.Event()

    def hold(_):
        entered.release()
        return release.wait(60)

    with gr.Blocks(analytics_enabled=False) as blocks:
        component = gr.HTML(server_functions=[hold])
    address = serve(blocks, app_kwargs={"middleware": [Middleware(gate.Gate, public=True)]})
    call = {"data": 1, "component_id": component._id, "session_hash": "x", "fn_name": "hold"}
    refused = threading.Event()

    def post(_):
        reply = httpx.post(f"{address}gradio_api/component_server", json=call, timeout=60)
        if reply.status_code == 503:
            refused.set()
        return reply.status_code

    with ThreadPoolExecutor(4) as pool:
        statuses = pool.map(post, range(4))
        assert refused.wait(60)
        assert [entered.acquire(timeout=wait) for wait in (60, 60, 0.2)] == [True, True, False]
        release.set()
        assert sorted(statuses) == [200, 200, 200, 503]
