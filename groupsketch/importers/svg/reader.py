"""An SVG file as a project.

The normal form:
- The stage is the file's own page in CSS pixels. Its background is the paper colour.
- Shapes are cubic Béziers on the stage, in paint order. Transforms, clones, markers, text, clips
  and masks have all been worked into them. Hidden elements are gone.
- Each stroked subpath is a shape. A fill is split into islands that keep their holes.
- A paint is one colour with an opacity.
- No cubic is longer than an eighth of the drawing, and coordinates keep five or six digits.
- Named layers are groups.
Whatever this cannot hold is in the notes.
"""

from dataclasses import dataclass

import numpy as np

from groupsketch.core.errors import InputError
from groupsketch.core.limits import MAX_COORDINATE
from groupsketch.core.sketch import Stage
from groupsketch.importers.imported import DARKENED_PAPER, Imported
from groupsketch.importers.marks import Mark, project_of
from groupsketch.importers.peer_groups import with_groups
from groupsketch.importers.placing import fit_stage
from groupsketch.importers.svg.colours import colour_in
from groupsketch.importers.svg.context import Context
from groupsketch.importers.svg.css import apply_css
from groupsketch.importers.svg.document import parse_document
from groupsketch.importers.svg.effects import TOLERANCE
from groupsketch.importers.svg.islands import split_marks
from groupsketch.importers.svg.layers import named_groups
from groupsketch.importers.svg.losses import Loss, Losses
from groupsketch.importers.svg.node import Node
from groupsketch.importers.svg.paper import paper_for_light_ink, take_paper
from groupsketch.importers.svg.units import IDENTITY, length, view_box
from groupsketch.importers.svg.walker import Picture, Walker

UNSTATED_PAGE = Stage(width=1000, height=1000)


@dataclass(frozen=True)
class ImportedSvg(Imported):
    """Other tools' files name shapes by the elements that they came from."""

    root: Node | None = None
    trails: tuple[tuple[Node, ...], ...] = ()  # for each shape, the elements that led to it
    scale: float = 1  # from the units of the view box to those of the stage


@np.errstate(all="ignore")  # numbers that overflow are refused where they become coordinates
def read_svg(content: bytes, name: str, sensitivity: float = 0.5) -> ImportedSvg:
    losses = Losses()
    document = parse_document(content, name)
    root = document.root
    fonts = apply_css(root, losses)
    page = _page(root, name)
    stage = page or UNSTATED_PAGE
    walker = Walker(document, fonts, stage, losses)
    context = walker.enter(root, Context(IDENTITY, (stage.width, stage.height), {}))
    marks = walker.effects.applied(walker.in_port(root, context.port, context), context)
    marks = split_marks(marks, TOLERANCE * stage.long_side)
    background = colour_in(root.get("background-color") or root.get("background"), context)
    marks, paper = take_paper(marks, stage, background)
    pictures = [picture for picture in walker.pictures if picture.address[:5].lower() == "data:"]
    losses[Loss.OUTSIDE_FILE] += len(walker.pictures) - len(pictures)
    if pictures and not marks:
        return _traced(pictures, stage, name, sensitivity, losses)
    if walker.pictures and not marks:
        raise InputError(
            f"{name} has no shapes, only a link to a picture. Open the picture itself."
        )
    losses[Loss.PICTURE] += len(pictures)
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


def _page(root: Node, name: str) -> Stage | None:
    """None if the file states no size."""
    width, height = (
        0 if "%" in root.get(side) else max(length(root.get(side)), 0)
        for side in ("width", "height")
    )
    if box := view_box(root.get("viewbox")):
        width = width or (height * box[2] / box[3] if height else box[2])
        height = height or width * box[3] / box[2]
    if not (width and height):
        return None
    # A map's page may be in metres. The view box then scales it down like any other.
    shrink = min(1, MAX_COORDINATE / 10 / max(width, height)) if box else 1
    size = {"width": round(width * shrink, 4), "height": round(height * shrink, 4)}
    return Stage.checked(size, f"The page of {name} has an impossible size")


def _is_off_page(mark: Mark, stage: Stage) -> bool:
    (left, top), (right, bottom) = mark.box.tolist()
    return right < 0 or bottom < 0 or left > stage.width or top > stage.height


def _traced(
    pictures: list[Picture], stage: Stage, name: str, sensitivity: float, losses: Losses
) -> ImportedSvg:
    from groupsketch.importers.svg.pictures import page_of_pictures
    from groupsketch.importers.tracing.tracer import trace_picture

    traced = trace_picture(page_of_pictures(pictures, stage, name), sensitivity, name, stage)
    note = "The file holds only pictures, so they were traced."
    return ImportedSvg(traced.project, (note, *traced.notes, *losses.notes()))
