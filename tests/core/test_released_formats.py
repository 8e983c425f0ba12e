"""Files and links as releases saved them. Add a pair for each new format, and never rewrite one."""

import json
from pathlib import Path

import numpy as np

from groupsketch.core.document.project import FORMAT
from groupsketch.core.saving.link import project_from_fragment
from groupsketch.core.saving.project_file import project_from_json, project_to_data
from groupsketch.motion.bake import bake, bake_coarse

RELEASED = Path(__file__).with_name("released")


def holds(now, saved):
    if isinstance(saved, dict):
        return all(holds(now[name], value) for name, value in saved.items() if name != "format")
    if isinstance(saved, list):
        return len(now) == len(saved) and all(map(holds, now, saved))
    return now == saved


def test_every_format_has_its_samples():
    kinds = ("json", "link")
    expected = {f"format-{number + 1}.{kind}" for number in range(FORMAT) for kind in kinds}
    assert {path.name for path in RELEASED.iterdir()} == expected


def test_format_1_opens_whole_from_a_file_and_from_a_link():
    saved = (RELEASED / "format-1.json").read_bytes()
    project = project_from_json(saved)
    data = json.loads(saved)
    for migrated in ("samples", "unit", "displacements"):
        del data["refinement"][migrated]
    del data["plan"]
    assert holds(project_to_data(project), data)
    assert project_from_fragment((RELEASED / "format-1.link").read_text()) == project
    assert project.story.actions and not project.refinement_is_stale
    last = project.frames - 1
    moved = bake(project).points[last] - bake_coarse(project).points[last]
    assert np.allclose(moved, -2, atol=0.05)


def test_format_2_opens_whole_from_a_file_and_from_a_link():
    saved = (RELEASED / "format-2.json").read_bytes()
    project = project_from_json(saved)
    assert holds(project_to_data(project), json.loads(saved))
    assert project_from_fragment((RELEASED / "format-2.link").read_text()) == project
    assert project.story.actions and project.group("bear").skeleton
    stage = bake(project).stage
    assert np.isclose(stage.width / stage.height, 9 / 16)
