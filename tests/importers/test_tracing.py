from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from groupsketch.core.colours import rgb_of
from groupsketch.core.errors import InputError
from groupsketch.core.saving.link import project_from_fragment, project_to_fragment
from groupsketch.exporters.painting import paint
from groupsketch.importers.pictures import decode_picture
from groupsketch.motion.bake import bake_coarse
from groupsketch.workflow.opening import is_picture, read_picture, trace_picture
from tests.importers.drawings import box_of, canvas, encoded


def photographed(picture):
    """On brown paper, with a gradient of light, a hard shadow and noise."""
    y, x = np.mgrid[: picture.height, : picture.width]
    light = (1 - 0.25 * x / picture.width) * np.where(x + y > 750, 0.7, 1)
    noise = np.random.default_rng(0).normal(0, 3, x.shape)
    pixels = np.asarray(picture) * (0.85, 0.78, 0.68) * light[..., None] + noise[..., None]
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def cross(draw, ink="black"):
    draw.line((150, 100, 750, 300), ink, 5)
    draw.line((150, 300, 750, 100), ink, 5)


def assert_is_the_cross(shapes):
    assert len(shapes) == 2
    for shape in shapes:
        assert box_of(shape) == pytest.approx((150, 100, 750, 300), abs=5)
        assert shape.stroke.width == pytest.approx(5, abs=1.5)
        assert shape.point_count < 45


def test_lines_run_on_through_a_crossing_and_a_ring_closes():
    picture, draw = canvas()
    cross(draw)
    draw.ellipse((780, 150, 880, 250), outline="red", width=4)
    ring, *lines = trace_picture(picture).project.shapes
    assert_is_the_cross(lines)
    assert ring.contours[0].closed
    assert rgb_of(ring.stroke.colour) == pytest.approx((1, 0, 0), abs=0.1)


def test_a_photo_loses_its_shadow_table_and_specks_but_keeps_its_ink():
    picture, draw = canvas()
    cross(draw, "#2030c0")
    draw.rectangle((0, 0, 60, 400), "#8a5020")
    draw.rectangle((0, 370, 900, 400), "#202020")
    draw.ellipse((450, 80, 452, 82), "black")
    project = trace_picture(photographed(picture)).project
    assert_is_the_cross(project.shapes)
    assert project.stage.paper == "#ffffff"
    assert rgb_of(project.shapes[0].stroke.colour) == pytest.approx(rgb_of("#2030c0"), abs=0.1)


def test_ruling_is_left_out_and_listed():
    picture, draw = canvas()
    for y in range(30, 400, 40):
        draw.line((0, y, 900, y), "#90a8d0", 3)
    cross(draw)
    imported = trace_picture(photographed(picture))
    assert_is_the_cross(imported.project.shapes)
    assert imported.notes == ("The paper's ruling is left out.",)


def felt_pen_figure(draw, left=0):
    """An orange body with a black outline, a white belly, an eye and a white arm with a gap."""
    draw.ellipse((left + 100, 50, left + 300, 350), "orange", "black", 6)
    draw.ellipse((left + 160, 200, left + 240, 300), "white")
    draw.ellipse((left + 170, 110, left + 178, 118), "black")
    draw.line((left + 295, 180, left + 380, 180, left + 380, 220, left + 340, 220), "black", 6)
    draw.line((left + 334, 220, left + 295, 220), "black", 6)


def painted(project, background="transparent"):
    size = round(project.stage.long_side)
    return paint(bake_coarse(project.changed(frames=2)), 0, size, background).astype(int)


def test_a_coloured_figure_keeps_its_look_and_its_white_but_not_the_paper():
    picture, draw = canvas()
    felt_pen_figure(draw)
    project = trace_picture(picture).project
    pixels, original = painted(project, "white")[..., :3], np.asarray(picture)
    wrong = np.abs(pixels - original).max(axis=2) > 64
    assert wrong.sum() < 0.02 * (original.min(axis=2) < 200).sum()
    assert pixels[114, 174].max() < 40
    clear = painted(project)
    assert clear[250, 200].min() > 245 and clear[200, 340].min() > 245
    assert clear[260, 340, 3] == 0 and clear[20, 20, 3] == 0
    assert clear[60:340, 200, 3].min() == 255


def test_outlines_lie_on_top_and_never_as_a_silhouette_beneath():
    picture, draw = canvas()
    felt_pen_figure(draw)
    project = trace_picture(picture).project
    dark = [shape for shape in project.shapes if rgb_of(shape.fill.colour).max() < 0.3]
    assert dark == list(project.shapes[-len(dark) :])
    assert painted(project.changed(shapes=dark, groups=()))[160, 200, 3] == 0


def test_each_coloured_figure_is_a_group_and_line_art_beside_it_stays_strokes():
    picture, draw = canvas()
    felt_pen_figure(draw, -60)
    felt_pen_figure(draw, 300)
    draw.line((730, 100, 780, 300), "black", 5)
    project = trace_picture(picture).project
    lefts = sorted(box_of(*project.shapes_of(group))[0] for group in project.groups)
    assert lefts == pytest.approx([40, 400], abs=2)
    assert sum(len(group.shapes) for group in project.groups) == len(project.shapes) - 1
    assert project.shapes[-1].stroke


def test_figures_on_one_line_of_ground_are_apart_and_it_is_a_stroke():
    picture, draw = canvas()
    for left in (0, 380):
        felt_pen_figure(draw, left)
    draw.line((80, 351, 820, 351), "black", 5)
    project = trace_picture(picture).project
    assert len(project.groups) == 2
    [ground] = [shape for shape in project.shapes if shape.stroke]
    assert box_of(ground) == pytest.approx((80, 351, 820, 351), abs=5)


