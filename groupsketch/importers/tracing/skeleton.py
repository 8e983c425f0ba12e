"""A skeleton of pixels as long runs: each goes straight on through the junctions that it meets."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.spatial import KDTree

from groupsketch.core.curves.geometry import Floats
from groupsketch.importers.tracing.masks import Mask

MAX_TURN = np.radians(55)  # sharper than this at a junction, and two lines merely meet
MAX_GAP_PX = 14  # that a pen may skip
MAX_GAP_TURN = np.radians(34)
HEADING_PX = 14  # over which a direction is taken
SPUR_PX = 3  # beyond the width of the line
# The bar between the two forks of a crossing, in line widths: always, and if both point ahead.
SHORT_BAR, LONG_BAR = 1.5, 6
MAX_BRANCHES = 8

End = tuple[int, int]  # a branch, and 0 for its start or 1 for its end


@dataclass
class Branch:
    points: Floats  # [N, 2] as x, y
    nodes: list[int]  # at its start and its end


def long_runs(skeleton: Mask, radius: Floats) -> list[Floats]:
    """`radius` is half the line's width at each pixel. A closed run ends where it starts."""
    branches = _merge_crossings(_without_spurs(_branches(skeleton), radius), radius)
    partner: dict[End, End] = {}
    meeting = _ends_by_node(branches)
    for ends in meeting.values():
        _pair_at_junction(ends[:MAX_BRANCHES], branches, radius, partner)
    _bridge_gaps([ends[0] for ends in meeting.values() if len(ends) == 1], branches, partner)
    return _follow(branches, partner, radius)


def _branches(skeleton: Mask) -> list[Branch]:
    """The runs of pixels between junctions and free ends."""
    padded = np.pad(skeleton, 1)
    width, flat = padded.shape[1], padded.ravel()
    pixels = np.flatnonzero(flat)
    neighbours: dict[int, list[int]] = {pixel: [] for pixel in pixels.tolist()}
    for across, down in ((1, 0), (0, width), (1, width), (-1, width)):
        linked = flat[pixels + across + down]
        if across and down:  # a diagonal beside a corner would make a false junction
            linked &= ~flat[pixels + across] & ~flat[pixels + down]
        for pixel in pixels[linked].tolist():
            neighbours[pixel].append(pixel + across + down)
            neighbours[pixel + across + down].append(pixel)
    stops = {pixel for pixel, others in neighbours.items() if len(others) != 2}
    runs = [[pixel, pixel] for pixel in sorted(stops) if not neighbours[pixel]]
    for start in [*sorted(stops), *neighbours]:  # what is left after the stops is rings
        while neighbours[start]:
            run = [start]
            while len(run) == 1 or (run[-1] not in stops and run[-1] != start):
                run.append(neighbours[run[-1]].pop())
                neighbours[run[-1]].remove(run[-2])
            runs.append(run)
    return [
        Branch(np.column_stack(np.divmod(run, width)[::-1]) - 1.0, [run[0], run[-1]])
        for run in runs
    ]


def _ends_by_node(branches: list[Branch]) -> dict[int, list[End]]:
    meeting = defaultdict(list)
    for index, branch in enumerate(branches):
        for side, node in enumerate(branch.nodes):
            meeting[node].append((index, side))
    return meeting


def _radius_at(point: Floats, radius: Floats) -> float:
    return float(radius[int(point[1]), int(point[0])])


def _without_spurs(branches: list[Branch], radius: Floats) -> list[Branch]:
    """Thinning grows a twig toward every bump in a line's edge."""
    degree = {node: len(ends) for node, ends in _ends_by_node(branches).items()}
    kept = []
    for branch in sorted(branches, key=lambda branch: len(branch.points)):
        free, joint = sorted(branch.nodes, key=degree.__getitem__)
        half_width = max(_radius_at(point, radius) for point in branch.points[[0, -1]])
        if degree[free] == 1 and degree[joint] > 2 and len(branch.points) < half_width + SPUR_PX:
            degree[joint] -= 1
        else:
            kept.append(branch)
    return kept


