"""The tilt of a thing that points along its path, such as an arrow or a leaping motorcycle."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from groupsketch.core.curves.geometry import Floats
from groupsketch.rig.rest_geometry import RestGeometry

_SLENDER = 0.75  # the elongation from which a thing points along itself
_UPRIGHT_DEGREES = 65  # a thing that is drawn steeper than this is standing, not pointing
_STOUT_SHARE, _STOUT_MOST_DEGREES = 0.5, 30  # anything else only hints at its path's slope
_SMOOTHING_SECONDS = 0.08
_STILL = 1e-3  # of its size, each frame


def steering_degrees(path: Floats, facing: Floats, body: RestGeometry, fps: float) -> Floats:
    """[F] for a path [F, 2]. `facing` [F] is the way that it looks, and at 0 as it is drawn."""
    velocity = np.gradient(path, axis=0)
    moving = np.flatnonzero(np.linalg.norm(velocity, axis=1) > _STILL * body.size)
    if not len(moving):
        return np.zeros(len(path))
    # How far its nose dips, which is the same whichever way it faces.
    dip = np.degrees(np.arctan2(velocity[:, 1], abs(velocity[:, 0])))
    if abs(body.elongation) > _SLENDER and abs(np.angle(body.axis, deg=True)) < _UPRIGHT_DEGREES:
        drawn = np.angle(body.axis, deg=True) * facing[0]
        dip = np.interp(np.arange(len(path)), moving, dip[moving] - drawn, left=0)
    else:
        dip = (_STOUT_SHARE * dip).clip(-_STOUT_MOST_DEGREES, _STOUT_MOST_DEGREES)
    dip = gaussian_filter1d(dip, _SMOOTHING_SECONDS * fps, mode="nearest", truncate=2)
    dip[0] = 0
    return dip * facing
