"""SVG and Lottie, read back by resvg and rlottie. Their play in a browser is tested beside this."""

import io
import json
import zipfile

import numpy as np
import pytest
import resvg_py
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from PIL import Image
from rlottie_python import LottieAnimation

from groupsketch.core.document.groups import Group, Key
from groupsketch.core.errors import LimitError
from groupsketch.exporters.vector import layers
from groupsketch.exporters.vector.svg_markup import number
from groupsketch.exporters.vector.tracks import Track
from tests.builders import ellipse, project_of
from tests.exporters.scenes import (
    CHECKED,
    FPS,
    FRAMES,
    HOSTILE,
    expected,
    hostile_project,
    sampler,
    worst_patch,
)


def by_resvg(svg):
    return Image.open(io.BytesIO(resvg_py.svg_to_bytes(svg.decode(), skip_system_fonts=True)))


def by_rlottie(path, frame):
    with LottieAnimation.from_data(path.read_text()) as player:
        size, content = player.lottie_animation_get_size(), player.lottie_animation_render(frame)
    return Image.frombytes("RGBA", size, content, "raw", "BGRa")


@pytest.mark.parametrize("background", [None, "transparent", "#0050ff80"])
def test_svg_frames_show_the_frames(exported, background):
    with zipfile.ZipFile(exported("svg-frames", background=background)) as archive:
        frames = [archive.read(name) for name in archive.namelist()]
    assert len(frames) == FRAMES
    for index in CHECKED:
        assert worst_patch(by_resvg(frames[index]), expected(index, background)) < 24
    assert exported("svg-frame", background=background, frame=6).read_bytes() == frames[6]


def test_an_animated_svg_is_its_first_frame_where_nothing_animates(exported):
    assert worst_patch(by_resvg(exported("svg").read_bytes()), expected(0)) < 24


@pytest.mark.parametrize("background", [None, "transparent"])
def test_rlottie_plays_the_frames(exported, background):
    path = exported("lottie", background=background)
    for index in CHECKED:
        assert worst_patch(by_rlottie(path, index), expected(index, background)) < 32


@pytest.mark.parametrize("fps", [8, 48])
def test_lottie_keeps_its_duration_and_its_ending_at_another_rate(exported, fps):
    path = exported("lottie", fps=fps)
    lottie = json.loads(path.read_text())
    assert (lottie["fr"], lottie["op"]) == (fps, FRAMES / FPS * fps)
    assert worst_patch(by_rlottie(path, lottie["op"] - 1), expected(FRAMES - 1)) < 32


def test_dotlottie_wraps_the_same_animation(exported):
    with zipfile.ZipFile(exported("dotlottie", loop=False)) as archive:
        [entry] = json.loads(archive.read("manifest.json"))["animations"]
        assert entry["loop"] is False
        assert archive.read(f"animations/{entry['id']}.json") == exported("lottie").read_bytes()


@pytest.mark.parametrize("name", ["svg", "lottie"])
def test_still_and_rolling_shapes_are_written_once(exported, name):
    wheels = [ellipse(f"s{n}", 60 + n, 90, 10 + n) for n in range(20)]
    roll = Group(
        id="wheel",
        name="wheel",
        shapes=tuple(shape.id for shape in wheels[:10]),
        keys=(Key(frame=199, x=120, rotation=720),),
    )
    still = exported(name, project_of(*wheels, frames=200)).stat().st_size
    assert (
        exported(name, project_of(*wheels, groups=[roll], frames=200)).stat().st_size < still + 999
    )


def test_too_much_bending_is_refused(exported, monkeypatch):
    monkeypatch.setattr(layers, "MAX_KEYED_POINTS", 2_000)
    exported("svg")
    with pytest.raises(LimitError, match="keyed points"):
        exported("svg", sampler(boil=1))


@pytest.mark.parametrize("name", ["svg", "svg-frame"])
def test_markup_stays_text_in_svg(exported, name):
    root = etree.fromstring(exported(name, hostile_project()).read_bytes())
    words = HOSTILE.translate(dict.fromkeys([0, 0x1B, 0xFFFF], " "))
    assert root.findtext("{*}title") == root.findtext("{*}desc") == words
    assert set(root.xpath("//@data-name")) == {words}
    assert not root.xpath("//*[local-name()='script' or local-name()='img' or @onload]")


def test_markup_stays_text_in_lottie(exported):
    text = exported("lottie", hostile_project()).read_text()
    assert not set("<>&\0") & set(text)
    assert json.loads(text)["nm"] == json.loads(text)["layers"][0]["nm"] == HOSTILE


@given(st.lists(st.floats(-50, 50), min_size=1, max_size=40), st.floats(0.01, 20))
def test_a_track_stays_within_its_tolerance(values, tolerance):
    track = Track.through(np.array(values), tolerance)
    played = np.interp(np.arange(len(values)), track.frames, track.values)
    assert np.abs(played - values).max() <= tolerance + 1e-4


@pytest.mark.parametrize(
    ("value", "decimals", "written"),
    [(0.5, 3, ".5"), (100, 1, "100"), (100, 0, "100"), (-0.001, 2, "0"), (-10.04, 1, "-10")],
)
def test_numbers_have_no_needless_digits(value, decimals, written):
    assert number(value, decimals) == written
