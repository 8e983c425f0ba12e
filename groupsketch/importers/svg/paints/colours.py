"""CSS colours in their context, and the templates of gradients and patterns."""

import re
from collections.abc import Iterator

from groupsketch.core.colours import parse_colour
from groupsketch.importers.svg.context import Context
from groupsketch.importers.svg.syntax.document import Document
from groupsketch.importers.svg.syntax.node import Node

Rgba = tuple[float, ...]
BLACK: Rgba = (0, 0, 0, 1)
CLEAR: Rgba = (0, 0, 0, 0)
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,(.*))?\)")
_LIGHT_THEME = re.compile(r"light-dark\(((?:[^,(]|\([^)]*\))+),.*")


def colour_in(text: str, context: Context) -> Rgba | None:
    """None if it is not a colour that we can read."""
    text = text[:200].lower()
    for _ in range(4):
        if variable := _VARIABLE.fullmatch(text):
            text = context.style.get(variable[1], variable[2] or "").strip()[:200].lower()
        elif text == "currentcolor":
            text = context.style.get("color", "black")[:200].lower()
        elif theme := _LIGHT_THEME.fullmatch(text):
            text = theme[1].strip()
        else:
            break
    text = text.partition("icc-color")[0].partition("device-cmyk")[0]
    return CLEAR if text == "none" else parse_colour(text)


def with_templates(server: Node, document: Document) -> Node:
    """A gradient or pattern with what it takes over through `href`."""

    def lineage(node: Node | None) -> Iterator[Node]:
        for _ in range(8):
            if node:
                yield node
                node = document.target(node.get("href"))

    nodes = list(lineage(server))
    attributes = {k: v for node in reversed(nodes) for k, v in node.attributes.items()}
    children = next((node.children for node in nodes if node.children), [])
    return Node(server.tag, attributes, server.parent, children=children)
