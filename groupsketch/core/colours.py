"""Colours: a project's #rrggbb, shares from 0 to 1, bytes, and whatever CSS can name."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from groupsketch.core.curves.geometry import Floats

Rgba = tuple[int, int, int, int]
Shares = tuple[float, ...]  # red, green, blue and alpha, each from 0 to 1

# To linear sRGB, from CSS Color 4.
_FROM_XYZ_D65 = np.array(
    [[3.24097, -1.53738, -0.49861], [-0.96924, 1.87597, 0.04156], [0.05563, -0.20398, 1.05697]]
)
_FROM_XYZ_D50 = np.array(
    [[3.13414, -1.61739, -0.49066], [-0.97880, 1.91625, 0.03344], [0.07196, -0.22898, 1.40539]]
)
_FROM_DISPLAY_P3 = np.array(
    [[1.22494, -0.22494, 0], [-0.04206, 1.04206, 0], [-0.01964, -0.07864, 1.09827]]
)
_LINEAR_SPACES = {"xyz-d65": _FROM_XYZ_D65, "xyz-d50": _FROM_XYZ_D50, "srgb-linear": np.eye(3)}
_BY_WAY_OF = {"hsl": "srgb", "hwb": "srgb", "lab": "xyz-d50", "lch": "xyz-d50"}
_BY_WAY_OF |= {"oklab": "xyz-d65", "oklch": "xyz-d65"}


def rgba_of(colour: str, opacity: float = 1) -> Rgba:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue, round(255 * min(max(opacity, 0), 1))


def rgb_of(colour: str) -> Floats:
    """Three shares."""
    return np.array(rgba_of(colour)[:3]) / 255


def hex_of(colour: Rgba) -> str:
    return "#" + bytes(colour[:3]).hex()


def hex_colour(rgb: Iterable[float]) -> str:
    """From three shares."""
    return "#" + bytes(round(255 * min(1, max(0, share))) for share in rgb).hex()


@lru_cache(maxsize=1024)
def parse_colour(text: str) -> Shares | None:
    """A CSS colour, clipped to sRGB. None if it is not one that we can read."""
    from tinycss2.color4 import Color, parse_color

    try:
        colour = parse_color(text)
        if not isinstance(colour, Color):
            return None
        colour = colour.to(_BY_WAY_OF.get(colour.space, colour.space))
    except (ArithmeticError, RecursionError):
        return None
    rgb = np.nan_to_num(np.array(colour.coordinates, dtype=float)).clip(-1e6, 1e6)
    if colour.space == "display-p3":
        rgb = _encoded(_FROM_DISPLAY_P3 @ _decoded(rgb.clip(0, 1)))
    elif colour.space in _LINEAR_SPACES:
        rgb = _encoded(_LINEAR_SPACES[colour.space] @ rgb)
    elif colour.space != "srgb":
        return None
    return tuple(np.clip([*rgb, colour.alpha or 0], 0, 1).tolist())


def _encoded(linear: Floats) -> Floats:
    """The sRGB transfer function."""
    light = linear.clip(0, 1)
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def _decoded(rgb: Floats) -> Floats:
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
