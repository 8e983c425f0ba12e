import io
import multiprocessing
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import resvg_py
from PIL import Image

from groupsketch.core.document.groups import Group, Key
from groupsketch.core.document.presentation import Transition
from groupsketch.core.document.sketch import Contour, Fill, Shape, Stage, Stroke
from groupsketch.core.errors import LimitError
from groupsketch.exporters.painting import paint, paint_frames
from groupsketch.exporters.render_job import RenderJob
from groupsketch.exporters.strip import strip
from groupsketch.motion.bake import bake
from tests.builders import ellipse, line, project_of
from tests.exporters.scenes import CHECKED, FRAMES, SIZE, expected, sampler, shaded, worst_patch


def by_resvg(animation, frame, background):
    """From plain SVG that shares no code with the exporters."""
    paths, points = [], iter(animation.points[frame])
    for index, shape in enumerate(animation.shapes):
        data, look, fade = "", 'fill="none"', animation.opacity[frame, index]
        for contour in shape.contours:
            first, *rest = ("{} {}".format(*next(points)) for _ in contour.chain)
            data += f"M{first}C{' '.join(rest)}{'Z' * contour.closed}"
        if f := shape.fill:
            look = f'fill="{f.colour}" fill-opacity="{f.opacity * fade}" fill-rule="{f.rule}"'
        if s := shape.stroke:
            look += f""" stroke="{s.colour}" stroke-opacity="{s.opacity * fade}"
                stroke-width="{s.width * animation.width_scale[frame, index]}"
                stroke-linecap="{s.cap}" stroke-linejoin="{s.join}"
                stroke-miterlimit="{s.miter_limit}" stroke-dashoffset="{s.dash_offset}"
                stroke-dasharray="{" ".join(map(str, s.dashes)) or "none"}" """
        paths.append(f'<path d="{data}" {look}/>')
    size = f'width="{animation.stage.width}" height="{animation.stage.height}"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(paths)}</svg>'
    png = resvg_py.svg_to_bytes(svg, background=background, skip_system_fonts=True)
    return np.asarray(Image.open(io.BytesIO(png)))


@pytest.mark.parametrize("background", ["#fdf6e3", "transparent", "rgba(0, 80, 255, 0.5)"])
@pytest.mark.parametrize("frame", CHECKED)
def test_every_style_agrees_with_resvg(frame, background):
    reference = by_resvg(bake(sampler()), frame, background)
    assert worst_patch(expected(frame, background), reference) < 24


@pytest.mark.parametrize(
    ("name", "change"),
    [("miter", {"join": "round"}), ("blunted", {"cap": "butt"}), ("dashed", {"dash_offset": 9})],
)
def test_the_measure_notices_one_wrong_style(name, change):
    shapes = [
        shape.changed(stroke=shape.stroke.changed(**change)) if shape.id == name else shape
        for shape in sampler().shapes
    ]
    assert worst_patch(expected(0), expected(0, project=sampler().changed(shapes=shapes))) > 80


@pytest.mark.parametrize("background", [None, "transparent"])
def test_a_run_of_frames_equals_each_frame_painted_alone(background):
    frames = list(paint_frames(RenderJob.of(bake(sampler()), SIZE, background)))
    assert len(frames) == FRAMES
    for index, pixels in enumerate(frames):
        assert np.array_equal(pixels, expected(index, background))


def random_project(seed):
    """The shapes of both scenes, which vanish, shrink to nothing, leave and come back at random."""
    chance = random.Random(seed)
    shapes = chance.sample([*sampler().shapes, *shaded().shapes], 10)
    changes = {"opacity": (0, 0, 0.001, 0.5), "x": (30, 900), "rotation": (90,)}
    changes |= {"scale_x": (0, -1, 2), "scale_y": (0, 2)}
    groups = []
    for shape in shapes:
        names = chance.sample(list(changes), chance.randint(1, 2))
        keys = [
            Key(frame=frame, ease=chance.choice(["linear", "hold"])).changed(
                **{name: chance.choice(changes[name]) for name in names if chance.random() < 0.6}
            )
            for frame in chance.sample(range(1, FRAMES), 4)
        ]
        entrance = Transition(kind=chance.choice(["cut", "fade", "pop", "draw"]), frame=3, length=4)
        entrance = entrance if chance.random() < 0.4 else None
        groups.append(Group(id=shape.id, name="", shapes=(shape.id,), keys=keys, entrance=entrance))
    return sampler().changed(shapes=shapes, groups=groups)


