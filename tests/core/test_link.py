import contextlib
import json
import random
import re
import struct
import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from groupsketch.core.document.refinement import DisplacementField, Refinement
from groupsketch.core.document.sketch import Contour, Shape, Stroke
from groupsketch.core.document.story import Story
from groupsketch.core.errors import InputError, LimitError
from groupsketch.core.saving.link import (
    is_fragment,
    packed_to_fragment,
    project_from_fragment,
    project_from_html,
    project_to_fragment,
    project_to_html,
)
from groupsketch.core.saving.link_packing import MAX_PACKED_BYTES, pack, unpack
from groupsketch.core.saving.project_file import project_to_json
from tests.builders import ball_and_box, project_of

PLAIN = ball_and_box(title="Bälle </script> \0 🎨", story=Story(requests=("roll",)))
STEPS = np.random.default_rng(0).integers(-32768, 32768, (3, PLAIN.shapes[2].point_count, 2))
PROJECT = PLAIN.changed(
    refinement=Refinement(
        fields=[DisplacementField.of(STEPS[0] / 7, STEPS / 32, 256, group="box")],
        fingerprint=PLAIN.fingerprint(),
        seed=2**63,
        settings={"steps": 5, "without": ["time"], "clip": None},
    )
)
FRAGMENT = project_to_fragment(PROJECT)


def curve(points):
    return Shape(id="a", contours=(Contour(points=tuple(points)),), stroke=Stroke())


def test_a_link_loses_nothing():
    opened = project_from_fragment(FRAGMENT)
    assert opened == PROJECT
    assert not opened.refinement_is_stale


@given(st.lists(st.floats(-1e6, 1e6), min_size=14, max_size=14), st.integers(0, 18))
def test_any_coordinates_come_back_exactly(points, decimals):
    project = project_of(curve(round(value, decimals) for value in points))
    opened = project_from_fragment(project_to_fragment(project))
    assert opened == project
    assert opened.fingerprint() == project.fingerprint()


def test_a_link_is_short_and_needs_no_escaping():
    assert re.fullmatch(r"gs1\.[\w-]+z", FRAGMENT, re.ASCII)
    assert len(project_to_fragment(PLAIN)) < len(project_to_json(PLAIN)) / 3


def test_links_that_are_already_out_keep_opening():
    old = (
        "gs1.fwDBih3R4ADDAHcBAEAAMnHLKWFyLTEvmhB71xIWxefoUs0vS2swKjkq7OymeqUZSYFk_dnT-SfS6ERG"
        "zbGi0BQkzukwMWWVvticKiFrun7puMprbcXZlu5TktDr888O6-XUosyAc-hnRWjE6szQXd5MWHo79LLfg1xX"
        "h6e8cLKz2QAAAAz"
    )
    assert project_from_fragment(old) == project_of(curve([0, 0, 1.5, 2, 3, 4, 5, 6.25]), fps=12)


@pytest.mark.parametrize(
    "text",
    [
        f"#{FRAGMENT}",
        f"https://example.org/app?view=gs1.x#{FRAGMENT}).",
        "\r\n ".join(textwrap.wrap(FRAGMENT, 70)),
        FRAGMENT.replace("_", "%5F"),
    ],
    ids=["hash", "url", "wrapped", "escaped"],
)
def test_a_link_survives_being_passed_on(text):
    assert is_fragment(text)
    assert project_from_fragment(text) == PROJECT


@pytest.mark.parametrize("text", ["", "#", "#settings", "https://example.org/gs1.html"])
def test_other_fragments_are_not_ours(text):
    assert not is_fragment(text)
    with pytest.raises(InputError, match="no GroupSketch project"):
        project_from_fragment(text)


def test_a_link_cut_anywhere_says_so():
    for length in range(4, len(FRAGMENT) - 1):
        with pytest.raises(InputError, match="cut short"):
            project_from_fragment(FRAGMENT[:length])


def test_a_changed_character_is_noticed():
    chance = random.Random(0)
    for place in range(8, len(FRAGMENT) - 2):
        other = chance.choice([each for each in "Az09-_*é%" if each != FRAGMENT[place]])
        with pytest.raises(InputError, match=r"damaged|cut short"):
            project_from_fragment(FRAGMENT[:place] + other + FRAGMENT[place + 1 :])


def test_a_newer_link_asks_for_an_upgrade():
    with pytest.raises(InputError, match="newer"):
        project_from_fragment("gs2." + FRAGMENT[4:])


def test_a_large_project_is_offered_a_web_page():
    noise = np.random.default_rng(0).uniform(0, 256, 30_002).round(3)
    with pytest.raises(LimitError, match=r"too large for a link.*\.html"):
        project_to_fragment(project_of(curve(noise.tolist())))


def test_bombs_are_refused():
    with pytest.raises(LimitError, match="unpacks"):
        project_from_fragment(packed_to_fragment(bytes(MAX_PACKED_BYTES + 1)))
    with pytest.raises(LimitError, match="longer"):
        project_from_fragment("gs1." + "A" * 1_000_000)


def test_only_our_errors_come_from_forged_bytes():
    chance, packed = random.Random(0), pack(PROJECT)
    for _ in range(400):
        forged = bytearray(packed)
        for _ in range(chance.randint(1, 4)):
            forged[chance.randrange(len(forged))] = chance.randrange(256)
        with contextlib.suppress(InputError):
            unpack(bytes(forged[: chance.choice([None, None, chance.randrange(len(forged))])]))


def test_only_our_errors_come_from_a_forged_outline():
    packed = pack(PROJECT)
    end = 4 + struct.unpack_from("<I", packed)[0]
    text = packed[4:end].decode()
    odd = [None, True, -1, 0, 1.0, 10**30, float("inf"), float("nan"), "x", "\ud800", [], {}, [[1]]]
    for value in re.finditer(r'(?<=[:\[,])(-?[\d.]+|"\w*")(?=[,\]}])|\[[\d,]+\]', text):
        for other in odd:
            forged = (text[: value.start()] + json.dumps(other) + text[value.end() :]).encode()
            with contextlib.suppress(InputError):
                unpack(struct.pack("<I", len(forged)) + forged + packed[end:])


@given(st.text(max_size=60))
def test_only_our_errors_come_from_any_text(text):
    with pytest.raises(InputError):
        project_from_fragment("gs1." + text)


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf\r\n"])
def test_a_web_page_carries_its_project(start):
    page = start + f"<html>{project_to_html(PROJECT)}</html>".encode()
    assert project_from_html(page) == PROJECT
    with pytest.raises(InputError, match="cut short"):
        project_from_html(page[:500], "a.html")
    with pytest.raises(InputError, match=r"a\.html is not a web page exported"):
        project_from_html(b"<html></html>", "a.html")
