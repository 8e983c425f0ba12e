import unicodedata

import numpy as np
import pytest

from groupsketch.core.errors import InputError
from groupsketch.importers.kinds import read_content
from groupsketch.motion.bake import bake
from groupsketch.workflow.opening import open_input
from tests.importers.drawings import AUTHORS, MOSKETCH, QUICKDRAW, box_of, zipped


def opened(files):
    return read_content(zipped(files), "scene.zip").project


def test_a_mosketch_scene_has_its_groups_motion_and_caption():
    project = opened(MOSKETCH)
    assert {g.name: g.shapes for g in project.groups} == {"big cat": ("s1", "s2"), "bâton": ("s4",)}
    assert project.prompt == "A cat leaps."
    animation = bake(project)
    cat = animation.points[:, : animation.layout.shape_start[2]]
    boxes = [(*cat[frame].min(axis=0), *cat[frame].max(axis=0)) for frame in (0, 36, 71)]
    assert np.allclose(boxes, [(10, 10, 30, 30), (20, 10, 40, 30), (40, 0, 80, 10)], atol=1e-3)
    assert project.group("bâton").keys == ()


def test_a_folder_reads_like_its_zip_with_the_caption_beside_it(tmp_path):
    (tmp_path / "scene").mkdir()
    for name, content in MOSKETCH.items():
        (tmp_path / ("" if name == "caption.txt" else "scene") / name).write_bytes(content)
    assert open_input(tmp_path / "scene").project == opened(MOSKETCH)


def test_a_caption_in_capitals_beside_the_folder_or_alone_inside_it(tmp_path):
    (tmp_path / "scene").mkdir()
    for name, content in MOSKETCH.items():
        (tmp_path / ("CAPTION.TXT" if name == "caption.txt" else f"scene/{name}")).write_bytes(
            content
        )
    assert open_input(tmp_path / "scene").project.prompt == "A cat leaps."
    assert opened(MOSKETCH | {"caption.txt": b"A cat naps.\r\n"}).prompt == "A cat naps."


@pytest.mark.parametrize("scene", [MOSKETCH, AUTHORS], ids=["mosketch", "authors"])
@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b"\r"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: b"\n" + text.replace(b"\n", b" \n\n"),
        lambda text: text.replace(b",", b" , ").replace(b"\t", b" \t "),
        lambda text: text.replace(b"\t", b"    "),
        lambda text: text.replace(b"\t[", b'\t"[').replace(b"]\n", b']"\n'),
        lambda text: text.replace(b"big cat\t[", b"BIG Cat\t[").replace(b"frame", b"Frame"),
    ],
)
def test_text_variants_read_like_the_clean_files(scene, change):
    varied = {name: change(text) if name.endswith(".txt") else text for name, text in scene.items()}
    assert opened(varied) == opened(scene)


def test_stray_lines_and_missing_motion_are_listed():
    files = MOSKETCH | {"café_semantic.txt": b"My scene\nbig cat\t0", "café_traj.txt": b""}
    imported = read_content(zipped(files), "scene.zip")
    assert [group.name for group in imported.project.groups] == ["big cat"]
    assert "nothing moves" in imported.notes[0] and "no paths" in imported.notes[1]


def test_a_zip_from_a_mac_reads_like_a_plain_one():
    files = {unicodedata.normalize("NFD", f"Café/{k.upper()}"): v for k, v in MOSKETCH.items()}
    assert opened(files | {"__MACOSX/Café/._café_semantic.txt": b"\0"}) == opened(MOSKETCH)


def test_the_authors_folder_has_its_groups_and_motion_in_stage_units():
    ball, hoop = opened(AUTHORS).groups
    assert (ball.name, ball.shapes, hoop.name, hoop.keys) == ("ball", ("s1",), "hoop", ())
    assert [(key.frame, key.x, key.y) for key in ball.keys] == [(36, 11, -2), (71, 20, -8)]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (MOSKETCH | {"café_traj.txt": b"dog\t[0,0,1,1]"}, "unknown group 'dog'"),
        (MOSKETCH | {"café_traj.txt": b"big cat\t[0,0,1,1],[0,0"}, "list of boxes"),
        (MOSKETCH | {"café_traj.txt": b"big cat\t[0,0,1,1],[nan,0,1,1]"}, "not finite"),
        (MOSKETCH | {"café_traj.txt": b"big cat\t[0,0,0,1]"}, "no size"),
        (MOSKETCH | {"café_semantic.txt": b"big cat\t7"}, "path '7'"),
        (MOSKETCH | {"café_semantic.txt": "big cat\t0\nbâton\t0".encode()}, "twice"),
        (MOSKETCH | {"café_semantic.txt": "big cat\t0".encode("utf-16")}, "not UTF-8"),
        (MOSKETCH | {"other_semantic.txt": b"a\t0"}, "2 scenes"),
        ({"a_semantic.txt": b"cat\t0"}, "has no a.svg"),
        (AUTHORS | {"input/motion_data_5.txt": b"frame 1: (0, 0)"}, "unknown group 'group_5'"),
        (AUTHORS | {"input/motion_data_0.txt": b"frame 1: (0,"}, "frame k"),
        ({"notes.md": b"hello"}, "no scene and no drawing"),
    ],
)
def test_a_faulty_scene_names_its_fault(files, message):
    with pytest.raises(InputError, match=message):
        opened(files)


def test_quickdraw_gives_the_first_drawing_centred_with_its_dot():
    imported = read_content(b"\xef\xbb\xbf\r\n" + QUICKDRAW * 3, "fish.txt")
    line, dot = imported.project.shapes
    assert box_of(line)[[0, 2, 3]] == pytest.approx((76, 436, 346), abs=1)
    assert box_of(dot) == pytest.approx((184, 238, 184, 238))
    assert imported.project.title == "fish"
    assert imported.notes == ("The file holds 3 drawings, and this is the first.",)
