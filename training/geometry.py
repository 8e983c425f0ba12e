"""Plane shapes for the generator. A point is a complex number, and y points down."""

import cmath
import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Geometry

from training.dice import Dice

Points = NDArray[np.complex128]
Path = Sequence[complex] | Points
_CIRCLE = np.exp(2j * np.pi * np.arange(20) / 20)


def ray(degrees: float) -> complex:
    """The unit vector this far from straight down, toward the right."""
    return 1j * cmath.exp(-1j * math.radians(degrees))


def unit(vector: complex) -> complex:
    return vector / (abs(vector) or 1)


def mix(start: complex, end: complex, share: float) -> complex:
    return start + (end - start) * share


def pairs(points: Path) -> NDArray[np.float64]:
    return np.stack([np.real(points), np.imag(points)], axis=-1)


def points_of(geometry: Geometry) -> Points:
    return shapely.get_coordinates(geometry) @ np.array([1, 1j])


def chain(start: complex, *bones: tuple[float, float]) -> list[complex]:
    """The joints of bones that are given as length and `ray` angle."""
    joints = [start]
    for length, degrees in bones:
        joints.append(joints[-1] + length * ray(degrees))
    return joints


def curl(start: complex, length: float, degrees: float, *turns: float) -> list[complex]:
    """A curve that sets out at `degrees`, and makes each turn over an equal part of its length."""
    angles = degrees + np.cumsum([0, *np.repeat(turns, 3) / 3])
    return chain(start, *((length / len(angles), angle) for angle in angles))


def along(path: Path, shares: Sequence[float] | NDArray[np.floating]) -> Points:
    """The points at these shares of a path's length."""
    run = np.concatenate([[0], np.cumsum(np.abs(np.diff(path)))])
    return np.interp(np.multiply(shares, run[-1]), run, np.asarray(path, complex))


def rounded(path: Path, closed: bool = False) -> Points:
    """Chaikin's corner cutting, twice."""
    points = np.asarray(path, complex)
    for _ in range(2):
        starts, ends = (points, np.roll(points, -1)) if closed else (points[:-1], points[1:])
        cut = np.stack([0.75 * starts + 0.25 * ends, 0.25 * starts + 0.75 * ends], 1).ravel()
        points = cut if closed else np.concatenate([points[:1], cut, points[-1:]])
    return points


def line(path: Path) -> Geometry:
    return shapely.linestrings(pairs(path))


def polygon(corners: Path, smooth: bool = False) -> Geometry:
    outline = rounded(corners, closed=True) if smooth else corners
    return shapely.make_valid(shapely.polygons(pairs(outline)), method="structure")


def oval(centre: complex, length: float, width: float = 0, axis: complex = 1) -> Geometry:
    """An ellipse with the radius `length` along `axis`. With no `width` it is a circle."""
    return polygon(centre + axis * (_CIRCLE.real * length + 1j * _CIRCLE.imag * (width or length)))


def box(left: float, top: float, right: float, bottom: float) -> Geometry:
    return shapely.box(left, top, right, bottom)


def tube(path: Path, radii: Sequence[float], square: bool = False) -> Geometry:
    """The area swept by a disc whose radius passes through `radii`, evenly over the points."""
    points = np.asarray(path, complex)
    sizes = np.interp(np.linspace(0, 1, len(points)), np.linspace(0, 1, len(radii)), radii)
    rings = points[:, None] + sizes[:, None] * _CIRCLE
    if square:
        for end, inner in ((0, 1), (-1, -2)):
            across = 1j * unit(points[end] - points[inner])
            rings[end] = points[end] + sizes[end] * _CIRCLE.real * across
    hulls = shapely.convex_hull(shapely.linestrings(pairs(np.hstack([rings[:-1], rings[1:]]))))
    return shapely.union_all(hulls)


def union(*areas: Geometry, fillet: float = 0) -> Geometry:
    whole = shapely.union_all(areas)
    return whole.buffer(fillet, quad_segs=3).buffer(-fillet, quad_segs=3) if fillet else whole


def ragged(dice: Dice, area: Geometry, depth: float, count: int, smooth: bool = False) -> Geometry:
    """An area's hull with a fringe: fur, feathers, wool or leaves."""
    rim = along(points_of(area.convex_hull), np.linspace(0, 1, 2 * count, endpoint=False))
    outward = 1j * (np.roll(rim, -1) - np.roll(rim, 1))
    heights = np.array([dice(0.4, 1.3) * depth * (-1) ** index for index in range(len(rim))])
    return polygon(rim + heights * outward / np.abs(outward), smooth)


def point_in(dice: Dice, area: Geometry) -> complex:
    """A random point of the area's bounds."""
    left, top, right, bottom = area.bounds
    return complex(dice(left, right), dice(top, bottom))
