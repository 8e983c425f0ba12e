"""Colours as four bytes."""

from groupsketch.core.errors import InputError

Rgba = tuple[int, int, int, int]


def rgba_of(colour: str, opacity: float = 1) -> Rgba:
    """A project's #rrggbb."""
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue, round(255 * min(max(opacity, 0), 1))


def hex_of(colour: Rgba) -> str:
    return "#" + bytes(colour[:3]).hex()


def parse_background(text: str) -> Rgba:
    """Any CSS colour, "transparent" among them."""
    from coloraide import Color

    try:
        colour = Color(text.strip()).convert("srgb").clip()
        red, green, blue = (round(255 * part) for part in colour.coords(nans=False))
    except (ValueError, OverflowError):
        raise InputError(
            f"The background {text[:40]!r} is not a CSS colour such as white, #ffe9c7 or "
            "transparent."
        ) from None
    return red, green, blue, round(255 * colour.alpha(nans=False))
