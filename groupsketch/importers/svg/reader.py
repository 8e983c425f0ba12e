"""An SVG file as a project.

The normal form:
- The stage is the file's own page in CSS pixels. Its background is the paper colour.
- Shapes are cubic Béziers on the stage, in paint order. Transforms, clones, markers, text, clips,
  masks, blurs and embedded files have all been worked into them. Hidden elements are gone.
- Each stroked subpath is a shape. A fill is split into islands that keep their holes.
- A paint is a colour or a gradient, with an opacity.
- No cubic is longer than an eighth of the drawing, and coordinates keep five or six digits.
- Named layers are groups.
Whatever this cannot hold is in the notes.
"""

from dataclasses import dataclass

import numpy as np

from groupsketch.core.document.sketch import Stage
from groupsketch.core.errors import InputError
from groupsketch.core.limits import MAX_COORDINATE
from groupsketch.importers.imported import DARKENED_PAPER, Imported
from groupsketch.importers.marks import Mark, project_of
from groupsketch.importers.peer_groups import with_groups
from groupsketch.importers.placing import fit_stage
from groupsketch.importers.svg.context import Context
from groupsketch.importers.svg.effects.compositing import TOLERANCE, Allowances
from groupsketch.importers.svg.islands import split_marks
from groupsketch.importers.svg.layers import named_groups
from groupsketch.importers.svg.losses import Loss
from groupsketch.importers.svg.paints.colours import colour_in
from groupsketch.importers.svg.paper import paper_for_light_ink, take_paper
from groupsketch.importers.svg.syntax.document import Document, parse_document
from groupsketch.importers.svg.syntax.node import Node
from groupsketch.importers.svg.syntax.units import IDENTITY, page_size, view_box
from groupsketch.importers.svg.walker import Reading, Walker

UNSTATED_PAGE = Stage(width=1000, height=1000)


@dataclass(frozen=True)
class ImportedSvg(Imported):
    """Other tools' files name shapes by the elements that they came from."""

    root: Node | None = None
    trails: tuple[tuple[Node, ...], ...] = ()  # for each shape, the elements that led to it
    scale: float = 1  # from the units of the view box to those of the stage


@np.errstate(all="ignore")  # numbers that overflow are refused where they become coordinates
def read_svg(content: bytes, name: str, sensitivity: float = 0.5) -> ImportedSvg:
    document = parse_document(content, name)
    root = document.root
    page = _page(root, name)
    stage = page or UNSTATED_PAGE
    marks, paper = _walk(document, stage, reading := Reading(name, Allowances(stage)))
    pictures = [picture for picture in reading.pictures if picture.address[:5].lower() == "data:"]
    if pictures:
        from groupsketch.importers.svg.pictures import Pictures  # tracing is slow to load

        embedded = Pictures(pictures, stage, name)
        if not marks:
            reading.losses[Loss.OUTSIDE_FILE] += len(reading.pictures) - len(pictures)
            traced = embedded.as_drawing(sensitivity)
            note = "The file holds only pictures, so they were traced."
            return ImportedSvg(traced.project, (note, *traced.notes, *reading.losses.notes()))
        # Only now is it known how finely each can be traced, so a second walk puts them in.
        root = (document := parse_document(content, name)).root
        reading = Reading(name, Allowances(stage), embedded.in_place)
        marks, paper = _walk(document, stage, reading)
        reading.losses += embedded.losses
    elif reading.pictures and not marks:
        raise InputError(
            f"{name} has no shapes, only a link to a picture. Open the picture itself."
        )
    losses = reading.losses
    losses[Loss.OUTSIDE_FILE] += len(reading.pictures) - len(pictures)
    notes: tuple[str, ...] = ()
    if paper is None and (paper := paper_for_light_ink(marks, stage)):
        notes = (DARKENED_PAPER,)
    if page:
        losses[Loss.OFF_PAGE] += sum(_is_off_page(mark, page) for mark in marks)
    trails = tuple(mark.source for mark in marks)
    project = project_of(marks, stage.changed(paper=paper or stage.paper), name)
    project = with_groups(project, named_groups(trails, losses), name)
    box = view_box(root.get("viewbox"))
    scale = min(stage.width / box[2], stage.height / box[3]) if box else 1
    notes += losses.notes()
    return ImportedSvg(project if page else fit_stage(project), notes, root, trails, scale)


def _walk(document: Document, stage: Stage, reading: Reading) -> tuple[list[Mark], str | None]:
    """The marks, and the colour of the paper if the file has one."""
    page = Context(IDENTITY, (stage.width, stage.height), {})
    marks, context = Walker(document, reading).page(page)
    root = document.root
    background = colour_in(root.get("background-color") or root.get("background"), context)
    return take_paper(split_marks(marks, TOLERANCE * stage.long_side), stage, background)


def _page(root: Node, name: str) -> Stage | None:
    """None if the file states no size."""
    if (stated := page_size(root)) is None:
        return None
    (width, height), box = stated, view_box(root.get("viewbox"))
    # A map's page may be in metres. The view box then scales it down like any other.
    shrink = min(1, MAX_COORDINATE / 10 / max(width, height)) if box else 1
    size = {"width": round(width * shrink, 4), "height": round(height * shrink, 4)}
    return Stage.checked(size, f"The page of {name} has an impossible size")


def _is_off_page(mark: Mark, stage: Stage) -> bool:
    (left, top), (right, bottom) = mark.box.tolist()
    return right < 0 or bottom < 0 or left > stage.width or top > stage.height
