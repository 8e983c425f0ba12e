"""The tracker's inner loops. Points are complex, and a pixel's centre is at its index plus 0.5."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from groupsketch.core.jit import cached_kernel

Array = NDArray

SEARCH_RADIUS = 20  # pixels, within which a match is looked for
_SQUARE = np.mgrid[-SEARCH_RADIUS : SEARCH_RADIUS + 1, -SEARCH_RADIUS : SEARCH_RADIUS + 1]
_STEPS = _SQUARE.reshape(2, -1).T
SPIRAL = _STEPS[np.argsort((_STEPS**2).sum(axis=1), kind="stable")]
# Colours that differ by more than the slack count as this many pixels apart for each unit.
PIXELS_PER_COLOUR, COLOUR_SLACK = 24.0, 0.12

_kernel = cached_kernel(nogil=True, fastmath=True)


@njit(inline="always")
def _is_set(mask: Array, point: complex) -> bool:
    inside = 0 <= point.real < mask.shape[1] and 0 <= point.imag < mask.shape[0]
    return inside and mask[int(point.imag), int(point.real)]


@njit(inline="always")
def _difference(picture: Array, row: int, column: int, colours: Array, n: int) -> float:
    """The squared distance from a pixel's colour to colour n."""
    total = 0.0
    for channel in range(3):
        total += (picture[row, column, channel] - colours[n, channel]) ** 2
    return total


@_kernel
def nearest_pixels(
    points: Array, colours: Array, picture: Array, usable: Array, radius: float
) -> tuple[Array, Array]:
    """Each point's nearest usable pixel in place and colour, as a flat index, and its distance.

    It is -1 and `radius` where there is none. The search spirals out, so it ends early near ink.
    """
    height, width = usable.shape
    found, distances = np.full(len(points), -1), np.empty(len(points))
    for n in range(len(points)):
        best, top, left = radius**2, int(np.floor(points[n].imag)), int(np.floor(points[n].real))
        for step in range(len(SPIRAL)):
            apart = SPIRAL[step, 0] ** 2 + SPIRAL[step, 1] ** 2
            if apart >= best:
                break
            row, column = top + SPIRAL[step, 0], left + SPIRAL[step, 1]
            if 0 <= row < height and 0 <= column < width and usable[row, column]:
                unlike = np.sqrt(_difference(picture, row, column, colours, n)) - COLOUR_SLACK
                cost = apart + (PIXELS_PER_COLOUR * max(unlike, 0.0)) ** 2
                if cost < best:
                    best, found[n] = cost, row * width + column
        distances[n] = np.sqrt(best)
    return found, distances


@_kernel
def shift_costs(
    points: Array, colours: Array, shifts: Array, picture: Array, usable: Array, unknown: float
) -> Array:
    """For each shift, the points' mean difference in colour from the picture, each at most 1.

    A point on no usable pixel costs `unknown`.
    """
    costs = np.zeros(len(shifts))
    for index in range(len(shifts)):
        for n in range(len(points)):
            point = points[n] + shifts[index]
            if _is_set(usable, point):
                squared = _difference(picture, int(point.imag), int(point.real), colours, n)
                costs[index] += min(squared, 1.0)
            else:
                costs[index] += unknown
    return costs / len(points)


@_kernel
def colours_and_slopes(points: Array, picture: Array) -> tuple[Array, Array]:
    """The picture's colours [N, 3] at the points, and their gradients [N, 3] as complex numbers."""
    colours, slopes = np.zeros((len(points), 3)), np.zeros((len(points), 3), np.complex128)
    height, width, _ = picture.shape
    for n in range(len(points)):
        x, y = points[n].real - 0.5, points[n].imag - 0.5
        if not (1 <= x < width - 2 and 1 <= y < height - 2):
            continue
        for row in range(int(y), int(y) + 2):
            for column in range(int(x), int(x) + 2):
                share = (1 - abs(x - column)) * (1 - abs(y - row))
                for c in range(3):
                    colours[n, c] += share * picture[row, column, c]
                    across = picture[row, column + 1, c] - picture[row, column - 1, c]
                    down = picture[row + 1, column, c] - picture[row - 1, column, c]
                    slopes[n, c] += share / 2 * complex(across, down)
    return colours, slopes


@_kernel
def accumulate(
    band: Array, forces: Array, index: Array, weights: Array, even: Array, odd: Array, pull: Array
) -> None:
    """Add terms to banded normal equations, whose unknowns 2v and 2v + 1 move vertex v.

    Term n is about the change w = sum(weights[n] * moves[index[n]]), and costs
    even |w|^2 + Re(odd conj(w)^2) - 2 Re(pull conj(w)).
    """
    for n in range(len(index)):
        for i in range(index.shape[1]):
            row, first = 2 * index[n, i], np.conj(weights[n, i])
            force = first * pull[n]
            forces[row] += force.real
            forces[row + 1] += force.imag
            for j in range(index.shape[1]):
                column = 2 * index[n, j]
                if row < column:
                    continue
                turned = first * even[n] * weights[n, j]
                mirrored = first * odd[n] * np.conj(weights[n, j])
                band[column, row - column] += turned.real + mirrored.real
                band[column, row - column + 1] += turned.imag + mirrored.imag
                band[column + 1, row - column] += turned.real - mirrored.real
                if row > column:
                    band[column + 1, row - column - 1] += mirrored.imag - turned.imag
