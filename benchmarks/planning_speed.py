"""The planner's own time, apart from the model's, on generated drawings.

python -m benchmarks.planning_speed [SHAPES ...]
"""

import json
import sys
from functools import partial

import numpy as np

from benchmarks.timing import best_seconds, print_table
from groupsketch.core.document.project import Project
from groupsketch.core.document.sketch import Contour, Shape, Stage, Stroke
from groupsketch.planning.prompt.context import PromptContext
from groupsketch.workflow.planning import apply_reply, plan, write_request

CENTRES = {"a": (50, 180), "b": (120, 120), "c": (200, 170)}
PROMPT = "A throws b to c, who walks off with it."


def drawing(count: int, seed: int) -> Project:
    """Three scribbled crosses."""
    random = np.random.default_rng(seed)
    shapes = [
        Shape(id=f"{name}{index}", contours=(Contour.from_chain(chain + centre),), stroke=Stroke())
        for name, centre in CENTRES.items()
        for index in range(count // 3)
        for along in [random.uniform(-22, 22) * np.eye(2)[index % 2]]
        for chain in [along + random.uniform(-6, 6, (4, 2))]
    ]
    return Project(stage=Stage(width=256, height=256), shapes=tuple(shapes))


def reply_for(project: Project) -> str:
    pieces = list(enumerate(PromptContext(project).pieces, 1))
    arm = {"name": "hand", "kind": "arm", "root": "22,70", "tip": "30,70"}
    objects = [
        {"name": name, "pieces": [n for n, piece in pieces if piece[0].id[0] == name]}
        | ({"limbs": [arm], "body": "alive"} if name == "a" else {"figure": "none"})
        for name in CENTRES
    ]
    actions = [
        {"who": "a", "do": "reach", "part": "hand", "dy": -6, "end": 0.3},
        {"who": "b", "do": "throw", "target": "a.hand", "end": 0.3},
        {"who": "b", "do": "throw", "target": "c.top", "start": 0.3, "end": 0.7},
        {"who": "c", "do": "carry", "target": "b", "start": 0.7},
        {"who": "c", "do": "move", "dx": -25},
        {"who": "c", "do": "walk"},
    ]
    return json.dumps({"objects": objects, "actions": actions})


def milliseconds(count: int) -> list[str]:
    """Each run gets a new drawing, so that no cache helps."""
    jobs = (
        lambda project, _: list(plan(project)),
        lambda project, _: write_request(project, PROMPT),
        lambda project, reply: apply_reply(project, PROMPT, reply),
    )
    times = []
    for number, job in enumerate(jobs):
        projects = [drawing(count, seed=10 * number + run) for run in range(3)]
        runs = [partial(job, project, reply_for(project)) for project in projects]
        times.append(f"{1000 * min(best_seconds(run, 1) for run in runs):.0f}")
    return times


if __name__ == "__main__":
    counts = [int(count) for count in sys.argv[1:]] or [100, 300, 3000]
    print_table(
        ["Shapes", "No model, ms", "Write the request, ms", "Apply a reply, ms"],
        ([count, *milliseconds(count)] for count in counts),
    )
