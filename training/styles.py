"""Drawing a figure as a pen, a program, a sketching model or a camera would."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely
from PIL import Image, ImageChops, ImageDraw, ImageFilter
from shapely import Geometry

from groupsketch.core.curves.geometry import bernstein
from training.dice import INK, WHITE, Colour, Dice, shaded
from training.figure import Figure, Part
from training.geometry import Path, Points, along, pairs, point_in, points_of

OVERSAMPLING = 2  # all lengths here are in pixels of the oversampled picture
_MIN_OUTLINE_LENGTH = 4


def draw(dice: Dice, figure: Figure, size: tuple[int, int]) -> Image.Image:
    """The figure's coordinates are pixels of a picture of this size."""
    styles = {_felt_pen: 22, _clip_art: 11, _filmed: 10, _line_art: 13, _sketch: 39, _sticks: 5}
    [style] = dice.choices(list(styles), list(styles.values()))
    picture = Image.new("RGB", size, WHITE)
    style(dice, figure, picture)
    return picture.reduce(OVERSAMPLING)


def _felt_pen(dice: Dice, figure: Figure, picture: Image.Image) -> None:
    _fill(picture, figure.parts)
    streaks, direction = Image.new("RGB", picture.size), np.exp(1j * dice(0, np.pi))
    strength = dice.choice((15, 50, 50, 140))
    for _ in range(260):
        at = complex(dice(0, picture.width), dice(0, picture.height))
        grey = round(dice(0, strength))
        streak = [at, at + dice(20, 110) * direction + dice.offset(5)]
        _stroke(streaks, streak, dice(2, 6), (grey, grey, grey))
    picture.paste(ImageChops.screen(picture, streaks))
    width, ink = dice(4, 12), shaded(INK, dice(0.3, 2.4))
    coloured_outline = dice.chance(0.15)
    for part, path in _outlines(figure.parts):
        colour = shaded(part.colour, 0.7) if coloured_outline else ink
        _stroke(picture, _wobbled(dice, path, 1.2), width * (0.7 if part.detail else 1), colour)


def _clip_art(dice: Dice, figure: Figure, picture: Image.Image) -> None:
    parts = figure.parts
    if dice.chance(0.15):
        colour = dice.choice((INK, dice.colour()))
        parts = [replace(part, colour=colour) for part in parts]
    if dice.chance(0.4):
        picture.paste(shaded(dice.colour(), dice(1, 2.5)), (0, 0, *picture.size))
    _fill(
        picture,
        [
            replace(p, colour=(240, 205, 180)) if p.colour == WHITE and not p.detail else p
            for p in parts
        ],
    )
    width, outlined = dice(2, 6), dice.chance(0.4)
    for part, path in _outlines(parts if outlined else [p for p in parts if not p.area.area]):
        _stroke(picture, path, width, shaded(part.colour, 0.4))


