"""Clip guidance: the frames' ink should lie where the clip's does, at ever finer scales."""

from pathlib import Path

import numpy as np
import torch
from scipy.fft import next_fast_len
from scipy.ndimage import gaussian_filter, maximum_filter
from torch import Tensor
from torch.nn.functional import avg_pool2d

from groupsketch.core.animation import Animation
from groupsketch.core.errors import InputError
from groupsketch.core.geometry import Floats
from groupsketch.guidance.base import PICTURE_SIDE, Paths, RenderStyle
from groupsketch.guidance.clip.alignment import align, ink_of, likeness, paper_of
from groupsketch.guidance.clip.paints import matched_look
from groupsketch.importers.video import Sampling, read_video
from groupsketch.raster import fitted_size

_FAINTEST_INK = 0.02
_POOL = 2  # ink is compared at half size: antialiasing keeps its position to a fraction of a pixel
_BLUR = (8.0, 1.0)  # pixels, at the start and at the end
_POOR_LIKENESS = 0.4
_BAND = 12.5  # the longest waves that count are this many times the blur


class ClipMatching:
    capturable = False

    def __init__(
        self, path: Path, coarse: Animation, frames: int, device: str, backend: str
    ) -> None:
        video = read_video(path, Sampling(frames), coarse.stage.paper)
        pictures, way_back = video.frames, int(coarse.cyclic)
        self.times = video.numbers * (coarse.frames - 1 + way_back) / (video.count - 1 + way_back)
        width, height = (max(side, 4 * _POOL) for side in fitted_size(coarse.stage, PICTURE_SIDE))
        first = coarse.at(0)

        def painted(look: RenderStyle) -> Floats:
            frame = look.rasterizer(first, device, backend)(
                torch.tensor(first.points, device=device)
            )
            return frame[0].permute(1, 2, 0).cpu().numpy()

        original = painted(RenderStyle((width, height)))
        paper = paper_of(original)
        drawn = ink_of(original, paper)
        clip = align(pictures, drawn, paper)
        if np.ptp(clip.ink, axis=(1, 2)).max() < _FAINTEST_INK:
            raise InputError(f"{path.name} is blank: it has no drawing to follow.")
        if np.ptp(clip.ink[0]) < _FAINTEST_INK:
            raise InputError(f"{path.name} starts blank. Trim it to start from the drawing.")
        # What never moves, away from the drawing, is a ruled line, a shadow or a logo.
        bare = maximum_filter(drawn, size=9) < _FAINTEST_INK
        ink = clip.ink - bare * clip.ink.min(axis=0)
        self.look = matched_look(first, (width, height), ink[0], clip.seen, painted)
        repainted = (1 - painted(self.look)[..., 0]) * clip.seen
        self.shows_the_drawing = likeness(repainted, clip.ink[0], blur=3) > _POOR_LIKENESS

        def pooled(pictures: Floats) -> Tensor:
            return avg_pool2d(torch.tensor(pictures, dtype=torch.float32, device=device), _POOL)

        self._target = pooled(ink * (_contrast(repainted) / _contrast(ink[0])))
        self._seen = pooled(clip.seen[None])
        # The margin keeps ink at one edge from attracting ink at the other.
        self._padded = [next_fast_len(side + 32, real=True) for side in self._seen.shape[1:]]
        rows = torch.fft.fftfreq(self._padded[0], _POOL, device=device)
        columns = torch.fft.rfftfreq(self._padded[1], _POOL, device=device)
        self._frequency_squared = (2 * np.pi) ** 2 * (rows[:, None] ** 2 + columns**2)
        self._emphasis = torch.ones_like(self._frequency_squared)

    def prepare(self, position: float, generator: torch.Generator) -> None:
        """Long waves pull a stroke from afar, and short ones then put it in place."""
        blur = _BLUR[0] * (_BLUR[1] / _BLUR[0]) ** min(position / 0.8, 1)
        squared = self._frequency_squared
        band = torch.exp(-squared * blur**2) * squared / (squared + (_BAND * blur) ** -2)
        # Dividing by the frequency squared measures how far ink must be carried, not just whether.
        self._emphasis = band / (squared + (_BAND * blur) ** -2) ** (1 - position / 2)

    def loss(self, frames: Tensor, paths: Paths) -> Tensor:
        ink = 1 - avg_pool2d(frames[:, 0], _POOL)  # the frames are grey
        miss = ink * self._seen - self._target
        with torch.no_grad():
            spectrum = torch.fft.rfft2(miss, self._padded) * self._emphasis
            filtered = torch.fft.irfft2(spectrum, self._padded)[:, : miss.shape[1], : miss.shape[2]]
        # The filter is symmetric, so this has the gradient of the filtered squared error.
        return (miss * filtered).sum()


def _contrast(ink: Floats) -> float:
    return float(np.linalg.norm(gaussian_filter(ink, 2) - gaussian_filter(ink, 8))) + 1e-3
