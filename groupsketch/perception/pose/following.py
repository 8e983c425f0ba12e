"""Finding the figure in a video, and keeping it in view from frame to frame."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.skeleton import BodyPlan
from groupsketch.core.errors import InputError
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
from groupsketch.rig.plane import to_pairs

Box = Floats  # [2, 2]: the lowest and the highest corner, in pixels of the frame

NO_FIGURE = "No person or animal was found in the video. Use one that shows a whole body, large."
_PROBED_SHARES = (0, 0.5, 1)  # of the video: where the figure is looked for, until it is found
_LOST_CONFIDENCE, _FOUND_CONFIDENCE, _CLEAR_CONFIDENCE = 0.15, 0.35, 0.5
SEEN_SCORE = 0.5  # below this, a limb is not there
# Most videos show people, who may look like a bird against a busy background.
_PRIORS: dict[BodyPlan, float] = {"biped": 4, "quadruped": 3, "bird": 1, "fish": 1}
_SEARCH_INTERVAL = 4  # frames between searches for a figure that is lost
_MARGINS = np.array([0.15, 0.08])  # of the figure's size, across and down: its room to move
_CLOSING = 0.95  # each frame
_MOMENTUM = 0.7
_ZOOM = 1.2  # makes up for those margins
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
        view = View.around(box[0], box[1], _ZOOM)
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
    def centre(self) -> Floats:
        return to_pairs(self.maps.in_source(np.array([*self.trunk.values()])).mean())

    @property
    def box(self) -> Box:
        """Around the joints that are seen, with a margin."""
        limbs = [best_pair(candidates, SEEN_SCORE).ravel() for candidates in self.limbs.values()]
        joints = to_pairs(self.maps.in_source(np.concatenate([[*self.trunk.values()], *limbs])))
        margin = np.ptp(joints, axis=0).max() * _MARGINS
        return np.array([joints.min(axis=0) - margin, joints.max(axis=0) + margin])


def likeliest_creature(probabilities: Floats) -> BodyPlan:
    return max(_PRIORS, key=lambda plan: _PRIORS[plan] * probabilities[PLANS.index(plan)])


def follow(frames: Sequence[Image.Image]) -> Iterator[Sighting | None]:
    """One for each frame: None where the figure is out of sight."""
    motion = _Motion(frames)
    probed = (round(share * (len(frames) - 1)) for share in _PROBED_SHARES)
    probes = (_search(frames[index], motion.regions(index), None) for index in probed)
    first = next((probe for probe in probes if probe.confidence >= _FOUND_CONFIDENCE), None)
    if first is None:
        raise InputError(NO_FIGURE)
    centre, extent, velocity = first.centre, first.box - first.centre, np.zeros(2)
    searched = -_SEARCH_INTERVAL
    for index, frame in enumerate(frames):
        sighting = Sighting.of(frame, centre + velocity + extent, first.plan)
        is_doubtful = sighting.confidence < first.confidence / 2
        if is_doubtful and index - searched >= _SEARCH_INTERVAL:
            again, searched = _search(frame, motion.regions(index), first.plan), index
            sighting = max(sighting, again, key=lambda each: each.confidence)
        if sighting.confidence < _LOST_CONFIDENCE:
            yield None
            continue
        velocity = (sighting.centre - centre) * _MOMENTUM * (not is_doubtful)
        # The view closes in slowly, so that a limb that is missed once is not cropped for good.
        centre, (low, high) = sighting.centre, sighting.box - sighting.centre
        extent = np.array(
            [np.minimum(low, _CLOSING * extent[0]), np.maximum(high, _CLOSING * extent[1])]
        )
        yield sighting


def _search(frame: Image.Image, regions: Sequence[Box], plan: BodyPlan | None) -> Sighting:
    """Look at each region and then closer, until the figure is clear."""
    seen = []
    for region in regions:
        seen.append(wide := Sighting.of(frame, region, plan))
        seen.append(Sighting.of(frame, wide.centre + (wide.box - wide.centre) * _ZOOM, plan))
        if seen[-1].confidence >= _CLEAR_CONFIDENCE:
            break
    return max(seen, key=lambda each: each.confidence)


class _Motion:
    """Where each frame differs from the video's median, which is a still camera's background."""

    def __init__(self, frames: Sequence[Image.Image]) -> None:
        self._size = frames[0].size
        self._step = max(1, max(self._size) // _SMALL_SIDE)
        small = np.array([frame.resize(self._size).reduce(self._step) for frame in frames])
        background = np.median(small, axis=0).astype(np.int16)
        self._changed = abs(small - background).max(axis=-1) > _CHANGE
        if self._changed.any(axis=0).mean() < _LEAST_MOVING_SHARE:
            raise InputError("Nothing moves in the video, so there is no move to copy.")

    def regions(self, index: int) -> list[Box]:
        """Where the figure may be: at what moves in any frame, or in this one, or anywhere."""
        masks = (self._changed.any(axis=0), self._changed[index])
        return [
            *(self._largest(mask) for mask in masks if mask.any()),
            np.array([(0, 0), self._size], float),
        ]

    def _largest(self, mask: np.ndarray) -> Box:
        labels, _ = ndimage.label(ndimage.binary_dilation(mask, iterations=3))
        rows, columns = ndimage.find_objects(labels)[np.bincount(labels.ravel())[1:].argmax()]
        return self._step * np.array(
            [[columns.start, rows.start], [columns.stop, rows.stop]], float
        )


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
