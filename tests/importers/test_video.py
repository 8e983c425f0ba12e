import socket
import struct

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from groupsketch.core.errors import InputError, LimitError
from groupsketch.importers import video
from groupsketch.importers.video import Sampling, read_video

GREYS = [0, 60, 120, 180, 240]


def write_clip(path, greys=GREYS, size=(32, 16), rotation=0, **settings):
    frames = [Image.new("RGB", size, (grey,) * 3) for grey in greys]
    if path.suffix in (".gif", ".png", ".webp"):
        frames[0].save(path, save_all=True, append_images=frames[1:], **{"duration": 80} | settings)
        return path
    with av.open(str(path), "w") as container:
        codec = {".webm": "libvpx-vp9", ".avi": "mjpeg"}.get(path.suffix, "h264")
        stream = container.add_stream(codec, rate=12, width=size[0], height=size[1])
        stream.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        if rotation:
            stream.set_display_rotation(rotation)
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_image(frame)))
        container.mux(stream.encode())
    return path


def greys_of(path, most=99):
    return [np.mean(frame) for frame in read_video(path, Sampling(most)).frames]


@pytest.mark.parametrize("kind", ["gif", "png", "webp", "mp4", "mov", "mkv", "webm", "avi"])
def test_each_kind_is_read_whatever_its_name(tmp_path, kind):
    path = write_clip(tmp_path / f"clip.{kind}").rename(tmp_path / "upload")
    assert greys_of(path) == pytest.approx(GREYS, abs=4)
    assert greys_of(path, most=2) == pytest.approx([0, 240], abs=4)
    assert read_video(path, Sampling(1)).fps == pytest.approx(12.25, abs=0.3)


def test_a_span_is_thinned_to_a_frame_rate(tmp_path):
    path = write_clip(tmp_path / "clip.mp4", range(0, 240, 10))
    clip = read_video(path, Sampling(most=99, fps=6, start=0.5, end=1))
    assert (clip.numbers.tolist(), clip.count) == ([6, 8, 10, 12], 24)
    assert [np.mean(frame) for frame in clip.frames] == pytest.approx([60, 80, 100, 120], abs=4)


@pytest.mark.parametrize("kind", ["webm", "mkv"])
def test_matroska_that_ends_before_its_stated_time_is_refused(tmp_path, kind):
    path = write_clip(tmp_path / f"clip.{kind}", range(0, 240, 2))
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(InputError, match="damaged"):
        greys_of(path)


@pytest.mark.parametrize("kind", ["gif", "webp"])
def test_held_frames_keep_their_time(tmp_path, kind):
    greys = [0, 0, 0, 60, 120, 180, 180]
    assert greys_of(write_clip(tmp_path / f"held.{kind}", greys)) == pytest.approx(greys, abs=4)


@pytest.mark.parametrize("durations", [[40, 40, 50, 40, 40], [30, 30, 40, 30, 20], [0] * 5])
def test_rounded_or_missing_delays_are_not_holds(tmp_path, durations):
    assert greys_of(write_clip(tmp_path / "clip.gif", duration=durations)) == GREYS


def test_a_phone_video_is_turned_upright(tmp_path):
    clip = read_video(write_clip(tmp_path / "clip.mp4", rotation=90), Sampling(1))
    assert clip.frames[0].size == (16, 32)


def test_what_is_transparent_shows_the_paper(tmp_path):
    frames = [Image.new("RGBA", (8, 8), (0, 0, 0, alpha)) for alpha in (0, 255)]
    frames[0].save(tmp_path / "clip.png", save_all=True, append_images=frames[1:])
    clip = read_video(tmp_path / "clip.png", Sampling(1), "#ff0000")
    assert clip.frames[0].getpixel((0, 0)) == (255, 0, 0)


@pytest.mark.parametrize("kind", ["gif", "png", "mp4"])
def test_a_still_is_refused(tmp_path, kind):
    with pytest.raises(InputError, match="still picture"):
        greys_of(write_clip(tmp_path / f"still.{kind}", [0]))


@pytest.mark.parametrize("kind", ["gif", "mp4", "webm"])
@pytest.mark.parametrize(
    ("limit", "value"),
    [("MAX_CLIP_FRAMES", 4), ("MAX_FRAME_PIXELS", 511), ("MAX_CLIP_PIXELS", 2559)],
)
def test_limits(tmp_path, monkeypatch, kind, limit, value):
    path = write_clip(tmp_path / f"clip.{kind}")
    monkeypatch.setattr(video, limit, value)
    with pytest.raises(LimitError):
        greys_of(path)


def test_a_download_that_was_cut_short_is_refused(tmp_path):
    path = write_clip(tmp_path / "clip.avi")
    content = path.read_bytes()
    path.write_bytes(content[: content.rindex(b"idx1") - 20])
    with pytest.raises(InputError, match="is damaged"):
        greys_of(path)


@pytest.mark.parametrize("side", [5_000, 65_000])
def test_a_small_gif_that_claims_a_huge_size_is_refused(tmp_path, side):
    path = write_clip(tmp_path / "clip.gif")
    content = path.read_bytes()
    path.write_bytes(content[:6] + struct.pack("<HH", side, side) + content[10:])
    with pytest.raises(LimitError, match="pixels"):
        greys_of(path)


@pytest.mark.parametrize("name", ["clip.mp4", "clip.m3u8", "clip.ffconcat"])
@pytest.mark.parametrize(
    "script",
    [
        "ffconcat version 1.0\nfile other.mp4\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{folder}/other.mp4\n#EXT-X-ENDLIST\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://{address}/a.ts\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_reads_no_other_file_and_reaches_no_address(tmp_path, monkeypatch, name, script):
    monkeypatch.chdir(tmp_path)
    write_clip(tmp_path / "other.mp4")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        (tmp_path / name).write_text(script.format(folder=tmp_path, address=address))
        with pytest.raises(InputError, match="Cannot read"):
            greys_of(tmp_path / name)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    return [write_clip(folder / f"clip.{kind}") for kind in ("gif", "png", "webp", "mp4", "webm")]


@given(
    kind=st.integers(0, 4), place=st.floats(0, 1), patch=st.binary(max_size=4), cut=st.booleans()
)
def test_damage_gives_frames_or_our_own_error(samples, kind, place, patch, cut):
    content = samples[kind].read_bytes()
    start = int(place * len(content))
    damaged = samples[kind].with_name("damaged")
    damaged.write_bytes(content[:start] + patch + (b"" if cut else content[start + len(patch) :]))
    try:
        assert len(greys_of(damaged, most=2)) == 2
    except InputError as error:
        assert "damaged" in str(error)  # the file's name
