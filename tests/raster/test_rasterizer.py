"""What is painted, against answers known without any back end."""

import io
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import resvg_py
import torch
from PIL import Image

from groupsketch.core.document.sketch import Fill, Stage, Stroke
from groupsketch.core.errors import InputError
from groupsketch.raster import fitted_size, make_rasterizer
from tests.raster.scenes import (
    CASES,
    SIZE,
    STAGE,
    box,
    filled,
    outline,
    render,
    scribbles,
    still,
    stroked,
)

BAR = outline((-10, 12.2), (50, 12.2))


def picture(animation, size=SIZE, **options):
    return make_rasterizer(animation, size, **options)(torch.tensor(animation.points))


def ink(animation, size=SIZE, **options):
    """The area painted black in each frame, in pixels."""
    return (1 - picture(animation, size, **options)[:, 0]).sum(dim=(1, 2)).tolist()


def test_the_picture_is_what_an_svg_renderer_paints():
    shapes = scribbles(0, shapes=10).shapes
    paths = ""
    for shape in shapes:
        curves = "".join(
            "M{},{} C{},{} {},{} {},{}".format(*contour.points) for contour in shape.contours
        )
        fill, stroke = shape.fill or Fill(opacity=0), shape.stroke or Stroke(opacity=0)
        paths += (
            f'<path d="{curves}" fill="{fill.colour}" fill-opacity="{fill.opacity}" '
            f'fill-rule="{fill.rule}" stroke="{stroke.colour}" stroke-opacity="{stroke.opacity}" '
            f'stroke-width="{stroke.width}" stroke-linecap="round" stroke-linejoin="round"/>'
        )
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 24">{paths}</svg>'
    png = resvg_py.svg_to_bytes(svg_string=svg, width=200, height=120, background="#ffffff")
    expected = np.asarray(Image.open(io.BytesIO(png)).convert("RGB")) / 255
    difference = abs(picture(still(*shapes), (200, 120))[0].permute(1, 2, 0).numpy() - expected)
    assert difference.mean() < 0.004
    assert np.quantile(difference, 0.999) < 0.15


@pytest.mark.parametrize("seed", range(3))
def test_the_gradient_is_the_slope_of_the_picture(seed):
    animation = scribbles(seed, frames=1)
    rasterizer = make_rasterizer(animation, (120, 72))
    weights = torch.sin(torch.arange(120) / 9) * torch.cos(torch.arange(72) / 7)[:, None]

    def loss(points):
        return (rasterizer(points).double() * weights).sum()

    points = torch.tensor(animation.points, requires_grad=True)
    loss(points).backward()
    steps = torch.eye(points.numel()).view(-1, *points.shape) * 0.002
    slopes = torch.stack([loss(points + step) - loss(points - step) for step in steps]) / 0.004
    assert (points.grad.flatten() - slopes).norm() < 0.03 * slopes.norm()


def test_edges_on_the_pixel_grid_have_a_gradient():
    animation = still(filled(box(4, 4, 16, 16)), stroked(outline((-9, 20), (50, 20)), width=2))
    points = torch.tensor(animation.points, requires_grad=True)
    darkness = 1 - make_rasterizer(animation, SIZE)(points)[0, 0]
    (darkness * torch.arange(24)[:, None]).sum().backward()
    # Moving down by a pixel raises this sum by the area of the ink.
    assert points.grad[0, :10, 1].sum() == pytest.approx(12 * 12, rel=0.01)
    assert points.grad[0, 10:, 1].sum() == pytest.approx(40 * 2, rel=0.01)


@pytest.mark.parametrize(
    ("inner", "rule", "area"),
    [
        (box(8.5, 8.5, 12.5, 12.5), "evenodd", 144 - 16),
        (box(8.5, 8.5, 12.5, 12.5), "nonzero", 144),
        (box(12.5, 8.5, 8.5, 12.5), "nonzero", 144 - 16),
    ],
)
def test_fill_rules_make_holes_and_leave_no_seams(inner, rule, area):
    shape = filled(box(4.3, 4.3, 16.3, 16.3), inner, rule=rule)
    assert ink(still(shape)) == pytest.approx([area], abs=0.05)


def test_width_and_opacity_follow_the_frame():
    animation = replace(
        still(stroked(BAR, width=2, opacity=0.5), frames=3),
        width_scale=np.array([[1.0], [3], [1]]),
        opacity=np.array([[1.0], [1], [0.5]]),
    )
    assert ink(animation) == pytest.approx([40, 120, 20], rel=1e-3)


def test_hairlines_get_the_minimum_width_and_no_width_stays_unpainted():
    assert ink(still(stroked(BAR, width=0.01)), min_width=1.5) == pytest.approx([60], rel=1e-3)
    assert ink(still(stroked(BAR, width=0))) == [0]


def test_the_stage_is_centred_in_a_picture_of_other_proportions():
    animation = still(filled(box(0, 0, 40, 24)))
    rasterizer = make_rasterizer(animation, 80)
    assert (rasterizer.scale, rasterizer.offset, rasterizer.backend) == (2, (0, 16), "numba")
    rows = picture(animation, 80)[0, 0, :, 40]
    assert rows.round().tolist() == [1] * 16 + [0] * 48 + [1] * 16
    assert fitted_size(STAGE, 80) == (80, 48)
    assert fitted_size(Stage(width=1, height=5000), 64) == (1, 64)


def test_the_published_look_is_black_strokes_three_wide_on_white():
    animation = still(
        stroked(BAR, width=9, colour="#ffcc00", opacity=0.3),
        filled(box(0, 0, 10, 24), colour="#102030"),
        stroked(outline((35, -9), (35, 40)), width=10, colour="#102030"),
        stage=STAGE.changed(paper="#102030"),
    )
    frames = picture(animation, 256, published_look=True)
    assert frames.std(dim=1).max() < 1e-6
    # Paint of the paper's colour still hides half of the bar, and adds nothing.
    assert ink(animation, 256, published_look=True) == pytest.approx([3 * 128], rel=0.01)


def test_more_samples_tell_apart_strokes_that_share_a_pixel():
    twice = still(*[stroked(outline((-9, 12), (50, 12)), width=1)] * 2)
    assert ink(twice, 40) == pytest.approx([40 * 1.5], rel=0.01)
    assert ink(twice, 40, samples=2) == pytest.approx([40], rel=0.01)


def test_another_paper():
    corner = picture(still(stroked(BAR)), paper="#ff0033")[0, :, 0, 0]
    assert corner.tolist() == pytest.approx([1, 0, 0.2])


def test_a_shape_with_a_non_finite_point_is_left_out_of_that_frame_only():
    broken = still(stroked(BAR), filled(box(4, 2, 16, 8)), frames=2)
    broken.points[1, 6, 0] = np.nan
    assert ink(broken) == pytest.approx([80 + 72, 80], rel=1e-3)
    gradient = render(broken)[1]
    assert gradient[0, 4:].any() and gradient[1, :4].any() and not gradient[1, 4:].any()


def test_autocast_changes_nothing():
    with torch.autocast("cpu", torch.bfloat16):
        under_autocast = render(CASES["scribbles"])
    torch.testing.assert_close(under_autocast, render(CASES["scribbles"]), atol=0, rtol=0)


def test_wrong_sizes_are_refused():
    with pytest.raises(InputError, match="0 by 5"):
        make_rasterizer(scribbles(0), (0, 5))
    with pytest.raises(ValueError, match="expected points"):
        make_rasterizer(scribbles(0), SIZE)(torch.zeros(2, 3, 2))


def test_the_package_imports_without_torch():
    check = "import sys, groupsketch.raster; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
