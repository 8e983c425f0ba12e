import base64
import gzip
import io

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image

from groupsketch.core.colours import rgb_of
from groupsketch.core.curves.geometry import cubic_lengths
from groupsketch.core.curves.layout import Layout
from groupsketch.core.errors import LimitError
from groupsketch.importers.kinds import read_content
from groupsketch.importers.svg.losses import Loss
from tests.importers.drawings import BOX, box_of, canvas, encoded, read, svg


@pytest.mark.parametrize(
    ("page", "size", "box"),
    [
        ('width="1in" height="2in" viewBox="10 10 48 96"', (96, 192), (0, 0, 40, 40)),
        ('viewBox="-10 0 50 40"', (50, 40), (20, 10, 40, 30)),
        ('width="100%" height="100%" viewbox="0,0,50,40"', (50, 40), (10, 10, 30, 30)),
        ('width="100" viewBox="0 0 50 40"', (100, 80), (20, 20, 60, 60)),
        ('width="200" height="100" viewBox="0 0 50 50"', (200, 100), (70, 20, 110, 60)),
        ("", (24.8, 24.8), (2.4, 2.4, 22.4, 22.4)),
    ],
)
def test_the_stage_is_the_files_page(page, size, box):
    project = read(BOX, page=page).project
    assert (project.stage.width, project.stage.height) == pytest.approx(size)
    assert box_of(*project.shapes) == pytest.approx(box)


@pytest.mark.parametrize(
    ("path", "contours"),
    [
        ('fill="none" stroke="red" d="M0 0H9M0 5H9M0 9H9"', [1, 1, 1]),
        ('d="M5 5h40v40H5zM9 9v9h9V9zM60 5h9v9h-9z"', [2, 1]),
        ('d="M5 5h90v90H5zM20 20v60h60V20zM30 30h40v40H30zM40 40v9h9v-9z"', [2, 2]),
        ('d="M5 5h50v50H5zM30 30h50v50H30z"', [2]),
        ('d="M5 5h9v9zM20 20H90"', [1]),
    ],
)
def test_strokes_split_by_subpath_and_fills_by_island(path, contours):
    assert [len(shape.contours) for shape in read(f"<path {path}/>").project.shapes] == contours


@pytest.mark.parametrize(
    ("style", "box"),
    [
        ("rect{transform:translate3d(5px,7px,0)}", (15, 17, 35, 37)),
        ("rect{transform:translateY(50%)}", (10, 60, 30, 80)),
        ("rect{scale:2;translate:5px -5px}", (25, 15, 65, 55)),
        ("svg{transform:scale(-1,1)}", (70, 10, 90, 30)),
        ("@layer a{rect{width:5px}}@supports(fill:red){rect{height:7px}}", (10, 10, 15, 17)),
    ],
)
def test_a_web_pages_css_places_shapes_as_a_browser_does(style, box):
    imported = read(f"<style>{style}</style>{BOX}")
    assert (box_of(*imported.project.shapes), imported.notes) == (pytest.approx(box), ())


@pytest.mark.parametrize(
    ("selector", "red"),
    [
        ("rect:not(.a, #b)", [2]),
        ("rect:nth-child(2n)", [0, 2]),
        (".a ~ *", [1, 2]),
        ("rect:last-of-type, [class^=a]", [0, 2]),
        ("svg:has(#b) > :is(.a, #b)", [0, 1]),
        ("rect:hover, rect::before", []),
    ],
)
def test_selectors(selector, red):
    boxes = "".join(BOX.replace("<rect", f"<rect {it}") for it in ('class="a"', 'id="b"', ""))
    imported = read(f"<style>{selector}{{fill:red}}</style>{boxes}")
    fills = [shape.fill.colour for shape in imported.project.shapes]
    assert ([at for at, fill in enumerate(fills) if fill == "#ff0000"], imported.notes) == (red, ())


@pytest.mark.parametrize("attribute", ['clip-path="circle(40%)"', 'style="width:calc(9px * 2)"'])
def test_newer_css_is_listed_in_an_attribute_as_in_a_style(attribute):
    notes = read(f'<rect width="50" height="50" {attribute}/>').notes
    assert notes == (f"{Loss.NEWER_CSS.value} (1).",)


def test_a_tiny_icon_keeps_its_detail_and_can_bend():
    body = '<path d="M1.2345 1H23" stroke="red"/>'
    shapes = read(body, page='viewBox="0 0 24 24"').project.shapes
    assert shapes[0].contours[0].points[0] == 1.2345
    assert cubic_lengths(Layout.of(shapes).cubics).max() < 22 / 8


