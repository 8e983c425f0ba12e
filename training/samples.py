"""One training sample: a random subject, distorted, framed, drawn, and its target maps."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image
from shapely import Geometry

from groupsketch.perception.pose.anatomy import BONES, CHAIN_JOINTS, FAR, FIELDS, JOINTS, MAPS
from groupsketch.perception.pose.framing import CELL, picture_size
from training.dice import Dice
from training.figure import Figure
from training.geometry import Points, pairs, points_of
from training.styles import OVERSAMPLING, draw
from training.subjects.birds import bird
from training.subjects.fish import fish
from training.subjects.people import person
from training.subjects.quadrupeds import quadruped
from training.subjects.things import thing

# Samples take their subjects from this list in turn.
_SUBJECTS = (
    *(person, quadruped, thing, person, quadruped, bird, person, quadruped, thing, fish),
    *(person, quadruped, thing, person, quadruped, bird, person, person, bird, fish),
)
_JOINT_SPREAD = 1.15  # cells
_TRUNK_SPREAD = 1.7  # nothing in a drawing marks these joints exactly
_BONE_SPREAD = 1.0


def sample(seed: int, index: int) -> tuple[Image.Image, Figure]:
    """The figure's coordinates are pixels of the picture."""
    dice = Dice(f"{seed}/{index}")
    figure = _distorted(dice, _SUBJECTS[index % len(_SUBJECTS)](dice))
    left, top, right, bottom = shapely.total_bounds([part.area for part in figure.parts])
    width, height = picture_size(dice.about(right - left, 0.1), bottom - top)
    fill = dice(0.84, 0.97) if dice.chance(0.85) else dice(0.6, 0.85)
    scale = fill * min(width / (right - left), height / (bottom - top))
    slack = complex(width - scale * (right - left), height - scale * (bottom - top))
    corner = complex(slack.real * dice(0.25, 0.75), slack.imag * dice(0.25, 0.75))
    large = _mapped(figure, lambda z: OVERSAMPLING * ((z - complex(left, top)) * scale + corner))
    picture = draw(dice, large, (OVERSAMPLING * width, OVERSAMPLING * height))
    return picture, _mapped(replace(large, parts=[]), lambda z: z / OVERSAMPLING)


def _distorted(dice: Dice, figure: Figure) -> Figure:
    """Tilted, stretched, gently warped as by a free hand, and mirrored half of the time."""
    left, top, right, bottom = shapely.total_bounds([part.area for part in figure.parts])
    size, mirror = max(right - left, bottom - top), dice.sign()
    waves = [(dice.offset(4 / size), dice(0, 7), dice.offset(0.011 * size)) for _ in range(3)]
    turn, stretch = np.exp(1j * np.radians(figure.tilt)), mirror * dice.about(1, 0.07)

    def distort(z: Points) -> Points:
        z = turn * (z + sum(push * np.sin((z * wave).real + phase) for wave, phase, push in waves))
        return stretch * z.real + 1j * z.imag

    facing = "left" if figure.facing == "right" and mirror < 0 else figure.facing
    return replace(_mapped(figure, distort), facing=facing)


def _mapped(figure: Figure, move: Callable[[Points], Points]) -> Figure:
    def moved(area: Geometry) -> Geometry:
        area = shapely.set_coordinates(area, pairs(move(points_of(area))))
        return (
            area.buffer(0)
            if area.area and not (area.is_valid and "Poly" in area.geom_type)
            else area
        )

    parts = [
        replace(
            part,
            area=moved(part.area),
            axis=None if part.axis is None else move(np.array(part.axis, complex)),
            joins=moved(part.joins) if part.joins else None,
        )
        for part in figure.parts
    ]
    joints = dict(
        zip(figure.joints, move(np.array([*figure.joints.values()], complex)), strict=True)
    )
    chains = [replace(each, points=move(np.array(each.points, complex))) for each in figure.chains]
    return replace(figure, parts=parts, joints=joints, chains=chains)


def target_maps(figure: Figure, size: tuple[int, int]) -> NDArray[np.float16]:
    """[MAPS, rows, columns]: what the network should say, laid out as `anatomy` describes."""
    rows, columns = np.mgrid[: round(size[1] / CELL), : round(size[0] / CELL)]
    cells = columns + 0.5 + 1j * (rows + 0.5)
    maps = np.zeros((MAPS, *cells.shape), np.float32)
    fields = maps[FIELDS].reshape(len(BONES), 2, *cells.shape)
    chains = [
        (dict(zip(CHAIN_JOINTS[c.kind], c.points, strict=True)), c.far) for c in figure.chains
    ]
    for joints, far in [(figure.joints, False), *chains]:
        for name, point in joints.items():
            spread = _TRUNK_SPREAD if name in ("hips", "chest") else _JOINT_SPREAD
            heat = maps[JOINTS.index(name)]
            np.maximum(heat, np.exp(-0.5 * (np.abs(cells - point / CELL) / spread) ** 2), out=heat)
        for field, (first, second) in zip(fields, BONES, strict=True):
            if first in joints and second in joints:
                start, bone = joints[first] / CELL, (joints[second] - joints[first]) / CELL + 1e-6
                nearest = start + bone * ((cells - start) / bone).real.clip(0, 1)
                weight = np.exp(-0.5 * (np.abs(cells - nearest) / _BONE_SPREAD) ** 2)
                stronger = weight > np.hypot(*field)
                field[:, stronger] = pairs(weight[stronger] * bone / abs(bone)).T
                maps[FAR] = np.maximum(maps[FAR], weight * far)
    return maps.astype(np.float16)
