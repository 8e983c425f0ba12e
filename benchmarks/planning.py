"""Grouping and planning on labelled scenes. The planner gets the drawing and the caption alone.

    python -m benchmarks.planning SCENES [--trial FOLDER]

With --trial, each scene's exact request is written to FOLDER/SCENE/request.txt and request.png, and
a model's answer is read from reply.txt. Where checks fail, repair1.txt is written, to be answered
in reply1.txt, and then repair2.txt. A valid plan leaves project.json and strip.png to look at.
"""

import argparse
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks.timing import print_table
from groupsketch.core.document.project import Project
from groupsketch.core.document.story import GRID
from groupsketch.core.saving.project_file import project_to_json
from groupsketch.exporters.strip import strip
from groupsketch.motion.bake import bake
from groupsketch.planning.idle import propose_without_a_model
from groupsketch.planning.prompt.context import PromptContext
from groupsketch.planning.prompt.dialogue import MAX_REPAIRS
from groupsketch.planning.prompt.reply import propose
from groupsketch.planning.proposal import Proposal
from groupsketch.workflow.opening import open_input
from groupsketch.workflow.planning import rig_figures, write_request
from llm_priors.errors import InvalidReplyError
from llm_priors.prompts import repair_request


@dataclass(frozen=True)
class Scene:
    name: str
    drawing: Project
    caption: str
    objects: list[set[str]]

    @classmethod
    def read(cls, folder: Path) -> "Scene":
        labelled = open_input(folder).project
        drawing = Project(stage=labelled.stage, shapes=labelled.shapes)
        return cls(folder.name, drawing, labelled.prompt, [set(g.shapes) for g in labelled.groups])

    def score(self, groups: Iterable[Collection[str]]) -> float:
        """The mean over labelled objects of stroke-count IoU, after the best matching."""
        found = [set(group) for group in groups] or [set()]
        overlap = np.array([[len(a & b) / len(a | b) for b in found] for a in self.objects])
        return float(overlap[linear_sum_assignment(-overlap)].sum() / len(self.objects))

    def best_assignment(self) -> tuple[float, int]:
        """The score when each piece goes to the object that has most of it, and their number."""
        pieces = [{shape.id for shape in piece} for piece in PromptContext(self.drawing).pieces]
        groups: list[set[str]] = [set() for _ in self.objects]
        for piece in pieces:
            groups[int(np.argmax([len(piece & shapes) for shapes in self.objects]))] |= piece
        return self.score(groups), len(pieces)


def without_a_model(scenes: list[Scene]) -> None:
    automatic = [
        scene.score(g.shapes for g in propose_without_a_model(scene.drawing, "").project.groups)
        for scene in scenes
    ]
    best, pieces = zip(*(scene.best_assignment() for scene in scenes), strict=True)
    print_table(
        [f"Grouping, {len(scenes)} scenes", "Score"],
        [
            ["With no model", f"{np.mean(automatic):.3f}"],
            [f"Best assignment of at most {max(pieces)} pieces", f"{np.mean(best):.3f}"],
        ],
    )


def run_trial(scene: Scene, folder: Path) -> tuple[Proposal | None, int, str]:
    """The valid plan if there is one yet, the repairs so far, and what is wrong."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "reply.txt").exists():
        request = write_request(scene.drawing, scene.caption)
        (folder / "request.txt").write_text(request.text, encoding="utf-8")
        (folder / "request.png").write_bytes(request.picture)
    context = PromptContext(scene.drawing)
    for repairs in range(MAX_REPAIRS + 1):
        reply = folder / f"reply{repairs or ''}.txt"
        if not reply.exists():
            return None, repairs, f"awaits {reply.name}"
        try:
            proposal = propose(
                context, scene.caption, reply.read_text(encoding="utf-8"), rig_figures
            )
        except InvalidReplyError as error:
            if repairs < MAX_REPAIRS:
                feedback = repair_request(error.problems)
                (folder / f"repair{repairs + 1}.txt").write_text(feedback, encoding="utf-8")
            continue
        (folder / "project.json").write_text(project_to_json(proposal.project), encoding="utf-8")
        strip(bake(proposal.project), 8, 256).save(folder / "strip.png")
        return proposal, repairs, ""
    return None, MAX_REPAIRS, "invalid"


def with_a_model(scenes: list[Scene], folder: Path) -> None:
    rows: list[list[object]] = []
    figures = []
    for scene in scenes:
        proposal, repairs, trouble = run_trial(scene, folder / scene.name)
        if proposal is None:
            rows.append([scene.name, trouble, "", "", "", ""])
            continue
        groups = proposal.project.groups
        figures.append([
            scene.score(group.shapes for group in groups),
            repairs,
            len(proposal.misses),
            max(proposal.misses, default=0) * 256 / GRID,
            sum(len(group.keys) for group in groups),
        ])  # fmt: skip
        rows.append([scene.name, *(f"{round(value, 3):g}" for value in figures[-1])])
    if figures:
        score, mended, contacts, miss, keys = np.array(figures).T
        totals = (score.mean(), mended.sum(), contacts.sum(), miss.max(), keys.sum())
        rows.append(
            [f"{len(figures)} valid of {len(scenes)}", *(f"{round(v, 3):g}" for v in totals)]
        )
    print_table(["Scene", "Grouping", "Repairs", "Contacts", "Worst miss, px at 256", "Keys"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("scenes", type=Path, help="a folder of MoSketch scene folders")
    parser.add_argument("--trial", type=Path, help="the folder for requests and replies")
    parser.add_argument("--only", nargs="+", metavar="SCENE")
    arguments = parser.parse_args()
    folders = sorted(path for path in arguments.scenes.iterdir() if path.is_dir())
    scenes = [Scene.read(f) for f in folders if not arguments.only or f.name in arguments.only]
    if arguments.trial:
        with_a_model(scenes, arguments.trial)
    else:
        without_a_model(scenes)


if __name__ == "__main__":
    main()
