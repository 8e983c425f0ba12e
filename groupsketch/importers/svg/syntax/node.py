"""One element of an SVG."""

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(eq=False, slots=True)
class Node:
    """Names are in lower case and lose their namespace: web pages pass SVG on like that.

    Editors' own attributes start with a colon, so that `sodipodi:cx` never stands in for `cx`.
    """

    tag: str
    attributes: dict[str, str]  # after the cascade, CSS declarations are among them
    parent: "Node | None"
    text: str = ""
    tail: str = ""
    children: "list[Node]" = field(default_factory=list)

    def get(self, name: str, default: str = "") -> str:
        return self.attributes.get(name, default)

    def walk(self) -> "Iterator[Node]":
        """Itself and all below it, in the file's order."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.children)
