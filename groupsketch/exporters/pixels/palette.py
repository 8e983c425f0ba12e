"""One palette for a whole GIF, so that nothing flickers, with no dithering."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from groupsketch.core.colours import Rgba, rgba_of
from groupsketch.exporters.painting import paint_frames
from groupsketch.exporters.pixels.canvas import Pixels
from groupsketch.exporters.pixels.patches import Words, words_of
from groupsketch.exporters.render_job import RenderJob

CLEAR = 0  # the index of no colour
_COLOURS = 255
_MOST_EXACT = 128
_EXACT_AMONG_MANY = 32
# Kept for areas that the sampled frames did not show, such as a fade over another colour.
_SPARE = 40
_NOTICED_PIXELS = 24
_NOTICED_DISTANCE = 8
_SAMPLED_FRAMES = 5
_SAMPLED_SIZE = 320
_RAMP_STEPS = 32
_RGB = 0xFFFFFF


class Palette:
    def __init__(self, job: RenderJob) -> None:
        """The drawing's own colours exactly, then the blends that edges and fades make of them."""
        seen, counts = _census(job)
        inks = _inks(job)
        # Where there are too many for the palette, those that cover the most are exact.
        area = dict(zip(seen.tolist(), counts.tolist(), strict=True))
        exact = sorted(inks, key=lambda ink: -area.get(ink, 0))
        if len(exact) > _MOST_EXACT:
            exact = exact[:_EXACT_AMONG_MANY]
        flat = _channels(np.array(exact, dtype=np.uint32))
        # The sampled frames may miss part of a fade, so each ink's way to the paper counts too.
        share = np.linspace(0, 1, _RAMP_STEPS)[:, None, None]
        ramps = np.rint(flat * share + np.array(job.background[:3]) * (1 - share)).reshape(-1, 3)
        weighted = np.repeat(_channels(seen), np.sqrt(counts).astype(int), axis=0)
        blends = Image.fromarray(np.concatenate([weighted, ramps]).astype(np.uint8)[None])
        settled = blends.width // 50 + 1  # k-means stops once fewer than this change sides
        room = _COLOURS - _SPARE - len(flat)
        chosen = blends.quantize(room, Image.Quantize.MAXCOVERAGE, settled).getpalette()
        self._colours = np.concatenate([flat, np.reshape(chosen or [], (-1, 3))]).astype(np.float32)
        # Filled as colours turn up. Pages that are never touched take no memory.
        self._nearest = np.zeros(_RGB + 1, np.uint8)

    def table(self) -> bytes:
        """It grows as frames are indexed, but an entry never changes."""
        return (bytes(3) + self._colours.astype(np.uint8).tobytes()).ljust(3 * 256, b"\0")

    def indices(self, words: Words) -> NDArray[np.uint8]:
        colours = words & _RGB
        found = self._nearest.take(colours)
        if found.all():
            return found
        new, counts = np.unique(colours[found == CLEAR], return_counts=True)
        self._admit(new[counts >= _NOTICED_PIXELS])
        lengths = (self._colours**2).sum(axis=1)
        # Larger products would wake BLAS's threads, which then spin beside the painters.
        for batch in np.array_split(new, len(new) // 256 + 1):
            distances = lengths - 2 * (_channels(batch).astype(np.float32) @ self._colours.T)
            self._nearest[batch] = 1 + distances.argmin(axis=1)
        return self._nearest.take(colours)

    def _admit(self, words: Words) -> None:
        for colour in _channels(words):
            if len(self._colours) == _COLOURS:
                return
            if np.linalg.norm(self._colours - colour, axis=1).min() > _NOTICED_DISTANCE:
                self._colours = np.vstack([self._colours, colour])


def _census(job: RenderJob) -> tuple[Words, NDArray[np.intp]]:
    """The colours in a few small frames, and how many pixels have each."""
    sample = job.showing(*np.linspace(0, job.animation.frames - 1, _SAMPLED_FRAMES).round())
    sample = sample.resized(min(_SAMPLED_SIZE, max(job.width, job.height)))
    words = np.stack([words_of(pixels) for pixels in paint_frames(sample)]) & _RGB
    return np.unique(words, return_counts=True)


def _inks(job: RenderJob) -> set[int]:
    paints = (paint for shape in job.animation.shapes for paint in (shape.fill, shape.stroke))
    colours = {paint.colour for paint in paints if paint}
    return {_word(colour) for colour in (job.background, *map(rgba_of, colours))}


def _word(colour: Rgba) -> int:
    return int.from_bytes(bytes(colour[:3]), "little")


def _channels(words: Words) -> Pixels:
    return words.astype("<u4")[:, None].view(np.uint8)[:, :3]
