"""An SVG file as a project."""

from dataclasses import dataclass

from tinycss2.color3 import parse_color

from groupsketch.core.geometry import transform
from groupsketch.core.sketch import Fill, Stage, Stroke
from groupsketch.importers.imported import Imported
from groupsketch.importers.marks import Curve, Mark, project_of, shape_id
from groupsketch.importers.svg.context import Context
from groupsketch.importers.svg.document import Node, parse_document
from groupsketch.importers.svg.outlines import SHAPE_TAGS, outline_of
from groupsketch.importers.svg.units import IDENTITY, fitted, length, view_box


@dataclass(frozen=True)
class ImportedSvg(Imported):
    elements: tuple[tuple[Node, tuple[str, ...]], ...] = ()


def read_svg(content: bytes, name: str) -> ImportedSvg:
    root = parse_document(content, name).root
    box = view_box(root.get("viewbox"))
    w, h = box[2:] if box else (256, 256)
    size = length(root.get("width"), w, w), length(root.get("height"), h, h)
    marks, elements = [], []

    def colour(text):
        c = parse_color("black" if text == "currentColor" else text)
        return c and "#" + "".join(f"{round(255 * v):02x}" for v in c[:3])

    def walk(node, outer):
        c = outer.within(node)
        if node.get("display") == "none":
            return
        if node.tag in ("svg", "g"):
            for child in node.children:
                walk(child, c)
        elif node.tag in SHAPE_TAGS:
            curves = [Curve(transform(c.matrix, a), b) for a, b in outline_of(node, c.port, 16)[0]]
            f, s = colour(c.style.get("fill", "black")), colour(c.style.get("stroke", "none"))
            s = s and Stroke(colour=s, width=length(c.style.get("stroke-width", ""), 1) * c.scale)
            parts = [curves] if f else [[k] for k in curves] if s else []
            new = [Mark(p, s, f and Fill(colour=f)) for p in parts if p]
            elements.append((node, tuple(shape_id(len(marks) + i) for i in range(len(new)))))
            marks.extend(new)

    walk(root, Context(fitted(box, size, "") if box else IDENTITY, (w, h), {}))
    project = project_of(marks, Stage(width=size[0], height=size[1]), name)
    return ImportedSvg(project, (), tuple(elements))
