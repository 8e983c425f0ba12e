"""Exports as Chromium and lottie-web play them."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from groupsketch.core.saving.link import project_from_html
from groupsketch.motion.bake import bake
from tests.exporters.scenes import (
    CHECKED,
    FPS,
    FRAMES,
    SIZE,
    expected,
    hostile_project,
    sampler,
    shaded,
    worst_patch,
)

LOTTIE_WEB = Path(__file__).parents[2] / "node_modules/lottie-web/build/player/lottie.min.js"
SEEK = "(svg, time) => { svg.pauseAnimations(); svg.setCurrentTime(time); }"


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 640, "height": 480}, offline=True) as context:
        yield context.new_page()


def show(page, folder, markup):
    (folder / "page.html").write_text(f'<body style="margin: 0">{markup}')
    page.goto((folder / "page.html").as_uri())


def seen(page, left=0, top=0):
    clip = {"x": left, "y": top, "width": SIZE, "height": 213}
    return Image.open(io.BytesIO(page.screenshot(clip=clip, omit_background=True)))


@pytest.mark.parametrize(
    ("background", "fields"),
    [(None, {}), ("transparent", {}), (None, {"loop": "seamless", "boil": 1})],
)
def test_an_animated_svg_shows_the_frames_and_repeats(page, exported, background, fields):
    project = sampler(**fields)
    frames = bake(project).frames
    page.goto(exported("svg", project, background=background).as_uri())
    for index in (0, frames // 2, frames - 1, frames + 3):
        page.eval_on_selector("svg", SEEK, index / FPS)
        assert worst_patch(seen(page), expected(index % frames, background, project)) < 32


@pytest.mark.parametrize("name", ["svg", "gif", "webp"])
def test_it_plays_to_its_end_in_an_img_tag(page, exported, tmp_path, name):
    show(page, tmp_path, f'<img src="{exported(name, loop=False).name}">')
    last = expected(FRAMES - 1)
    for _ in range(200):
        if worst_patch(seen(page), last) < 32:
            break
    page.wait_for_timeout(150)
    assert worst_patch(seen(page), last) < 32


@pytest.mark.parametrize(("name", "background"), [("mp4", None), ("webm", "transparent")])
def test_a_video_shows_the_frames_in_their_colours(page, exported, tmp_path, name, background):
    show(page, tmp_path, f'<video src="{exported(name, background=background).name}">')
    page.wait_for_function("document.querySelector('video').readyState === 4")
    seek = """(video, time) => new Promise((shown) => {
        const wait = () => video.requestVideoFrameCallback((_, frame) =>
            Math.abs(frame.mediaTime - time) < 0.005 ? shown() : wait());
        wait();
        video.currentTime = time + 0.01;
    })"""
    for index in reversed(CHECKED):
        page.eval_on_selector("video", seek, index / FPS)
        picture = seen(page).convert("RGBA")
        assert worst_patch(picture, expected(index, background)) < 40
        # Without a GPU, Chromium takes a few levels off a strong blue.
        assert (
            np.abs(np.asarray(picture)[28, 244] - [0x2A, 0x7D, 0xE1, 255]) <= [4, 4, 9, 0]
        ).all()


@pytest.mark.parametrize("name", ["svg", "svg-frame"])
def test_gradients_follow_their_shapes_in_svg(page, exported, name):
    still = name == "svg-frame"
    page.goto(exported(name, shaded(), frame=FRAMES - 1 if still else None).as_uri())
    for index in CHECKED[-1:] if still else CHECKED:
        page.eval_on_selector("svg", SEEK, index / FPS)
        assert worst_patch(seen(page), expected(index, project=shaded())) < 24


@pytest.mark.parametrize("scene", [sampler, shaded])
@pytest.mark.parametrize(("renderer", "background"), [("svg", None), ("canvas", "transparent")])
def test_lottie_web_shows_the_frames(page, exported, tmp_path, renderer, background, scene):
    show(page, tmp_path, f'<div style="width: {SIZE}px; height: 213px"></div>')
    page.add_script_tag(path=LOTTIE_WEB)
    page.evaluate(
        """([renderer, animationData]) => new Promise((loaded) => {
            const container = document.querySelector("div");
            window.player = lottie.loadAnimation(
                { container, renderer, animationData, autoplay: false });
            player.addEventListener("DOMLoaded", () => loaded());
        })""",
        [renderer, json.loads(exported("lottie", scene(), background=background).read_text())],
    )
    for index in CHECKED:
        page.evaluate("frame => player.goToAndStop(frame, true)", index)
        assert worst_patch(seen(page), expected(index, background, scene())) < 32


def test_the_web_page_plays_offline_and_keeps_markup_as_text(page, exported):
    requests, faults = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    path = exported("html", hostile_project())
    page.goto(path.as_uri())
    page.wait_for_function("() => document.querySelector('input').value > 0")
    box = page.locator("main > svg").bounding_box()
    page.locator("main > svg").evaluate("(svg, y) => svg.style.translate = `0 ${-y}px`", box["y"])
    page.get_by_role("button", name="Pause").click()
    for index in CHECKED:
        page.get_by_label("Frame").fill(str(index))
        assert worst_patch(seen(page, box["x"]), expected(index)) < 32
    expect(page.get_by_role("button")).to_have_text("Play")
    assert "<script>ran()</script>" in page.inner_text("h1")
    assert page.locator("script").count() == 2
    assert (requests, faults) == ([path.as_uri()], [])
    assert project_from_html(path.read_bytes()) == hostile_project()
