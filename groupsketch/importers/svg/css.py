"""The cascade: which declarations of `style` elements and attributes hold for an element."""

from functools import lru_cache

import cssselect2
import tinycss2
from lxml import etree

Declarations = tuple[dict[str, str], dict[str, str]]  # ordinary, and !important


class StyleSheet:
    def __init__(self, root: etree._Element) -> None:
        self.font_faces: dict[str, str] = {}
        self._matches: dict[etree._Element, list[Declarations]] = {}
        matcher = cssselect2.Matcher()
        text = "\n".join(style.text or "" for style in root.iter("{*}style"))
        for rule in tinycss2.parse_stylesheet(text, skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule":
                declared = _parse(tinycss2.serialize(rule.content))
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    matcher.add_selector(selector, declared)
        if text.strip():
            for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
                self._matches[wrapper.etree_element] = [m[3] for m in matcher.match(wrapper)]

    def declarations(self, element: etree._Element) -> dict[str, str]:
        blocks = [*self._matches.get(element, ()), _parse(element.get("style", ""))]
        return {k: v for rank in (0, 1) for block in blocks for k, v in block[rank].items()}


@lru_cache(maxsize=256)
def _parse(block: str) -> Declarations:
    declared: Declarations = ({}, {})
    for item in tinycss2.parse_blocks_contents(block, skip_comments=True):
        if item.type == "declaration":
            declared[item.important][item.lower_name] = tinycss2.serialize(item.value).strip()
    return declared
