"""A clip as ink on clean paper, at the picture's scale."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from PIL import Image
from scipy import ndimage

from groupsketch.core.curves.geometry import Floats, Ints
from groupsketch.core.errors import InputError
from groupsketch.guidance.clip.alignment import align, ink_of, laid, likeness, paper_of
from groupsketch.importers.video import Video
from groupsketch.rig.plane import Complexes

# Colours run from 0 to 1, and differences between them are lengths in RGB.
FAINTEST_INK = 0.1
_BLUR, _WIDE_BLUR = 0.7, 1.6  # pixels: for following an edge, and for finding a thing
_MARGIN = 64  # pixels beyond the stage that are kept, where the clip shows them
_CLEARANCE = 5  # pixels from the drawing, beyond which ink in the first frame is not its own
_PAPER_STRIDE = 8  # pixels between those that the paper's shade is fitted to
_SHADE = 0.25  # how far the paper may be from its usual colour
_LIKENESS_BLUR, _POOR_LIKENESS = 2.0, 0.35  # pixels, and a correlation
_LASTING = 0.9  # of the frames, in which a watermark shows


@dataclass(frozen=True, eq=False)
class Frame:
    ink: Floats  # [H, W, 3] its colour less the paper's
    seen: np.ndarray  # [H, W] false beyond the clip, and under a watermark

    @cached_property
    def soft(self) -> Floats:
        return ndimage.gaussian_filter(self.ink, _BLUR, axes=(0, 1))

    @cached_property
    def blurred(self) -> Floats:
        return ndimage.gaussian_filter(self.ink, _WIDE_BLUR, axes=(0, 1), truncate=2.5)

    @cached_property
    def strength(self) -> Floats:
        return np.sqrt(np.einsum("hwc,hwc->hw", self.soft, self.soft)) * self.seen

    @cached_property
    def is_inked(self) -> np.ndarray:
        """Without the antialiased fringe, whose colours are blends."""
        return self.strength > np.maximum(
            ndimage.maximum_filter(self.strength, 3) / 2, FAINTEST_INK
        )

    def resampled(self, factor: complex, shift: complex, size: tuple[int, int]) -> Self:
        """A picture of this width and height, whose point z is this one's `factor * z + shift`."""
        row_x, row_y = (factor.real, -factor.imag), (factor.imag, factor.real)
        mapping = (*row_x, shift.real, *row_y, shift.imag)
        *colours, seen = (
            np.asarray(
                Image.fromarray(plane).transform(
                    size, Image.Transform.AFFINE, mapping, Image.Resampling.BILINEAR
                )
            )
            for plane in np.dstack([self.ink, self.seen]).transpose(2, 0, 1).astype(np.float32)
        )
        return replace(self, ink=np.dstack(colours), seen=seen > 0.99)


@dataclass(frozen=True, eq=False)
class Footage:
    frames: list[Frame]
    corner: complex  # where the frames' top left is, in pixels from the stage's
    shows_the_drawing: bool

    @classmethod
    def of(cls, video: Video, drawing: Floats, name: str) -> Self:
        """`drawing` [H, W, 3] is the stage at frame 0, which the clip's first frame shows."""
        drawn = ink_of(drawing, paper_of(drawing))
        window, box, paper = align(video.frames[0], drawn, paper_of(drawing))
        stage = np.array(drawn.shape[::-1])
        step = np.tile((box[2:] - box[:2]) / stage, 2)
        margins = np.floor((window - box) / step * [-1, -1, 1, 1]).clip(0, _MARGIN).astype(int)
        box, size = box + margins * step * [-1, -1, 1, 1], stage + margins[:2] + margins[2:]
        whole = Image.new("F", video.frames[0].size, 1)
        seen = np.asarray(laid(whole, window, box, size)) > 0.99
        inks, usual = [], paper
        for frame in video.frames:
            picture = (
                np.asarray(laid(frame.resize(whole.size), window, box, size), np.float32) / 255
            )
            shade, usual = _shade(picture, seen, usual)
            inks.append((picture - shade) * seen[..., None])

        is_inked = np.array([np.abs(ink).max(axis=2) > FAINTEST_INK / 2 for ink in inks])
        if not is_inked.any():
            raise InputError(f"{name} is blank: it has no drawing to follow.")
        if not is_inked[0].any():
            raise InputError(f"{name} starts blank. Trim it to start from the drawing.")
        on_stage = np.pad(drawn, [margins[1::2], margins[0::2]])
        bare = ~ndimage.maximum_filter(on_stage > FAINTEST_INK / 4, 2 * _CLEARANCE + 1)
        # What never moves, away from the drawing, is a watermark, a ruled line or a stain.
        overlay = bare & is_inked[0] & (is_inked.mean(axis=0) >= _LASTING)
        seen = seen & ~ndimage.maximum_filter(overlay, 5)
        alike = likeness(ink_of(inks[0], np.zeros(3)) * seen, on_stage, _LIKENESS_BLUR)
        frames = [Frame(ink, seen) for ink in inks]
        return cls(frames, -complex(*margins[:2]), alike > _POOR_LIKENESS)

    @property
    def size(self) -> tuple[int, int]:
        height, width = self.frames[0].seen.shape
        return width, height

    def steadied(
        self, camera: Complexes, corner: complex, size: tuple[int, int], chosen: Ints | None = None
    ) -> Self:
        """All frames or the `chosen`, as a still camera sees them.

        At frame k the stage's z is at camera[k] @ (z, 1).
        """
        frames = [
            frame.resampled(factor, factor * corner + shift - self.corner, size)
            for number, (frame, (factor, shift)) in enumerate(
                zip(self.frames, camera.tolist(), strict=True)
            )
            if chosen is None or number in chosen
        ]
        return replace(self, frames=frames, corner=corner)


def _shade(picture: Floats, seen: np.ndarray, usual: Floats) -> tuple[Floats, Floats]:
    """The paper's colour [H, W, 3] as a smooth surface, and its usual colour in this frame."""
    rows, columns = np.indices(seen.shape, dtype=np.float32) / max(seen.shape)
    terms = np.dstack([np.ones_like(rows), rows, columns, rows**2, rows * columns, columns**2])
    sparse = (slice(None, None, _PAPER_STRIDE),) * 2
    colours, known = picture[sparse][seen[sparse]], terms[sparse][seen[sparse]]
    fitted = np.zeros((terms.shape[2], 3), np.float32)
    fitted[0] = usual
    for tolerance in (_SHADE, _SHADE / 4, _SHADE / 8):
        misses = colours - known @ fitted
        is_paper = np.abs(misses).max(axis=1) < tolerance
        if is_paper.sum() < 4 * len(fitted):
            break
        if tolerance == _SHADE:
            fitted[0] = usual = paper_of(colours[is_paper])
        else:
            fitted += np.linalg.lstsq(known[is_paper], misses[is_paper], rcond=1e-3)[0]
    return terms @ fitted, usual
