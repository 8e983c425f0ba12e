"""Line boil: the shimmer of a drawing that is traced anew every few frames."""

import numpy as np

from groupsketch.core.curves.geometry import Floats, Ints
from groupsketch.core.curves.layout import Layout
from groupsketch.motion.refit import moved_curves

TRACINGS = 3
TRACINGS_A_SECOND = 8
WAVES = 3  # added up for each axis
GOLDEN_ANGLE = 2.399963  # radians
# Of the stage's long side.
WOBBLE = 0.0016
WAVELENGTH = 0.13


def boil_offsets(
    layout: Layout, long_side: float, amount: float, fps: float, frames: Ints
) -> Floats:
    """[F, P, 2]. The offsets depend on place alone, so lines that touch stay together."""
    # Golden-angle steps spread the waves evenly, with no random generator whose stream may change.
    steps = GOLDEN_ANGLE * np.arange(TRACINGS * 2 * WAVES).reshape(TRACINGS, 2, WAVES)
    directions = np.stack([np.cos(steps), np.sin(steps)], axis=-1)

    def wobble(points: Floats) -> Floats:
        phases = directions @ points.T * (2 * np.pi / (WAVELENGTH * long_side))
        fields = np.sin(phases + steps[..., None] ** 2).sum(axis=2).transpose(0, 2, 1)
        return amount * WOBBLE * long_side * (fields - fields[0]) / np.sqrt(2)

    tracings = moved_curves(wobble, layout.rest, layout.cubic_points)
    held = max(round(fps / TRACINGS_A_SECOND), 1)
    return tracings.astype(np.float32)[frames // held % TRACINGS]
