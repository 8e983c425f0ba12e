"""What image-to-video services do to a clip. Each takes a frame, its time in 0..1 and a seed."""

from collections.abc import Callable, Sequence
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from scipy import ndimage

Spoiler = Callable[[Image.Image, float, int], Image.Image]


def _moved(frame: Image.Image, factor: complex, shift: complex) -> Image.Image:
    """Turned and scaled about its centre, then shifted by shares of its width."""
    centre, undo = complex(*frame.size) / 2, 1 / factor
    offset = centre - undo * (centre + shift * frame.width)
    mapping = undo.real, -undo.imag, offset.real, undo.imag, undo.real, offset.imag
    paper = frame.getpixel((frame.width // 2, 2))
    return frame.transform(
        frame.size, Image.Transform.AFFINE, mapping, Image.Resampling.BICUBIC, fillcolor=paper
    )


def drifting(frame: Image.Image, time: float, seed: int) -> Image.Image:
    return _moved(frame, (1 + 0.1 * time) * np.exp(0.04j * time), (-0.05 + 0.02j) * time)


def leaving(frame: Image.Image, time: float, seed: int) -> Image.Image:
    return _moved(frame, 1, -1.1 * time**2)


def redrawn(frame: Image.Image, time: float, seed: int) -> Image.Image:
    """Every frame wobbles by its own pixel or so of 256, in thicker lines."""
    pixels, side = np.asarray(frame.filter(ImageFilter.MinFilter(3))), frame.width
    knots = np.random.default_rng(seed).normal(0, 0.7 * side / 256, (2, 16, 16))
    places = np.indices(pixels.shape[:2]) + ndimage.zoom(knots, (1, frame.height / 16, side / 16))
    planes = [
        ndimage.map_coordinates(p, places, order=1, mode="nearest")
        for p in pixels.transpose(2, 0, 1)
    ]
    return Image.fromarray(np.dstack(planes))


def recoloured(frame: Image.Image, time: float, seed: int) -> Image.Image:
    """Warmer from the start, then ever further round the hues, and flickering."""
    pixels = np.asarray(frame, dtype=float)
    pixels += 0.3 * time * (np.roll(pixels, 1, axis=2) - pixels)
    light = np.array([0.97, 0.92, 0.8]) * np.random.default_rng(seed).uniform(0.92, 1)
    return Image.fromarray((15 + 0.94 * pixels * light).astype(np.uint8))


def watermarked(frame: Image.Image, time: float, seed: int) -> Image.Image:
    """One in a corner, and a fainter one across the drawing."""
    marked = frame.copy()
    pen, (width, height) = ImageDraw.Draw(marked, "RGBA"), frame.size
    pen.rounded_rectangle((0.7 * width, 0.9 * height, 0.98 * width, 0.98 * height), 4, "#222c")
    mask = Image.new("L", frame.size)
    font = ImageFont.load_default(width // 7)
    ImageDraw.Draw(mask).text((width / 2, 0.55 * height), "PREVIEW", 110, font, anchor="mm")
    marked.paste("#606060", mask=mask)
    return marked


SPOILERS: dict[str, Spoiler] = {
    spoiler.__name__: spoiler for spoiler in (drifting, redrawn, recoloured, watermarked, leaving)
}
# These move the drawing, so a result is compared with the spoiled clip and not the clean one.
MOVING = ("drifting", "leaving")


def spoiled(frames: Sequence[Image.Image], name: str) -> list[Image.Image]:
    return [SPOILERS[name](frame, n / (len(frames) - 1), n) for n, frame in enumerate(frames)]


def write_mp4(frames: Sequence[Image.Image], path: Path, fps: int = 12) -> Path:
    with av.open(str(path), "w") as container:
        stream = container.add_stream(
            "h264", rate=fps, width=frames[0].width, height=frames[0].height
        )
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_image(frame)))
        container.mux(stream.encode())
    return path
