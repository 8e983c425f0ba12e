"""From a sentence to a draft of the story: the passes, in order."""

from collections.abc import Generator, Sequence
from dataclasses import replace

from groupsketch.core.document.project import Project
from groupsketch.core.document.story import MAX_ACTIONS, Story
from groupsketch.core.errors import InputError
from groupsketch.planning.draft import Draft
from groupsketch.planning.merge.ownership import IDLE_VERBS, without_guesses
from groupsketch.planning.sentence.casting.bodies import Rigger, with_bodies
from groupsketch.planning.sentence.casting.figures import find_company
from groupsketch.planning.sentence.casting.matching import Answers, visible_groups
from groupsketch.planning.sentence.casting.nouns import (
    Wanted,
    groups_called,
    implied_nouns,
    mark_names,
    wanted_nouns,
    words_in_name,
)
from groupsketch.planning.sentence.casting.references import References
from groupsketch.planning.sentence.changes import change, is_change
from groupsketch.planning.sentence.english.clauses import read_clauses
from groupsketch.planning.sentence.events import EventReader
from groupsketch.planning.sentence.staging.director import direct, finish
from groupsketch.planning.sentence.staging.script import Script
from groupsketch.planning.sentence.verbs import with_known_verbs

_MOST_CLAUSES = 12
_ADVICE = 'Say who does what, such as "the dog runs to the ball".'


def plan_sentence(
    project: Project, sentence: str, answers: Answers, rig: Rigger
) -> Generator[str, None, Draft]:
    """It yields lines of progress. A sentence with nothing to act out raises InputError."""
    names = {word for group in project.groups for word in words_in_name(group)}
    clauses = read_clauses(sentence, names)
    mark_names(clauses, visible_groups(project))
    earlier = [row for row in project.story.actions if row.do != "idle"]
    has_story = bool(project.story.requests) or any(row.do not in IDLE_VERBS for row in earlier)
    is_amendment = has_story and bool(clauses) and all(map(is_change, clauses))
    is_addition = has_story and bool(clauses) and bool(clauses[0].link)
    follows_up = is_amendment or is_addition or (has_story and sentence != project.prompt.strip())
    wanted = wanted_nouns(clauses)
    clauses, notes = yield from with_known_verbs(clauses, is_amendment)
    if not clauses:
        raise InputError(" ".join([*notes, "Nothing in that can be acted out.", _ADVICE]))
    if len(clauses) > _MOST_CLAUSES:
        raise InputError(
            f"That is {len(clauses)} actions, and the built-in planner takes {_MOST_CLAUSES} at a "
            'time. Add the rest afterward, starting with "then".'
        )

    drawing = project if follows_up else _open_to_regrouping(project, wanted)
    company = yield from find_company(drawing, wanted, answers, implied_nouns(clauses))
    last_doers = [row.who for row in earlier if row.who and row.do not in ("ride", "carry")]
    reader = EventReader(References(company, answers, last_doers[:1] if drawing is project else ()))
    events = reader.events(clauses)
    if question := reader.question(has_events=bool(events)):
        return Draft(project, question=question)
    if not events:
        raise InputError(f"Nothing that the sentence names was found in the drawing. {_ADVICE}")
    for figure in (who for event in events for who in event.subjects):
        if (group := company.project.group(figure.id)).locked:
            raise InputError(f"{group.name!r} is locked, so it cannot be moved.")

    doers = [figure for event in events for figure in event.figures]
    rigged, trouble = yield from with_bodies(company, doers, rig)
    if not (is_amendment or is_addition):
        # What a sentence tells anew replaces all that its figures did.
        retold = {figure.id for figure in doers if not figure.is_scenery}
        earlier = [row for row in earlier if follows_up and not retold & {row.who, row.item}]
    script = Script(rigged, company.figures, earlier)
    if is_amendment:
        for event in events:
            change(script, event)
    else:
        direct(script, events)
    if not script.rows and not is_amendment:
        raise InputError(f"Nothing moves in that sentence. {_ADVICE}")
    repeats = not follows_up and script.repeats
    seconds = finish(script)
    if len(script.rows) > MAX_ACTIONS:
        raise InputError(f"The story would have over {MAX_ACTIONS} rows. Tell a shorter one.")
    draft = Draft(
        script.project,
        tuple(sorted(script.rows, key=lambda row: (row.do == "idle", row.start))),
        script.roles,
        seconds,
        loop="seamless" if repeats else "once" if project.loop == "seamless" else None,
        follows_up=follows_up,
        unread=tuple(dict.fromkeys([*notes, *reader.notes, *trouble])),
    )
    return draft if follows_up else replace(draft, caption=sentence)


def _open_to_regrouping(project: Project, wanted: Sequence[Wanted]) -> Project:
    """A new story with new nouns may cut the drawing anew, where the user has not touched it."""
    called = [groups_called(noun.noun, visible_groups(project)) for noun in wanted if noun.kind]
    if all(called) or not project.story.roles:
        return project
    kept = {group.id for groups in called for group in groups}
    roles = [role for role in project.story.roles if role.group not in kept]
    opened = without_guesses(project.changed(story=Story(roles=tuple(roles))))
    ids = {group.id for group in opened.groups}
    story = project.story.changed(
        actions=[row for row in project.story.actions if row.groups <= ids],
        roles=[role for role in project.story.roles if role.group in ids],
    )
    return opened.changed(story=story)
