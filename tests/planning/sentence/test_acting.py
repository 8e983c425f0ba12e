"""From a sentence to motion, on named groups with skeletons, so that no model is needed."""

import numpy as np
import pytest

from groupsketch.core.document.groups import Group
from groupsketch.core.document.skeleton import Limb, Skeleton
from groupsketch.core.errors import InputError, UnavailableError
from groupsketch.perception.downloads import HubModel
from groupsketch.planning.sentence.english.lexicon import VERBS
from groupsketch.planning.sentence.planner import plan_sentence
from groupsketch.planning.sentence.staging.senses import STAGINGS
from groupsketch.planning.sentence.suggestions import introduce
from groupsketch.workflow.planning import plan
from tests.builders import ellipse, line, polygon, project_of
from tests.planning.scenes import centres


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    def download(model):
        raise UnavailableError(f"Cannot load {model.label}.")

    monkeypatch.setattr(HubModel, "is_on_disk", False)
    monkeypatch.setattr(HubModel, "download", download)


def box(name, x, y, width, height, **style):
    corners = np.array([(0, 0), (1, 0), (1, -1), (0, -1)]) * (width, height) + (x, y)
    return polygon(name, *corners, **style)


def scene(*shapes):
    def group(shape):
        middle = tuple(shape.contours[0].chain.mean(axis=0))
        body = Skeleton(plan="none", facing="right", hips=middle, chest=(middle[0], middle[1] - 5))
        return Group(id=shape.id, name=shape.id, shapes=(shape.id,), skeleton=body)

    return project_of(line("floor", (2, 221), (254, 221)), *shapes, groups=map(group, shapes))


def park():
    return scene(
        box("dog", 40, 220, 36, 26), box("fence", 120, 220, 10, 30), ellipse("ball", 190, 212, 8)
    )


def told(project, *sentences, **options):
    for sentence in sentences:
        *_, last = plan(project, sentence, "builtin", **options)
        project = last.project
    return last


def rows(project):
    return [(row.who, row.do) for row in project.story.actions if row.do != "idle"]


def finished(job):
    try:
        while True:
            next(job)
    except StopIteration as end:
        return end.value


def test_a_run_ends_before_the_jump_that_follows_it():
    result = told(park(), "The puppy runs and jumps over the fence.")
    x, y = centres(result.project, "dog").T
    assert result.message == "Done" and x[-1] > 140 and np.diff(x).min() > -1
    assert y[abs(x - 125).argmin()] < 190
    assert not np.ptp(centres(result.project, "fence"), axis=0).any()


def test_then_waits_and_while_does_not():
    def starts(sentence):
        actions = told(park(), sentence).project.story.actions
        return [row.start for row in actions if row.do != "idle"]

    assert starts("the dog jumps while the ball spins") == [0, 0]
    assert starts("the dog jumps, then the ball spins")[1] > 1


def test_it_is_the_thing_that_the_verb_suits():
    project = told(park(), "the dog pushes the ball, then it rolls left").project
    assert rows(project) == [("dog", "push"), ("ball", "roll")]


@pytest.mark.parametrize(
    ("phrase", "who"),
    [
        ("the small fish", {"fish 2"}),
        ("the one on the left", {"fish 1"}),
        ("the red fish", {"fish 3"}),
        ("both big fish", {"fish 1", "fish 3"}),
        ("everyone", {"fish 1", "fish 2", "fish 3"}),
    ],
)
def test_words_tell_like_things_apart(phrase, who):
    tank = scene(
        box("fish 1", 10, 90, 50, 30),
        box("fish 2", 90, 90, 30, 16),
        box("fish 3", 160, 90, 50, 30, fill="#e03030"),
    )
    assert {doer for doer, _ in rows(told(tank, f"{phrase} spins").project)} == who


def test_a_rider_goes_with_the_horse_and_an_oncoming_car_comes():
    road = scene(
        box("horse", 20, 220, 50, 36), box("girl", 38, 192, 14, 30), box("car", 170, 220, 50, 20)
    )
    project = told(road, "The horse jumps over the oncoming car").project
    horse, girl, car = (centres(project, name) for name in ("horse", "girl", "car"))
    assert np.allclose(girl[-1] - horse[-1], girl[0] - horse[0], atol=1)
    assert car[-1, 0] < car[0, 0] - 50 and horse[-1, 0] > car[-1, 0]


def test_a_figure_that_fills_the_stage_is_given_room():
    lone = project_of(box("cow", 10, 220, 236, 150))
    project = told(lone, "the cow walks to the left").project
    assert project.camera.aspect == "16:9" and project.groups[0].name == "cow"
    assert project.groups[0].keys[-1].x < -80


def test_a_runner_that_fills_the_stage_is_given_room():
    project = told(project_of(box("cow", 10, 220, 236, 150)), "the cow runs").project
    assert project.camera.aspect == "16:9" and project.groups[0].keys


def test_he_and_she_are_people():
    pitch = scene(box("boy", 20, 220, 20, 50), ellipse("ball", 90, 212, 8))
    assert rows(told(pitch, "the ball spins and he cheers").project)[1] == ("boy", "cheer")
    couple = scene(box("groom", 20, 220, 20, 50), box("bride", 90, 220, 20, 50))
    assert {*rows(told(couple, "she jumps and he bows").project)} == {
        ("bride", "jump"),
        ("groom", "bow"),
    }


