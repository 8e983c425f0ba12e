"""Posed figures, judged by their pixels."""

import numpy as np
import pytest

from benchmarks.posing import limb_measures, turned, wrong_at_rest
from groupsketch.core.document.groups import Group
from groupsketch.core.document.skeleton import Limb, LimbKey, Skeleton
from groupsketch.core.document.sketch import Contour, Fill, Shape, Stroke
from groupsketch.exporters.painting import paint
from groupsketch.motion.bake import bake
from groupsketch.motion.hierarchy import solve
from tests.builders import ellipse, line, polygon, project_of
from tests.motion.figures import one_group
from tests.motion.performers import child, leaping_cat

SHIRT, TROUSERS, WOOD = "#e5484d", "#3e63dd", "#a8683f"
RIGHT_HALF = [(128, 62), (146, 62), (205, 70), (204, 84), (148, 80), (148, 135), (152, 222)]
RIGHT_HALF += [(132, 222), (128, 146)]
CONTOUR = RIGHT_HALF + [(256 - x, y) for x, y in RIGHT_HALF[-2:0:-1]]


def limb(name, attachment, *joints):
    kind = name.split()[-1]
    return Limb(
        id=name,
        kind=kind,
        root=joints[0],
        joints=joints[1:-1],
        tip=joints[-1],
        attachment=attachment,
    )


LIMBS = (
    limb("head", "chest", (128, 62), (128, 48), (128, 26)),
    limb("left arm", "chest", (110, 71), (82, 74), (54, 77)),
    limb("right arm", "chest", (146, 71), (174, 74), (202, 77)),
    limb("left leg", "hips", (118, 138), (116, 180), (114, 219)),
    limb("right leg", "hips", (138, 138), (140, 180), (142, 219)),
)
SKELETON = Skeleton(plan="biped", hips=(128, 132), chest=(128, 70))


def figure(*shapes, limbs=LIMBS):
    return one_group(shapes, skeleton=SKELETON, limbs=limbs)


def coloured(*more):
    """One outline round the whole body, as a traced drawing has."""
    trousers = [(108, 135), *RIGHT_HALF[5:], (124, 222), (104, 222)]
    return figure(
        polygon("body", *CONTOUR, fill=SHIRT),
        polygon("trousers", *trousers, fill=TROUSERS),
        ellipse("face", 128, 43, 19, fill="#ffd43b"),
        *more,
    )


def outlined():
    return figure(polygon("body", *CONTOUR), ellipse("face", 128, 43, 19))


def posed(project, **angles):
    [group] = project.groups
    limbs = [
        each.changed(keys=[LimbKey(frame=1, angle=angles.get(each.id.replace(" ", "_"), 0))])
        for each in group.limbs
    ]
    return project.with_group(group.changed(limbs=limbs))


def colours(project, *points):
    picture = paint(bake(project, [1]), 0, 256)
    return ["#" + picture[round(y), round(x), :3].tobytes().hex() for x, y in points]


@pytest.mark.parametrize("make", [coloured, outlined, child])
def test_a_limb_turned_right_round_keeps_its_area_and_leaves_the_trunk(make):
    assert wrong_at_rest(make()) < 0.005
    for each in make().groups[0].limbs:
        area_change, trunk_move = limb_measures(make(), each.id)
        assert area_change < 0.2, each.id
        assert trunk_move < 0.02, each.id


def test_a_folded_elbow_keeps_the_arm_as_thick_as_it_was():
    arm = LIMBS[2].changed(keys=[LimbKey(frame=1, angle=-45, bends=[-90])])
    project = coloured().with_group(coloured().groups[0].changed(limbs=[*LIMBS[:2], arm]))
    hand = solve(project)["g"].limbs["right arm"].tip[1]
    across = [(hand[0] + step, hand[1] + 12) for step in (-12, -3, 3, 12)]
    assert colours(project, *across) == ["#ffffff", SHIRT, SHIRT, "#ffffff"]


def test_a_held_thing_stays_in_the_hand_and_keeps_its_shape():
    bat = polygon("bat", (198, 90), (204, 90), (190, 20), (176, 22), fill=WOOD)
    arm = LIMBS[2].changed(keys=[LimbKey(frame=1, angle=50, bends=[70])])
    project = coloured(bat)
    animation = bake(project.with_group(project.groups[0].changed(limbs=[arm])), [0, 1])
    [own] = [n for n, shape in enumerate(animation.shapes) if shape.id == "bat"]
    before, after = animation.points[:, animation.layout.points_of(own)] @ [1, 1j]
    assert abs(after - before).max() > 50
    assert abs(abs(after[:, None] - after) - abs(before[:, None] - before)).max() < 0.5


def test_an_arm_of_lines_hides_the_trunk_that_it_passes():
    on_trunks_side = (148, 105)
    assert colours(outlined(), on_trunks_side) == ["#000000"]
    assert colours(posed(outlined(), right_arm=84), on_trunks_side) == ["#ffffff"]


def test_a_line_behind_a_figure_of_lines_still_shows():
    project = posed(outlined(), left_arm=20)
    project = project.changed(shapes=[line("horizon", (0, 110), (256, 110)), *project.shapes])
    assert colours(project, (128, 110)) == ["#000000"]
    solid = project.with_group(project.groups[0].changed(solid=True))
    assert colours(solid, (128, 110)) == ["#ffffff"]


