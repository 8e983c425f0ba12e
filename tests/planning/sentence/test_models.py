"""With the real SigLIP and MiniLM, on the examples' drawings without their layers."""

import threading

import pytest

from groupsketch.core.errors import UnavailableError
from groupsketch.perception.downloads import HubModel
from groupsketch.perception.naming import _encoded, _stored
from groupsketch.planning.sentence.english.lexicon import OBJECT_NAMES
from groupsketch.workflow.examples import examples
from groupsketch.workflow.opening import open_input
from tests.planning.sentence.test_acting import park, rows, told


@pytest.fixture(scope="module")
def court():
    example = next(each for each in examples() if each.drawing_path.parent.name == "basketball")
    return open_input(example.drawing_path).project


def test_a_noun_finds_its_shapes_and_one_that_is_not_drawn_changes_nothing(court):
    drawing = court.changed(groups=())
    found = told(drawing, "the ball bounces while the player jumps").project
    for name in ("ball", "player"):
        own, true = (set(each.group(name).shapes) for each in (found, court))
        assert len(own & true) / len(own | true) > 0.7
    absent = told(drawing, "the submarine sinks")
    assert absent.project is None and "No submarine" in absent.question.text


def test_the_stored_names_are_the_lexicons_and_the_models():
    assert _stored().keys() == OBJECT_NAMES.keys()
    assert _stored()["dog"] @ _encoded("dog") > 0.999


def test_an_unknown_verb_goes_to_the_nearest():
    result = told(park(), "the dog converses")
    assert rows(result.project) == [("dog", "speak")] and "was read as" in result.notes[0]


def test_a_download_tells_its_progress_and_its_failure(monkeypatch):
    reported = threading.Event()

    def snapshot_download(name, allow_patterns, tqdm_class):
        tqdm_class(total=9e6).update(4e6)
        reported.wait(5)
        raise OSError("the connection was lost")

    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot_download)
    lines = HubModel("the model", "nobody/nothing", ("config.json",), 9).download()
    assert any("4 of 9 MB" in line for line in lines)
    reported.set()
    with pytest.raises(UnavailableError, match="the connection was lost"):
        list(lines)
