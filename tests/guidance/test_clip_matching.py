from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageSequence

from benchmarks.known_motion import Filming, bent, film, point_error
from groupsketch.core.errors import InputError
from groupsketch.core.sketch import Fill, Stage, Stroke
from groupsketch.guidance.clip.matching import ClipMatching
from groupsketch.motion.bake import bake_coarse
from tests.builders import ball_and_box, line, project_of
from tests.refine.teachers import figure_and_kite, offsets_of, trained

FILLED = figure_and_kite().changed(
    shapes=[
        shape.changed(fill=Fill(colour="#e5484d"), stroke=None) if shape.id == "kite" else shape
        for shape in figure_and_kite().shapes
    ]
)


def error_cut(project, truth, clip):
    """A short run on a few long lines, whose sliding along themselves no picture shows."""
    job = trained(project, 50, clip=clip, model=None, frames=12)
    assert job.notes == ()
    return 1 - point_error(job.result(), truth) / point_error(project, truth)


@pytest.mark.parametrize(
    ("project", "filming"),
    [
        (figure_and_kite(), Filming("mp4", 30, (480, 270), "#e8dcc0", "#334", 2, bars="#000")),
        (figure_and_kite(), Filming("gif", 6, (150, 200), "#203020", "#eee", 0.6)),
        (figure_and_kite().changed(groups=()), Filming(frames=12)),
        (figure_and_kite(loop="seamless").changed(groups=()), Filming(frames=12)),
        (
            FILLED.changed(stage=Stage(width=330, height=250)),
            Filming("mp4", 12, (320, 320), "#f0e8d8", bars="#000"),
        ),
    ],
    ids=["letterboxed", "chalk", "ungrouped", "loop", "fills on a wide stage"],
)
def test_it_finds_most_of_a_known_bend(tmp_path, project, filming):
    truth = bent(project, seed=1)
    assert error_cut(project, truth, film(truth, tmp_path, filming)) > 0.55


def test_it_follows_a_long_flight_that_has_no_keys(tmp_path):
    keyed = ball_and_box(frames=12)
    project = keyed.changed(groups=[group.changed(keys=()) for group in keyed.groups])
    truth = bake_coarse(keyed)
    assert error_cut(project, truth, film(truth, tmp_path, Filming(frames=12))) > 0.9


def test_a_photographed_flipbook_with_margins_rules_and_shade(tmp_path):
    project = figure_and_kite()
    truth, pages = bent(project, seed=1), []
    for frame in ImageSequence.Iterator(Image.open(film(truth, tmp_path, Filming(frames=12)))):
        page = Image.new("L", (400, 360), 255)
        page.paste(frame.convert("L"), (110, 30))
        ImageDraw.Draw(page).line([(0, 15), (400, 15)], fill=220)
        pages.append(Image.fromarray(np.uint8(page * np.linspace(0.95, 0.8, 400))))
    pages[0].save(tmp_path / "photos.gif", save_all=True, append_images=pages[1:])
    assert error_cut(project, truth, tmp_path / "photos.gif") > 0.55


def matching(clip, frames=24):
    return ClipMatching(clip, bake_coarse(figure_and_kite()), frames, "cpu", "auto")


@pytest.mark.parametrize(("length", "judged"), [(3, 3), (12, 5), (31, 5)])
def test_a_clip_of_any_length_spans_the_timeline(tmp_path, length, judged):
    times = matching(film(bent(figure_and_kite()), tmp_path, Filming(frames=length)), 5).times
    assert (len(times), times[0], times[-1]) == (judged, 0, 11)


@pytest.mark.parametrize(("last", "cause"), [(0, "is blank"), (1, "starts blank")])
def test_a_blank_clip_and_a_fade_in_are_refused(tmp_path, last, cause):
    blank = replace(bent(figure_and_kite()), opacity=np.linspace([0] * 7, [last] * 7, 12))
    with pytest.raises(InputError, match=cause):
        matching(film(blank, tmp_path, Filming("mp4", 4)))


def test_a_clip_of_something_else_gets_a_note_and_cannot_wreck_the_drawing(tmp_path):
    other = project_of(*(line(f"bar{x}", (x, 30), (x + 60, 220)) for x in range(20, 180, 30)))
    clip = film(bent(other), tmp_path, Filming(frames=4))
    job = trained(figure_and_kite(), 20, clip=clip, model=None)
    assert "does not look like the drawing" in job.notes[0]
    assert np.linalg.norm(offsets_of(job.result()), axis=-1).max() < 7


def test_fills_that_a_pencil_flipbook_leaves_out_are_not_squashed(tmp_path):
    coarse = bake_coarse(FILLED)
    outlines = [shape.changed(fill=None, stroke=Stroke()) for shape in coarse.shapes]
    clip = film(replace(coarse, shapes=outlines), tmp_path, Filming(frames=4))
    assert np.abs(offsets_of(trained(FILLED, 50, clip=clip, model=None).result())).max() < 3


def test_a_drawing_of_many_colours(tmp_path):
    bars = [
        line(f"s{n}", (n, 30), (250 - n, 60 + n // 2), colour=f"#{n:02x}4080")
        for n in range(20, 240, 11)
    ]
    project = project_of(*bars, frames=12)
    clip = film(bent(project), tmp_path, Filming(frames=2))
    assert ClipMatching(clip, bake_coarse(project), 2, "cpu", "auto").shows_the_drawing
