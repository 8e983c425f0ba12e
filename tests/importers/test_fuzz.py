"""Whatever is done to a good file, only our own errors come out."""

import contextlib
import gzip
import random
import re

import pytest

from groupsketch.core.errors import GroupSketchError
from groupsketch.core.saving.project_file import project_to_json
from groupsketch.importers.kinds import read_content
from groupsketch.importers.pictures import decode_picture
from tests.builders import ball_and_box
from tests.importers.drawings import AUTHORS, MOSKETCH, QUICKDRAW, canvas, encoded, svg, zipped
from tests.importers.test_svg import LOSSES
from tests.importers.test_svg_fidelity import CASES

ROUNDS = 160
NUMBERS = b"0 -1 1e-320 1e-9 .5 1e5 1e9 1e160 1e308 1e999 -1e999 NaN 50% 1em none".split()
WORDS = [b"", b"\0", b"\xff", b"url(#c)", b"url(#m)", b"#s", b"[", b"{", b"null", b"\\ud800", b"\n"]
EXTRAS = (
    '<path id="t" d="M9 9Q50 0 90 50"/><text dx="1 2" rotate="5" letter-spacing="1" font-size="9">'
    'a<textPath href="#t" startOffset="5">b</textPath></text>',
    '<radialGradient id="r" r="5" gradientUnits="userSpaceOnUse" gradientTransform="scale(2)">'
    '<stop stop-color="hsl(9,5%,5%)"/><stop offset="1"/></radialGradient>'
    '<circle r="9" stroke="url(#r)" stroke-dasharray="1 2" pathLength="9"/>',
)
BODIES = [*CASES.values(), *(body for body in LOSSES.values() if len(body) < 999), *EXTRAS]


def mangled(content, chance):
    for _ in range(chance.randint(1, 3)):
        tokens = list(re.finditer(rb'(?<![\w/#])\d+(?![\w/])|(?<==")[a-z#][^":]*', content))
        start = chance.randrange(len(content) + 1)
        span, choices = (start, start + chance.randrange(4)), WORDS
        if tokens and chance.random() < 0.85:
            span = chance.choice(tokens).span()
            choices = NUMBERS if content[span[0] : span[1]].isdigit() else WORDS
        content = content[: span[0]] + chance.choice(choices) + content[span[1] :]
    return content


def mangled_svg(chance):
    page = chance.choice(['width="100" height="100"', 'width="50" viewBox="0 0 99 99"', ""])
    return mangled(svg("".join(chance.sample(BODIES, 2)), page), chance)


def mangled_scene(chance):
    files = dict(chance.choice([MOSKETCH, AUTHORS]))
    name = chance.choice(sorted(files))
    return zipped(files | {name: mangled(files[name], chance)})


MAKERS = {
    "svg": mangled_svg,
    "scene": mangled_scene,
    "zip": lambda chance: mangled(zipped(MOSKETCH), chance),
    "svgz": lambda chance: mangled(gzip.compress(svg(BODIES[0]), mtime=0), chance),
    "quickdraw": lambda chance: mangled(QUICKDRAW, chance),
    "project": lambda chance: mangled(project_to_json(ball_and_box()).encode(), chance),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", MAKERS)
def test_mangled_files(kind):
    accepted = 0
    for seed in range(ROUNDS * (3 if kind == "svg" else 1)):
        with contextlib.suppress(GroupSketchError):
            assert read_content(MAKERS[kind](random.Random(seed)), "file").project.shapes, seed
            accepted += 1
    # Files that all fail at the door would try little. A checksum guards the packed ones.
    assert accepted > 5 or kind in ("zip", "svgz")


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "GIF", "BMP"])
def test_mangled_pictures(kind):
    content = encoded(canvas(size=(24, 16))[0], kind)
    for seed in range(40):
        with contextlib.suppress(GroupSketchError):
            picture, _ = decode_picture(mangled(content, random.Random(seed)), "file")
            assert picture.mode in ("RGB", "RGBA"), seed
