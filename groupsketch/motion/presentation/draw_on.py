"""Draw-on: a pen goes over the curves one after another, and the fills follow.

Each curve that the pen follows becomes an extra open stroke, trimmed frame by frame by de
Casteljau's algorithm. So every player shows it with no path trimming of its own.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from groupsketch.core.animation import Animation
from groupsketch.core.curves.easing import smoothstep
from groupsketch.core.curves.geometry import Floats, Ints, cubic_lengths, cubic_spans, cubics_of
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.sketch import Shape, Stroke

# The pen follows the longest curves. The others come with the fills.
_MOST_STROKES = 600
_MOST_OUTLINES = 40  # of areas that have no stroke, in each group
_FILL_SHARE = 0.3  # of the time
_WRITING_SHARE = 0.4  # of the time, where there is a picture to draw too
_LETTERS_AT_ONCE = 2
_OUTLINE_WIDTH = 0.003  # of the stage's long side


def drawn_on(
    animation: Animation, shapes: Ints, progress: Floats, texts: Collection[str]
) -> Animation:
    """These shapes come as `progress` [F] goes from 0 to 1. The groups in `texts` come last."""
    is_letter = np.array([animation.shape_groups[shape] in texts for shape in shapes])
    if not is_letter.any():
        return _traced(animation, shapes, progress)
    if is_letter.all():
        return _written(animation, shapes, progress)
    writing = np.clip((progress - 1) / _WRITING_SHARE + 1, 0, 1)
    return _traced(_written(animation, shapes[is_letter], writing), shapes[~is_letter], progress)


def _written(animation: Animation, shapes: Ints, progress: Floats) -> Animation:
    """Letter after letter, each with its outline. A text's shapes are in reading order."""
    opacity = animation.opacity.copy()
    is_fill = np.array([animation.shapes[shape].fill is not None for shape in shapes])
    for letters in (shapes[is_fill], shapes[~is_fill]):
        reached = progress[:, None] * (len(letters) + _LETTERS_AT_ONCE - 1)
        opacity[:, letters] *= smoothstep((reached - np.arange(len(letters))) / _LETTERS_AT_ONCE)
    return replace(animation, opacity=opacity)


def _traced(animation: Animation, shapes: Ints, progress: Floats) -> Animation:
    layout = animation.layout
    lengths = np.bincount(layout.cubic_contour, cubic_lengths(layout.cubics)).astype(float)
    contours = _in_drawing_order(animation, shapes, lengths)
    is_line_art = len(contours) == np.isin(layout.contour_shape, shapes).sum() and not any(
        animation.shapes[shape].fill for shape in shapes
    )
    pen_share = 1 if is_line_art else 1 - _FILL_SHARE
    filled = progress >= 1 if is_line_art else smoothstep((progress - pen_share) / _FILL_SHARE)
    # A hand draws long lines faster than short ones.
    times = pen_share * np.cumsum([0, *np.sqrt(lengths[contours] + 1e-9)])
    times /= times[-1] / pen_share or 1

    pens = []
    for contour, start, end in zip(contours, times, times[1:], strict=False):
        shape = layout.contour_shape[contour]
        drawn = np.clip((progress - start) / (end - start), 0, 1)
        # An outline gives way to its fill, and a stroke to itself.
        stays = progress < 1 if animation.shapes[shape].stroke else 1 - filled
        own = slice(*layout.contour_start[contour : contour + 2])
        points = _trimmed(animation.points[:, own], layout.rest[own], drawn)
        opacity = animation.opacity[:, shape] * (drawn > 0) * stays
        pens.append((shape, _pen_stroke(animation, contour), points, opacity))
    opacity = animation.opacity.copy()
    opacity[:, shapes] *= filled[:, None]
    return _with_pens(replace(animation, opacity=opacity), pens)


