import av
import numpy as np
import pytest
from PIL import Image

from groupsketch.core.document.groups import Group, Key
from groupsketch.core.errors import InputError, LimitError
from groupsketch.exporters.destinations import DESTINATIONS
from groupsketch.workflow.exporting import ExportOptions, export_with_notes, file_name
from tests.builders import ellipse, project_of
from tests.exporters.scenes import sampler


def ball(frames=4, **fields):
    group = Group(id="ball", name="ball", shapes=("ball",), keys=(Key(frame=frames - 1, x=10),))
    shape = ellipse("ball", 60, 60, 20, fill="#ff0000")
    return project_of(shape, groups=[group], frames=frames).changed(**fields)


def export_for(place, project, folder):
    options = ExportOptions(destination=place)
    return export_with_notes(project, folder / file_name(project, options), options)


def limited(monkeypatch, place, **limits):
    entry = DESTINATIONS[place]
    monkeypatch.setitem(DESTINATIONS, place, type(entry)(**vars(entry) | limits))


def test_a_whatsapp_sticker_fills_its_square_and_has_a_white_outline(tmp_path):
    exported = export_for("whatsapp", ball(title="A red ball!"), tmp_path)
    assert (exported.path.name, exported.notes) == ("a-red-ball-whatsapp.webp", ())
    sticker = Image.open(exported.path)
    assert (sticker.size, sticker.n_frames) == ((512, 512), 4)
    row = np.asarray(sticker.convert("RGBA"))[256].astype(int)
    shown = row[row[:, 3] > 128]
    assert len(shown) > 390 and row[0, 3] == 0
    assert (shown[:16, :3].min(axis=1) > 200).sum() == pytest.approx(8, abs=1)


def test_a_heavy_sticker_gives_up_quality_and_rate_and_says_so(tmp_path, monkeypatch):
    free = export_for("whatsapp", sampler(), tmp_path).path.stat().st_size
    limited(monkeypatch, "whatsapp", most_bytes=free // 2)
    exported = export_for("whatsapp", sampler(), tmp_path)
    assert free / 4 < exported.path.stat().st_size <= free / 2
    assert "quality is lowered" in exported.notes[0] and "instead of 24" in exported.notes[1]
    limited(monkeypatch, "whatsapp", most_bytes=1000)
    with pytest.raises(LimitError, match="Make it shorter"):
        export_for("whatsapp", sampler(), tmp_path)


@pytest.mark.parametrize(
    ("frames", "note"), [(8, "1.3 times as fast"), (20, "first 4.5 s of its 10")]
)
def test_a_telegram_sticker_lasts_three_seconds_at_most(tmp_path, frames, note):
    exported = export_for("telegram", ball(frames, fps=2), tmp_path)
    with av.open(exported.path) as video:
        [stream] = video.streams
        assert (stream.codec.name, stream.width, stream.height) == ("vp9", 512, 512)
        assert video.duration / av.time_base == pytest.approx(3)
        assert {key.lower(): it for key, it in stream.metadata.items()}["alpha_mode"] == "1"
    assert note in exported.notes[-1]


@pytest.mark.parametrize(
    ("place", "size"), [("story", (1080, 1920)), ("post", (1080, 1080)), ("slides", (1920, 1080))]
)
def test_videos_have_their_places_size(tmp_path, place, size):
    with av.open(export_for(place, ball(2), tmp_path).path) as video:
        assert (video.streams[0].width, video.streams[0].height) == size


@pytest.mark.parametrize("size", ["90x160", "64 X 164"])
def test_a_size_of_two_sides_centres_the_stage(tmp_path, size):
    options = ExportOptions(size=size)
    picture = Image.open(export_with_notes(ball(), tmp_path / "a.png", options).path)
    assert picture.size == options.sides
    scale, top = picture.width / 256, (picture.height - picture.width) / 2
    assert picture.getpixel((round(60 * scale), round(top + 60 * scale))) == (255, 0, 0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": "9x16"}, "16 or more"),
        ({"size": "big"}, "such as 1080x1920"),
        ({"destination": "fax"}, "Choose from whatsapp"),
        ({"destination": "story", "size": 100}, "takes no size"),
        ({"destination": "whatsapp"}, "ending in .webp"),
    ],
)
def test_options_that_cannot_be_met(tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        export_with_notes(ball(), tmp_path / "a.gif", ExportOptions(**options))


def test_a_still_or_empty_export_says_so(tmp_path):
    def notes(project, name="a.gif"):
        return "".join(export_with_notes(project, tmp_path / name, ExportOptions(size=16)).notes)

    still = ball().changed(groups=())
    assert (notes(ball()), notes(still, "a.png")) == ("", "")
    assert "Nothing moves" in notes(still)
    assert "empty" in notes(still.changed(shapes=()))
    assert "empty" in notes(still.changed(shapes=[ellipse("far", 900, 60, 20)]))
