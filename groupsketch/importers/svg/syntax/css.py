"""The cascade: the declarations of `style` elements and attributes, written into each node."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from groupsketch.core.errors import InputError
from groupsketch.core.limits import check_limit
from groupsketch.importers.svg.losses import Loss, Losses
from groupsketch.importers.svg.syntax.node import Node
from groupsketch.importers.svg.syntax.selectors import Matcher, Steps
from groupsketch.importers.svg.syntax.units import OWN_TRANSFORMS

MAX_CSS_LENGTH = 500_000  # without embedded fonts
MAX_CSS_WITH_FONTS = 4_000_000
MAX_DECLARATIONS = 1_500_000
_DECLARATION = re.compile(r"""(?:[^;"'(]++|"[^"]*+"|'[^']*+'|\([^()]*+\)|["'(])++""")
# Up to a comma that is in no brackets.
_SELECTOR = re.compile(r"(?:[^,(\[]++|\[[^\[\]]*+\]|\((?:[^()]++|\([^()]*+\))*+\)|[(\[])++")
_COMMENT = re.compile(r"/\*.*?(?:\*/|$)", re.DOTALL)
_FONT = re.compile(r"(?:^|\s)([\d.]{1,12}(?:px|pt|r?em|mm|%))(?:\s?/\s?(\S+))?\s+(.+)")
# Editors put an sRGB value before these, for readers like this one.
_WIDE_COLOUR = re.compile(r"(?:color|color-mix)\(")
_TOO_NEW = re.compile(
    r"\b(?:(?:calc|matrix3d|rotate3d|rotate[xy]|perspective)\(|transform-box\s*:\s*fill)",
    re.IGNORECASE,
)
_BASE64 = re.compile(r"base64,[A-Za-z0-9+/=]{1000,}")
_ADDRESS = re.compile(r"url\([^()]*\)")


class Block(NamedTuple):
    ordinary: dict[str, str]
    important: dict[str, str]
    is_too_new: bool


def apply_css(root: Node, losses: Losses, steps: Steps) -> dict[str, list[str]]:
    """Returns the `url(...)` of each font that the CSS declares, by family in lower case."""
    nodes = list(root.walk())
    inline = sum(node.get("style").count(";") for node in nodes)
    check_limit(inline, MAX_DECLARATIONS, "CSS declarations over all elements")
    matcher: Matcher[Block] = Matcher(steps)
    fonts = _parse_sheet("\n".join(n.text for n in nodes if n.tag == "style"), matcher, losses)
    cascades = [
        (node, [*blocks, _parse_block(node.get("style"))])
        for node, blocks in zip(nodes, matcher.matches(root), strict=True)
        if blocks or "style" in node.attributes
    ]
    count = sum(len(b.ordinary) + len(b.important) for _, blocks in cascades for b in blocks)
    check_limit(count, MAX_DECLARATIONS, "CSS declarations over all elements")
    for node, blocks in cascades:
        for block in blocks:
            node.attributes |= block.ordinary
        for block in blocks:
            node.attributes |= block.important
        node.attributes.pop("style", None)
        losses[Loss.NEWER_CSS] += any(b.is_too_new for b in blocks)
    _parse_block.cache_clear()
    return fonts


def _parse_sheet(text: str, matcher: Matcher[Block], losses: Losses) -> dict[str, list[str]]:
    """Its rules go to the matcher, and its fonts are returned."""
    fonts: dict[str, list[str]] = defaultdict(list)
    if not text.strip():
        return fonts
    import tinycss2

    check_limit(len(text), MAX_CSS_WITH_FONTS, "characters of CSS and fonts")
    check_limit(len(_BASE64.sub("", text)), MAX_CSS_LENGTH, "characters of CSS")
    try:
        parsed = [
            (getattr(rule, "lower_at_keyword", ""), *map(tinycss2.serialize, parts))
            for rule in tinycss2.parse_stylesheet(text, skip_comments=True, skip_whitespace=True)
            if rule.type != "error" and (parts := (rule.prelude, rule.content or []))
        ]
    except RecursionError:
        raise InputError("The drawing's CSS nests too deeply.") from None
    for keyword, prelude, content in parsed:
        if keyword == "font-face":
            face = _parse_block(content).ordinary
            family = face.get("font-family", "").strip("\"'").lower()
            fonts[family] += _ADDRESS.findall(face.get("src", ""))
        elif keyword == "import":
            losses.add(Loss.OUTSIDE_FILE)
        elif keyword.endswith("keyframes"):
            losses.add(Loss.ANIMATION)
        elif _always_holds(keyword, prelude.strip().lower()):
            _parse_sheet(content.replace("@", ""), matcher, losses)
        elif not keyword:
            block = _parse_block(content)
            for selector in _SELECTOR.findall(prelude):
                if not (matcher.add(selector, block) or ":-" in selector):  # one browser's own
                    losses.add(Loss.SELECTOR)
    return fonts


def _always_holds(keyword: str, condition: str) -> bool:
    if keyword == "media":
        return condition in ("screen", "all")
    return keyword == "layer" or (keyword == "supports" and not condition.startswith("not"))


@lru_cache(maxsize=1024)
def _parse_block(text: str) -> Block:
    check_limit(len(text), MAX_CSS_WITH_FONTS, "characters of CSS and fonts")
    block = Block({}, {}, bool(_TOO_NEW.search(text)))
    for declaration in _DECLARATION.findall(_COMMENT.sub("", text)):
        name, _, value = declaration.partition(":")
        value, urgent, _ = value.partition("!important")
        name, value = name.strip().lower(), value.strip()
        if value and not _WIDE_COLOUR.match(value):
            (block.important if urgent else block.ordinary).update(_longhands(name, value))
    return block


def _longhands(name: str, value: str) -> dict[str, str]:
    if name == "marker":
        return dict.fromkeys(("marker-start", "marker-mid", "marker-end"), value)
    if name in OWN_TRANSFORMS:  # `rotate` and `scale` mean other things as attributes
        return {OWN_TRANSFORMS[name]: f"{name}({value})"}
    if name == "font" and (font := _FONT.search(value[:500])):
        manner = value[: font.start()]
        return {
            "font-size": font[1],
            "line-height": font[2] or "normal",
            "font-family": font[3],
            "font-weight": manner or "normal",
            "font-style": manner or "normal",
        }
    return {name: value}