def test_a_figure_in_rough_crayon_fits_in_a_link():
    picture, draw = canvas(size=(600, 600))
    grain = np.random.default_rng(0).integers(0, 200, (100, 100, 1)) * (0.3, 0.8, 1)
    picture.paste(Image.fromarray((255 - grain).astype(np.uint8)).resize((400, 400)), (100, 100))
    draw.rectangle((100, 100, 500, 500), outline="black", width=6)
    project = trace_picture(picture).project
    assert len(project.shapes) > 100
    assert project_from_fragment(project_to_fragment(project)) == project


@pytest.mark.parametrize(
    ("paper", "ink", "result"),
    [
        ((0, 0, 0, 0), "black", "#ffffff"),
        ((0, 0, 0, 0), "white", "#242424"),
        ("#123", "white", "#112233"),
    ],
)
def test_clear_and_dark_paper(paper, ink, result):
    picture, draw = canvas(paper, mode="RGBA")
    cross(draw, ink)
    project = trace_picture(picture).project
    assert_is_the_cross(project.shapes)
    assert project.stage.paper == result


def test_what_was_erased_leaves_no_edge():
    picture, draw = canvas()
    cross(draw)
    draw.line((400, 40, 500, 40), "black", 5)
    picture = photographed(picture).convert("RGBA")
    picture.paste((0, 0, 0, 0), (380, 0, 520, 90))
    assert_is_the_cross(trace_picture(picture).project.shapes)


def test_sensitivity_decides_about_a_faint_line():
    picture, draw = canvas()
    cross(draw)
    draw.line((200, 50, 700, 50), "#d8d8d8", 4)
    assert [len(trace_picture(picture, level).project.shapes) for level in (0.2, 0.9)] == [2, 3]


def test_a_small_drawing_in_a_large_picture_keeps_its_detail_and_place():
    picture, draw = canvas(size=(2400, 1200))
    for y in (800, 807):
        draw.line((1800, y, 2100, y), "black", 3)
    shapes = trace_picture(picture).project.shapes
    assert len(shapes) == 2
    assert box_of(*shapes) * 2400 / 900 == pytest.approx((1800, 800, 2100, 807), abs=3)


def test_a_busy_picture_keeps_a_few_hundred_shapes_and_says_so():
    picture, draw = canvas()
    for x, y in np.ndindex(30, 15):
        draw.line((20 + 29 * x, 20 + 25 * y, 28 + 29 * x, 32 + 25 * y - 20 * (x % 2)), "black", 3)
    imported = trace_picture(picture)
    assert len(imported.project.shapes) == 400
    assert "left out" in imported.notes[0]


def test_a_drawing_that_fills_its_picture_gets_room_on_that_axis():
    picture, draw = canvas()
    draw.line((10, 200, 890, 200), "black", 5)
    project = trace_picture(picture).project
    left, _, right, _ = box_of(*project.shapes)
    assert (left, project.stage.width - right) == pytest.approx((88, 88), abs=4)
    assert project.stage.height == 400


@pytest.mark.parametrize("ground", ["white", "black"])
def test_a_photo_on_a_screens_ground_is_traced_alone(ground):
    picture, draw = canvas()
    cross(draw)
    screenshot = canvas(ground, (1300, 900))[0]
    screenshot.paste(photographed(picture), (150, 300))
    project = trace_picture(screenshot).project
    assert [shape.fill for shape in project.shapes] == [None, None]
    assert box_of(*project.shapes) == pytest.approx((150, 100, 750, 300), abs=10)


@pytest.mark.parametrize(("degrees", "table"), [(1.5, "#6b4423"), (4, "#8a8a90"), (12, "#303030")])
def test_a_tilted_sheet_leaves_no_sliver_of_table(degrees, table):
    picture, draw = canvas()
    cross(draw)
    tilted = picture.rotate(degrees, Image.Resampling.BICUBIC, fillcolor=table)
    assert len(trace_picture(photographed(tilted)).project.shapes) == 2


def test_a_sprite_keeps_its_square_pixels_and_gains_no_colours():
    sprite, draw = canvas((0, 0, 0, 0), (30, 30), "RGBA")
    draw.rectangle((8, 6, 21, 19), "gold", "black")
    draw.point((12, 10), "red")
    draw.line((10, 20, 10, 24), "black")
    project = trace_picture(sprite).project
    assert {shape.fill.colour for shape in project.shapes} == {"#ffd700", "#000000", "#ff0000"}
    original = np.asarray(sprite.resize((900, 900), Image.Resampling.NEAREST))
    wrong = np.abs(painted(project)[..., 3] - original[..., 3]) > 64
    assert wrong.sum() < 0.005 * (original[..., 3] > 0).sum()


def test_blank_paper_is_refused():
    with pytest.raises(InputError, match="no ink"):
        trace_picture(photographed(canvas()[0]))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIC"])
def test_pictures_come_upright_and_without_metadata(kind, tmp_path):
    picture, draw = canvas(size=(160, 96))
    draw.line((20, 20, 140, 20), "black", 3)
    exif = Image.Exif()
    exif[0x0112] = 6
    path = Path(__file__).with_name("turned-line.heic")  # the same picture
    if kind != "HEIC":
        (path := tmp_path / "misnamed.svg").write_bytes(encoded(picture, kind, exif=exif))
    upright = read_picture(path)
    assert is_picture(path) and upright.size == (96, 160) and not upright.getexif()
    assert upright.getpixel((75, 80))[0] < 60


def test_sixteen_bit_grey_is_scaled():
    grey = Image.fromarray(np.full((8, 8), 128 * 257, np.uint16))
    assert decode_picture(encoded(grey), "scan.png")[0].getpixel((0, 0)) == (128, 128, 128)