@pytest.mark.parametrize("trip", ["ball flies", "ball rolls", "dog walks"])
def test_into_ends_inside(trip):
    yard = scene(
        box("dog", 10, 220, 36, 26), ellipse("ball", 80, 212, 8), box("house", 160, 220, 80, 90)
    )
    x, y = centres(told(yard, f"the {trip} into the house").project, trip.split()[0])[-1]
    assert 180 < x < 220 and 130 < y < 220
    assert "dog" not in trip or y == pytest.approx(207, abs=1)


@pytest.mark.parametrize("where", ["in the air", "up", "up and catches it", "and catches it"])
def test_what_is_tossed_up_comes_back(where):
    yard = scene(box("boy", 100, 220, 20, 50), ellipse("ball", 126, 190, 6))
    arm = Limb(id="arm", kind="arm", root=(110, 180), tip=(121, 190))
    yard = yard.with_group(yard.group("boy").changed(limbs=[arm]))
    x, y = centres(told(yard, f"the boy tosses the ball {where}").project, "ball").T
    assert np.ptp(x) < 15 and y.min() < 140 and abs(y[-1] - y[0]) < 15


def test_a_fall_drops_from_a_height_and_stays_down():
    cliff = scene(box("climber", 80, 120, 20, 40), box("mountain", 100, 220, 90, 180))
    project = told(cliff, "the climber slips and falls down").project
    [fall] = [move for move in project.group("climber").behaviours if move.kind == "fall"]
    assert project.loop == "once" and fall.end is None
    assert project.group("climber").keys[-1].y > 80
    assert told(park(), "the dog falls over").project.loop == "once"


def test_a_groups_name_is_a_thing_whatever_the_word_means():
    sky = scene(box("wind", 20, 90, 40, 20), box("cloud", 120, 90, 60, 30))
    assert rows(told(sky, "the wind draws itself").project) == [("wind", "draw")]
    assert told(sky, "the cloud flies to the wind").project.story.actions[0].target == "wind"


def test_a_vehicle_does_not_drive_away_through_another():
    road = scene(box("car", 150, 220, 50, 20), box("bus", 40, 220, 70, 30))
    road = road.with_group(road.group("car").changed(skeleton=None))
    assert centres(told(road, "the car drives away").project, "car")[-1, 0] > 256


def test_changes_in_words():
    def height(project):
        return np.ptp(centres(project, "dog")[:, 1])

    first = told(park(), "the dog jumps while the ball spins").project
    assert height(told(first, "higher").project) > 1.3 * height(first)
    quick = told(first, "make the jump faster").project
    assert quick.story.actions[0].end < 0.7 * first.story.actions[0].end
    assert rows(told(first, "then it sits").project)[-1] == ("dog", "sit")
    assert rows(told(first, "the ball doesn't move").project) == [("dog", "jump")]
    assert {*rows(told(first, "the dog dances").project)} == {("dog", "dance"), ("ball", "spin")}
    assert quick.prompt == first.prompt


def test_entrances_the_camera_and_text():
    sentence = 'The picture draws itself, then the camera follows the dog. Add the title "Rex, 3".'
    project = told(park(), sentence).project
    assert (project.entrance.kind, project.camera.follow) == ("draw", "dog")
    assert project.groups[-1].text.words == "Rex, 3" and project.groups[-1].entrance


def test_what_is_not_understood_is_said():
    result = told(park(), "the dog jumps and the ball frobnicates")
    assert result.message == "Partly done" and "frobnicate" in result.notes[0]
    for sentence in ("happy birthday", "the dog does not move", "the dog frobnicates"):
        with pytest.raises(InputError, match="Nothing in that"):
            told(park(), sentence)
    locked = park().with_group(park().group("dog").changed(locked=True))
    with pytest.raises(InputError, match="locked"):
        told(locked, "the dog jumps")


def test_with_no_naming_model_a_click_answers():
    drawing = project_of(box("a", 20, 200, 40, 40), box("b", 170, 200, 40, 40))
    sentence = "the car drives to the house"
    asked = told(drawing, sentence)
    assert asked.project is None and asked.question.text.startswith("Which one is the car?")
    project = told(drawing, sentence, answers={asked.question.noun: ["b"]}).project
    assert {group.name: group.shapes for group in project.groups} == {
        "car": ("b",),
        "house": ("a",),
    }
    assert centres(project, "b")[-1, 0] < 100


def test_every_suggested_sentence_is_understood():
    introduction = finished(introduce(park()))
    assert len(introduction.sentences) == 3
    for sentence in introduction.sentences:
        assert told(introduction.project, sentence).message == "Done"


@pytest.mark.parametrize("sense", sorted(STAGINGS.keys() - {"stop"}))
def test_every_sense_writes_rows_with_and_without_an_object(sense):
    verb = next(verb for verb, entry in VERBS.items() if entry[0] == sense)
    for rest in ("", "the ball", "to the fence twice"):
        job = plan_sentence(park(), f"the dog will {verb} {rest}", {}, rig=None)
        assert finished(job).actions
