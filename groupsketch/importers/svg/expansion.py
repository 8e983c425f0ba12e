"""How far a file may expand. Each use of an element counts anew, so clones cannot multiply."""

from collections.abc import Sequence

from groupsketch.core.limits import MAX_POINTS, MAX_SHAPES, check_limit
from groupsketch.importers.marks import Curve
from groupsketch.importers.svg.context import Context
from groupsketch.importers.svg.syntax.document import MAX_DEPTH
from groupsketch.importers.svg.syntax.node import Node

MAX_EXPANDED_ELEMENTS = 100_000
MAX_EXPANDED_CHARACTERS = 24_000_000
MAX_TEXT_CHARACTERS = 20_000
MAX_EMBEDDED_SVG_BYTES = 4_000_000
# These take several times as long as other elements.
_WEIGHTS = {"marker": 4, "lineargradient": 8, "radialgradient": 8, "pattern": 8, "text": 2}


class Expansion:
    def __init__(self) -> None:
        self._elements = self._characters = self._points = self._shapes = 0
        self._letters = self._embedded_bytes = 0

    def count_element(self, node: Node, outer: Context) -> None:
        entries = len(node.children) + len(outer.style) + len(node.attributes)
        self._elements += (
            _WEIGHTS.get(node.tag, 1) + entries // 50 + node.get("transform").count("(") // 2
        )
        self._characters += sum(map(len, (*node.attributes.values(), *outer.style.values())))
        self._characters += len(node.text) + len(node.tail)
        if node.tag == "image":  # its data is not read here
            self._characters -= len(node.get("href"))
        clones = "with each clone counted"
        check_limit(self._elements, MAX_EXPANDED_ELEMENTS, f"elements, {clones}")
        check_limit(self._characters, MAX_EXPANDED_CHARACTERS, f"characters, {clones}")
        check_limit(len(outer.trail), MAX_DEPTH, f"levels of nesting, {clones}")

    def count_shape(self, curves: Sequence[Curve]) -> None:
        self._shapes += 1
        self._points += sum(len(curve.chain) for curve in curves)
        check_limit(self._shapes, MAX_SHAPES, "shapes")
        check_limit(self._points, MAX_POINTS, "points")

    def count_text(self, characters: int) -> None:
        self._letters += characters
        check_limit(self._letters, MAX_TEXT_CHARACTERS, "characters of text")

    def count_embedded(self, content: bytes) -> None:
        self._embedded_bytes += len(content)
        check_limit(self._embedded_bytes, MAX_EMBEDDED_SVG_BYTES, "bytes of SVG inside the SVG")
