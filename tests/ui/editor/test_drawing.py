"""The tools that change the drawing, and mouse, touch and pen on the stage."""

import numpy as np
import pytest
from pytest import approx
from scipy.ndimage import maximum_filter, minimum_filter

from groupsketch.core.curves.geometry import bounds, cubic_lengths, polyline_chain
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.groups import Group
from groupsketch.core.document.sketch import Contour, Fill, Shape
from groupsketch.core.saving.project_file import project_to_data
from groupsketch.exporters.painting import paint
from groupsketch.motion.bake import bake
from groupsketch.motion.hierarchy import solve
from tests.builders import ball_and_box, ellipse, line, project_of
from tests.ui.editor.scenes import loose_scene


def extent(shape):
    return np.concatenate(bounds(Layout.of([shape]).cubics))


def filled(*rings, rule="nonzero"):
    contours = [Contour.from_chain(polyline_chain([*ring, ring[0]]), closed=True) for ring in rings]
    return Shape(id="fill", contours=contours, fill=Fill(rule=rule))


def test_pen_draws_smooth_bendable_strokes_and_dots(editor):
    editor.open(project_of())
    turn = np.linspace(0, np.pi, 14)
    editor.drag(*np.stack([128 + 80 * np.cos(turn), 100 + 80 * np.sin(turn)], axis=1))
    editor.click((128, 40))
    editor.settle()
    arc, _ = editor.project.shapes
    assert extent(arc) == approx((48, 100, 208, 180), abs=1.5)
    lengths = cubic_lengths(Layout.of([arc]).cubics)
    assert lengths.max() <= 256 / 8
    assert len(lengths) < 26
    dot = np.round(np.array([40, 128]) / editor.pixel).astype(int)
    assert editor.picture()[tuple(dot)].max() < 128
    editor.undo()
    assert editor.project.shapes == (arc,)


def test_eraser_removes_what_it_crosses_and_emptied_groups(editor):
    editor.open(ball_and_box())
    editor.press("Eraser")
    editor.drag((50, 190), (190, 120))
    assert ([shape.id for shape in editor.project.shapes], editor.project.groups) == (
        ["ground"],
        (),
    )
    editor.undo()
    assert editor.project == ball_and_box()


def test_eraser_rubs_through_every_layer_of_a_traced_figure(editor):
    layers = [filled(SQUARE), filled(HOLE).changed(id="fleck", fill=Fill(colour="#ff0000"))]
    figure = Group(id="figure", name="figure", shapes=("fill", "fleck"))
    editor.open(project_of(*layers, groups=[figure]))
    before = editor.project
    editor.press("Eraser")
    editor.drag((100, 120), (140, 120))
    editor.settle()
    picture = paint(bake(editor.project), size=256)[..., :3]
    assert [picture[y, 120].tolist() for y in (60, 100, 120)] == [[0, 0, 0], [255, 0, 0], [255] * 3]
    editor.undo()
    assert editor.project == before


SQUARE = [(40, 40), (200, 40), (200, 200), (40, 200)]
HOLE = [(80, 80), (160, 80), (160, 160), (80, 160)]
CUP = [(40, 40), (80, 40), (80, 160), (160, 160), (160, 40), (200, 40), (200, 200), (40, 200)]


@pytest.mark.parametrize(
    ("shape", "blade", "pieces"),
    [
        (line("s", (20, 100), (230, 100)), [(120, 60), (125, 140)], 2),
        (ellipse("s", 120, 120, 60), [(100, 20), (140, 230)], 2),
        (ellipse("s", 120, 120, 60, fill="#3366ff"), [(100, 20), (140, 230)], 4),
        (filled(SQUARE, HOLE[::-1]), [(110, 20), (130, 230)], 2),
        (filled(SQUARE, HOLE, rule="evenodd"), [(110, 20), (130, 230)], 2),
        (filled(SQUARE, HOLE, rule="evenodd"), [(60, 20), (60, 230)], 2),
        (filled(CUP), [(20, 100), (120, 100)], 2),
        (filled(CUP), [(20, 100), (230, 100)], 3),
        (filled(CUP), [(60, 100), (230, 100)], 2),
        (filled(SQUARE), [(20, 100), (120, 100)], 1),
    ],
)
def test_knife_parts_a_shape_and_keeps_the_picture(editor, shape, blade, pieces):
    editor.open(project_of(shape))
    editor.press("Knife")
    editor.drag(*blade)
    assert len(editor.project.shapes) == pieces
    before, after = (
        paint(bake(p), size=256).astype(int) for p in (project_of(shape), editor.project)
    )
    assert abs(after - before).max() < 100
    # Away from the outline, where the cut ends, there is no seam at all.
    before, after = (
        paint(bake(p), size=720).astype(int) for p in (project_of(shape), editor.project)
    )
    flat = maximum_filter(before, (13, 13, 1)) == minimum_filter(before, (13, 13, 1))
    assert abs(after - before)[flat].max() < 8