@pytest.mark.parametrize(
    ("body", "paper", "count"),
    [
        (f'<rect width="100%" height="100%" fill="ivory"/>{BOX}', "#fffff0", 1),
        (f'<rect width="100" height="100" fill="navy" stroke="red"/>{BOX}', "#000080", 2),
        (f"<style>svg{{background:#123}}</style>{BOX}", "#112233", 1),
        (f'<rect width="90" height="90" fill="white"/>{BOX}', "#ffffff", 2),
        (f'<g fill="white">{BOX}</g>', "#20242b", 1),
        (f'<circle cx="70" cy="70" r="20" fill="white"/>{BOX}', "#8f98a3", 2),
        (f'{BOX}<circle cx="20" cy="20" r="9" fill="white"/>', "#ffffff", 2),
    ],
)
def test_paper(body, paper, count):
    project = read(body).project
    assert (project.stage.paper, len(project.shapes)) == (paper, count)


@pytest.mark.parametrize(
    ("body", "groups"),
    [
        (f'<g inkscape:label="chat é">{BOX}{BOX}</g>{BOX}', {"chat é": ("s1", "s2")}),
        (f'<g id="scene"><g id="red_x5F_ball_1_">{BOX}</g>{BOX}</g>', {"red ball": ("s1",)}),
        (f'<g id="bear">{BOX}{BOX}</g>', {"bear": ("s1", "s2")}),
        (f'<g id="my_scene">{BOX}{BOX}</g>', {}),
        (f'<g id="g123">{BOX}</g><g id="Group 2">{BOX}</g><g id="a1f3c9d2">{BOX}</g>', {}),
        (f'<g id="cat"><g id="tail">{BOX}</g>{BOX}</g>{BOX}', {"cat": ("s1", "s2")}),
        (f'<g data-name="&lt;b>hat">{BOX}</g>' * 2, {"<b>hat": ("s1",), "<b>hat 2": ("s2",)}),
        (
            f'<g inkscape:groupmode="layer" inkscape:label="Layer 1">{BOX}</g>{BOX}',
            {"Layer 1": ("s1",)},
        ),
    ],
)
def test_named_layers_become_groups(body, groups):
    assert {group.name: group.shapes for group in read(body).project.groups} == groups


GRADIENT = (
    '<linearGradient id="g"><stop stop-color="red"/><stop offset="1" stop-color="blue"/>'
    "</linearGradient>"
)
FINE = (
    '<pattern id="p" width="2" height="2" patternUnits="userSpaceOnUse">'
    '<path d="M0 0h1v2H0z"/></pattern>'
)
LOSSES = {
    Loss.GRADIENT: f'{GRADIENT}<linearGradient id="h" href="#g" x2=".01" spreadMethod="repeat"/>'
    f'<g fill="url(#h)">{BOX}</g>',
    Loss.PATTERN: f'{FINE}<g fill="url(#p)">{BOX}</g>',
    Loss.SOFT_MASK: f'<mask id="m"><g fill="#fff">{BOX}</g><circle r="20" fill="grey"/></mask>'
    f'<g mask="url(#m)">{BOX}</g>',
    Loss.FILTER: f'<g filter="sepia(1)">{BOX}</g>',
    Loss.BLEND: f'<g style="mix-blend-mode:multiply">{BOX}</g>',
    Loss.GROUP_OPACITY: f'<g opacity=".5"><g id="cat">{BOX}</g><g id="dog">{BOX}</g></g>',
    Loss.STRETCHED_STROKE: f'<g transform="scale(2 1)" stroke="red">{BOX}</g>',
    Loss.UNREADABLE_PICTURE: '<image href="data:image/png;base64,AAAA"/>',
    Loss.OUTSIDE_FILE: '<use href="other.svg#a"/>',
    Loss.BROKEN_REFERENCE: '<g id="a"><use href="#a"/></g>',
    Loss.SUBSTITUTE_FONT: '<text y="20">a</text>',
    Loss.MISSING_GLYPH: '<text y="20">\U0001f992</text>',
    Loss.TEXT_LAYOUT: '<text y="20" text-decoration="underline">a</text>',
    Loss.FLOWED_TEXT: "<foreignObject><img/></foreignObject>",
    Loss.ANIMATION: '<circle r="5"><animate attributeName="r"/></circle>',
    Loss.SELECTOR: "<style>rect:nonsense{fill:red}</style>",
    Loss.NEWER_CSS: '<circle r="5" style="clip-path:circle(40%)"/>',
    Loss.COLOUR: '<circle r="5" fill="blurple"/>',
    Loss.BROKEN_PATH: '<path d="M0 0H9V9L5"/>',
    Loss.OFF_PAGE: '<circle cx="-50" r="5"/>',
    Loss.EXTRA_LAYER: f'<g data-name="cat">{BOX}</g>' * 201,
}


