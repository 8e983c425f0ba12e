import io
import json
from contextlib import closing

import httpx
import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError
from PIL import Image

from groupsketch.core.errors import InputError, UnavailableError
from groupsketch.core.saving.project_file import project_from_json, project_to_json
from groupsketch.motion.bake import bake
from groupsketch.ui.deployment import Deployment
from groupsketch.ui.refining.refiner import Refiner
from groupsketch.workflow.examples import examples
from groupsketch.workflow.refining import RefineOptions
from groupsketch.workflow.running.remote import refine_remotely
from tests.builders import ball_and_box

PROJECT = ball_and_box(frames=12, title="Ball & <box>")
TEXT = project_to_json(PROJECT)


@pytest.fixture(scope="module")
def client(public, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADIO_ANALYTICS_ENABLED", "False")
        folder = tmp_path_factory.mktemp("downloads")
        connected = Client(public, token=False, analytics_enabled=False, download_files=folder)
    with closing(connected):
        yield connected


def by_clip(clip, steps):
    return RefineOptions(clip=clip, steps=steps, frames=4, without=("context",))


def test_only_the_documented_endpoints_are_listed(client):
    listed = client.view_api(return_format="dict")["named_endpoints"]
    assert set(listed) == {"/open", "/plan", "/refine", "/mimic", "/export"}


def test_a_drawing_is_opened_planned_and_exported(client):
    opened = client.predict(handle_file(examples()[0].drawing_path), api_name="/open")
    planned = client.predict(opened["project"], api_name="/plan")
    assert planned["summary"]
    assert any(group.behaviours for group in project_from_json(planned["project"]).groups)
    file = client.predict(planned["project"], "gif", {"size": 64, "fps": 4}, api_name="/export")
    with Image.open(file) as gif:
        assert (max(gif.size), gif.n_frames > 1) == (64, True)


def test_plain_http_is_enough(public):
    endpoint = f"{public}gradio_api/call/v2/export"
    call = {"project": TEXT, "format": "png", "options": {"size": 32}}
    event = httpx.post(endpoint, json=call).json()["event_id"]
    events = httpx.get(f"{endpoint}/{event}", timeout=60).text
    [file] = json.loads(events.split("event: complete\ndata: ")[1])
    assert file["orig_name"] == "ball-box.png"
    assert Image.open(io.BytesIO(httpx.get(file["url"]).content)).size == (32, 32)


@pytest.mark.parametrize(
    ("endpoint", "arguments", "words"),
    [
        ("/export", (TEXT[:-9],), "not JSON"),
        ("/export", ({"format": 1},), "as a string"),
        ("/export", (TEXT, "exe"), "no format 'exe'"),
        ("/export", (TEXT, "gif", {"colour": 1}), "The options are"),
        ("/export", (TEXT, "gif", {"size": 10**6}), "the limit is"),
        ("/plan", (TEXT, "roll", "compatible"), "cannot name a server"),
        ("/plan", (TEXT, "roll", "openai"), "needs an API key"),
        ("/refine", (TEXT, {"model": "tiny"}), "cannot name a model"),
        ("/refine", (TEXT, {"context_model": "tiny"}), "cannot name a model"),
        ("/refine", (TEXT, {"tiny_encoder": "tiny"}), "cannot name a model"),
        ("/refine", (TEXT, {"clip": "clip.gif"}), "cannot name a server's path"),
        ("/refine", (TEXT, {"strength": 99}), "Invalid option: strength"),
    ],
)
def test_a_refusal_names_its_cause(client, endpoint, arguments, words):
    with pytest.raises(AppError, match=words):
        client.predict(*arguments, api_name=endpoint)


def test_a_path_on_the_server_is_not_an_upload(client, clip):
    with pytest.raises(AppError, match="not on the server"):
        client.predict({"path": str(clip)}, api_name="/open")


def test_one_copy_refines_on_another(public, clip):
    refiner = Refiner(Deployment())
    *before, last = refiner.refine(PROJECT, by_clip(clip, 20), public)
    assert last.done and not any(report.done for report in before)
    assert last.project.refinement.settings["steps"] == 20
    assert last.project.shapes == PROJECT.shapes
    ball = bake(last.project).points[-1] - bake(last.project).points[0]
    assert ball[:, 0].max() == pytest.approx(108, abs=3)


def test_a_stop_keeps_the_result_and_frees_the_other_copy(public, clip):
    reports = []
    has_result = lambda: any(report.project.refinement for report in reports)  # noqa: E731
    reports.extend(refine_remotely(PROJECT, by_clip(clip, 20_000), public, has_result))
    assert reports[-1].done
    assert 0 < reports[-1].step < 20_000
    more = by_clip(clip, 2).changed(resume=True)
    for report in refine_remotely(reports[-1].project, more, public):
        # Had the first run gone on, this one would wait out its three minutes.
        assert len(reports) < 150
        reports.append(report)
    assert reports[-1].done and reports[-1].step == reports[-1].steps < 100


def test_the_other_copys_refusal_is_passed_on(public, clip):
    locked = PROJECT.changed(groups=[group.changed(locked=True) for group in PROJECT.groups])
    with pytest.raises(UnavailableError, match="says: There is nothing to refine"):
        list(refine_remotely(locked, by_clip(clip, 1), public))


def test_another_kind_of_server_gets_no_token_and_a_clear_error(stand_in, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_private")
    seen = []
    address = stand_in(lambda _, headers, __: (seen.append(str(headers)), (404, "{}"))[1])
    with pytest.raises(UnavailableError, match="No GroupSketch answers"):
        list(refine_remotely(PROJECT, RefineOptions(), address))
    assert seen
    assert "hf_private" not in "".join(seen)


def test_a_public_copy_sends_nothing_where_a_visitor_says(laptop):
    with pytest.raises(InputError, match="cannot name a server"):
        next(Refiner(Deployment(public=True)).refine(PROJECT, RefineOptions(), laptop))