def test_the_pen_draws_on_frame_0(editor):
    editor.open(ball_and_box())
    editor.scrub(50)
    editor.press("Pen")
    assert editor.run("editor.frame") == 0


def test_cut_pieces_stay_in_their_group(editor):
    editor.open(ball_and_box())
    editor.press("Knife")
    editor.drag((195, 90), (195, 160))
    assert len(editor.project.group("box").shapes) == 2


def test_an_added_drawing_is_placed_without_keys_and_takes_its_motion_along(editor):
    whole = ball_and_box()
    editor.open(whole.changed(shapes=whole.shapes[:2], groups=whole.groups[:1]))
    options = {"project": project_to_data(whole), "revision": editor.revision}
    assert editor.run("facade.apply(arg.project, {...arg, place: true})", options)
    assert editor.picked == {"box"}
    editor.drag((195, 125), (95, 105))
    assert editor.project.group("box").keys == whole.group("box").keys
    assert solve(editor.project)["box"].path[-1] == approx((95, 45), abs=0.8)


def test_zoom_keeps_the_point_under_the_wheel_and_space_pans(editor):
    editor.open(loose_scene())
    [place], pixel = editor.in_window((50, 100)), editor.pixel
    editor.page.mouse.move(*place)
    with editor.holding("Control"):
        editor.page.mouse.wheel(0, -100)
    editor.until("editor.viewport.zoom > 1")
    assert editor.pixel < pixel
    assert editor.in_window((50, 100))[0] == approx(place, abs=1.5)
    editor.canvas.focus()
    editor.drag_in_window(place, (place[0] + 40, place[1] + 20), key="Space")
    assert editor.in_window((50, 100))[0] == approx((place[0] + 40, place[1] + 20), abs=1.5)
    assert editor.project == loose_scene()
    assert not editor.run("editor.playing")


def test_a_phone_drags_pinches_and_draws_with_a_stylus(newcomer):
    editor = newcomer(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    editor.start(loose_scene())
    assert editor.page.evaluate("document.documentElement.scrollWidth") <= 390
    device = editor.page.context.new_cdp_session(editor.page)

    def touch(*steps):
        windows = [editor.in_window(*fingers) for fingers in steps]
        for at, fingers in enumerate([*windows, []]):
            kind = "touchStart" if at == 0 else "touchMove" if fingers else "touchEnd"
            points = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(fingers)]
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        editor.painted()

    touch([(50, 82)], [(70, 70)], [(100, 42)])
    [key] = editor.project.groups[0].keys
    assert (key.x, key.y) == approx((50, -40), abs=1.5)

    before = editor.project
    touch([(150, 190), (110, 190)], [(160, 190), (100, 190)], [(170, 190), (90, 190)])
    assert editor.run("editor.viewport.zoom") == approx(2, abs=0.1)
    assert editor.project == before

    editor.button("Tools").tap()
    editor.button("Pen").tap()
    kinds = ["mousePressed", "mouseMoved", "mouseReleased"]
    for kind, (x, y) in zip(
        kinds, editor.in_window((110, 150), (140, 150), (140, 150)), strict=True
    ):
        event = {"type": kind, "x": x, "y": y, "button": "left", "pointerType": "pen"}
        device.send("Input.dispatchMouseEvent", event | {"clickCount": 1})
    editor.settle()
    assert extent(editor.project.shapes[-1]) == approx((110, 150, 140, 150), abs=1)
