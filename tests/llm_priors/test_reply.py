import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llm_priors.errors import InvalidReplyError
from llm_priors.prompts import Scene, plan_request
from llm_priors.reply import MAX_REPLY_LENGTH, read_plan
from llm_priors.schema import VERB_NAMES, Plan, PlannedAction, Thing, plan_schema

PLAN = json.dumps(
    {
        "story": "See http://a.b, {really}, ]",
        "objects": [{"name": "ball", "pieces": [1, 2]}],
        "actions": [{"who": "ball", "do": "move", "dx": 4}],
    },
    indent=1,
)


@pytest.mark.parametrize(
    "reply",
    [
        f'Sure! Here is {{your}} "plan:\n```json\n{PLAN}\n```\nAnything else? {{}}',
        "\ufeff" + PLAN.replace("\n", "\r\n"),
        PLAN.replace("\n ", "\n\xa0"),
        PLAN.replace('"dx": 4', '"dx": 4, // to the right'),
        PLAN.replace('"move"', '"Move", "target": null'),
        PLAN.replace('"', "\u201d"),
        PLAN.replace('"ball"', '" ball\\u001b\\n"'),
        '{"actions": []} No, wait:\n' + PLAN,
        PLAN + '\nYou could also set {"seconds": 5} or {"loop": ...}.',
        f'{{"plan": {PLAN}}}',
    ],
)
def test_the_plan_is_found_as_assistants_write_it(reply):
    assert read_plan(reply) == Plan.model_validate_json(PLAN)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ("I cannot see the picture.", "holds no plan"),
        (PLAN[:-20], "cut short"),
        ('{"actions": []} No, wait:\n' + PLAN[:-20], "cut short"),
        (PLAN.replace('"dx":', '"dx"'), "misplaced comma"),
        (PLAN.replace("4", "NaN"), 'In action 1, "dx" must be a number'),
        (PLAN.replace("4", "1e9"), "must be at most 300"),
        (PLAN.replace('"move"', '"yodel"'), "one of the guide's verbs"),
        (PLAN.replace('"dx"', '"x"'), '"x" is not a field'),
        (PLAN.replace("ball", "\\ud83d"), "name"),
        pytest.param('{"actions": ' + "[" * 100_000, "no complete plan", id="deep"),
        pytest.param('{"actions": ' + "9" * 100_000, "no complete plan", id="digits"),
        pytest.param(" " * MAX_REPLY_LENGTH + PLAN, "too long", id="long"),
    ],
)
def test_a_bad_reply_is_told_why(reply, words):
    with pytest.raises(InvalidReplyError, match=words):
        read_plan(reply)


NAMES = st.sampled_from([*Plan.model_fields, *PlannedAction.model_fields, *Thing.model_fields])
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=4),
    max_leaves=8,
)
SPLICED = st.builds(
    lambda at, cut, text: PLAN[:at] + text + PLAN[at + cut :],
    st.integers(0, len(PLAN)),
    st.integers(0, 9),
    st.text('{}[]",:\\/\n-e9\ud800\0', max_size=4),
)


@settings(max_examples=200)
@given(SPLICED | st.fixed_dictionaries({"actions": VALUES, "objects": VALUES}).map(json.dumps))
def test_only_our_error_comes_out(reply):
    with suppress(InvalidReplyError):
        read_plan(reply).model_dump_json()


def test_the_schema_meets_every_providers_rules():
    def check(node, depth):
        assert node.keys() <= {
            "type",
            "enum",
            "items",
            "properties",
            "required",
            "additionalProperties",
        }
        assert isinstance(node["type"], str) and depth <= 10
        if node["type"] == "object":
            assert node["required"] == [*node["properties"]]
            assert node["additionalProperties"] is False
        for child in [*node.get("properties", {}).values(), *filter(None, [node.get("items")])]:
            check(child, depth + 1)

    assert plan_schema()["type"] == "object"
    check(plan_schema(), 1)


def test_the_guide_teaches_every_word_and_its_example_is_valid():
    scene = Scene(100, 50, 3, pieces=((0, 0, 1, 1),), code="abc")
    text = plan_request(scene, "Go.")
    vocabulary = text.split("## Actions")[1].split("# Good animation")[0]
    assert {verb for verb in VERB_NAMES if verb not in vocabulary} == {"reset"}
    assert len(read_plan(text).actions) >= 5
