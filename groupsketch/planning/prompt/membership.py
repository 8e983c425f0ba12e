"""Which shapes each group has once a plan has given out the pieces."""

from collections import Counter
from collections.abc import Iterable, Iterator

from groupsketch.core.document.groups import Group
from groupsketch.core.values import unused_id
from groupsketch.planning.merge.ownership import is_users
from groupsketch.planning.prompt.context import PromptContext
from llm_priors.errors import MAX_PROBLEMS, InvalidReplyError
from llm_priors.schema import Plan


def assign_pieces(context: PromptContext, plan: Plan) -> tuple[dict[str, Group], dict[str, str]]:
    """The visible groups by id, and the id for each case-folded name."""
    reject(_numbering_problems(context, plan))
    groups = {group.id: group for group in context.groups}
    ids = {name.casefold(): group for group, name in context.names.items()}
    listed = {ids.get(thing.name.casefold()) for thing in plan.objects}
    before = dict(enumerate(context.piece_owners, 1))
    after = before | dict.fromkeys(plan.background)
    for thing in plan.objects:
        if (name := thing.name.casefold()) not in ids:
            # Another name for the very same pieces is the same group, with all the user's work.
            owner = before[thing.pieces[0]]
            same = {number for number in before if before[number] == owner} == set(thing.pieces)
            if owner is None or owner in listed or not same:
                owner = unused_id("g", [*groups, *(group.id for group in context.project.groups)])
                groups[owner] = Group(id=owner, name=thing.name, shapes=())
            ids[name] = owner
        after |= dict.fromkeys(thing.pieces, ids[name])

    moved = [number for number in before if before[number] != after[number]]
    changed = {owners[number] for owners in (before, after) for number in moved}
    reject(_ownership_problems(context, plan, changed))
    owner_of = {shape.id: after[n] for n, piece in enumerate(context.pieces, 1) for shape in piece}
    for name in filter(changed.__contains__, groups):
        shapes = [shape.id for shape in context.project.shapes if owner_of.get(shape.id) == name]
        groups[name] = groups[name].changed(shapes=shapes)
    kept = {name: group for name, group in groups.items() if group.shapes}
    return kept, {name: group for name, group in ids.items() if group in kept}


def reject(problems: Iterable[str]) -> None:
    if found := list(dict.fromkeys(problems)):
        raise InvalidReplyError(*found[:MAX_PROBLEMS])


def _numbering_problems(context: PromptContext, plan: Plan) -> Iterator[str]:
    count, known = len(context.pieces), {name.casefold() for name in context.names.values()}
    uses = Counter([*plan.background, *(n for thing in plan.objects for n in set(thing.pieces))])
    if unknown := sorted(number for number in uses if not 1 <= number <= count):
        yield f"There are no pieces {str(unknown)[:200]}: they run from 1 to {count}."
    if repeated := sorted(number for number in range(1, count + 1) if uses[number] > 1):
        yield f"Pieces {repeated} are used more than once. Give each to one object."
    # Once there are groups, a piece that is not mentioned stays where it is.
    if not known and (missing := [number for number in range(1, count + 1) if number not in uses]):
        yield f"Pieces {missing} are in no object and not in the background."
    for name, times in Counter(thing.name.casefold() for thing in plan.objects).items():
        if times > 1:
            yield f"{times} objects are called {name!r}. Give each its own name."
    for thing in plan.objects:
        if not thing.pieces and thing.name.casefold() not in known:
            yield f"The object {thing.name!r} has no pieces. Only what is drawn can be an object."


def _ownership_problems(
    context: PromptContext, plan: Plan, changed: set[str | None]
) -> Iterator[str]:
    for group in context.groups:
        name = context.names[group.id]
        if group.id in changed and group.locked:
            yield f"{name!r} is locked, so it must keep its pieces."
        elif (
            group.id in changed and not plan.regroup and is_users(context.project, group, "shapes")
        ):
            yield (
                f"{name!r} is the user's own, and the plan changes its pieces. Leave them as they "
                'are, or set "regroup" to true if the request cannot be met otherwise.'
            )
