"""What a back end paints, apart from the moving points: polylines and paints, in pixels."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from groupsketch.core.animation import Animation
from groupsketch.core.colours import rgb_of
from groupsketch.core.curves.geometry import Floats, Ints, bernstein, ranks_within
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.sketch import Stage

# The kinds of paint.
STROKE, NONZERO, EVENODD = 0, 1, 2
# A fill's coverage is stretched about one half by this, so that rounding in a sum of areas leaves
# its inside exactly full and its outside exactly empty.
FILL_CONTRAST = 1.0004
# Squared lengths and differences below this count as zero.
TINY = 1e-12

PUBLISHED_WIDTH = 3 / 256  # of the picture's long side
FLATNESS = 0.1  # pixels between a cubic and its polyline, at most
# Straight cubics are cut too, because refinement will bend them.
LONGEST_SEGMENT = 8
FEWEST_SEGMENTS, MOST_SEGMENTS = 3, 64


def fitted_size(stage: Stage, long_side: int) -> tuple[int, int]:
    """The width and height in pixels of a picture with the stage's own proportions."""
    scale = long_side / stage.long_side
    return max(round(stage.width * scale), 1), max(round(stage.height * scale), 1)


@dataclass(frozen=True, eq=False)
class Polylines:
    """Every contour as a run of vertices, V in all, each a weighted sum of control points."""

    points: Ints  # [V, 4]
    weights: Floats  # [V, 4]
    contour_start: Ints  # [C + 1]

    @classmethod
    def of(cls, layout: Layout, points: Floats, scale: float) -> Self:
        """Fine enough for `points` [F, P, 2] drawn at `scale` pixels a unit."""
        counts = _segment_counts(layout, points, scale)
        ends_contour = np.diff(layout.cubic_contour, append=-1) != 0
        vertex_counts = counts + ends_contour
        cubic = np.repeat(np.arange(len(counts)), vertex_counts)
        return cls(
            points=layout.cubic_points[cubic],
            weights=bernstein(ranks_within(vertex_counts) / counts[cubic]),
            contour_start=np.append(0, np.cumsum(vertex_counts)[ends_contour]),
        )


def _segment_counts(layout: Layout, points: Floats, scale: float) -> Ints:
    counts = np.full(len(layout.cubic_points), FEWEST_SEGMENTS, dtype=float)
    with np.errstate(all="ignore"):
        for frame in points:
            legs = np.diff((frame[:, 0] + 1j * frame[:, 1])[layout.cubic_points]) * scale
            # Wang's bound on the distance from a cubic to its chords.
            for_flatness = np.sqrt(0.75 * np.abs(np.diff(legs)).max(axis=1) / FLATNESS)
            for_length = np.abs(legs).sum(axis=1) / LONGEST_SEGMENT
            counts = np.fmax(counts, np.maximum(for_flatness, for_length))
    return np.ceil(counts.clip(max=MOST_SEGMENTS)).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Scene:
    """L paints in paint order, each a shape's fill or its stroke, made of M line segments."""

    width: int
    height: int
    paper: Floats  # [3]
    layout: Layout
    segments: Ints  # [M, 2] the vertices that each joins
    segment_start: Ints  # [L + 1] paint l owns segments segment_start[l]:segment_start[l + 1]
    shape: Ints  # [L]
    kind: Ints  # [L]
    colour: Floats  # [L, 3]
    opacity: Floats  # [F, L]
    radius: Floats  # [F, L] half a stroke's width; 0 for a fill

    @classmethod
    def of(
        cls,
        animation: Animation,
        polylines: Polylines,
        size: tuple[int, int],
        scale: float,
        min_width: float,
        published_look: bool,
        paper: str | None,
    ) -> Self:
        paints = [
            (index, paint)
            for index, shape in enumerate(animation.shapes)
            for paint in (shape.fill, shape.stroke)
            if paint is not None and getattr(paint, "width", 1) > 0
        ]
        kinds = {"nonzero": NONZERO, "evenodd": EVENODD, None: STROKE}
        shape = np.array([index for index, _ in paints], dtype=np.int64)
        kind = np.array([kinds[getattr(p, "rule", None)] for _, p in paints], dtype=np.int32)
        colour = _rgb(*(paint.colour for _, paint in paints))
        opacity = np.array([paint.mean_opacity for _, paint in paints], dtype=float)
        drawn_width = np.array([getattr(paint, "width", 0) for _, paint in paints])
        width = np.maximum(drawn_width * scale * animation.width_scale[:, shape], min_width)

        own_paper = _rgb(animation.stage.paper)[0]
        new_paper = _rgb(paper or ("#ffffff" if published_look else animation.stage.paper))[0]
        # Paint of the paper's colour is there to hide things, so it follows the paper.
        hides = (colour == own_paper).all(axis=1)
        if published_look:
            if own_paper.mean() < 0.5:
                colour = 1 - colour  # light fills would vanish on white
            ink = (kind == STROKE) & ~hides
            colour[ink], opacity[ink], width[:, ink] = 0, 1, PUBLISHED_WIDTH * max(size)
        colour[hides] = new_paper

        segments, segment_start = _paint_segments(animation.layout, polylines, shape, kind)
        return cls(
            *size,
            paper=new_paper,
            layout=animation.layout,
            segments=segments.astype(np.int32),
            segment_start=segment_start.astype(np.int32),
            shape=shape,
            kind=kind,
            colour=colour,
            opacity=_single((opacity * animation.opacity[:, shape]).clip(0, 1)),
            radius=_single(np.where(kind == STROKE, width / 2, 0)),
        )

    @property
    def segment_paint(self) -> Ints:
        return np.repeat(np.arange(len(self.kind)), np.diff(self.segment_start))


def _paint_segments(
    layout: Layout, polylines: Polylines, shape: Ints, kind: Ints
) -> tuple[Ints, Ints]:
    first_contour = np.searchsorted(layout.contour_shape, shape)
    contours = np.searchsorted(layout.contour_shape, shape, side="right") - first_contour
    contour = np.repeat(first_contour, contours) + ranks_within(contours)
    first, vertices = polylines.contour_start[contour], np.diff(polylines.contour_start)[contour]
    # A fill has one more segment in each contour, which closes it.
    counts = vertices - np.repeat(kind == STROKE, contours)
    run = np.repeat(np.arange(len(counts)), counts)
    steps = (ranks_within(counts)[:, None] + [0, 1]) % vertices[run, None]
    return first[run, None] + steps, np.append(0, np.cumsum(counts)[np.cumsum(contours) - 1])


def _rgb(*colours: str) -> Floats:
    return _single(np.reshape([rgb_of(colour) for colour in colours], (-1, 3)))


def _single(values: Floats) -> Floats:
    return np.ascontiguousarray(values, dtype=np.float32)
