"""SVG bytes as a tree of nodes. Nothing outside the bytes is ever read."""

import base64
import codecs
import html.entities
import re
from dataclasses import dataclass
from urllib.parse import unquote_to_bytes

from lxml import etree

from groupsketch.core.errors import InputError, LimitError
from groupsketch.core.limits import check_limit
from groupsketch.importers.svg.syntax.node import Node

MAX_DEPTH = 120
MAX_ELEMENTS = 200_000
MAX_ATTRIBUTES = 1_000_000
MAX_ENTITIES = 1_000
MAX_ENTITY_USES = 500_000
_NAMESPACES = ("", "{http://www.w3.org/2000/svg", "{http://www.w3.org/1999/xhtml")
_WIDE_DECLARATION = re.compile(rb"""\A<\?xml[^>]*encoding\s*=\s*["']utf-?(16|32)[^>]*>""", re.I)
_CLOSING_TAG = re.compile(rb"</(\w+:)?svg\s*>", re.IGNORECASE)
_HTML_ENTITY = re.compile(rb"&([a-zA-Z]{2,8});")


@dataclass(frozen=True)
class Document:
    root: Node
    by_id: dict[str, Node]

    def target(self, reference: str) -> Node | None:
        """What `#id` or `url(#id)` names. A reference to anything outside the file is None."""
        address = address_in(reference)
        return self.by_id.get(address[1:]) if address.startswith("#") else None


def address_in(reference: str) -> str:
    if reference[:4].lower() == "url(":
        return reference[4:].partition(")")[0].strip(" \"'")
    return reference


def embedded_bytes(address: str) -> bytes | None:
    """The content of a `data:` address. Any other address, or a damaged one, is None."""
    header, _, data = address.partition(",")
    if header[:5].lower() != "data:":
        return None
    content = unquote_to_bytes(data)
    try:
        return base64.b64decode(content + b"==") if header.lower().endswith("base64") else content
    except ValueError:
        return None


def parse_document(content: bytes, name: str) -> Document:
    by_id: dict[str, Node] = {}

    def node_of(element: etree._Element, parent: Node | None, depth: int) -> Node:
        check_limit(depth, MAX_DEPTH, f"levels of nesting in {name}")
        namespace, _, tag = element.tag.rpartition("}")
        node = Node(
            tag.lower() if namespace in _NAMESPACES else "",
            {_attribute_name(str(key)): str(value).strip() for key, value in element.items()},
            parent,
            element.text or "",
            element.tail or "",
        )
        if "id" in node.attributes:
            by_id.setdefault(node.attributes["id"], node)
        children = element.iterchildren("*")
        node.children = [node_of(child, node, depth + 1) for child in children]
        return node

    root = node_of(_parse_xml(content, name), None, 1)
    if root.tag != "svg":
        raise InputError(f"{name} is not a drawing: it is XML, but not SVG.")
    return Document(root, by_id)


def _attribute_name(key: str) -> str:
    if "}" not in key and ":" not in key:
        return key.lower()
    name = key.rpartition("}")[2].rpartition(":")[2].lower()
    return name if name in ("href", "space") else f":{name}"


def _parse_xml(content: bytes, name: str) -> etree._Element:
    check_limit(content.count(b"<") - content.count(b"</"), MAX_ELEMENTS, f"elements in {name}")
    check_limit(content.count(b"="), MAX_ATTRIBUTES, f"attributes in {name}")
    check_limit(content.count(b"&"), MAX_ENTITY_USES, f"uses of entities in {name}")
    check_limit(content.count(b"<!ENTITY"), MAX_ENTITIES, f"entities in {name}")
    if b"<!ENTITY" not in content:
        content = _HTML_ENTITY.sub(_as_character_reference, content)
    content = content.removeprefix(codecs.BOM_UTF8).lstrip()
    # A declaration that can be read byte by byte is not in the encoding that it names.
    content = _WIDE_DECLARATION.sub(b"", content)
    root = _root(content, name, expand=False)
    declared = root.getroottree().docinfo.internalDTD
    if entities := list(declared.iterentities()) if declared else []:  # type: ignore[attr-defined]
        # Editors keep addresses and styles in entities. Elements would escape the count above.
        if any(entity.system_url or "<" in (entity.content or "") for entity in entities):
            raise LimitError(f"{name} has entities that hold elements or name other files.")
        root = _root(content, name, expand=True)
    return root


def _root(content: bytes, name: str, expand: bool) -> etree._Element:
    parser = etree.XMLParser(
        resolve_entities="internal" if expand else False,  # type: ignore[arg-type]
        no_network=True,
        huge_tree=True,  # embedded photos are longer than libxml2's default limit on a value
        remove_comments=True,
        remove_pis=True,
        recover=True,  # only for prefixes that a web page never declared: see below
    )
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError:
        root = None
    for fault in parser.error_log.filter_from_errors():
        if fault.type_name in ("ERR_RESOURCE_LIMIT", "ERR_ENTITY_LOOP"):
            raise LimitError(f"{name} nests too deeply, or its entities expand too far.")
        if fault.domain_name != "NAMESPACE" and fault.type_name != "DTD_ID_REDEFINED":
            raise InputError(
                f"{name} is damaged or cut short at line {fault.line}. "
                "Save it again from the program that made it."
            )
        # libxml2 stops reporting after 100 errors, which could hide that the file breaks off.
        if not _CLOSING_TAG.search(content[-1000:].replace(b"\0", b"")):
            raise InputError(f"{name} is damaged or cut short: it does not end as an SVG does.")
    if root is None:
        raise InputError(f"{name} is not a drawing: it has no SVG element.")
    return root


def _as_character_reference(entity: re.Match[bytes]) -> bytes:
    """SVG copied from a web page keeps `&nbsp;` and its like, which XML does not know."""
    code = html.entities.name2codepoint.get(entity[1].decode())
    return b"&#%d;" % code if code else entity[0]
