"""Finding the skeleton of a drawn figure, and the one policy for giving a group its own."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from PIL import Image, ImageColor, ImageOps

from groupsketch.core.animation import Animation
from groupsketch.core.geometry import bounds
from groupsketch.core.groups import Group
from groupsketch.core.layout import Layout
from groupsketch.core.limits import MAX_LIMBS
from groupsketch.core.project import Project
from groupsketch.core.skeleton import BodyPlan, Limb
from groupsketch.core.sketch import Shape, Stage
from groupsketch.exporters.painting import paint
from groupsketch.perception.pose.bodies import Body, fit_body, likeliest_plan
from groupsketch.perception.pose.framing import View
from groupsketch.perception.pose.maps import JointMaps

# A line drawing is seen twice, with its usual line at each of these widths in pixels. A small
# figure's own lines may be so thick that they run together.
_LINE_WIDTHS = (2.5, 4.0)
_MID_GREY = 128
_SAME_TIP = 0.35  # of a limb's length: a tip this near to its own is that limb again


def with_skeletons(
    project: Project, group_ids: Iterable[str], plans: Mapping[str, BodyPlan] | None = None
) -> Project:
    """Give each of these groups a skeleton, unless it has one.

    `plans` holds the body plans that are already known, by group id, as from a group's name.
    """
    for group in map(project.group, group_ids):
        if group.skeleton is None and group.shapes:
            plan = (plans or {}).get(group.id)
            body = find_body(project.shapes_of(group), project.stage.paper, plan)
            project = project.with_group(_with_body(group, body))
    return project


def find_body(shapes: Sequence[Shape], paper: str = "#ffffff", plan: BodyPlan | None = None) -> Body:
    from groupsketch.perception.pose.detector import detect

    maps: JointMaps = detect(*portraits(shapes, paper))
    return fit_body(maps, plan or likeliest_plan(maps))


def portraits(shapes: Sequence[Shape], paper: str) -> tuple[list[Image.Image], View]:
    """Two pictures of the shapes alone, dark on light, and the view that they show."""
    layout = Layout.of(shapes)
    view = View.around(*bounds(layout.cubics))
    points = (layout.rest - (view.corner.real, view.corner.imag)) * view.scale
    is_dark = ImageColor.getcolor(paper, "L") < _MID_GREY  # type: ignore[operator]
    stage = Stage(width=view.size[0], height=view.size[1], paper=paper if is_dark else "#ffffff")
    widths = [shape.stroke.width for shape in shapes if shape.stroke and not shape.fill]
    is_line_art = len(widths) > len(shapes) / 2 and np.median(widths) > 0
    ones, pictures = np.ones((1, len(shapes))), []
    for width in _LINE_WIDTHS:
        scale = width / np.median(widths) if is_line_art else view.scale
        still = Animation(
            stage, tuple(shapes), layout, (None,) * len(shapes), points[None], ones, scale * ones, fps=1
        )
        picture = Image.fromarray(paint(still, size=max(view.size))).convert("RGB")
        pictures.append(ImageOps.invert(picture) if is_dark else picture)
    return pictures, view


def _with_body(group: Group, body: Body) -> Group:
    """The group's own limbs stay as they are, each in place of the found limb that it matches."""
    own, added = list(group.limbs), []
    for found in body.limbs:
        same = [index for index, limb in enumerate(own) if _is_same(limb, found)]
        if same:
            own[same[0]] = own[same[0]].changed(kind=found.kind, attachment=found.attachment, far=found.far)
        elif all(limb.id != found.id for limb in own):
            added.append(found)
    return group.changed(skeleton=body.skeleton, limbs=[*own, *added][:MAX_LIMBS])


def _is_same(own: Limb, found: Limb) -> bool:
    root, tip = complex(*found.root), complex(*found.tip)
    return own.attachment == "free" and abs(complex(*own.tip) - tip) < _SAME_TIP * abs(tip - root)
