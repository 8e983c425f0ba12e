"""Finding the figure in a video, and keeping it in view from frame to frame."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from groupsketch.core.errors import InputError
from groupsketch.core.geometry import Floats
from groupsketch.core.skeleton import BodyPlan
from groupsketch.perception.pose.anatomy import PLANS
from groupsketch.perception.pose.detector import detect
from groupsketch.perception.pose.fitting import (
    PERFECT_SCORE,
    Candidates,
    best_pair,
    fit_trunk,
    limb_candidates,
)
from groupsketch.perception.pose.framing import View
from groupsketch.perception.pose.maps import JointMaps, sampled
from groupsketch.rig.plane import Complexes, to_pairs

Box = tuple[Floats, Floats]  # the lowest and the highest corner, in pixels of the frame

NO_FIGURE = "No person or animal was found in the video. Use one that shows a whole body, large."
_PROBED_SHARES = (0, 0.5, 1)  # of the video: where the figure is looked for, until it is found
_LEAST_CONFIDENCE = 0.25
_CLEAR_CONFIDENCE = 0.5
_SEARCH_INTERVAL = 4  # frames between searches for a figure that is lost
_MARGIN = 0.1  # of the figure's size: room to move before the next frame
_ZOOM = 1.2  # makes up for that margin
_SMALL_SIDE = 128  # pixels, at which motion is looked for
_CHANGE = 24  # of 255
_LEAST_MOVING_SHARE = 0.0005


@dataclass(frozen=True, eq=False)
class Sighting:
    """The ways in which one frame may be read."""

    maps: JointMaps
    plan: BodyPlan
    trunk: dict[str, complex]
    limbs: dict[str, Candidates]

    @classmethod
    def of(cls, frame: Image.Image, box: Box, plan: BodyPlan | None) -> "Sighting":
        view = View.around(*box, _ZOOM)
        maps = detect([_cropped(frame, view)], view)
        return cls.fitted(maps, plan or likeliest_creature(maps.plan))

    @classmethod
    def fitted(cls, maps: JointMaps, plan: BodyPlan) -> "Sighting":
        trunk = fit_trunk(maps, plan)
        limbs = {
            kind: limb_candidates(maps, plan, kind, trunk) for kind in ("fore", "hind", "tail")
        }
        return cls(maps, plan, trunk, limbs)

    @property
    def confidence(self) -> float:
        """From 0 to about 1: the heat at the joints that every body of its plan has."""
        heats = [
            sampled(self.maps.heat(name), np.array([at]))[0] for name, at in self.trunk.items()
        ]
        limbs = max(candidates.scores.max() for candidates in self.limbs.values()) / PERFECT_SCORE
        return float((np.mean(heats) + limbs) / 2 * (1 - self.maps.plan[PLANS.index("none")]))

    @property
    def next_box(self) -> Box:
        limbs = [best_pair(candidates, 1.0).ravel() for candidates in self.limbs.values()]
        joints: Complexes = self.maps.in_source(np.concatenate([[*self.trunk.values()], *limbs]))
        low, high = to_pairs(joints).min(axis=0), to_pairs(joints).max(axis=0)
        margin = _MARGIN * (high - low).max() * np.array([1.5, 0.8])
        return low - margin, high + margin


def likeliest_creature(probabilities: Floats) -> BodyPlan:
    return PLANS[probabilities[: PLANS.index("none")].argmax()]


def follow(frames: Sequence[Image.Image]) -> Iterator[Sighting | None]:
    """One for each frame: None where the figure is out of sight."""
    regions = _regions(frames)
    probes = (
        _search(frames[round(share * (len(frames) - 1))], regions, None) for share in _PROBED_SHARES
    )
    first = next((probe for probe in probes if probe.confidence >= _LEAST_CONFIDENCE), None)
    if first is None:
        raise InputError(NO_FIGURE)
    box, searched = first.next_box, -_SEARCH_INTERVAL
    for index, frame in enumerate(frames):
        sighting = Sighting.of(frame, box, first.plan)
        if sighting.confidence < first.confidence / 2 and index - searched >= _SEARCH_INTERVAL:
            again, searched = _search(frame, regions, first.plan), index
            sighting = max(sighting, again, key=lambda each: each.confidence)
        if sighting.confidence < _LEAST_CONFIDENCE / 2:
            yield None
        else:
            box = sighting.next_box
            yield sighting


def _search(frame: Image.Image, regions: Sequence[Box], plan: BodyPlan | None) -> Sighting:
    """Look at each region and then closer, until the figure is clear."""
    seen = []
    for region in regions:
        seen.append(Sighting.of(frame, region, plan))
        seen.append(Sighting.of(frame, seen[-1].next_box, plan))
        if seen[-1].confidence >= _CLEAR_CONFIDENCE:
            break
    return max(seen, key=lambda each: each.confidence)


def _regions(frames: Sequence[Image.Image]) -> list[Box]:
    """Where the figure may be: around the largest thing that moves, or anywhere."""
    step = max(1, max(frames[0].size) // _SMALL_SIDE)
    small = np.stack([frame.resize(frames[0].size).reduce(step) for frame in frames]).astype(
        np.int16
    )
    moving = np.ptp(small, axis=0).max(axis=-1) > _CHANGE
    if moving.mean() < _LEAST_MOVING_SHARE:
        raise InputError("Nothing moves in the video, so there is no move to copy.")
    labels, _ = ndimage.label(ndimage.binary_dilation(moving, iterations=3))
    rows, columns = ndimage.find_objects(labels)[np.bincount(labels.ravel())[1:].argmax()]
    low, high = step * np.array([[columns.start, rows.start], [columns.stop, rows.stop]], float)
    return [(low, high), (np.zeros(2), np.array(frames[0].size, float))]


def _cropped(frame: Image.Image, view: View) -> Image.Image:
    """What lies outside the frame has the usual colour of its edge."""
    pixels = np.asarray(frame)
    edge = np.median(np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]), axis=0)
    width, height = (2 * side for side in view.size)
    step = 1 / (2 * view.scale)
    window = (step, 0, view.corner.real, 0, step, view.corner.imag)
    fill = tuple(edge.astype(int).tolist())
    return frame.transform(
        (width, height), Image.Transform.AFFINE, window, Image.Resampling.BILINEAR, fillcolor=fill
    ).reduce(2)