def _filmed(dice: Dice, figure: Figure, picture: Image.Image) -> None:
    """Rounded by light, in front of a cluttered room, and a little out of focus."""
    width, height = picture.size
    picture.paste(_mottle(dice, picture.size, dice.randint(2, 5), dice.colour(), 35))
    canvas = ImageDraw.Draw(picture)
    canvas.rectangle((0, height * dice(0.55, 0.95), width, height), shaded(dice.colour(), 0.8))
    for _ in range(dice.randint(0, 14)):
        x, y, colour = dice(-50, width), dice(-50, height), dice.colour()
        grey = sum(colour) // 3
        muted = tuple((channel + 2 * grey) // 3 for channel in colour)
        shape = dice.choice((canvas.rectangle, canvas.rectangle, canvas.ellipse))
        shape((x, y, x + dice(2, 15) ** 2, y + dice(2, 17) ** 2), muted)
    picture.paste(picture.filter(ImageFilter.BoxBlur(dice(0, 4))))
    light, exposure = dice.offset(2.5), dice(0.55, 1)
    for part in figure.parts:
        for inset, brightness in ((0, 0.72), (4, 0.86), (10, 1)):
            area = part.area.buffer(-inset, quad_segs=2) if inset else part.area
            area = shapely.transform(area, lambda xy, k=inset: xy + pairs([light])[0] * k / 8)
            _fill(picture, [Part(area, shaded(part.colour, brightness * exposure))])
    grain = _mottle(dice, picture.size, dice.randint(20, 90), (128, 128, 128), dice(3, 16))
    picture.paste(ImageChops.overlay(picture, grain).filter(ImageFilter.BoxBlur(dice(0, 2))))


def _line_art(dice: Dice, figure: Figure, picture: Image.Image) -> None:
    ink = dice.choice((INK, (0, 0, 0), (0, 0, 0), shaded(dice.colour(), 0.7)))
    width, tremor = dice(3, 9), dice(0, 2.5)
    _fill(picture, [replace(p, colour=ink if max(p.colour) < 120 else WHITE) for p in figure.parts])
    for _, path in _outlines(figure.parts):
        for piece in _pieces(dice, path, 160):
            if dice.chance(0.96):
                _stroke(picture, _wobbled(dice, piece, tremor), width, ink)


def _sketch(dice: Dice, figure: Figure, picture: Image.Image) -> None:
    """A few loose curves: broken contours, limbs that are one line, and scribbled shade."""
    width, looseness, stride = dice(3.5, 9), dice(1, 6), dice(70, 240)
    gaps, shade = dice(0, 0.25), dice.choice((0, dice(0, 0.4), dice(0.2, 1), dice(0.5, 1.3)))
    thinnest, details = dice.choice((0, dice(5, 12), dice(8, 20))), dice(0, 0.8)
    parts = [part for part in figure.parts if not part.detail or dice.chance(details)]
    curves: list[Path] = []
    solid = []
    for part in parts:
        is_thin = part.area.area < thinnest * dice(0.6, 1.2) * part.area.length / 2
        if part.axis is not None and is_thin:
            curves += [part.axis] * dice.randint(1, 2) if len(part.axis) else []
        else:
            solid.append(part)
    if dice.chance(0.5):  # the silhouette, with few lines inside it
        whole = shapely.union_all([part.area for part in solid if part.area.area])
        inner = [part for part in solid if not part.area.area or dice.chance(0.25)]
        outlines = [*_paths(whole.boundary or whole), *(path for _, path in _outlines(inner))]
    else:
        outlines = [path for _, path in _outlines(solid)]
    for path in outlines:
        for piece in _pieces(dice, path, stride):
            curves += [] if dice.chance(gaps) else [piece] * (1 + dice.chance(0.4 * shade))
    for part in solid:
        curves += _scribbles(dice, part.area, shade * dice.choice((0, 0.4, 1, 1.6)) / width)
    for curve in curves:
        _stroke(picture, _as_cubic(dice, curve, looseness), width, (0, 0, 0))


def _sticks(dice: Dice, figure: Figure, picture: Image.Image) -> None:
    width, ink = dice(3, 11), dice.choice((INK, INK, shaded(dice.colour(), 0.8)))
    for part in figure.parts:
        if part.axis is not None and len(part.axis):
            _stroke(picture, _wobbled(dice, part.axis, 2), width, ink)
    rest = [part for part in figure.parts if part.axis is None]
    _fill(picture, [replace(part, colour=WHITE) for part in rest])
    for _, path in _outlines(rest):
        _stroke(picture, _wobbled(dice, path, 2), width, ink)


def _outlines(parts: Sequence[Part]) -> Iterator[tuple[Part, Points]]:
    """The lines that later parts do not hide."""
    cover: Geometry = shapely.Polygon()
    for part in reversed(parts):
        outline = (part.area.boundary if part.area.area else part.area) - cover
        if part.joins is not None:
            outline -= part.joins.buffer(-1, quad_segs=1)
        for path in _paths(outline):
            yield part, path
        if part.area.area:
            cover |= part.area


def _paths(lines: Geometry) -> Iterator[Points]:
    for piece in shapely.get_parts(shapely.line_merge(lines)):
        if piece.length > _MIN_OUTLINE_LENGTH:
            yield points_of(piece)


def _pieces(dice: Dice, path: Points, stride: float) -> Iterator[Points]:
    """Cut into strokes of about `stride`, and shorter where it turns."""
    length = np.abs(np.diff(path)).sum()
    points = along(path, np.linspace(0, 1, int(length / 6) + 3))
    steps = np.diff(points)
    turning = np.abs(np.angle(steps[1:] * steps[:-1].conj()))
    effort = np.cumsum(6 / stride + turning / 6)
    start = 0
    while start < len(effort):
        end = max(start + 1, int(np.searchsorted(effort, effort[start] + dice(0.5, 1.3))))
        yield points[start : end + 2]
        start = end


def _scribbles(dice: Dice, area: Geometry, density: float) -> list[Path]:
    """Strokes inside an area, mostly along it. `density` is their length for each unit of it."""
    if area.area < 100 or not density:
        return []
    corners = points_of(shapely.oriented_envelope(area))
    axis = max(np.diff(corners), key=abs)
    strokes: list[Path] = []
    for _ in range(min(25, round(1.9 * density * area.area / abs(axis)))):
        at = point_in(dice, area)
        reach = axis * dice(0.2, 0.7) * np.exp(1j * dice.gauss(0, 0.25))
        strokes += _paths(shapely.linestrings(pairs([at - reach, at + reach])) & area)
    return strokes


def _as_cubic(dice: Dice, path: Path, looseness: float) -> Points:
    """The least-squares Bézier, with its control points moved at random."""
    shares = np.linspace(0, 1, 16)
    points = along(path, shares)
    looseness *= min(1, np.abs(np.diff(points)).sum() / 70)
    noise = np.array([dice.offset(looseness * weight) for weight in (1, 1.8, 1.8, 1)])
    controls = np.linalg.pinv(bernstein(shares)) @ points + noise
    return bernstein(np.linspace(-dice(0, 0.06), 1 + dice(0, 0.06), 16)) @ controls


def _wobbled(dice: Dice, path: Path, tremor: float) -> Points:
    count = int(np.abs(np.diff(path)).sum() / 5) + 3
    knots = [dice.offset(tremor) for _ in range(count // 7 + 2)]
    drift = np.interp(np.linspace(0, len(knots) - 1, count), range(len(knots)), knots)
    return along(path, np.linspace(0, 1, count)) + drift


def _stroke(picture: Image.Image, path: Path, width: float, colour: Colour) -> None:
    canvas, points, radius = ImageDraw.Draw(picture), pairs(path), round(width) / 2 - 0.5
    canvas.line(points.ravel().tolist(), colour, round(width))
    for point in points.tolist():
        canvas.circle(point, radius, colour)


def _fill(picture: Image.Image, parts: Sequence[Part]) -> None:
    canvas = ImageDraw.Draw(picture)
    for part in parts:
        for piece in shapely.get_parts(part.area):
            if piece.geom_type == "Polygon" and not piece.is_empty:
                canvas.polygon(shapely.get_coordinates(piece).ravel().tolist(), part.colour)


def _mottle(
    dice: Dice, size: tuple[int, int], cells: int, colour: Colour, spread: float
) -> Image.Image:
    noise = np.random.default_rng(dice.getrandbits(32)).normal(0, spread, (cells, cells, 1))
    small = Image.fromarray((noise + colour).clip(0, 255).astype(np.uint8))
    return small.resize(size, Image.Resampling.BILINEAR)
