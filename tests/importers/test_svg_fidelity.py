"""Frame 0 against resvg's picture of the same file, for each feature that is kept exactly."""

import base64
import io

import numpy as np
import pytest
import resvg_py
from PIL import Image

from groupsketch.exporters.painting import paint
from groupsketch.motion.bake import bake
from tests.importers.drawings import BOX, read, svg

INK = 'fill="none" stroke="black" stroke-width="3"'
BIG = '<rect x="10" y="10" width="80" height="80" fill="teal"/>'
STOPS = (
    '<stop offset=".1" stop-color="navy"/><stop offset=".6" stop-color="gold" stop-opacity=".5"/>'
    '<stop offset="1" stop-color="red"/>'
)
WIDE = 'x="-1" y="-1" width="3" height="3" color-interpolation-filters="sRGB"'
INNER = base64.b64encode(svg(f"<style>rect{{fill:red}}</style>{BIG}")).decode()


def graded(kind, attributes, paint='fill="url(#g)"'):
    shape = f'<rect x="20" y="10" width="70" height="50" transform="rotate(12)" {paint}/>'
    return f'<{kind}Gradient id="g" {attributes}>{STOPS}</{kind}Gradient>{shape}'


def under(primitives):
    disc = '<circle cx="45" cy="45" r="22" fill="teal" filter="url(#f)"/>'
    return f'<filter id="f" {WIDE}>{primitives}</filter>{disc}'


