"""The layers and groups that a person named, as our groups."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from groupsketch.core.limits import MAX_GROUPS, MAX_NAME_LENGTH
from groupsketch.importers.marks import shape_id
from groupsketch.importers.svg.losses import Loss, Losses
from groupsketch.importers.svg.syntax.node import Node

# The names that editors make up, in the languages that they are most used in.
_MADE_UP_WORDS = """layer ebene calque capa camada livello laag warstwa слой 图层 圖層 レイヤー
    레이어 group gruppe groupe grupo gruppo grp path pfad tracé trazado rect rectangle rechteck
    circle ellipse oval line polygon polyline shape vector graphic object objects text tspan use
    svg svgid xmlid surface canvas page artboard frame mask clip clippath copy combined compound
    union subtract intersect exclude fill stroke symbol image patch axes axis xtick ytick matplotlib
    node edge cell svgrepo bgcarrier iconcarrier tracercarrier content main root viewport"""
_MADE_UP = frozenset(_MADE_UP_WORDS.split())
_SCENE = re.compile(
    r"scene|drawing|sketch|doodle|illustrat|artwork|design|figure|graph|chart|diagram|stroke|lines",
    re.IGNORECASE,
)
_HASH = re.compile(r"\d[a-zA-Z]+\d|[a-z]\d+[a-zA-Z]{2}")
_ILLUSTRATOR_ESCAPE = re.compile(r"_x([0-9A-F]{2})_")


def named_groups(trails: Sequence[tuple[Node, ...]], losses: Losses) -> list[dict[str, Any]]:
    """Each shape goes to the outermost named element around it that does not hold all shapes.

    If there is none, one that holds them all will do, unless its name says that it is a scene.
    """
    name_of, is_chosen = cache(_name), cache(_is_chosen)
    held = Counter(node for trail in trails for node in set(trail))
    members: dict[Node, list[str]] = {}
    for index, trail in enumerate(trails):
        parts = []
        for node in trail:
            if node.tag in ("marker", "pattern"):
                break
            parts += [node] if held[node] < len(trails) and name_of(node) else []
            if node.tag == "use":  # below it lies the original, which all its clones share
                break
        named = [node for node in parts if is_chosen(name_of(node))]
        if owners := named or [node for node in parts if node.get(":groupmode") == "layer"]:
            members.setdefault(owners[0], []).append(shape_id(index))
    if not members and trails:
        wholes = [node for node in trails[0][1:] if held[node] == len(trails) and node.tag == "g"]
        things = [it for it in wholes if has_chosen_name(it) and not _SCENE.search(name_of(it))]
        members = {node: list(map(shape_id, range(len(trails)))) for node in things[-1:]}
    largest = set(sorted(members, key=lambda node: -len(members[node]))[:MAX_GROUPS])
    losses[Loss.EXTRA_LAYER] += len(members) - len(largest)
    groups, seen = [], Counter[str]()
    for node in filter(largest.__contains__, members):
        name = name_of(node)
        seen[name] += 1
        groups.append({"name": name + f" {seen[name]}" * (seen[name] > 1), "shapes": members[node]})
    return groups


def has_chosen_name(node: Node) -> bool:
    return _is_chosen(_name(node))


def _name(node: Node) -> str:
    if not (node.children or node.attributes.keys() & {":label", "data-name", ":id", "id"}):
        return ""
    title = next((child.text for child in node.children[:3] if child.tag == "title"), "")
    name = node.get(":label") or node.get("data-name") or node.get(":id") or title
    if not name and not _HASH.search(identifier := node.get("id")[:MAX_NAME_LENGTH]):
        name = re.sub(r"_\d+_$", "", identifier).replace("_x5F_", " ")
        name = _ILLUSTRATOR_ESCAPE.sub(lambda code: chr(int(code[1], 16)), name).replace("_", " ")
    return " ".join(name[: MAX_NAME_LENGTH - 5].split())


def _is_chosen(name: str) -> bool:
    """Whether a person, not an editor, seems to have chosen the name."""
    words = re.findall(r"[^\W\d_]+", name.lower())
    return any(word not in _MADE_UP and (len(word) > 2 or not word.isascii()) for word in words)