@pytest.mark.parametrize("loss", LOSSES)
def test_each_approximation_is_listed(loss):
    assert f"{loss.value} (1)." in read(BOX + LOSSES[loss]).notes


def test_fine_gradients_and_patterns_keep_their_mean():
    gradient, pattern = (
        read(LOSSES[loss]).project.shapes[0].fill for loss in (Loss.GRADIENT, Loss.PATTERN)
    )
    assert gradient.colour in ("#800080", "#7f0080", "#80007f")
    assert (pattern.colour, pattern.opacity) == ("#000000", 0.5)


def test_a_clip_leaves_strokes_as_strokes_and_the_page_clips_nothing():
    clip = '<clipPath id="c"><rect width="{}" height="100"/></clipPath>'
    line = '<path d="M10 50H150" stroke="red" clip-path="url(#c)"/>'
    (cut,), (whole,) = (read(clip.format(width) + line).project.shapes for width in (40, 100))
    assert cut.stroke and box_of(cut) == pytest.approx((10, 50, 40, 50), abs=0.1)
    assert box_of(whole)[2] == 150


def test_text_is_outlines_on_its_baseline_and_anchor():
    body = (
        '<text x="50" y="60" font-size="30" font-family="Arial" text-anchor="middle"> HOH </text>'
    )
    shapes = read(body).project.shapes
    assert [len(shape.contours) for shape in shapes] == [1, 2, 1]
    left, top, right, bottom = box_of(*shapes)
    assert ((left + right) / 2, top, bottom) == pytest.approx((50, 39, 60), abs=1)
    assert right - left == pytest.approx(61, abs=1.5)  # as wide as in Arial


def triangle_font(flavor):
    pen, builder = TTGlyphPen(None), FontBuilder(100, isTTF=True)
    pen.moveTo((0, 0)), pen.lineTo((50, 100)), pen.lineTo((100, 0)), pen.closePath()
    builder.setupGlyphOrder([".notdef", "a"])
    builder.setupCharacterMap({ord("a"): "a"})
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "a": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (100, 0), "a": (100, 0)})
    builder.setupHorizontalHeader()
    builder.font.flavor = flavor
    builder.save(file := io.BytesIO())
    return file.getvalue()


def in_font(file):
    face = f"font-family:'Mine';src:url(data:font/woff2;base64,{base64.b64encode(file).decode()})"
    text = '<text x="10" y="50" font-size="20" font-family="Mine, serif">aa</text>'
    return read(f"<style>@font-face{{{face}}}</style>{text}")


@pytest.mark.parametrize("flavor", [None, "woff", "woff2"])
def test_an_embedded_font_is_used_unless_it_is_damaged(flavor):
    imported = in_font(triangle_font(flavor))
    assert box_of(*imported.project.shapes) == pytest.approx((10, 30, 50, 50))
    assert imported.notes == (f"{Loss.TEXT.value} (1).",)
    assert in_font(triangle_font(flavor)[:60]).notes == (f"{Loss.SUBSTITUTE_FONT.value} (1).",)


def test_an_svg_of_only_a_picture_is_traced_in_place():
    picture, draw = canvas(size=(200, 200))
    draw.line((20, 100, 180, 100), "black", 4)
    data = base64.b64encode(encoded(picture)).decode()
    imported = read(f'<image x="50" width="50" height="50" href="data:image/png;base64,{data}"/>')
    (line,) = imported.project.shapes
    assert line.stroke and np.allclose(box_of(line), (55, 25, 95, 25), atol=1)
    assert "traced" in imported.notes[0]


