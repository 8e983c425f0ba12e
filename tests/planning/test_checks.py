import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groupsketch.motion.bake import bake
from groupsketch.planning.prompt.context import PromptContext
from groupsketch.planning.prompt.reply import propose
from groupsketch.workflow.planning import PlanRejectedError, apply_reply
from llm_priors.errors import InvalidReplyError
from llm_priors.schema import VERB_NAMES
from tests.planning.scenes import ARM, PARTS, act, court, first_reply, planned


@pytest.mark.parametrize(
    ("actions", "words"),
    [
        ([], "nothing would move"),
        ([act("dog", "move", dx=5)], "no object 'dog'"),
        ([act("ball", "move", target="moon")], "'moon' is not a place"),
        ([act("ball", "move", target="hoop.net")], "a part 'net'"),
        ([act("ball", "move", 0.6, 0.2, dx=5)], "end after it starts"),
        ([act("ball", "spin", amount=360)], "amount from 0 to 4"),
        ([act("ball", "move", dx=90)], "beyond the stage's right edge"),
        ([act("ball", "throw", amount=80)], "beyond the stage's top edge"),
        ([act("ball", "move", 0.5, 0.51, dx=50)], "jumps by 50"),
        (
            [act("ball", "swing", repeat=24, amount=n) for n in range(21)],
            "Too many moves and repeats",
        ),
        ([act("ball", "push", target="box")], "needs another object to act on"),
        ([act("ball", "follow", target="10,10")], "needs another object"),
        ([act("ball", "carry", target="ball")], "another object"),
        ([act("ball", "reach", part="top", dx=3)], "one of its limbs"),
        ([act("player", "over", target="box", dx=5)], "does not get over"),
        ([act("player", "reach", part="hand", target="hoop.top")], "cannot reach"),
        ([act("ball", "carry", target="box"), act("box", "carry", target="ball")], "each other"),
        (
            [act("ball", "carry", target="box"), act("ball", "move", target="box.top")],
            "rides on it",
        ),
        ([act("ball", "move", target="box"), act("ball", "move", target="hoop")], "misses"),
        (
            [act("player", "reach", 0, 0.6, part="hand"), act("player", "reach", 0.4, part="hand")],
            "before the last reach",
        ),
    ],
)
def test_a_faulty_plan_is_told_what_is_wrong(actions, words):
    with pytest.raises(PlanRejectedError) as caught:
        planned(*actions)
    assert words in caught.value.feedback
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda plan: plan["background"].clear(), "in no object"),
        (lambda plan: plan["background"].extend(plan["objects"][1]["pieces"]), "more than once"),
        (lambda plan: plan["background"].append(99), "no pieces [99]"),
        (lambda plan: plan["objects"][1].update(name="Player"), "2 objects are called"),
        (lambda plan: plan["objects"].append({"name": "smoke"}), "has no pieces"),
        (lambda plan: plan["objects"][0]["limbs"][0].update(root="27.3,58.6"), "has no length"),
    ],
)
def test_pieces_and_objects_are_checked(change, words):
    plan = json.loads(first_reply(court(), act("ball", "move", dx=5)))
    change(plan)
    with pytest.raises(PlanRejectedError) as caught:
        apply_reply(court(), "A game.", json.dumps(plan))
    assert words in caught.value.feedback


def test_a_rider_may_leave_with_its_carrier():
    project = planned(act("player", "carry", target="ball"), act("player", "leave", dx=-1))
    animation = bake(project)
    assert animation.points[-1, animation.layout.points_of(len(animation.shapes) - 1), 0].max() < 0


CONTEXT = PromptContext(court(grouped=True, frames=12))
PLACES = st.sampled_from(
    [
        "",
        "",
        "",
        *PARTS,
        "player.hand",
        "hoop.top",
        "box@50,80",
        "3",
        "2.left",
        "50,50",
        "left",
    ]
)
NUMBERS = st.sampled_from([0, 0, 0, 0.5, 1, 3, -20, 300, 1e-300])
TIMES = st.sampled_from([(0, 1), (0, 0.5), (0.5, 1), (0.5, 0.501), (0.999, 1)])
ACTIONS = st.builds(
    lambda times, **fields: {"start": times[0], "end": times[1], **fields},
    TIMES,
    who=st.sampled_from([*PARTS]),
    do=st.sampled_from(VERB_NAMES),
    part=st.sampled_from(["", "", "", "hand", "top"]),
    item=st.sampled_from(["", "ball", "box"]),
    target=PLACES,
    dx=NUMBERS,
    dy=NUMBERS,
    amount=NUMBERS,
    repeat=st.sampled_from([0, 0, 1, 24]),
    ease=st.sampled_from(["auto", "bounce", "overshoot"]),
)


@pytest.mark.filterwarnings("error")
@settings(max_examples=150)
@given(st.lists(ACTIONS, min_size=1, max_size=3))
def test_any_actions_compile_or_are_refused(actions):
    reply = json.dumps({"objects": [{"name": "player", "limbs": [ARM]}], "actions": actions})
    with suppress(InvalidReplyError):
        assert (
            max(propose(CONTEXT, "A game.", reply, lambda project, _: project).misses, default=0)
            < 0.39
        )
