"""Turning along the path."""

import numpy as np

from groupsketch.core.curves.easing import smoothstep
from groupsketch.core.curves.geometry import Floats
from groupsketch.motion.clock import Clock
from groupsketch.rig.plane import to_complex
from groupsketch.rig.rest_geometry import RestGeometry

TURN_IN_SECONDS = 0.3
CORNER_SECONDS = 0.25
LEAST_STEP = 1e-4  # of its size, in a frame
# A thing points along itself only if it is this long (see `RestGeometry.elongation`), and
# lies within this angle of its path.
LEAST_ELONGATION, MOST_ASKEW_RADIANS = 0.3, np.radians(70)


def turn_along(offsets: Floats, body: RestGeometry, clock: Clock) -> Floats:
    """[F] degrees that keep the drawing's front to the path."""
    steps = np.diff(to_complex(offsets))
    moving = np.flatnonzero(abs(steps) > LEAST_STEP * body.size)
    if not len(moving):
        return np.zeros(len(offsets))
    heading = np.interp(clock.ticks, moving + 0.5, np.unwrap(np.angle(steps[moving])))
    # Corners become short turns.
    radius = max(round(clock.fps * CORNER_SECONDS / 2), 1)
    window = np.hanning(2 * radius + 3)[1:-1]
    heading = np.convolve(np.pad(heading, radius, mode="edge"), window / window.sum(), "valid")
    # A long thing points along itself, and turns into the path as it sets off. Anything else is
    # taken to be drawn facing the way that it starts.
    askew = (heading[0] - np.angle(body.axis) + np.pi / 2) % np.pi - np.pi / 2
    if abs(body.elongation) < LEAST_ELONGATION or abs(askew) > MOST_ASKEW_RADIANS:
        askew = 0
    turning_in = smoothstep((clock.ticks - moving[0]) / (TURN_IN_SECONDS * clock.fps))
    return np.degrees(heading - heading[0] + askew * turning_in)
