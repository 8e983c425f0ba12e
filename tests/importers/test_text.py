import numpy as np
import pytest

from groupsketch.core.curves.geometry import affine, linear_map, transform
from groupsketch.core.document.groups import Group, Key
from groupsketch.core.document.sketch import Contour
from groupsketch.core.errors import InputError
from groupsketch.core.saving.link import project_from_fragment, project_to_fragment
from groupsketch.core.saving.project_file import project_from_data
from groupsketch.importers.captions import read_captions
from groupsketch.importers.text.lettering import add_text, reword
from groupsketch.workflow.requests.lettering import AddText, Reword
from tests.builders import ellipse, project_of
from tests.importers.drawings import box_of

SUN = project_of(ellipse("sun", 128, 128, 30), groups=[Group(id="sun", name="sun", shapes=["sun"])])


def text_box(project):
    return box_of(*project.shapes_of(project.groups[-1]))


@pytest.mark.parametrize(
    ("role", "rows"), [("title", (0, 50)), ("caption", (210, 256)), ("label", (60, 98))]
)
def test_each_role_has_its_place(role, rows):
    project = add_text(SUN, "The sun", role, near="sun")
    left, top, right, bottom = text_box(project)
    assert (left + right) / 2 == pytest.approx(128, abs=2)
    assert rows[0] < top < bottom < rows[1]
    assert project.groups[-1].name == project.groups[-1].text.words == "The sun"
    assert project_from_fragment(project_to_fragment(project)) == project


@pytest.mark.parametrize("words", ["far too many words " * 15, "水循环" * 30, "Żółć Привет 한글"])
def test_long_text_wraps_and_stays_on_the_stage(words):
    left, top, right, bottom = text_box(add_text(SUN, words))
    assert 0 < left < right < 256 and 0 < top < bottom < 100


def test_new_words_keep_the_place_turn_scale_and_keys():
    project, matrix = add_text(SUN, "Hi"), affine(linear_map(90, 2, 2), (128, 20), (60, 128))
    turned = [
        shape.changed(
            contours=[Contour.from_chain(transform(matrix, c.chain), True) for c in shape.contours]
        )
        for shape in project.shapes[1:]
    ]
    group = project.groups[-1].changed(keys=[Key(frame=9, x=5)])
    project = project.changed(shapes=[*turned, project.shapes[0]]).with_group(group)
    reworded = reword(project, group.id, group.text.changed(words="Hi Hi"))
    before, after = text_box(project).reshape(2, 2), text_box(reworded).reshape(2, 2)
    assert after[:, 0] == pytest.approx(before[:, 0], abs=0.1)
    assert after.mean(axis=0) == pytest.approx(before.mean(axis=0), abs=0.1)
    assert np.ptp(after[:, 1]) > 2 * np.ptp(before[:, 1])
    assert (reworded.groups[-1].keys, reworded.groups[-1].name) == (group.keys, "Hi Hi")
    assert reworded.shapes[-1].id == "sun"


@pytest.mark.parametrize(("words", "cause"), [(" \n", "empty"), ("\U0001f992", "leave it out")])
def test_text_that_cannot_be_set(words, cause):
    with pytest.raises(InputError, match=cause):
        add_text(SUN, words)


def test_the_editors_requests():
    added = project_from_data(AddText(project=SUN, words="A", at=(50, 60)).answer())
    assert text_box(added).reshape(2, 2).mean(axis=0) == pytest.approx((50, 60), abs=1)
    text = added.groups[-1].text.changed(colour="#ff0000", outline=None)
    changed = project_from_data(Reword(project=added, group="text1", text=text).answer())
    assert [shape.fill.colour for shape in changed.shapes[1:]] == ["#ff0000"]


@pytest.mark.parametrize(
    "table",
    [
        'Cat\t"Go", she says\n',
        'cat\t"""Go"", she says"\tnote\r\n',
        'name,prompt,note\ncat,"""Go"", she\nsays",x\n',
        '"cat";"""Go"", she says"\n',
        'cat "Go", she says\n',
    ],
)
def test_captions_as_editors_and_spreadsheets_save_them(table):
    assert read_captions(table, "caption.txt")["cat"] == '"Go", she says'
