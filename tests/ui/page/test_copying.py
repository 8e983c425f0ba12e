"""Copying a move in the page and over HTTP, from a video of another example's figure."""

import pytest
from gradio_client import Client, handle_file

from groupsketch import api
from groupsketch.core.saving.project_file import project_from_json, project_to_json
from tests.ui.conftest import PATIENCE_MS

EXAMPLES = {example.name: api.load(example.project_path) for example in api.examples()}
BEAR = EXAMPLES["sticker"].group("bear").changed(behaviours=(), keys=())
STILL = EXAMPLES["sticker"].changed(story={}, loop="once").with_group(BEAR)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    dancer = EXAMPLES["dancer"]
    girl = next(group for group in dancer.groups if group.limbs)
    alone = dancer.changed(shapes=dancer.shapes_of(girl), groups=[girl], story={})
    path = tmp_path_factory.mktemp("video") / "dance.webm"
    return api.export(alone, path, api.ExportOptions(size=320, fps=4))


def is_posed(project):
    return any(limb.keys for limb in project.group("bear").limbs)


def test_a_trimmed_video_poses_the_chosen_figure_in_one_undo_step(visitor, video):
    visitor.open(STILL)
    visitor.step("Refine")
    visitor.page.get_by_text("Copy a move").click()
    visitor.page.locator("#performance select").select_option(label="bear")
    with visitor.page.expect_response("**/upload*", timeout=PATIENCE_MS):
        visitor.page.locator("#performance input[type=file]").set_input_files(video)
    visitor.field("From (s)").fill("1")
    visitor.field("To (s)").fill("3")
    visitor.press("Copy the move")
    visitor.reads("refine", "of the video to bear")
    assert is_posed(visitor.project)
    visitor.undo()
    assert not is_posed(visitor.project)


def test_the_endpoint_streams_the_result(public, video):
    client = Client(public, token=False, analytics_enabled=False)
    arguments = project_to_json(STILL), handle_file(video), "bear", 0, 2
    last = client.predict(*arguments, api_name="/mimic")
    client.close()
    assert last["fraction"] == 1
    assert is_posed(project_from_json(last["project"]))
