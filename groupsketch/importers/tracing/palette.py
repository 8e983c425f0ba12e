"""A few colours that stand for many."""

import numpy as np

from groupsketch.core.curves.geometry import Floats, Ints

SAMPLES = 3000
COVERED_SHARE = 0.998
ITERATIONS = 4


def palette_of(colours: Floats, spread: float, most: int) -> Floats:
    """K-means on [N, 3], adding a colour until nearly all lie within `spread` of one."""
    sample = colours[:: len(colours) // SAMPLES + 1]
    palette = np.median(sample, axis=0, keepdims=True)
    while len(palette) < most:
        misses = np.linalg.norm(sample - palette[nearest(sample, palette)], axis=1)
        worst = np.argsort(misses)[int(COVERED_SHARE * len(sample))]
        if misses[worst] <= spread:
            break
        palette = np.vstack([palette, sample[worst]])
        for _ in range(ITERATIONS):
            owner = nearest(sample, palette)
            for index in np.unique(owner):
                palette[index] = sample[owner == index].mean(axis=0)
    return palette


def nearest(colours: Floats, palette: Floats) -> Ints:
    return ((palette**2).sum(axis=1) - 2 * colours @ palette.T).argmin(axis=1)
