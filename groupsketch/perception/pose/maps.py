"""What the network says of one picture. Points are complex numbers, in cells of its maps."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from groupsketch.core.curves.geometry import Floats
from groupsketch.perception.pose.anatomy import BONES, FAR, FIELDS, JOINTS
from groupsketch.perception.pose.framing import CELL, View
from groupsketch.rig.plane import Complexes

ALONG_A_BONE = np.linspace(0.08, 0.92, 8)


@dataclass(frozen=True, eq=False)
class JointMaps:
    maps: Floats  # [MAPS, rows, columns], as `anatomy` lays them out
    plan: Floats  # [PLANS] probabilities
    facing: Floats  # [FACINGS] probabilities
    view: View

    def in_source(self, points: Complexes) -> Complexes:
        return self.view.corner + points * CELL / self.view.scale

    def in_cells(self, points: Complexes) -> Complexes:
        return np.asarray((points - self.view.corner) * self.view.scale / CELL, complex)

    def heat(self, joint: str) -> Floats:
        return self.maps[JOINTS.index(joint)]

    def field(self, start: str, end: str) -> Complexes:
        x, y = self.maps[FIELDS].reshape(len(BONES), 2, *self.maps.shape[1:])[
            BONES.index((start, end))
        ]
        return x + 1j * y

    def farness(self, points: Complexes) -> Floats:
        return sampled(self.maps[FAR], points)


def sampled(grid: np.ndarray, points: Complexes) -> np.ndarray:
    return ndimage.map_coordinates(
        grid, [points.imag - 0.5, points.real - 0.5], order=1, mode="nearest"
    )


def nearness(distances: Floats, spread: float) -> Floats:
    return np.exp(-0.5 * (distances / spread) ** 2)


def peaks(grid: Floats, count: int) -> Complexes:
    """The highest local maxima, each refined by a parabola through its neighbours."""
    rows, columns = np.nonzero(grid == ndimage.maximum_filter(grid, 3))
    best = np.argsort(-grid[rows, columns])[:count]
    rows, columns = rows[best] + 1, columns[best] + 1
    logs = np.log(np.pad(grid, 1, mode="edge") + 1e-6)

    def vertex(down: int, right: int) -> Floats:
        before, at, after = (logs[rows + k * down, columns + k * right] for k in (-1, 0, 1))
        return (after - before) / (2 * (2 * at - before - after) + 1e-6)

    return columns - 0.5 + vertex(0, 1) + 1j * (rows - 0.5 + vertex(1, 0))


def ridge(grid: Floats, count: int, spacing: int = 2) -> Complexes:
    """The highest cells that lie more than `spacing` apart."""
    left, points = grid.copy(), []
    for _ in range(count):
        row, column = divmod(int(left.argmax()), left.shape[1])
        points.append(complex(column + 0.5, row + 0.5))
        top, start = max(row - spacing, 0), max(column - spacing, 0)
        left[top : row + spacing + 1, start : column + spacing + 1] = -np.inf
    return np.array(points)


def affinity(field: Complexes, starts: Complexes, ends: Complexes) -> Floats:
    """[starts, ends]: how well the field runs along the bone between each two. At best it is 1."""
    bones = (ends - starts[:, None])[..., None]
    flow = sampled(field, starts[:, None, None] + bones * ALONG_A_BONE)
    return (flow * bones.conj() / (abs(bones) + 0.5)).real.mean(axis=-1)