def _in_drawing_order(animation: Animation, shapes: Ints, lengths: Floats) -> list[int]:
    """One group after another, each from its longest curve to the nearest that is left."""
    layout = animation.layout
    chosen = np.flatnonzero(np.isin(layout.contour_shape, shapes))
    by_group: dict[str | None, list[int]] = {animation.shape_groups[s]: [] for s in shapes}
    outlines = dict.fromkeys(by_group, 0)
    taken = 0
    for contour in chosen[np.argsort(-lengths[chosen], kind="stable")]:
        index = layout.contour_shape[contour]
        shape, group = animation.shapes[index], animation.shape_groups[index]
        if not shape.stroke:
            is_unseen = shape.fill and shape.fill.colour == animation.stage.paper
            if is_unseen or outlines[group] == _MOST_OUTLINES:
                continue
            outlines[group] += 1
        by_group[group].append(contour)
        if (taken := taken + 1) == _MOST_STROKES:
            break
    return [contour for own in by_group.values() for contour in _nearest_first(layout, own)]


def _nearest_first(layout: Layout, contours: list[int]) -> list[int]:
    """The nearest-neighbour tour from the first, by the pen's way from an end to a start."""
    order, left = contours[:1], contours[1:]
    while left:
        pen = layout.rest[layout.contour_start[order[-1] + 1] - 1]
        gaps = np.linalg.norm(layout.rest[layout.contour_start[left]] - pen, axis=1)
        order.append(left.pop(int(gaps.argmin())))
    return order


def _trimmed(chains: Floats, rest: Floats, drawn: Floats) -> Floats:
    """Chains [F, P, 2] up to the share `drawn` [F] of their length. The rest waits at the pen."""
    ends = np.cumsum([0, *cubic_lengths(cubics_of(rest)) + 1e-9])
    place = np.interp(drawn * ends[-1], ends, np.arange(len(ends)))
    current = np.minimum(place.astype(int), len(ends) - 2)
    rows, columns = np.arange(len(chains))[:, None], 3 * current[:, None] + np.arange(4)
    partial = cubic_spans(chains[rows, columns], np.zeros(len(chains)), place - current)
    is_ahead = np.arange(chains.shape[1]) > columns[:, 3:]
    trimmed = np.where(is_ahead[..., None], partial[:, 3:], chains)
    trimmed[rows, columns] = partial
    return trimmed


def _pen_stroke(animation: Animation, contour: int) -> Shape:
    index = animation.layout.contour_shape[contour]
    shape = animation.shapes[index]
    number = contour - np.searchsorted(animation.layout.contour_shape, index)
    stroke = shape.stroke
    if stroke is None:
        assert shape.fill
        width = _OUTLINE_WIDTH * animation.stage.long_side
        stroke = Stroke(colour=shape.fill.colour, opacity=shape.fill.opacity, width=width)
    curve = shape.contours[number].model_copy(update={"closed": False})
    name = f"pen:{len(animation.shapes)}:{contour}"
    return Shape.model_construct(id=name, contours=(curve,), stroke=stroke)


def _with_pens(animation: Animation, pens: list[tuple[int, Shape, Floats, Floats]]) -> Animation:
    """Each pen stroke is painted just above the shape that it follows."""
    count = len(animation.shapes)
    sources = np.array([*range(count), *(source for source, *_ in pens)], dtype=int)
    order = np.argsort(sources, kind="stable")
    shapes = [*animation.shapes, *(shape for _, shape, _, _ in pens)]
    points = [animation.points[:, animation.layout.points_of(index)] for index in range(count)]
    points += [chains for _, _, chains, _ in pens]
    opacity = np.column_stack([animation.opacity, *(shown for *_, shown in pens)])
    painted = tuple(shapes[index] for index in order)
    return replace(
        animation,
        shapes=painted,
        layout=Layout.of(painted),
        shape_groups=tuple(animation.shape_groups[source] for source in sources[order]),
        points=np.concatenate([points[index] for index in order], axis=1, dtype=np.float32),
        opacity=opacity[:, order].astype(np.float32),
        width_scale=animation.width_scale[:, sources[order]],
    )
