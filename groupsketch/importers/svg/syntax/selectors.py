"""CSS selectors, matched by cssselect2 within a bound on the work."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar
from xml.etree.ElementTree import Element

import cssselect2

from groupsketch.core.limits import check_limit
from groupsketch.importers.svg.syntax.node import Node

MAX_MATCH_STEPS = 1_500_000
MAX_SELECTOR_LENGTH = 500
MAX_SELECTORS = 10_000
_WRAPPING_STEPS = 4  # what it costs to reach a child
_LONGEST_VALUE = 2_000  # of an attribute, as selectors see it

Payload = TypeVar("Payload")


class Steps:
    """Selectors can take time exponential in their length, so all their looks are counted."""

    def __init__(self) -> None:
        self._taken = self._selectors = 0

    def take(self, count: int = 1) -> None:
        self._taken += count
        check_limit(self._taken, MAX_MATCH_STEPS, "steps in matching CSS selectors")

    def count_selector(self) -> None:
        self._selectors += 1
        check_limit(self._selectors, MAX_SELECTORS, "CSS selectors")


class Matcher(Generic[Payload]):
    def __init__(self, steps: Steps) -> None:
        self._matcher, self._steps = cssselect2.Matcher(), steps

    def add(self, text: str, payload: Payload) -> bool:
        """Whether the selector could be read."""
        self._steps.count_selector()
        if len(text) > MAX_SELECTOR_LENGTH:
            return False
        try:
            [selector] = cssselect2.compile_selector_list(text)
        except (cssselect2.SelectorError, SyntaxError, ValueError, RecursionError, MemoryError):
            return False  # it compiles to Python, which refuses deep nesting in these ways
        if selector.pseudo_element is None:
            selector.test = self._counted(selector.test, 1 + len(text) // 50)
            self._matcher.add_selector(selector, payload)
        return True

    def _counted(self, test: Callable[[Any], bool], cost: int) -> Callable[[Any], bool]:
        def counted(element: Any) -> bool:
            self._steps.take(cost)
            return test(element)

        return counted

    def matches(self, root: Node) -> Iterator[list[Payload]]:
        """For each node of `root.walk()`, the payloads of its rules, the weakest first."""
        if not self._matcher.order:
            return ([] for _ in root.walk())
        elements = _wrapper_class(self._steps).from_html_root(_element(root)).iter_subtree()
        return ([match[-1] for match in self._matcher.match(element)] for element in elements)


def _element(node: Node) -> Element:
    element = Element(node.tag, {key: it[:_LONGEST_VALUE] for key, it in node.attributes.items()})
    element.text = node.text
    element.extend(map(_element, node.children))
    return element


def _wrapper_class(steps: Steps) -> Any:
    """cssselect2's view of an element, with each way to reach other elements counted."""

    class Siblings(list):
        def __iter__(self) -> Iterator[Element]:
            steps.take(_WRAPPING_STEPS * len(self))
            return super().__iter__()

        def __getitem__(self, index: Any) -> Any:
            steps.take(len(self) // 10 if isinstance(index, slice) else 1)
            return super().__getitem__(index)

    class Wrapper(cssselect2.ElementWrapper):
        @cached_property
        def etree_children(self) -> Sequence[Element]:
            return Siblings(self.etree_element)

        @property
        def ancestors(self) -> Iterator[Any]:
            return self._along("parent")

        @property
        def previous_siblings(self) -> Iterator[Any]:
            return self._along("previous")

        def _along(self, link: str) -> Iterator[Any]:
            element = self
            while (element := getattr(element, link)) is not None:
                steps.take()
                yield element

    return Wrapper
