"""Inputs for the readers' tests, and a way to look at the results."""

import io
import zipfile

import numpy as np
from PIL import Image, ImageDraw

from groupsketch.core.curves.geometry import bounds
from groupsketch.core.curves.layout import Layout
from groupsketch.importers.kinds import read_content

NAMESPACES = (
    'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
    'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
)
BOX = '<rect x="10" y="10" width="20" height="20"/>'


def svg(body, page='width="100" height="100"'):
    return f"<svg {NAMESPACES} {page}>{body}</svg>".encode()


def read(body, **page):
    return read_content(svg(body, **page), "drawing.svg")


def box_of(*shapes):
    return np.concatenate(bounds(Layout.of(shapes).cubics))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def encoded(picture, kind="PNG", **options):
    buffer = io.BytesIO()
    picture.save(buffer, kind, **options)
    return buffer.getvalue()


def canvas(paper="white", size=(900, 400), mode="RGB"):
    picture = Image.new(mode, size, paper)
    return picture, ImageDraw.Draw(picture)


MOSKETCH = {
    "café.svg": svg(
        '<g fill="none" stroke="black"><path d="M10 10H30M10 30H30"/><path d="M0 90H100"/>'
        '<path d="M60 60L70 70"/></g>'
    ),
    "café_semantic.txt": "big cat\t0\nbâton\t2\n".encode(),
    "café_traj.txt": (
        "bâton\t[60,60,10,10],[60,60,10,10]\nbig cat\t[10,10,20,20],[20,10,20,20],[40,0,40,10]\n"
    ).encode(),
    "caption.txt": "other\tNot this.\ncafé\tA cat leaps.\n".encode(),
}
AUTHORS = {
    "input/postprocess.svg": svg(
        '<g id="group_0" class="ball"><circle cx="20" cy="20" r="5"/></g>'
        '<g id="group_1" class="hoop"><path d="M60 10H80" stroke="red"/></g>',
        'width="200" height="200" viewBox="0 0 100 100"',
    ),
    "input/motion_data_0.txt": b"frame 1: (0, 0)\nframe 2: (5.5, -1)\nframe 3: (10, -4)\n",
}
QUICKDRAW = b'{"word":"fish","drawing":[[[0,50,100],[0,0,50],[0,1,2]],[[30],[20]]]}\n'
