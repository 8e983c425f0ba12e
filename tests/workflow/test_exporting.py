import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest
from PIL import Image

from groupsketch.core.document.sketch import Stage
from groupsketch.core.errors import InputError, LimitError
from groupsketch.core.saving.project_file import project_from_json
from groupsketch.exporters.formats import format_for
from groupsketch.exporters.pixels import gif
from groupsketch.workflow.exporting import FORMATS, ExportOptions, export
from tests.builders import ball_and_box, line, project_of


@pytest.mark.parametrize(
    ("file", "one_frame", "name"),
    [
        ("a.MP4", False, "mp4"),
        ("a.json", False, "project"),
        ("a.lottie.json", False, "lottie"),
        ("a.png", False, "png"),
        ("a.svg", False, "svg"),
        ("a.svg", True, "svg-frame"),
        ("a.zip", False, "png-frames"),
    ],
)
def test_the_name_picks_the_format(file, one_frame, name):
    assert format_for(Path(file), one_frame=one_frame).name == name


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(
    "project",
    [project_of(frames=2), ball_and_box(frames=2).changed(stage=Stage(width=900, height=1))],
    ids=["empty", "sliver"],
)
def test_every_format_takes_a_degenerate_project(tmp_path, name, project):
    path = tmp_path / "new folder" / f"été: 100%d{FORMATS[name].extension}"
    export(project, path, ExportOptions(format=name, size=16, fps=1))
    assert list(path.parent.iterdir()) == [path]
    assert path.stat().st_size


def test_a_colon_in_a_folder_s_name_is_no_url(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert export(ball_and_box(frames=2), "take:2/a.mp4", ExportOptions(size=16)).stat().st_size


def test_the_project_file_reads_back(tmp_path):
    project = ball_and_box(title="Bälle")
    assert project_from_json(export(project, tmp_path / "a.json").read_bytes()) == project


@pytest.mark.parametrize(
    ("background", "colour"),
    [
        (None, (255, 255, 255, 255)),
        (" RebeccaPurple ", (102, 51, 153, 255)),
        ("#0f8", (0, 255, 136, 255)),
        ("rgba(12.4, 200.2, 30, 1)", (12, 200, 30, 255)),
        ("hsl(120deg 100% 25%)", (0, 128, 0, 255)),
        ("oklch(0 0 0 / 50%)", (0, 0, 0, 128)),
        ("transparent", (0, 0, 0, 0)),
    ],
)
def test_the_background_is_any_css_colour(tmp_path, background, colour):
    path = export(ball_and_box(), tmp_path / "a.png", ExportOptions(background=background))
    with Image.open(path) as picture:
        assert picture.size == (720, 720)
        assert picture.convert("RGBA").getpixel((0, 0)) == colour


@pytest.mark.parametrize(
    ("file", "options", "cause"),
    [
        ("a.avi", {}, "Cannot tell a format"),
        ("a.gif", {"format": "mp4"}, "ending in .mp4"),
        ("a.gif", {"format": "flash"}, "no format 'flash'"),
        ("a.gif", {"size": 0}, "16 or more"),
        ("a.gif", {"size": 100_000}, "limit is 4,096"),
        ("a.gif", {"fps": float("nan")}, "frame rate"),
        ("a.gif", {"frame": 3}, "One frame"),
        ("a.png", {"frame": -1}, "counted from 0"),
        ("a.png", {"frame": 72}, "0 to 71"),
        ("a.png", {"background": '"/><script>'}, "not a CSS colour"),
        ("a.png", {"background": [0, 0, 0]}, "piece of text"),
        ("a.gif", {"loop": "false"}, "true or false"),
        ("a.mp4", {"background": "transparent"}, "no transparency"),
        ("a.png", {"format": "sprites", "size": 2000}, "sprite sheet"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_the_old_file(tmp_path, file, options, cause):
    (tmp_path / file).write_text("old")
    with pytest.raises(InputError, match=cause):
        export(ball_and_box(), tmp_path / file, ExportOptions(**options))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("file", ["a.mp4", "a.gif", "a.webp", "a.zip"])
@pytest.mark.parametrize(
    ("options", "cause"), [({"size": 4096}, "pixels in all frames"), ({"fps": 60}, "frames")]
)
def test_a_huge_export_is_refused(tmp_path, file, options, cause):
    with pytest.raises(LimitError, match=cause):
        export(ball_and_box(frames=1440, fps=2), tmp_path / file, ExportOptions(**options))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["mp4", "svg-frames"])
def test_a_higher_rate_cannot_multiply_a_large_drawing_without_end(tmp_path, name):
    project = project_of(line("a", *[(9, 9)] * 6_000), frames=100, fps=1)
    path = tmp_path / f"a{FORMATS[name].extension}"
    with pytest.raises(LimitError, match="points over all frames"):
        export(project, path, ExportOptions(format=name, size=16, fps=60))


def test_a_failure_part_way_leaves_nothing(tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(gif, "getdata", full)
    with pytest.raises(InputError, match="No space left"):
        export(ball_and_box(), tmp_path / "a.gif")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("file", ["a.mp4", "a.gif", "a.webp", "a.zip"])
def test_frames_are_not_kept_in_memory(tmp_path, file):
    def peak(frames):
        tracemalloc.start()
        export(ball_and_box(frames=frames), tmp_path / file, ExportOptions(size=256))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(4) + 8 * 256 * 256 * 4 > peak(40)


def test_a_gif_loads_no_heavy_library(tmp_path):
    script = f"""
import sys
from groupsketch.workflow.exporting import export
from tests.builders import ball_and_box
export(ball_and_box(frames=2), {str(tmp_path / "a.gif")!r})
print(sorted({{"torch", "numba", "scipy", "av", "gradio"}} & set(sys.modules)))
"""
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root).strip() == b"[]"
