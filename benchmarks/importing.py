"""Import time and memory at a usual size and at ten times it, and the time of one live trace.

Memory is the peak that Python and NumPy allocate, which leaves out libxml2's tree and Pillow's
pixels. Where svgelements is installed, its parse of the same SVG is timed too. Pictures in the
folder, if one is given, are traced as the sensitivity slider does it.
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
from groupsketch.workflow.opening import is_picture, read_picture, trace_picture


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


def peer_milliseconds(content: bytes) -> str:
    if not (content.startswith(b"<") and find_spec("svgelements")):
        return "-"
    from svgelements import SVG

    return f"{1000 * best_seconds(lambda: SVG.parse(io.BytesIO(content)), 2):.0f}"


def growth() -> Iterator[tuple[object, ...]]:
    for make in (strokes, islands, photo):
        for times in (1, 10):
            content = make(times)
            work = partial(read_content, content, "file")
            yield (
                f"{make.__name__} {times}x",
                len(content) // 1000,
                len(work().project.shapes),
                f"{1000 * best_seconds(work, 3):.0f}",
                f"{traced_megabytes(work):.1f}",
                peer_milliseconds(content),
            )


def traces(folder: Path) -> Iterator[tuple[object, ...]]:
    for path in filter(is_picture, sorted(folder.iterdir())):
        work = partial(trace_picture, read_picture(path))
        shapes = work().project.shapes
        fills = sum(shape.fill is not None for shape in shapes)
        yield path.name, len(shapes) - fills, fills, f"{1000 * best_seconds(work, 3):.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    folder = parser.parse_args().folder
    print_table(("Input", "kB", "Shapes", "ms", "Peak MB", "svgelements ms"), growth())
    if folder:
        print()
        print_table(("Picture", "Strokes", "Fills", "ms"), traces(folder))


if __name__ == "__main__":
    main()