@pytest.mark.parametrize("seed", range(20))
def test_every_frame_of_a_random_project_equals_that_frame_painted_alone(seed):
    animation, background = bake(random_project(seed)), (None, "transparent")[seed % 2]
    for index, pixels in enumerate(paint_frames(RenderJob.of(animation, 96, background))):
        assert np.array_equal(pixels, paint(animation, index, 96, background)), index


def test_threads_do_not_disturb_each_other():
    jobs = [RenderJob.of(bake(sampler()), size) for size in range(100, 260, 20)]

    def frames(job):
        return np.stack(list(paint_frames(job)))

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(frames, jobs))
    assert all(map(np.array_equal, together, map(frames, jobs)))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_worker_can_paint():
    list(paint_frames(RenderJob.of(bake(sampler()), 16)))
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert np.array_equal(pool.apply_async(expected, [3]).get(120), expected(3))


def test_a_solid_group_takes_the_colour_of_a_new_background():
    assert expected(0, "teal")[167, 290].tolist() == [0, 128, 128, 255]
    assert expected(0, "transparent")[167, 290].tolist() == [253, 246, 227, 255]


def test_an_empty_stage_is_paper():
    pixels = paint(bake(project_of().changed(stage=Stage(width=1000, height=1))), size=64)
    assert pixels.shape == (1, 64, 4)
    assert (pixels == 255).all()


@pytest.mark.parametrize("radius", [0, 0.3, 3])
def test_a_dot_drawn_as_a_loop_has_no_hole(radius):
    pixels = paint(bake(project_of(ellipse("eye", 128, 128, radius, width=30))), size=256)
    assert (pixels[120:136, 120:136, :3] == 0).all()


def test_the_open_edge_of_an_outlined_fill_is_smooth():
    bowl = line("a", (20, 100), (128, 240), (236, 110), width=8).changed(fill=Fill())
    edge = paint(bake(project_of(bowl)), size=256)[95:115, 60:200, 0]
    assert len(np.unique(edge)) > 10


def test_dashes_too_fine_to_see_are_a_paler_line():
    fine = line("a", (0, 128), (256, 128), width=20, cap="butt", dashes=(0.001, 0.003))
    assert paint(bake(project_of(fine)), size=256)[128, 128, 0] == pytest.approx(191, abs=2)


def test_geometry_far_beyond_the_stage_is_painted_safely():
    away = Group(id="g", name="g", shapes=("a",), keys=(Key(frame=1, x=1e6, scale_x=100),))
    project = project_of(line("a", (0, 0), (90, 90), width=1e6), groups=[away], frames=2)
    animation = bake(project.changed(stage=Stage(width=0.01, height=0.01)))
    assert (paint(animation, 0, 64)[..., :3] == 0).all()
    assert paint(animation, 1, 64).shape == (64, 64, 4)


@pytest.mark.parametrize(("turns", "dashes", "cause"), [(400, (), "line"), (4, (1, 1), "dashes")])
def test_a_few_points_cannot_ask_for_endless_work(turns, dashes, cause):
    points = (0, 0, *(1e5, 0, 0, 1e5, 0, 0) * turns)
    scribble = Shape(id="a", contours=(Contour(points=points),), stroke=Stroke(dashes=dashes))
    with pytest.raises(LimitError, match=cause):
        paint(bake(project_of(scribble, frames=2)))


def test_a_strip_runs_from_the_first_frame_to_the_last():
    sheet = np.asarray(strip(bake(sampler()), 3, SIZE))
    assert np.array_equal(sheet[:, :SIZE], expected(0)[..., :3])
    assert np.array_equal(sheet[:, -SIZE:], expected(FRAMES - 1)[..., :3])
