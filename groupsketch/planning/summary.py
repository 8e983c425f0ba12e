"""What a plan proposes, in a few plain lines."""

from groupsketch.core.project import Project
from groupsketch.planning.merge.script import Script
from llm_priors.schema import POSE_VERBS, Action, Plan

_MOST_OBJECTS, _MOST_DEEDS = 6, 4
# With no target, and with one.
_PHRASES = {
    "move": ("moves", "moves to"),
    "through": ("travels", "passes through"),
    "jump": ("jumps", "jumps to"),
    "throw": ("flies", "flies to"),
    "fall": ("falls", "falls to"),
    "over": ("leaps", "leaps over"),
    "bounce_off": ("bounces", "bounces off"),
    "follow": ("follows", "follows"),
    "orbit": ("circles", "circles"),
    "leave": ("leaves the stage", "leaves the stage past"),
    "aim": ("turns", "aims at"),
    "face": ("turns round", "turns to face"),
    "carry": ("carries", "carries"),
    "release": ("lets go", "lets go of"),
    "stretch": ("stretches", ""),
    "widen": ("changes width", ""),
}


def summary_of(script: Script, plan: Plan, project: Project) -> tuple[str, ...]:
    cast, before = script.cast, script.cast.briefing.project
    lines = [plan.story] if plan.story else []
    deeds: dict[str, dict[str, None]] = {}
    for action in sorted(script.written, key=_is_minor):
        deeds.setdefault(action.who, {})[_deed(script, action)] = None
    for name, own in list(deeds.items())[:_MOST_OBJECTS]:
        lines.append(f"{name}: {_some([*own], _MOST_DEEDS)}.")
    if len(deeds) > _MOST_OBJECTS:
        lines.append(f"Also moving: {_some([*deeds][_MOST_OBJECTS:])}.")
    after = {group.id: group for group in project.groups}
    overwritten = {c.group for c in script.changed if script.is_users(c.group, c.aspect)}
    users = [group for group in before.groups if group.id in cast.briefing.names]
    notes = {
        "Still": [
            name
            for group, name in cast.names.items()
            if name not in deeds and not after[group].last_frame
            if not after[group].behaviours and not after[group].parents
        ],
        "Regrouped": [
            group.name
            for group in users
            if group.id not in after or set(after[group.id].shapes) != set(group.shapes)
        ],
        "Replaced motion that you had set for": [
            group.name
            for group in users
            if group.id in overwritten | script.reset and (group.last_frame or group.behaviours)
        ],
    }
    lines += [f"{title}: {_some(names)}." for title, names in notes.items() if names]
    if project.frames != before.frames:
        lines.append(f"The animation is now {project.frames / project.fps:.3g} seconds long.")
    return tuple(lines)


def _is_minor(action: Action) -> bool:
    return action.do in (*POSE_VERBS, "reach", "sway", "breathe") and not action.target


def _deed(script: Script, action: Action) -> str:
    alone, aimed = _PHRASES.get(action.do, (f"{action.do}s", ""))
    if action.do == "reach":
        alone, aimed = f"moves its {action.part}", f"brings its {action.part} to"
    elif action.do == "scale":
        alone = "grows" if action.amount > 1 else "shrinks"
    owner = next((name for name in script.cast.names.values() if _is_on(action.target, name)), None)
    return f"{aimed} {owner}" if aimed and owner and owner != action.who else alone


def _is_on(place: str, name: str) -> bool:
    return place == name or place.startswith((f"{name}.", f"{name}@"))


def _some(words: list[str], most: int = 8) -> str:
    return ", ".join(words[:most]) + (" and more" if len(words) > most else "")
