"""Photos, scans and screenshots as upright pixels."""

import io
import warnings

from PIL import Image, ImageOps

from groupsketch.core.errors import GroupSketchError, InputError, LimitError
from groupsketch.core.limits import check_limit

MAX_PIXELS = 110_000_000
# Pictures shrink to this as they are read. It is more than tracing takes, so a crop has detail.
KEPT_SIDE = 2400
_SIGNATURES = (b"\x89PNG\r\n", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*")
_FORMATS = ["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF"]
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"mif1", b"msf1")


def looks_like_picture(content: bytes) -> bool:
    return (
        content.startswith(_SIGNATURES)
        or (content.startswith(b"BM") and content[6:10] == bytes(4))
        or (content.startswith(b"RIFF") and content[8:12] == b"WEBP")
        or (content[4:8] == b"ftyp" and content[8:12] in (*_HEIF_BRANDS, b"avif", b"avis"))
    )


def decode_picture(content: bytes, name: str) -> tuple[Image.Image, tuple[int, int]]:
    """An upright RGB or RGBA picture without its metadata, and the size that the file states."""
    formats = _FORMATS
    if content[8:12] in _HEIF_BRANDS:
        import pi_heif

        pi_heif.register_heif_opener()
        formats = [*formats, "HEIF"]
    try:
        with warnings.catch_warnings(action="ignore"):  # about size and odd metadata
            picture = Image.open(io.BytesIO(content), formats=formats)
            size = picture.size
            check_limit(size[0] * size[1], MAX_PIXELS, f"pixels in {name}")
            picture.draft(
                None, (size[0] * 2000 // max(size) or 1, size[1] * 2000 // max(size) or 1)
            )
            upright = ImageOps.exif_transpose(shrunk(picture, KEPT_SIDE))
    except Image.DecompressionBombError:
        raise LimitError(f"Too many pixels in {name}: the limit is {MAX_PIXELS:,}.") from None
    except GroupSketchError:
        raise
    except Exception:  # each of Pillow's decoders fails in its own way
        raise InputError(f"{name} is damaged or cut short: it cannot be decoded.") from None
    upright.info.clear()
    turned = (upright.width > upright.height) != (size[0] > size[1])
    return upright, (size[1], size[0]) if turned else size


def shrunk(picture: Image.Image, long_side: int) -> Image.Image:
    """As RGB or RGBA, no larger than `long_side`."""
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    factor = max(1, max(picture.size) // long_side)
    small = Image.new(mode, (-(-picture.width // factor), -(-picture.height // factor)))
    # Band by band, so that a huge picture is never copied whole.
    for top in range(0, picture.height, 256 * factor):
        band = picture.crop((0, top, picture.width, min(top + 256 * factor, picture.height)))
        if band.mode.startswith("I"):  # 16-bit grey, which `convert` would clip
            band = band.convert("I").point(lambda value: value / 257)
        small.paste(band.convert(mode).reduce(factor), (0, top // factor))
    small.thumbnail((long_side, long_side), Image.Resampling.HAMMING, reducing_gap=None)
    small.info["exif"] = _orientation_only(picture)
    return small


def _orientation_only(picture: Image.Image) -> bytes:
    exif = Image.Exif()
    turn = picture.getexif().get(0x0112)
    exif[0x0112] = turn if turn in range(1, 9) else 1
    return exif.tobytes()
