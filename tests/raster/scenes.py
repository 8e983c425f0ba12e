"""Small animations that reach every branch of a back end, and how back ends are compared."""

from dataclasses import replace

import numpy as np
import torch

from groupsketch.core.animation import Animation
from groupsketch.core.curves.geometry import polyline_chain
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.sketch import Contour, Fill, Shape, Stage, Stroke
from groupsketch.raster import make_rasterizer

STAGE = Stage(width=40, height=24)
SIZE = (40, 24)  # not a whole number of Triton's tiles


def still(*shapes, frames=1, stage=STAGE):
    layout = Layout.of(shapes)
    ones = np.ones((frames, len(shapes)), np.float32)
    points = np.tile(layout.rest.astype(np.float32), (frames, 1, 1))
    return Animation(stage, shapes, layout, (None,) * len(shapes), points, ones, ones.copy(), 24)


def outline(*corners):
    return Contour.from_chain(polyline_chain(corners))


def box(left, top, right, bottom):
    return outline((left, top), (right, top), (right, bottom), (left, bottom))


def stroked(*contours, **style):
    return Shape(id="s", contours=contours, stroke=Stroke(**style))


def filled(*contours, **style):
    return Shape(id="s", contours=contours, fill=Fill(**style))


def scribbles(seed, shapes=5, frames=2):
    """Random curves that cross each other and the picture's edges, in every kind of paint."""
    random = np.random.default_rng(seed)

    def style():
        return {"colour": f"#{random.integers(2**24):06x}", "opacity": random.choice([1, 0.6])}

    def shape(index):
        chains = random.uniform((-4, -4), (44, 28), (1 + index % 2, 4, 2))
        rule = ("nonzero", "evenodd")[index % 2]
        return Shape(
            id=f"s{index}",
            contours=tuple(map(Contour.from_chain, chains)),
            fill=Fill(rule=rule, **style()) if index % 5 in (0, 1, 3) else None,
            stroke=Stroke(width=random.uniform(0.3, 5), **style()) if index % 5 else None,
        )

    rest = still(*map(shape, range(shapes)), frames=frames, stage=STAGE.changed(paper="#f0e0c0"))
    return replace(
        rest,
        points=rest.points + random.normal(0, 1, rest.points.shape).astype(np.float32),
        opacity=random.choice([1, 1, 0.5], rest.opacity.shape),
        width_scale=random.uniform(0.5, 1.5, rest.opacity.shape),
    )


def _non_finite():
    animation = scribbles(7, shapes=3)
    animation.points[0, 1, 0], animation.points[0, 6, 1] = np.nan, np.inf
    animation.points[1, -1] = -np.inf
    return animation


def _invisible():
    animation = still(stroked(outline((3, 3), (30, 20))), filled(box(4, 4, 9, 9)))
    return replace(animation, opacity=animation.opacity * 0)


DOT = outline((10, 10), (10, 10))
CASES = {
    "scribbles": scribbles(0),
    "non-finite": _non_finite(),
    "invisible": _invisible(),
    "no shapes": still(),
    "no length": still(stroked(DOT, width=5), filled(DOT), filled(outline((2, 3), (30, 21)))),
    "on the grid": still(
        filled(box(4, 4, 16, 16), colour="#3060c0"),
        stroked(outline((2, 20), (32, 20)), width=2),
        stroked(outline((30.5, 2), (30.5, 16)), width=1),
    ),
    "outside": still(
        filled(box(-500, -500, 900, 12.3), colour="#c06030"),
        filled(box(50, 5, 60, 9), box(-30, 5, -9, 9)),
        stroked(outline((-40, -9), (90, -9))),
        stroked(outline((-900, -490), (900, 510))),
    ),
    "wider than the picture": still(stroked(outline((-50, 3), (-50, 20)), width=150.7)),
    "buried": still(
        *[filled(box(5.2, 5.3, 20 + 0.37 * n, 18.4), colour=f"#{n * 21:02x}4080") for n in range(9)]
    ),
}


def render(animation, size=SIZE, device="cpu", **options):
    """The frames, and the gradient of a fixed random weighting of them."""
    rasterizer = make_rasterizer(animation, size, device=device, **options)
    points = torch.tensor(animation.points, device=device, requires_grad=True)
    frames = rasterizer(points)
    weights = torch.randn(frames.shape, generator=torch.Generator().manual_seed(0))
    frames.backward(weights.to(device))
    return frames.detach().cpu(), points.grad.cpu()


def assert_agree(actual, expected):
    torch.testing.assert_close(actual[0], expected[0], atol=3e-4, rtol=0)
    # Rounding can put one pixel on the other side of a corner of the coverage.
    assert (actual[1] - expected[1]).norm() <= 0.005 * expected[1].norm() + 1e-4


def assert_passes_on_nan(backend):
    """Refinement skips a step by its gradient, so a failed guidance has to show there."""
    for shape in (stroked(outline((3, 3), (9, 7))), filled(box(4, 4, 9, 9))):
        animation = still(shape)
        points = torch.tensor(animation.points, requires_grad=True)
        (make_rasterizer(animation, 16, backend=backend)(points) * torch.nan).sum().backward()
        assert points.grad.isnan().any()


def assert_matches_reference(animation, backend, device="cpu", size=SIZE):
    assert_agree(
        render(animation, size, device, backend=backend, min_width=0),
        render(animation, size, backend="reference", min_width=0),
    )