CASES = {
    "relative and smooth curves": f"<path {INK} "
    'd="m10 50c10-40 20-40 30 0s20 40 30 0q9-30 15 0t9 0"/>',
    "lines after a move and after a close": f'<path {INK} d="m10 10 30 0v30zl5 70h40"/>',
    "arcs with run-in flags": f"<path {INK} "
    'd="M30 50a30 20 30 1020 10a9 9 0 01.5 30A1 1 0 0 0 9 9"/>',
    "basic shapes": '<rect x="5" y="5" width="40" height="30" rx="12"/><circle cx="70%" '
    'cy="20" r="12"/>'
    '<ellipse cx="30" cy="70" rx="20" ry="9"/><polygon points="60,60 90,60 75,90"/>',
    "dots": '<path d="M25 50zM75 50h0" stroke="red" stroke-width="30" stroke-linecap="round"/>',
    "units": '<rect x="1mm" y="3pt" width="0.5in" height="2em" font-size="20"/>',
    "transforms": f'<g transform="translate(20,5) rotate(20 9 9) skewX(9) scale(2)">{BOX}</g>',
    "caps, joins and dashes": '<g transform="scale(2)" fill="none" stroke="red" stroke-width="5">'
    '<path d="M9 20l9-12 9 12" stroke-linecap="square"/><path d="M5 35h40" '
    'stroke-dasharray="6 3"/></g>',
    "the cascade": "<style>.a{fill:red} g > .a{fill:green} #b{fill:blue!important} "
    "rect{fill:tan}</style>"
    '<g><rect class="x a" width="40" height="40" fill="pink"/></g>'
    '<rect id="b" x="50" width="40" height="40" style="fill:red"/>',
    "currentColor": f'<g color="tomato" fill="currentColor">{BOX}</g>',
    "hidden things": f'{BOX}<g display="none">{BIG}</g><g style="visibility:hidden">{BIG}</g>',
    "use and symbol": '<symbol id="s" viewBox="0 0 10 10"><circle cx="5" cy="5" r="6"/></symbol>'
    '<use xlink:href="#s" x="10" y="20" width="50" height="70" fill="teal"/>',
    "nested svg": f'<svg x="20" width="60" height="90" viewBox="5 5 30 30">{BOX}</svg>',
    "switch": f'<switch><foreignObject requiredExtensions="x"/>{BOX}{BIG}</switch>',
    "even-odd rings": '<path fill-rule="evenodd" '
    'd="M5 5h90v90H5zM20 20h60v60H20zM40 40h20v20H40z"/>',
    "nonzero rings": '<path d="M5 5h90v90H5zM20 20h60v60H20zM40 40v20h20V40z"/>',
    "crossing outlines": '<path fill-rule="evenodd" d="M5 5h50v50H5zM30 30h50v50H30z"/>',
    "opacity": f'<g opacity=".5"><g fill-opacity="80%">{BOX}</g></g>',
    "paint order": '<circle cx="50" cy="50" r="30" fill="gold" stroke="navy" stroke-width="20" '
    'paint-order="stroke"/>',
    "clip path": '<clipPath id="c"><circle cx="30" cy="30" r="30"/></clipPath>'
    f'<g clip-path="url(#c)" transform="translate(9)">{BIG}<path {INK} d="M-9 30H99"/></g>',
    "clip in box units": '<clipPath id="c" clipPathUnits="objectBoundingBox">'
    '<path d="M.5 0L1 1H0z"/>'
    f'</clipPath><g clip-path="url(#c)" transform="rotate(9)">{BIG}</g>',
    "mask": '<mask id="m"><rect width="99" height="99" fill="#fff"/><circle cx="50" cy="50" '
    'r="20"/>'
    f'</mask><g mask="url(#m)">{BIG}</g>',
    "inside stroke": '<mask id="m" fill="#fff"><circle cx="50" cy="50" r="30"/></mask>'
    '<circle cx="50" cy="50" r="30" fill="none" stroke="red" stroke-width="20" mask="url(#m)"/>',
    "markers": '<marker id="a" viewBox="0 0 10 10" refX="5" refY="5" markerWidth="6" '
    'markerHeight="6" '
    f'orient="auto"><path d="M0 0L10 5 0 10z"/></marker><path {INK} d="M9 80Q30 9 80 40" '
    'marker-end="url(#a)"/>',
    "coarse pattern": '<pattern id="p" width="25" height="25" patternUnits="userSpaceOnUse">'
    '<circle cx="12" cy="12" r="9"/></pattern><circle cx="50" cy="50" r="40" fill="url(#p)"/>',
    "one-colour gradient": '<linearGradient id="a"><stop stop-color="red"/></linearGradient>'
    f'<linearGradient id="b" xlink:href="#a"/><g fill="url(#b)">{BOX}</g>',
    "linear gradient": graded("linear", 'y2="1"'),
    "gradient on a stroke": graded("linear", "", 'fill="none" stroke="url(#g)" stroke-width="12"'),
    "reflected gradient": graded("linear", 'x1=".3" x2=".6" spreadMethod="reflect"'),
    "radial gradient with a focus": graded("radial", 'fx=".3" fy=".6"'),
    "gradient in user space": graded(
        "radial", 'gradientUnits="userSpaceOnUse" r="30" gradientTransform="skewX(-20)"'
    ),
    "selectors": "<style>rect+circle{fill:blue} [r|='20']{stroke:tan;stroke-width:9}</style>"
    f'{BOX}<circle cx="60" cy="60" r="20"/>',
    "group opacity": f'<g opacity=".5">{BIG}<circle cx="30" cy="30" r="25" fill="red"/>'
    '<circle cx="50" cy="30" r="25" fill="red"/></g>',
    "opacity over fill and stroke": '<circle cx="50" cy="50" r="30" fill="gold" stroke="navy" '
    'stroke-width="16" opacity=".6"/>',
    "crossing lines, see-through": f'<g opacity=".4" {INK}><path d="M9 9L90 90"/>'
    '<path d="M9 90L90 9"/></g>',
    "embedded svg": f'{BOX}<image x="40" y="9" width="50" height="80" '
    f'href="data:image/svg+xml;base64,{INNER}"/>',
    "blur": under('<feGaussianBlur stdDeviation="6 3"/>'),
    "drop shadow": under('<feDropShadow dx="9" dy="9" stdDeviation="4" flood-opacity=".5"/>'),
    "shadow by parts": under(
        '<feGaussianBlur in="SourceAlpha" stdDeviation="4"/><feOffset dy="12" result="b"/>'
        '<feFlood flood-color="red"/><feComposite in2="b" operator="in"/>'
        '<feMerge><feMergeNode/><feMergeNode in="SourceGraphic"/></feMerge>'
    ),
    "css shadow": '<circle cx="45" cy="45" r="22" filter="drop-shadow(#00f8 6px 6px 3px)"/>',
}


@pytest.mark.parametrize("body", CASES.values(), ids=CASES)
def test_frame_0_is_the_files_picture(body):
    png = resvg_py.svg_to_bytes(
        svg(body).decode(), background="white", width=200, dpi=96, skip_system_fonts=True
    )
    expected = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int)
    imported = read(body)
    ours = paint(bake(imported.project.changed(frames=2)), 0, 200)[..., :3]
    assert (expected < 200).any(axis=2).sum() > 1000
    assert (np.abs(ours - expected).max(axis=2) > 96).sum() <= 10
    assert np.abs(ours - expected).mean() < 1.5
    assert imported.notes == ()
