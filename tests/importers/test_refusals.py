import builtins
import gzip
import json
import struct
import subprocess
import sys
import zlib

import pytest

from groupsketch.core.errors import InputError
from groupsketch.core.saving.link import project_to_html
from groupsketch.core.saving.project_file import project_to_json
from groupsketch.importers.kinds import read_content
from groupsketch.workflow.opening import open_input
from tests.builders import ball_and_box
from tests.importers.drawings import BOX, MOSKETCH, QUICKDRAW, canvas, encoded, read, svg, zipped

PROJECT = project_to_json(ball_and_box()).encode()
BAD = {
    "empty": (b" \n", "is empty"),
    "cut SVG": (svg(BOX)[:-9], "cut short"),
    "cut SVG from a web page": (svg(BOX.replace("<rect", '<rect a:b=""') * 200)[:-9], "cut short"),
    "cut svgz": (gzip.compress(svg(BOX))[:40], "cut short"),
    "cut PNG": (encoded(canvas()[0])[:200], "cut short"),
    "cut project": (PROJECT[:200], "cut short"),
    "cut QuickDraw": (QUICKDRAW[:40], "cut short"),
    "cut zip": (zipped(MOSKETCH)[:300], "cut short"),
    "prose": (b"Dear diary", "not a drawing"),
    "other XML": (b"<feed/>", "not a drawing"),
    "other JSON": (b'{"a": 1}', "not a GroupSketch project"),
    "no shapes": (svg("<g/>"), "no shapes"),
    "linked picture": (svg('<image href="cat.png"/>'), "only a link"),
    "newer format": (PROJECT.replace(b'"format":2', b'"format":99'), "newer"),
    "infinite coordinate": (svg('<path d="M0 0L1e999 9H0"/>'), "not finite"),
    "infinite width": (svg(f'<g stroke="red" stroke-width="1e999">{BOX}</g>'), "not finite"),
    "overflowing transform": (svg(f'<g transform="scale(1e200) scale(1e200)">{BOX}</g>'), "finite"),
    "infinite QuickDraw": (QUICKDRAW.replace(b"100", b"NaN"), "finite"),
}


@pytest.mark.parametrize(("content", "message"), BAD.values(), ids=BAD)
def test_bad_input_gets_one_clear_line(content, message, tmp_path):
    (tmp_path / "input").write_bytes(content)
    with pytest.raises(InputError, match=message):
        open_input(tmp_path / "input")


def test_projects_open_from_json_and_from_our_html():
    for content in (PROJECT, b"\xef\xbb\xbf" + PROJECT, project_to_html(ball_and_box()).encode()):
        assert read_content(content, "file").project == ball_and_box()


def test_references_to_local_files_are_not_followed(tmp_path, monkeypatch):
    (tmp_path / "other.svg").write_bytes(svg('<circle id="a" r="9"/>'))
    (tmp_path / "other.css").write_text("rect{fill:red}")
    (tmp_path / "other.png").write_bytes(encoded(canvas()[0]))
    monkeypatch.chdir(tmp_path)
    opened, real_open = [], builtins.open
    monkeypatch.setattr(
        builtins, "open", lambda f, *a, **k: opened.append(f) or real_open(f, *a, **k)
    )
    imported = read(
        '<style>@import "other.css";</style><use href="other.svg#a"/><image href="other.png"/>'
        f'<i:include xmlns:i="http://www.w3.org/2001/XInclude" href="other.svg"/>{BOX}'
    )
    assert [shape.fill.colour for shape in imported.project.shapes] == ["#000000"]
    assert imported.notes == ("References to other files are not followed (3).",)
    assert not any("other" in str(name) for name in opened)


@pytest.mark.parametrize(
    "doctype",
    [
        '[<!ENTITY e SYSTEM "{}/shape.xml">]',
        'SYSTEM "{}/e.dtd"',
        '[<!ENTITY % p SYSTEM "{}/e.dtd">%p;]',
    ],
)
def test_outside_entities_are_not_loaded(doctype, tmp_path):
    (tmp_path / "shape.xml").write_text(BOX)
    (tmp_path / "e.dtd").write_text(f"<!ENTITY e '{BOX}'>")
    with pytest.raises(InputError):
        read_content(
            f"<!DOCTYPE svg {doctype.format(tmp_path.as_uri())}>".encode() + svg("&e;"), "a"
        )


def png_claiming(side):
    png = bytearray(encoded(canvas(size=(1, 1))[0]))
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    return bytes(png)


def oversized_files():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    doctype = f'<!DOCTYPE svg [<!ENTITY e0 "laugh">{entities}]>'.encode()
    clones = "".join(f'<g id="u{n + 1}">' + f'<use href="#u{n}"/>' * 10 + "</g>" for n in range(9))
    return {
        "entities": doctype + svg("&e9;"),
        "elements in entities": b'<!DOCTYPE svg [<!ENTITY e "&#60;g/>">]>' + svg("&e;"),
        "clones": svg(f'<g id="u0"/>{clones}'),
        "long clones": svg(f'<path id="u0" d="M{" " * 500_000}0 0"/>{clones}'),
        "deep clones": svg("".join(f'<use id="u{n}" href="#u{n + 1}"/>' for n in range(2000))),
        "depth": svg("<g>" * 5000 + "</g>" * 5000),
        "elements": svg("<g/>" * 300_000),
        "points": svg(f'<path d="M0 0h{"1 " * 200_000}"/>'),
        "text": svg(f"<text>{'a' * 30_000}</text>"),
        "selectors": svg(f"<style>x {'g ' * 30}{{fill:red}}</style>" + "<g>" * 60 + "</g>" * 60),
        "svgz": gzip.compress(bytes(10_000_000)) * 200,
        "zip": zipped({"a.svg": bytes(65_000_000)}),
        "pixels": png_claiming(11_000),
        "more pixels": png_claiming(60_000),
        "JSON": b"[" + b"[]," * 3_000_000,
    }


UNDER_A_CAP = """
import json, resource, sys
from pathlib import Path
from groupsketch.workflow.opening import open_input
import groupsketch.importers.tracing.tracer
resource.setrlimit(resource.RLIMIT_CPU, (40, 40))
in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 400_000_000,) * 2)
results = {}
for path in Path(sys.argv[1]).iterdir():
    try:
        open_input(path)
    except Exception as error:
        results[path.name] = type(error).__name__
print(json.dumps(results))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_oversized_input_is_refused_under_a_cap_on_memory_and_processor_time(tmp_path):
    files = oversized_files()
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    run = subprocess.run([sys.executable, "-c", UNDER_A_CAP, tmp_path], capture_output=True)
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout) == dict.fromkeys(files, "LimitError")


def test_a_clip_that_is_too_intricate_is_listed_and_not_applied():
    star = " ".join(f"{n * 37 % 100},{n * n % 97}" for n in range(5000))
    imported = read(
        f'<clipPath id="c"><polygon points="{star}"/></clipPath><g clip-path="url(#c)">{BOX}</g>'
    )
    assert imported.project == read(BOX).project
    assert "too intricate" in imported.notes[0]
