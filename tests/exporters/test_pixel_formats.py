"""Videos, GIF, WebP and PNGs, read back by the ffmpeg program and by Pillow."""

import json
import subprocess
import zipfile

import numpy as np
import pytest
from PIL import Image, ImageSequence

from groupsketch.core.document.groups import Group, Key
from groupsketch.exporters.pixels import video
from tests.builders import polygon, project_of
from tests.exporters.scenes import CHECKED, FPS, FRAMES, SIZE, expected, sampler, worst_patch


def by_ffmpeg(path, height, *decoder):
    command = ["ffmpeg", "-v", "error", *decoder, "-i", path, "-fps_mode", "passthrough"]
    raw = subprocess.check_output([*command, "-f", "rawvideo", "-pix_fmt", "rgba", "-"])
    return np.frombuffer(raw, np.uint8).reshape(-1, height, SIZE, 4)


def probed(path):
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_format", path]
    report = json.loads(subprocess.check_output(command))
    return report["streams"][0] | report["format"]


def by_pillow(path):
    """The frames, and their delays in milliseconds."""
    with Image.open(path) as file:
        pairs = [
            (np.asarray(frame.convert("RGBA")), frame.info["duration"])
            for frame in ImageSequence.Iterator(file)
        ]
    return tuple(zip(*pairs, strict=True))


@pytest.mark.parametrize(
    ("name", "background", "decoder"),
    [("mp4", None, []), ("webm", None, []), ("webm", "transparent", ["-c:v", "libvpx-vp9"])],
)
def test_a_video_shows_the_frames(exported, name, background, decoder):
    frames = by_ffmpeg(exported(name, background=background), 214, *decoder)
    assert len(frames) == FRAMES
    for index in CHECKED:
        assert worst_patch(frames[index, :213], expected(index, background)) < 40
    assert frames[0, 28, 244] == pytest.approx([0x2A, 0x7D, 0xE1, 255], abs=4)


@pytest.mark.parametrize("name", ["mp4", "webm"])
def test_the_settings_for_large_frames_show_them_too(exported, monkeypatch, name):
    monkeypatch.setattr(video, "_LARGE_FRAME", 0)
    assert worst_patch(by_ffmpeg(exported(name), 214)[-1, :213], expected(FRAMES - 1)) < 40


def test_an_mp4_is_what_phones_play(exported):
    path = exported("mp4", size=333)
    facts = probed(path)
    assert (facts["codec_name"], facts["pix_fmt"]) == ("h264", "yuv420p")
    assert (facts["width"], facts["height"]) == (334, 222)
    assert (facts["color_space"], facts["color_range"]) == ("bt709", "tv")
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


@pytest.mark.parametrize("name", ["mp4", "webm"])
@pytest.mark.parametrize("fps", [None, 10, 29.97])
def test_a_video_keeps_its_duration_at_any_rate(exported, name, fps):
    facts = probed(exported(name, fps=fps, size=32))
    assert float(facts["duration"]) == pytest.approx(FRAMES / FPS, abs=0.005)


def test_a_gif_shows_the_frames_in_the_drawing_s_own_colours(exported):
    frames = by_ffmpeg(exported("gif"), 213)
    assert len(frames) == FRAMES
    for index, pixels in enumerate(frames):
        assert worst_patch(pixels, expected(index)) < 12
        assert pixels[28, 244].tolist() == [0x2A, 0x7D, 0xE1, 255]
        assert pixels[80, 5].tolist() == [0xFD, 0xF6, 0xE3, 255]
        assert np.array_equal(pixels[:70], frames[0, :70]), "what stands still must not flicker"


def test_a_gif_copes_with_more_inks_than_its_palette_holds(exported):
    colours = [f"#{r:02x}{g:02x}80" for r in range(0, 240, 12) for g in range(0, 240, 12)]
    corners = np.array([(0, 0), (12, 0), (12, 12), (0, 12)])
    tiles = [
        polygon(colour, *corners + 12 * np.array(divmod(n, 20)), fill=colour, width=0)
        for n, colour in enumerate(colours)
    ]
    project = project_of(*tiles, frames=2)
    frames, _ = by_pillow(exported("gif", project))
    assert worst_patch(frames[0], expected(0, project=project)) < 20


def test_a_transparent_gif_leaves_no_trail_and_no_fringe(exported):
    for index, pixels in enumerate(by_pillow(exported("gif", background="transparent"))[0]):
        alpha = expected(index, "transparent")[..., 3]
        assert not pixels[alpha == 0, 3].any()
        assert pixels[alpha > 128, 3].all()
        dot = pixels[16:40, 278:302]
        assert dot[dot[..., 3] > 0, :3].max() < 40
        glass = np.s_[96:128, 42:60]
        assert worst_patch(pixels[glass], expected(index)[glass]) < 12


@pytest.mark.parametrize("name", ["gif", "webp"])
@pytest.mark.parametrize(("fps", "count"), [(None, 72), (7, 21), (60, 180)])
def test_delays_add_up_to_the_true_duration(exported, name, fps, count):
    _, delays = by_pillow(exported(name, sampler(frames=72), fps=fps, size=16))
    assert sum(delays) == 3000
    assert np.abs(np.cumsum(delays) - np.linspace(0, 3000, len(delays) + 1)[1:]).max() <= 5
    if name == "gif":
        assert min(delays) >= 20, "browsers slow down anything quicker"
        count = min(count, 150)
    assert len(delays) == count


@pytest.mark.parametrize("fps", [8, 60])
def test_another_rate_keeps_the_first_and_the_last_pose(exported, fps):
    frames, _ = by_pillow(exported("webp", fps=fps))
    assert np.array_equal(frames[0], expected(0))
    assert np.array_equal(frames[-1], expected(FRAMES - 1))


@pytest.mark.parametrize(
    ("name", "loop", "count"),
    [("gif", True, 0), ("gif", False, None), ("webp", True, 0), ("webp", False, 1)],
)
def test_looping(exported, name, loop, count):
    with Image.open(exported(name, loop=loop, size=16)) as file:
        assert file.info.get("loop") == count


@pytest.mark.parametrize("name", ["gif", "webp"])
@pytest.mark.parametrize("background", [None, "transparent"])
def test_frames_that_are_empty_or_alike_keep_their_time(exported, name, background):
    gone = Group(id="g", name="g", shapes=("a",), keys=(Key(frame=1, opacity=0),))
    project = project_of(polygon("a", (9, 9), (99, 9), (9, 99)), groups=[gone], frames=6)
    frames, delays = by_pillow(exported(name, project, background=background))
    assert sum(delays) == 250
    assert worst_patch(frames[-1], expected(5, background, project)) == 0


@pytest.mark.parametrize("background", [None, "transparent"])
def test_lossless_formats_hold_the_exact_frames(exported, background):
    webp, _ = by_pillow(exported("webp", background=background))
    with (
        zipfile.ZipFile(exported("png-frames", background=background)) as archive,
        Image.open(exported("sprites", background=background)) as sheet,
    ):
        names = archive.namelist()
        assert names == sorted(names)
        assert len(names) == FRAMES
        cut = json.loads(sheet.text["sprites"])
        assert cut == {"frames": FRAMES, "columns": 4, "width": SIZE, "height": 213, "fps": FPS}
        for index in CHECKED:
            left, top = index % 4 * SIZE, index // 4 * 213
            for picture in (
                Image.fromarray(webp[index]),
                Image.open(archive.open(names[index])),
                Image.open(exported("png", background=background, frame=index)),
                sheet.crop((left, top, left + SIZE, top + 213)),
            ):
                assert worst_patch(picture, expected(index, background)) == 0
