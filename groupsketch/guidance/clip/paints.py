"""Repainting the drawing in the clip's own ink, so that only motion tells them apart.

Otherwise a fill that a pencil flipbook leaves out would be matched by squashing it flat. A picture
is linear in its paints' greys, so those are fitted to the clip's first frame by least squares.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.ndimage import gaussian_filter
from scipy.optimize import nnls

from groupsketch.core.animation import Animation
from groupsketch.core.colours import rgba_of
from groupsketch.core.geometry import Floats
from groupsketch.core.sketch import Fill, Shape, Stroke
from groupsketch.guidance.base import RenderStyle
from groupsketch.guidance.clip.alignment import likeness

_LINE_WEIGHTS = (1, 0.5, 0.7, 1.4, 2, 2.8, 4)
_MOST_COLOURS = 12  # of strokes, and of fills; beyond it similar ones share a grey
_PRIMARIES = ("#00ffff", "#ff00ff", "#ffff00")  # each darkens one channel
_WHITE = "#ffffff"
_BLUR = 1.5  # pixels: a hand never copies a line exactly
_GUESS_WEIGHT = 0.25  # a paint that frame 0 hides is guessed to be half dark

Painter = Callable[[RenderStyle], Floats]  # frame 0 as [H, W, 3]


def matched_look(
    first: Animation, size: tuple[int, int], ink: Floats, seen: Floats, paint: Painter
) -> RenderStyle:
    """The greys and line weight with which the frame `first` looks most like `ink` [H, W]."""
    shapes = [_outlined(shape, first.stage.long_side / max(size)) for shape in first.shapes]
    palette = _Palette(shapes)
    probes = [palette.probe(start) for start in range(0, palette.size, 3)]

    def fitted(weight: float) -> tuple[float, float, Floats]:
        pictures = [
            paint(RenderStyle(size, weight, shapes=probe, paper=_WHITE)) for probe in probes
        ]
        cover = 1 - np.concatenate(pictures, axis=2)[..., : palette.size]
        cover = np.dstack([cover, 1 - cover.sum(axis=2)]) * seen[..., None]
        levels = _levels(cover, ink)
        return likeness(cover @ levels, ink, blur=0.7), weight, levels

    _, weight, levels = max(map(fitted, _LINE_WEIGHTS), key=lambda fit: fit[0])
    *greys, paper = ("#" + f"{round(255 * (1 - level / levels.max())):02x}" * 3 for level in levels)
    return RenderStyle(size, weight, shapes=palette.painted(greys), paper=paper)


def _levels(cover: Floats, ink: Floats) -> Floats:
    """[paints]: the darkness of each, given how much of each pixel it covers [H, W, paints]."""
    columns = gaussian_filter(cover, _BLUR, axes=(0, 1))[::2, ::2].reshape(-1, cover.shape[2])
    guess = _GUESS_WEIGHT * np.eye(cover.shape[2])
    wanted = [gaussian_filter(ink, _BLUR)[::2, ::2].ravel(), guess.diagonal() * ink.max() / 2]
    return nnls(np.vstack([columns, guess]), np.concatenate(wanted))[0] + 1e-6


def _outlined(shape: Shape, pixel: float) -> Shape:
    """A flipbook may show a fill by its outline alone."""
    if shape.fill is None or shape.stroke is not None:
        return shape
    outline = Stroke(colour=shape.fill.colour, opacity=shape.fill.opacity, width=pixel)
    return shape.model_copy(update={"stroke": outline})


class _Palette:
    """Numbers the colours of the strokes, and then those of the fills."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self._shapes = shapes
        self._numbers: dict[tuple[type, str], int] = {}
        self.size = 0
        paints = [paint for shape in shapes for paint in (shape.stroke, shape.fill) if paint]
        for kind in (Stroke, Fill):
            colours = sorted({paint.colour for paint in paints if type(paint) is kind})
            clusters = _clusters(colours)
            self._numbers |= {
                (kind, colour): self.size + n for colour, n in zip(colours, clusters, strict=True)
            }
            self.size += len(set(clusters))

    def probe(self, start: int) -> tuple[Shape, ...]:
        """The shapes, with three paints in a channel each and the others white."""
        return self.painted([*[_WHITE] * start, *_PRIMARIES, *[_WHITE] * self.size])

    def painted(self, colours: Sequence[str]) -> tuple[Shape, ...]:
        return tuple(
            shape.recoloured(lambda paint: colours[self._numbers[type(paint), paint.colour]])
            for shape in self._shapes
        )


def _clusters(colours: Sequence[str]) -> list[int]:
    """For each colour, the nearest of a few that are as unlike each other as can be."""
    if len(colours) <= _MOST_COLOURS:
        return list(range(len(colours)))
    rgb = np.array([rgba_of(colour)[:3] for colour in colours])
    distances = [np.linalg.norm(rgb - rgb[0], axis=1)]
    while len(distances) < _MOST_COLOURS:
        distances.append(np.linalg.norm(rgb - rgb[np.min(distances, axis=0).argmax()], axis=1))
    return np.argmin(distances, axis=0).tolist()
