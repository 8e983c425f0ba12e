"""From a model's reply to a checked project: the passes, in order."""

from dataclasses import dataclass

import numpy as np

from groupsketch.core.errors import InputError
from groupsketch.core.plan_record import MAX_PLAN_LENGTH, MAX_REQUESTS, PlanRecord
from groupsketch.core.project import Project
from groupsketch.planning.compiler.cast import Cast
from groupsketch.planning.compiler.checks import motion_problems
from groupsketch.planning.compiler.rigging import frames_for, rigged
from groupsketch.planning.compiler.solidity import crossing_groups
from groupsketch.planning.compiler.solver import compile_steps
from groupsketch.planning.compiler.state import SolverState
from groupsketch.planning.compiler.steps import Step, steps_of
from groupsketch.planning.merge.membership import reject
from groupsketch.planning.merge.ownership import recorded
from groupsketch.planning.merge.script import Script
from groupsketch.planning.prompt.context import PromptContext
from groupsketch.planning.summary import summary_of
from llm_priors.errors import InvalidReplyError
from llm_priors.reply import read_plan
from llm_priors.schema import Plan


@dataclass(frozen=True)
class Proposal:
    project: Project
    summary: tuple[str, ...]
    misses: tuple[float, ...] = ()  # of each stated contact, in grid units


def propose(briefing: PromptContext, request: str, reply: str) -> Proposal:
    """Raises InvalidReplyError with the problems that the model should mend."""
    plan = read_plan(reply)
    try:
        script = Script(Cast(briefing, plan), plan)
        if not script.actions and not script.reset and not briefing.groups:
            raise InvalidReplyError("The plan has no actions, so nothing would move.")
        frames = frames_for(script, plan)
        steps = steps_of(script, frames)
        world = compile_steps(script, steps, rigged(script, steps, plan, frames))
        reject(motion_problems(world, steps, script.cast.names))
        project = _remembering(_with_solids(world, script, steps), script, plan, request)
    except InputError as error:
        # The project's own rules, such as that no two groups ride on each other.
        raise InvalidReplyError(str(error)) from None
    misses = (np.linalg.norm(world.miss(step)) for step in steps if step.makes_contact)
    return Proposal(
        project, summary_of(script, plan, project), tuple(float(m) / world.unit for m in misses)
    )


def _with_solids(world: SolverState, script: Script, steps: list[Step]) -> Project:
    project = world.project
    travellers = [
        group.id
        for group in project.groups
        if group.id in script.cast.groups
        and not script.is_users(group.id, "feel")
        and np.ptp(world.centre(group.id), axis=0).max() > 3 * world.unit
    ]
    solid = crossing_groups(world, travellers) if steps and travellers else []
    return project.changed(
        groups=[g.changed(solid=True) if g.id in solid else g for g in project.groups]
    )


def _remembering(project: Project, script: Script, plan: Plan, request: str) -> Project:
    cast, briefing = script.cast, script.cast.briefing
    kept = Plan(story=plan.story, objects=(*cast.things.values(),), actions=(*script.actions,))
    text = kept.model_dump_json(exclude_defaults=True)
    if len(text) > MAX_PLAN_LENGTH:
        raise InvalidReplyError("The plan is too long. Use fewer objects and actions.")
    earlier = briefing.project.plan.requests if briefing.project.plan and briefing.earlier else ()
    record = PlanRecord(
        requests=(*earlier, request)[-MAX_REQUESTS:],
        plan=text,
        groups=tuple(
            recorded(project, group, briefing.edited.get(group.id, ())).changed(
                name=cast.names[group.id]
            )
            for group in project.groups
            if group.id in cast.groups
        ),
    )
    # Refinement reads the prompt as a caption, which "make the jump higher" is not.
    is_follow_up = earlier and request != project.prompt
    prompt = (plan.story or project.prompt) if is_follow_up else request
    return project.changed(plan=record, prompt=prompt)