def test_an_arm_that_lay_on_the_trunk_leaves_no_hole():
    def bare(name, *corners, fill):
        return polygon(name, *corners, fill=fill).changed(stroke=None)

    # As traced: the shirt has a notch where the arm is, and an undercoat lies below both.
    shirt = [(100, 62), (156, 62), (156, 140), (100, 140)]
    sleeve = [(132, 66), (144, 66), (144, 125), (132, 125)]
    notched = Shape(
        id="shirt",
        contours=[
            bare("a", *shirt, fill=SHIRT).contours[0],
            bare("b", *sleeve[::-1], fill=SHIRT).contours[0],
        ],
        fill=Fill(colour=SHIRT),
    )
    arm = limb("right arm", "chest", (138, 70), (138, 96), (138, 122))
    project = figure(bare("undercoat", *shirt, fill=WOOD), notched, limbs=[arm])
    assert colours(project, (138, 110)) == [WOOD]
    assert colours(posed(project, right_arm=-90), (138, 110), (180, 70)) == [SHIRT, WOOD]


def test_limbs_that_are_shapes_of_their_own_stay_whole_and_on_their_side():
    shapes = (
        line("arm", (140, 71), (202, 77), width=10, colour=WOOD),
        polygon("shirt", (108, 62), (148, 62), (148, 140), (108, 140), fill=SHIRT),
    )
    project = posed(figure(*shapes, limbs=[LIMBS[2]]), right_arm=110)
    assert [shape.id for shape in bake(project).shapes] == ["arm", "shirt"]
    assert colours(project, (135, 100)) == [SHIRT]


def test_an_animal_with_two_legs_gets_a_far_pair():
    project = leaping_cat()
    parts = bake(turned(project, "tail")).shape_parts
    assert {"far foreleg", "far hind leg"} <= set(parts[:4])


def test_a_hand_that_rests_on_a_table_does_not_swing_it():
    shapes = [
        line("trunk", (150, 40), (150, 220)),
        line("arm", (150, 70), (110, 120)),
        line("table", (40, 220), (40, 120), (110, 120), (110, 220)),
    ]
    arm = Limb(id="arm", root=(150, 70), tip=(110, 120), keys=(LimbKey(frame=9, angle=40),))
    moved = solve(one_group(shapes, limbs=(arm,)))["g"].move([(40, 220), (110, 220), (110, 120)])
    assert np.allclose(moved[9, :2], moved[0, :2], atol=0.5)
    assert moved[9, 2, 1] < 90


def test_some_frames_are_those_of_the_whole_bake():
    project = posed(coloured(), left_leg=40).changed(boil=1, loop="ping-pong")
    assert np.allclose(bake(project, [100, 1]).points, bake(project).points[[100, 1]], atol=1e-3)


def scribble(seed):
    """Any shapes, at any scale, with bones anywhere: on them, beside them, or of no length."""
    random = np.random.default_rng(seed)
    scale = random.choice([0.02, 1, 1, 300])

    def places(count):
        return (random.integers(0, random.choice([2, 6, 200]), (count, 2)) * scale).tolist()

    shapes = []
    for number in range(random.integers(1, 7)):
        contours = [
            Contour.from_chain(places(3 * random.integers(1, 5) + 1), closed=random.random() < 0.5)
            for _ in range(random.integers(1, 3))
        ]
        fill = Fill(
            colour=random.choice([SHIRT, WOOD]),
            rule=random.choice(["nonzero", "evenodd"]),
            opacity=random.choice([0.3, 1]),
        )
        stroke = Stroke(width=random.choice([0, 2, 40]) * scale)
        paints = [{"fill": fill}, {"stroke": stroke}, {"fill": fill, "stroke": stroke}]
        shapes.append(Shape(id=str(number), contours=contours, **paints[random.integers(3)]))
    limbs = [
        limb(
            f"{number} {random.choice(['leg', 'leg', 'arm', 'head', 'tail', 'wing'])}",
            random.choice(["hips", "chest", "free"]),
            *places(random.integers(2, 6)),
        ).changed(keys=[LimbKey(frame=1, angle=170, reach=random.choice([0.25, 1, 2]))])
        for number in range(random.integers(1, 6))
    ]
    hips, chest = places(2)
    skeleton = Skeleton(plan=random.choice(["biped", "quadruped", "none"]), hips=hips, chest=chest)
    ids = [shape.id for shape in shapes]
    group = Group(id="g", name="g", shapes=ids, limbs=limbs, skeleton=skeleton)
    return project_of(*shapes, groups=[group], frames=2)


@pytest.mark.parametrize("seed", [*range(7), 20])
def test_any_drawing_can_be_cut_and_is_at_rest_on_frame_0(seed):
    animation = bake(scribble(seed))
    assert np.isfinite(animation.points).all()
    size = np.abs(animation.layout.rest).max(initial=1)
    assert np.abs(animation.points[0] - animation.layout.rest).max(initial=0) < 1e-3 * size


def test_an_undercoat_that_shows_in_one_limb_alone_is_still_cut():
    undercoat = polygon("undercoat", *CONTOUR, fill=WOOD).changed(stroke=None)
    rest = [*RIGHT_HALF[:6], (128, 146), *CONTOUR[9:]]
    project = figure(undercoat, polygon("clothes", *rest, fill=SHIRT).changed(stroke=None))
    seen = colours(posed(project, right_leg=-60), (180, 160), (140, 200), (128, 100), (100, 110))
    assert seen == [WOOD, "#ffffff", SHIRT, "#ffffff"]