def address(content, kind):
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def test_a_picture_among_shapes_is_traced_in_its_place_and_order_as_one_group():
    picture, draw = canvas(size=(60, 60))
    draw.ellipse((10, 10, 49, 49), "orange", "black", 4)
    image = f'<image x="40" width="30" href="{address(encoded(picture), "png")}"/>'
    project = read(BOX + image + BOX).project
    [group] = project.groups
    assert group.shapes == tuple(shape.id for shape in project.shapes[1:-1])
    assert box_of(*project.shapes_of(group)) == pytest.approx((45, 5, 65, 25), abs=0.5)
    assert rgb_of(project.shapes[1].fill.colour) == pytest.approx(rgb_of("#ffa500"), abs=0.05)


def test_files_inside_an_svg_share_its_limits():
    huge = encoded(Image.new("1", (11_000, 11_000)))
    inner = svg(f'<image href="{address(huge, "png")}"/>')
    with pytest.raises(LimitError, match="pixels in"):
        read(f'{BOX}<image href="{address(inner, "svg+xml")}"/>')
    words = svg(f"<text>{' x' * 1500}</text>".replace("x x", "\u00a0 \u00a0"))
    with pytest.raises(LimitError, match="characters of text"):
        read(f'<image href="{address(words, "svg+xml")}"/>' * 8)


def label(html, width=80):
    page = 'xmlns="http://www.w3.org/1999/xhtml" style="font: 10px Arial; margin: 0"'
    box = f'<foreignObject x="10" y="20" width="{width}" height="60">'
    return read(f"{box}<body {page}>{html}</body></foreignObject>").project.shapes


def test_an_html_label_is_centred_by_its_flex_box_and_keeps_its_spans():
    centring = "display: flex; align-items: unsafe center; justify-content: unsafe center"
    shapes = label(
        f'<div style="{centring}; width: 60px; height: 1px; padding-top: 30px; margin-left: 10px">'
        '<div><div style="display: inline-block">H<font color="red">H</font></div></div></div>'
    )
    assert box_of(*shapes).reshape(2, 2).mean(axis=0) == pytest.approx((50, 50), abs=1)
    assert [shape.fill.colour for shape in shapes] == ["#000000", "#ff0000"]


@pytest.mark.parametrize(
    ("html", "lines"),
    [
        ("HH HH HH", 2),
        ('<div style="white-space: nowrap">HH HH HH</div>', 1),
        ("H<br/>H<div>H</div>", 3),
    ],
)
def test_an_html_label_wraps(html, lines):
    assert len({round(box_of(shape)[3]) for shape in label(html, 35)}) == lines


@pytest.mark.parametrize("words", ["你好", "こん", "안녕"])
def test_chinese_japanese_and_korean_have_their_letters(words):
    imported = read(f'<text y="50" font-size="40">{words}</text>')
    assert imported.notes == (f"{Loss.SUBSTITUTE_FONT.value} (1).",)
    assert box_of(*imported.project.shapes)[2] > 65


CLEAN = svg(f'\n<g id="café" fill="red">\n{BOX}</g>\n<circle r="9"/>\n')
DECLARATION = '<?xml version="1.0" encoding="{}"?>\n'
VARIANTS = {
    "CRLF": CLEAN.replace(b"\n", b"\r\n"),
    "byte-order mark": b"\xef\xbb\xbf" + CLEAN,
    "blank lines first": b"\n\n" + DECLARATION.format("UTF-8").encode() + CLEAN,
    "UTF-16": (DECLARATION.format("UTF-16") + CLEAN.decode()).encode("utf-16"),
    "UTF-8 that says UTF-16": DECLARATION.format("utf-16").encode() + CLEAN,
    "Latin-1": (DECLARATION.format("ISO-8859-1") + CLEAN.decode()).encode("latin-1"),
    "upper case": CLEAN.replace(b"<rect", b"<RECT").replace(b'fill="red"', b'FILL="RED"'),
    "no namespace": CLEAN.replace(b'xmlns="http://www.w3.org/2000/svg"', b""),
    "undeclared prefix": CLEAN.replace(b"<circle", b'<circle sketch:type="x"'),
    "HTML entity": CLEAN.replace("é".encode(), b"&eacute;"),
    "own entity": b'<!DOCTYPE svg [<!ENTITY r "red">]>' + CLEAN.replace(b'"red"', b'"&r;"'),
    "gzip": gzip.compress(CLEAN),
}


@pytest.mark.parametrize("content", VARIANTS.values(), ids=VARIANTS)
def test_variants_read_like_the_clean_file(content):
    assert read_content(content, "misnamed.png") == read_content(CLEAN, "clean.svg")
