"""Finding the stage in a clip, and the clip's paper, from its first frame."""

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter
from scipy.optimize import minimize

from groupsketch.core.curves.geometry import Floats, Ints

# A later guess must be this much better than an earlier one, which is more likely to be exact.
_MARGIN = 0.02
_FLAT = 0.06  # how much a bar's colour may vary, for compression
_BLANK = 0.02  # of ink
_DETAIL = 1.5  # pixels
# A guess that is less like the drawing is moved and scaled, in steps of a share of its width.
_GOOD_FIT, _FIRST_STEP, _MOST_STEPS, _TRIALS = 0.9, 0.01, 8, 50


def paper_of(picture: Floats) -> Floats:
    """[3]: the usual colour of a picture [H, W, 3]."""
    return np.median(picture.reshape(-1, 3), axis=0)


def ink_of(pictures: Floats, paper: Floats) -> Floats:
    """How far each pixel is from the paper, so that chalk on a blackboard is ink too."""
    return np.abs(pictures - paper) @ np.full(3, 1 / 3, dtype=np.float32)


def likeness(first: Floats, second: Floats, blur: float) -> float:
    """The correlation of two inks' detail at this scale."""
    a, b = (gaussian_filter(ink, blur) - gaussian_filter(ink, 4 * blur) for ink in (first, second))
    return float((a * b).sum() / max(np.sqrt((a * a).sum() * (b * b).sum()), 1e-12))


def align(frame: Image.Image, drawn: Floats, drawn_paper: Floats) -> tuple[Floats, Floats, Floats]:
    """Where `drawn`, the ink [H, W] of frame 0, lies best in a clip's first frame.

    It returns the window within any bars and the stage's box, both as left, top, right and bottom,
    and the paper's colour.
    """
    first, size = np.asarray(frame, dtype=np.float32) / 255, np.array(drawn.shape[::-1])

    def fit(window: Floats, box: Floats) -> tuple[float, Floats]:
        seen = np.asarray(laid(Image.new("F", frame.size, 1), window, box, size)) > 0.99
        picture = np.asarray(laid(frame, window, box, size), dtype=np.float32) / 255
        # The colour behind the drawing's own paper, even where there is little of it.
        blank = (seen & (drawn < _BLANK))[::3, ::3]
        paper = paper_of(picture[::3, ::3][blank]) if blank.any() else drawn_paper
        return likeness(ink_of(picture, paper) * seen, drawn, _DETAIL), paper

    best = -np.inf
    for each_window in (np.array([0, 0, *frame.size]), _within_bars(first)):
        for guess in _stage_boxes(first, each_window, drawn):
            if (score := fit(each_window, guess)[0]) > best + _MARGIN:
                best, window, box = score, each_window, guess
    if best < _GOOD_FIT:
        steps = (
            _FIRST_STEP * (box[2] - box[0]) * np.array([[1, 0, 1, 0], [0, 1, 0, 1], [-1, -1, 1, 1]])
        )
        found = minimize(
            lambda amounts: -fit(window, box + amounts @ steps)[0],
            np.zeros(3),
            method="Nelder-Mead",
            bounds=[(-_MOST_STEPS, _MOST_STEPS)] * 3,
            options={"initial_simplex": np.vstack([np.zeros(3), np.eye(3)]), "maxfev": _TRIALS},
        )
        if -found.fun > best + _MARGIN:
            box = box + found.x @ steps
    return window, box, fit(window, box)[1]


def _within_bars(picture: Floats) -> Floats:
    """Left, top, right and bottom of what is not a plain border of the corner's colour."""
    other = np.abs(picture - picture[0, 0]).max(axis=2) > _FLAT
    columns, rows = (np.flatnonzero(other.mean(axis=axis) > 0.1) for axis in (0, 1))
    if len(columns) < 8 or len(rows) < 8:
        return np.array([0, 0, *picture.shape[1::-1]])
    return np.array([columns[0], rows[0], columns[-1] + 1, rows[-1] + 1])


def _stage_boxes(picture: Floats, window: Floats, drawn: Floats) -> list[Floats]:
    """Where the stage may be: fitted into the window, stretched, cropped, or where its ink is."""
    stage = np.array(drawn.shape[::-1])
    centre, ratios = (window[:2] + window[2:]) / 2, (window[2:] - window[:2]) / stage
    guesses = [(centre, stage * ratio) for ratio in (ratios.min(), ratios, ratios.max())]
    inside = picture[window[1] : window[3], window[0] : window[2]]
    (our_centre, our_spread), (their_centre, their_spread) = (
        _moments(ink) for ink in (drawn, ink_of(inside, paper_of(inside)))
    )
    ratio = np.clip(their_spread / our_spread, ratios.min() / 4, ratios.max() * 2)
    guesses.append((window[:2] + their_centre + (stage / 2 - our_centre) * ratio, stage * ratio))
    return [np.concatenate([middle - size / 2, middle + size / 2]) for middle, size in guesses]


def _moments(ink: Floats) -> tuple[Floats, float]:
    """The centre and the radius of the strong ink."""
    weights = np.where(ink > 0.25 * ink.max(), ink, 0).ravel() + 1e-12
    places = np.indices(ink.shape)[::-1].reshape(2, -1).T + 0.5
    centre = np.average(places, axis=0, weights=weights)
    return centre, float(
        np.sqrt(np.average(((places - centre) ** 2).sum(1), weights=weights))
    ) + 0.5


def laid(frame: Image.Image, window: Floats, box: Floats, size: Ints) -> Image.Image:
    """What the window shows of `box`, at this width and height. The rest is zero."""
    around = np.concatenate([np.floor(box[:2]), np.ceil(box[2:])]).astype(int)
    padded = frame.crop(tuple(window)).crop(tuple(around - np.tile(window[:2], 2)))
    inner = tuple(box - np.tile(around[:2], 2))
    return padded.resize(tuple(size.tolist()), Image.Resampling.BILINEAR, box=inner)
