"""Following a template through the footage, one frame after another."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.guidance.clip.footage import Footage, Frame
from groupsketch.guidance.clip.tracking import kernels
from groupsketch.guidance.clip.tracking.registration import Fit, Registration, flat_pixels
from groupsketch.guidance.clip.tracking.template import Template
from groupsketch.rig.plane import Complexes

# A thing is found if this share of its ink could be seen, and this share of that is matched.
_LEAST_VISIBLE, _LEAST_MATCHED = 0.2, 0.6
_INERTIA = 0.8  # of the last frame's motion, expected again
_TRIAL, _FINISH = np.linspace(0, 0.5, 5), np.linspace(0.4, 1, 6)
_GOOD_ENOUGH = 0.985  # matched, after which no other start is tried
_PRIOR_BONUS = 0.1  # pixels of misfit for each sample: on a tie, the user's own motion wins

_SEARCH_SAMPLES = 96
_SEARCH_COLOUR = 0.35  # a difference beyond which a sample is simply wrong
_UNKNOWN = 0.45  # the cost of a sample that is out of sight
_FAR = 200.0  # pixels from where a thing is expected, at which being there costs as much as wrong


def _grid(radius: int, step: int) -> Complexes:
    steps = np.arange(-radius, radius + 1, step)
    return (steps + 1j * steps[:, None]).ravel()


_NEARBY, _ANYWHERE = _grid(48, 2), _grid(255, 3)


@dataclass(frozen=True, eq=False)
class Tracks:
    """V vertices of N things, over K frames."""

    places: Complexes  # [K, V] in the footage's pixels
    found: np.ndarray  # [K, N]
    visible: Floats  # [K, N] the share of its ink that is in sight
    mismatch: Floats  # [K, N] see `Registration.mismatch`; measured only for things that bend
    done: np.ndarray  # [K] the frames reached so far
    tones: Floats  # [K, 3, 3] from the first frame's ink to each one's

    @property
    def lost(self) -> np.ndarray:
        """[K, N]: in sight, and yet not found."""
        return ~self.found & (self.visible >= _LEAST_VISIBLE) & self.done[:, None]


def track(template: Template, footage: Footage, prior: Complexes, bends: bool) -> Iterator[Tracks]:
    """The tracks so far, after each frame. `prior` [K, V] is the coarse animation."""
    count, registration = len(footage.frames), Registration(template)
    tracks = Tracks(
        prior.copy(),
        np.zeros((count, template.count), dtype=bool),
        np.ones((count, template.count)),
        np.zeros((count, template.count)),
        np.arange(count) == 0,
        np.tile(np.eye(3), (count, 1, 1)),
    )
    tracks.found[0] = [len(own) > 0 for own in template.members]
    has_prior = _means(template, abs(prior - prior[0]).max(axis=0)).real > 0
    for now, frame in enumerate(footage.frames[1:], start=1):
        before, earlier = now - 1, max(now - 2, 0)
        last, was_found = tracks.places[before], tracks.found[before]
        motion = last - tracks.places[earlier]
        travel = _means(template, motion)[template.things]
        # What it has done beyond its coarse motion, it is expected to go on doing.
        drift = _means(template, last - prior[before])
        speed = drift - _means(template, tracks.places[earlier] - prior[earlier])
        leaving = (tracks.visible[before] < 1 - _LEAST_VISIBLE) & ~tracks.lost[before]
        speed *= np.where(leaving, tracks.visible[before] > 0, _INERTIA * was_found)
        as_planned = prior[now] + (drift + speed)[template.things]
        held = last + _means(template, as_planned - last)[template.things]
        starts = [held + _INERTIA * (motion - travel) * was_found[template.things], as_planned]
        starts += [held] * bends

        best, best_fit = held, np.full(template.count, np.inf)
        for number, start in enumerate(starts):
            start = start + _shifts(registration, start, frame, was_found)[template.things]
            places = registration.fitted(start, frame, _TRIAL if bends else _TRIAL[::2])
            fit = registration.judged(places, frame)
            misfit = fit.misfit - (number == 1) * has_prior * _PRIOR_BONUS * _sizes(template)
            best = np.where((misfit < best_fit)[template.things], places, best)
            best_fit = np.minimum(misfit, best_fit)
            if (fit.matched > _GOOD_ENOUGH).all() and (number or not has_prior.any()):
                break
        places = registration.fitted(best, frame, _FINISH if bends else _FINISH[1::2])
        fit = registration.judged(places, frame)
        found = _is_found(fit)
        registration.learn_tone(places, frame, fit)
        tracks.places[now] = np.where(found[template.things], places, held)
        if not found.all():
            fit = registration.judged(tracks.places[now], frame)
        tracks.found[now], tracks.visible[now] = found, fit.visible
        if bends:
            tracks.mismatch[now] = registration.mismatch(tracks.places[now], frame)
        tracks.done[now], tracks.tones[now] = True, registration.tone
        yield tracks


def _is_found(fit: Fit) -> np.ndarray:
    return (fit.visible >= _LEAST_VISIBLE) & (fit.matched >= _LEAST_MATCHED)


def _sizes(template: Template) -> Floats:
    return np.array([len(own) for own in template.members]) * template.area


def _means(template: Template, values: np.ndarray) -> np.ndarray:
    """[N] from values [V]."""
    sums = np.zeros(template.count, complex)
    np.add.at(sums, template.things, values)
    return sums / np.bincount(template.things)


def _shifts(
    registration: Registration, places: Complexes, frame: Frame, was_found: np.ndarray
) -> Complexes:
    """[N]: how far from these places each thing looks most like itself, by trying every shift."""
    template = registration.template
    points = template.points(places)
    picture = frame.blurred / np.float32(_SEARCH_COLOUR)
    colours = template.ink.blurred @ registration.tone / _SEARCH_COLOUR
    shifts = np.zeros(template.count, complex)
    usable = frame.seen.copy()
    # Things that are not lost go first, and no other may then be taken for them.
    for thing in np.lexsort([-_sizes(template), ~was_found]):
        if len(own := template.members[thing]):
            few = own[np.linspace(0, len(own) - 1, min(len(own), _SEARCH_SAMPLES)).astype(int)]
            tried = _NEARBY if was_found[thing] else _ANYWHERE
            costs = kernels.shift_costs(points[few], colours[few], tried, picture, usable, _UNKNOWN)
            shifts[thing] = tried[(costs + abs(tried) / _FAR).argmin()]
            pixels = flat_pixels(points[own] + shifts[thing], usable.shape)
            usable.flat[pixels[pixels >= 0]] = False
    return shifts
