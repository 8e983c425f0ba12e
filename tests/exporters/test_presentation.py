"""Entrances, draw-on, text and the camera at every frame, as other programs play them."""

import io

import av
import pytest
from PIL import Image

from groupsketch import api
from groupsketch.exporters.painting import paint
from tests.builders import ball_and_box
from tests.exporters.scenes import worst_patch
from tests.exporters.test_in_browser import SEEK
from tests.exporters.test_vector_formats import by_rlottie

FRAMES, SIZE = 16, 256
OPTIONS = api.ExportOptions(size=SIZE)


@pytest.fixture(scope="module")
def explainer():
    """The project, and its frames as we paint them."""
    project = api.add_text(ball_and_box(frames=FRAMES), "Go")
    kinds = {"ball": "pop", "box": "draw", project.groups[-1].id: "draw"}
    for frame, (name, kind) in enumerate(kinds.items()):
        entrance = api.Transition(kind=kind, frame=2 * frame, length=6)
        exit = api.Transition(kind="slide", frame=11, length=4) if name == "ball" else None
        project = project.with_group(project.group(name).changed(entrance=entrance, exit=exit))
    project = project.changed(camera=api.Camera(keys=[api.CameraKey(frame=15, x=12, zoom=1.3)]))
    animation = api.bake(project)
    return project, [Image.fromarray(paint(animation, frame, SIZE)) for frame in range(FRAMES)]


def worst(played, painted):
    return max(worst_patch(*pair) for pair in zip(played, painted, strict=True))


def test_in_rlottie(explainer, tmp_path):
    project, painted = explainer
    path = api.export(project, tmp_path / "a.json", api.ExportOptions(size=SIZE, format="lottie"))
    assert worst([by_rlottie(path, frame) for frame in range(FRAMES)], painted) < 32


def test_in_ffmpeg(explainer, tmp_path):
    project, painted = explainer
    with av.open(api.export(project, tmp_path / "a.mp4", OPTIONS)) as video:
        played = [frame.to_image().convert("RGBA") for frame in video.decode(video=0)]
    assert worst(played, painted) < 32


def test_as_svg_in_chromium(explainer, tmp_path, browser):
    project, painted = explainer
    played = []
    with browser.new_page(viewport={"width": SIZE, "height": SIZE}) as page:
        page.goto(api.export(project, tmp_path / "a.svg", OPTIONS).as_uri())
        for frame in range(FRAMES):
            page.eval_on_selector("svg", SEEK, frame / project.fps)
            played.append(Image.open(io.BytesIO(page.screenshot())).convert("RGBA"))
    assert worst(played, painted) < 32