def _merge_crossings(branches: list[Branch], radius: Floats) -> list[Branch]:
    """Two lines that cross thin down to two forks and a bar: a long one at a small angle."""
    meeting = _ends_by_node(branches)

    def forks_ahead(bar: End) -> bool:
        back, others = _heading(_inward(bar, branches)), meeting[branches[bar[0]].nodes[bar[1]]]
        return all(
            _turn(-back, _heading(_inward(end, branches))) < MAX_TURN
            for end in others
            if end != bar
        )

    merged: dict[int, int] = {}
    kept = []
    for index, branch in enumerate(branches):
        first, last = branch.nodes
        width = sum(_radius_at(point, radius) for point in branch.points[[0, -1]])
        free = all(len(meeting[node]) > 2 and node not in merged for node in branch.nodes)
        size = len(branch.points)
        if free and (
            size < SHORT_BAR * width + SPUR_PX
            or (size < LONG_BAR * width and forks_ahead((index, 0)) and forks_ahead((index, 1)))
        ):
            merged[first] = merged[last] = first
        else:
            kept.append(branch)
    return [Branch(branch.points, [merged.get(n, n) for n in branch.nodes]) for branch in kept]


def _inward(end: End, branches: list[Branch]) -> Floats:
    return branches[end[0]].points[:: -1 if end[1] else 1]


def _heading(points: Floats, skip: float = 0) -> complex:
    """The direction in which a run leaves its first point, past the bend at a junction."""
    near = min(int(skip), len(points) // 3)
    x, y = points[min(near + HEADING_PX, len(points) - 1)] - points[near]
    return complex(x, y)


def _turn(arriving: complex, leaving: complex) -> float:
    return abs(float(np.angle(leaving * arriving.conjugate())))


def _pair_at_junction(
    ends: list[End], branches: list[Branch], radius: Floats, partner: dict[End, End]
) -> None:
    if len(ends) == 2:
        partner[ends[0]], partner[ends[1]] = ends[1], ends[0]
        return
    runs = {end: _inward(end, branches) for end in ends}
    heading = {end: _heading(run, _radius_at(run[0], radius)) for end, run in runs.items()}
    pairs = sorted((_turn(-heading[a], heading[b]), a, b) for a, b in combinations(ends, 2))
    for turn, a, b in pairs:
        if turn < MAX_TURN and a not in partner and b not in partner:
            partner[a], partner[b] = b, a


def _bridge_gaps(tips: list[End], branches: list[Branch], partner: dict[End, End]) -> None:
    """Join free ends that point at each other."""
    runs = [_inward(tip, branches) for tip in tips]
    if len(runs) < 2:
        return
    places = np.array([run[0] for run in runs])
    gaps = [
        (complex(*(places[b] - places[a])), a, b) for a, b in KDTree(places).query_pairs(MAX_GAP_PX)
    ]
    for gap, a, b in sorted(gaps, key=lambda each: (abs(each[0]), *each[1:])):
        long_enough = min(len(runs[a]), len(runs[b])) > abs(gap) / 2
        aligned = max(_turn(-_heading(runs[a]), gap), _turn(gap, _heading(runs[b]))) < MAX_GAP_TURN
        if long_enough and aligned and tips[a] not in partner and tips[b] not in partner:
            partner[tips[a]], partner[tips[b]] = tips[b], tips[a]


def _follow(branches: list[Branch], partner: dict[End, End], radius: Floats) -> list[Floats]:
    ends = [(index, side) for index in range(len(branches)) for side in (0, 1)]
    used: set[int] = set()
    runs = []
    for start in sorted(ends, key=partner.__contains__):  # open runs first; the rest are rings
        parts = []
        end: End | None = start
        while end and end[0] not in used:
            used.add(end[0])
            points, far = _inward(end, branches), (end[0], 1 - end[1])
            # Thinning bends a line toward each junction, so a run skips that stretch.
            head, tail = (
                min(int(_radius_at(point, radius)), len(points) // 3) * (side in partner)
                for side, point in ((end, points[0]), (far, points[-1]))
            )
            parts.append(points[head : len(points) - tail])
            end = partner.get(far)
        if parts:
            runs.append(np.concatenate([*parts, parts[0][: int(end == start)]]))
    return runs
