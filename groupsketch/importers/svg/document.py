"""SVG bytes as a tree of nodes, each with the style that the file's CSS declares for it."""

import codecs
from dataclasses import dataclass, field

from lxml import etree

from groupsketch.core.errors import InputError
from groupsketch.core.limits import check_limit
from groupsketch.importers.svg.css import StyleSheet

MAX_DEPTH = 120
MAX_ELEMENTS = 200_000
SVG_NAMESPACES = ("", "{http://www.w3.org/2000/svg")


@dataclass(eq=False, slots=True)
class Node:
    """Names are in lower case and lose their namespace: web pages pass SVG on like that."""

    tag: str
    attributes: dict[str, str]  # CSS declarations included, over the attributes of the same name
    parent: "Node | None"
    text: str = ""
    tail: str = ""
    children: "list[Node]" = field(default_factory=list)

    def get(self, name: str, default: str = "") -> str:
        return self.attributes.get(name, default)


@dataclass(frozen=True)
class Document:
    root: Node
    by_id: dict[str, Node]
    font_faces: dict[str, str]  # family in lower case: the address of its font

    def target(self, reference: str) -> Node | None:
        """What `#id` or `url(#id)` names. A reference to anything outside the file is None."""
        address = reference.removeprefix("url(").partition(")")[0].strip(" \"'")
        return self.by_id.get(address[1:]) if address.startswith("#") else None


def parse_document(content: bytes, name: str) -> Document:
    root = _parse_xml(content, name)
    if root.tag.rpartition("}")[2].lower() != "svg":
        raise InputError(f"{name} is not a drawing: it is XML, but not SVG.")
    sheet = StyleSheet(root)
    by_id: dict[str, Node] = {}

    def node_of(element: etree._Element, parent: Node | None, depth: int) -> Node:
        check_limit(depth, MAX_DEPTH, f"levels of nesting in {name}")
        namespace, _, tag = element.tag.rpartition("}")
        attributes = {_local(str(key)): str(value).strip() for key, value in element.items()}
        node = Node(
            tag.lower() if namespace in SVG_NAMESPACES else "",
            attributes | sheet.declarations(element),
            parent,
            element.text or "",
            element.tail or "",
        )
        if "id" in attributes:
            by_id.setdefault(attributes["id"], node)
        node.children = [
            node_of(child, node, depth + 1) for child in element.iterchildren(etree.Element)
        ]
        return node

    return Document(node_of(root, None, 1), by_id, sheet.font_faces)


def _local(key: str) -> str:
    """Editors' own attributes keep a mark, so that `sodipodi:cx` never stands in for `cx`."""
    namespace, _, name = key.rpartition("}")
    return (name if not namespace or name in ("href", "space") else f":{name}").lower()


def _parse_xml(content: bytes, name: str) -> etree._Element:
    check_limit(content.count(b"<") - content.count(b"</"), MAX_ELEMENTS, f"elements in {name}")
    parser = etree.XMLParser(
        resolve_entities="internal",
        no_network=True,
        huge_tree=True,  # embedded photos are longer than libxml2's default limit on a value
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(content.removeprefix(codecs.BOM_UTF8).lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name} is damaged or cut short: {error.msg[:200]}.") from None
