"""Import time and memory at a usual size and at ten times it.

Memory is the peak that Python and NumPy allocate, which leaves out libxml2's tree and Pillow's
pixels. Where svgelements is installed, its parse of the same SVG is timed too. A coloured
scan, if one is given, is made into a photo and traced.
"""

import argparse
import io
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from benchmarks.timing import best_seconds, print_table, traced_megabytes
from groupsketch.importers.kinds import read_content
from groupsketch.workflow.opening import read_picture


def svg(body: str) -> bytes:
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 999 999">{body}</svg>'.encode()


def wander(seed: int, cubics: int) -> str:
    chance = np.random.default_rng(seed)
    steps = " ".join(f"{step:.3f}" for step in chance.normal(0, 12, 6 * cubics))
    return "M{:.3f} {:.3f}c".format(*chance.uniform(50, 950, 2)) + steps


def strokes(times: int) -> bytes:
    style = "fill:none;stroke:#123456;stroke-width:2;stroke-linecap:round"
    return svg("".join(f'<path style="{style}" d="{wander(n, 5)}"/>' for n in range(500 * times)))


def islands(times: int) -> bytes:
    ring = "M{} {}a4 4 0 1 0 .1 0zm0 2a2 2 0 1 1-.1 0z"
    data = "".join(ring.format(9 + n % 70 * 14, 9 + n // 70 * 14) for n in range(300 * times))
    return svg(f'<path d="{data}"/>')


def photo(times: int) -> bytes:
    side = round(1400 * times**0.5)
    picture = Image.new("RGB", (side, side), "#cfc6b4")
    for corners in np.random.default_rng(0).uniform(0.1, 0.9, (25, 2, 2)) * side:
        box = np.sort(corners, axis=0).ravel().tolist()
        ImageDraw.Draw(picture).arc(box, 0, 200, "#202050", side // 250)
    picture.save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def gradients(times: int) -> bytes:
    stops = '<stop stop-color="navy"/><stop offset="1" stop-color="gold"/>'
    disc = '<circle cx="{}" cy="{}" r="6" fill="url(#g)"/>'
    discs = "".join(disc.format(9 + n % 70 * 14, 9 + n // 70 * 14) for n in range(200 * times))
    return svg(f'<radialGradient id="g">{stops}</radialGradient>{discs}')


def photographed(scan: Path, megapixels: float) -> bytes:
    """Enlarged, on tinted paper under uneven light, with a sensor's noise."""
    picture = read_picture(scan).convert("RGB")
    zoom = (megapixels * 1e6 / (picture.width * picture.height)) ** 0.5
    pixels = np.asarray(picture.resize((round(zoom * picture.width), round(zoom * picture.height))))
    light = np.linspace(0.9, 0.7, pixels.shape[1], dtype=np.float32)[:, None] * np.array(
        [1, 0.96, 0.9]
    )
    noise = np.random.default_rng(0).integers(-4, 5, (*pixels.shape[:2], 1), np.int8)
    Image.fromarray((pixels * light + noise).clip(0, 255).astype(np.uint8)).save(
        file := io.BytesIO(), "JPEG"
    )
    return file.getvalue()


def peer_milliseconds(content: bytes) -> str:
    if not (content.startswith(b"<") and find_spec("svgelements")):
        return "-"
    from svgelements import SVG

    return f"{1000 * best_seconds(lambda: SVG.parse(io.BytesIO(content)), 2):.0f}"


def growth(scan: Path | None) -> Iterator[tuple[object, ...]]:
    inputs = {
        f"{make.__name__} {times}x": make(times)
        for make in (strokes, islands, gradients, photo)
        for times in (1, 10)
    }
    if scan:
        inputs |= {f"felt pen, {size} megapixels": photographed(scan, size) for size in (1.2, 12)}
    for name, content in inputs.items():
        work = partial(read_content, content, "file")
        megabytes = traced_megabytes(work)
        shapes, seconds = len(work().project.shapes), best_seconds(work, 1 if "pen" in name else 2)
        yield (
            name,
            len(content) // 1000,
            shapes,
            f"{1000 * seconds:.0f}",
            f"{megabytes:.1f}",
            peer_milliseconds(content),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scan", type=Path, nargs="?")
    rows = growth(parser.parse_args().scan)
    print_table(("Input", "kB", "Shapes", "ms", "Peak MB", "svgelements ms"), rows)


if __name__ == "__main__":
    main()
