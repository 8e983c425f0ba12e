"""The CSS selectors that drawings use, matched within a bound on the work."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from groupsketch.core.limits import check_limit
from groupsketch.importers.svg.node import Node

MAX_MATCH_STEPS = 1_000_000
MAX_SELECTOR_LENGTH = 300
_SIMPLE = re.compile(r"""[.#]?[\w-]++|\*|:root|\[[\w-]+(?:=["']?[^\]"']*["']?)?\]""")
_COMPOUND = re.compile(rf"(>?)\s*((?:{_SIMPLE.pattern})++)\s*")

Payload = TypeVar("Payload")


class Step(NamedTuple):
    child: bool  # directly below the step before it, not just anywhere below
    tests: frozenset[str]  # such as "path", ".ink", "#cat" and "[fill=none]"


Selector = tuple[Step, ...]


def parse_selector(text: str) -> Selector | None:
    """None if it needs more than tags, classes, ids, attributes and nesting."""
    text = text.strip()
    if not 0 < len(text) <= MAX_SELECTOR_LENGTH or _COMPOUND.sub("", text):
        return None
    return tuple(
        Step(bool(child), frozenset(map(_plain, _SIMPLE.findall(compound))))
        for child, compound in _COMPOUND.findall(text)
    )


def _plain(test: str) -> str:
    return test.lower() if test[0].isalpha() else test.replace('"', "").replace("'", "")


class Matcher(Generic[Payload]):
    def __init__(self, rules: Sequence[tuple[Selector, Payload]]) -> None:
        self._steps = 0
        self._passed: dict[Node, set[str]] = {}
        self._by_test: dict[str, list[tuple[int, Selector, Payload]]] = defaultdict(list)
        self._reads_attributes = False
        for rank, (selector, payload) in enumerate(sorted(rules, key=lambda r: _specificity(r[0]))):
            key = max(selector[-1].tests, key=lambda test: (test[0] in "#.", test))
            self._by_test[key].append((rank, selector, payload))
            self._reads_attributes |= any(t[0] == "[" for step in selector for t in step.tests)

    def matching(self, node: Node) -> list[Payload]:
        """The payloads of its rules, the weakest first."""
        rules = [rule for test in self._tests(node) for rule in self._by_test.get(test, ())]
        rules.sort(key=lambda rule: rule[0])
        return [payload for _, selector, payload in rules if self._matches(selector, node)]

    def _tests(self, node: Node) -> set[str]:
        if node not in self._passed:
            tests = {"*", node.tag, f"#{node.get('id')}"}
            tests.update(f".{name}" for name in node.get("class")[:2000].split())
            if node.parent is None:
                tests.add(":root")
            for name, value in node.attributes.items() if self._reads_attributes else ():
                tests.update((f"[{name}]", f"[{name}={value[:MAX_SELECTOR_LENGTH]}]"))
            self._passed[node] = tests
        return self._passed[node]

    def _matches(self, selector: Selector, node: Node) -> bool:
        self._steps += 1
        check_limit(self._steps, MAX_MATCH_STEPS, "steps in matching CSS selectors")
        if not selector[-1].tests <= self._tests(node):
            return False
        if len(selector) == 1:
            return True
        above = node.parent
        while above and not self._matches(selector[:-1], above):
            above = None if selector[-1].child else above.parent
        return above is not None


def _specificity(selector: Selector) -> tuple[int, int, int]:
    kinds = [test[0] for step in selector for test in step.tests]
    return kinds.count("#"), sum(kind in ".[:" for kind in kinds), sum(map(str.isalpha, kinds))
