"""Stick figures whose skeletons are known, one for each way in which a body may be drawn."""

from groupsketch.core.document.skeleton import Limb, Skeleton
from tests.builders import line
from tests.motion.figures import one_group


def stick_figure(plan, facing, hips, chest, **limbs):
    """Each limb is named for its kind, and is its joints from the root to the tip."""
    made = [
        Limb(
            id=name,
            kind=name.rpartition("_")[2],
            root=joints[0],
            joints=joints[1:-1],
            tip=joints[-1],
            attachment="chest" if _gap(joints[0], chest) < _gap(joints[0], hips) else "hips",
            far=name.startswith("far"),
        )
        for name, joints in limbs.items()
    ]
    shapes = [line("spine", hips, chest), *(line(name, *limbs[name]) for name in limbs)]
    skeleton = Skeleton(plan=plan, facing=facing, hips=hips, chest=chest)
    return one_group(shapes, skeleton=skeleton, limbs=made)


def _gap(first, second):
    return abs(complex(*first) - complex(*second))


def child():
    return stick_figure(
        "biped", "front", (128, 170), (128, 125),
        head=[(128, 120), (128, 92)],
        left_arm=[(114, 126), (92, 128), (70, 131)],
        right_arm=[(142, 126), (164, 127), (186, 125)],
        left_leg=[(119, 172), (117, 201), (115, 230)],
        right_leg=[(137, 172), (139, 201), (141, 230)],
    )  # fmt: skip


def runner():
    return stick_figure(
        "biped", "left", (128, 175), (114, 133),
        head=[(113, 130), (104, 105)],
        near_arm=[(114, 135), (136, 142), (132, 164)],
        far_arm=[(114, 135), (98, 153), (80, 140)],
        near_leg=[(128, 175), (102, 193), (106, 224)],
        far_leg=[(128, 175), (146, 201), (176, 194)],
    )  # fmt: skip


def horse():
    return stick_figure(
        "quadruped", "right", (95, 170), (155, 170),
        head=[(158, 166), (178, 135), (200, 148)],
        tail=[(90, 168), (76, 178), (70, 200)],
        near_fore_leg=[(150, 178), (151, 204), (150, 230)],
        far_fore_leg=[(158, 178), (161, 203), (162, 227)],
        near_hind_leg=[(93, 178), (86, 205), (88, 230)],
        far_hind_leg=[(102, 178), (99, 204), (104, 227)],
    )  # fmt: skip


def leaping_cat():
    """Only its near legs are drawn."""
    return stick_figure(
        "quadruped", "left", (155, 185), (100, 162),
        head=[(96, 158), (72, 142)],
        tail=[(160, 183), (182, 170), (188, 146)],
        fore_leg=[(100, 168), (78, 174), (60, 188)],
        hind_leg=[(156, 190), (172, 207), (180, 230)],
    )  # fmt: skip


def gull():
    return stick_figure(
        "bird", "right", (112, 190), (146, 182),
        head=[(150, 180), (172, 166)],
        tail=[(108, 190), (80, 192)],
        near_wing=[(134, 180), (120, 152), (96, 134)],
        far_wing=[(142, 178), (150, 150), (166, 128)],
        near_leg=[(120, 196), (116, 213), (120, 230)],
        far_leg=[(126, 196), (123, 213), (130, 229)],
    )  # fmt: skip


def fish():
    return stick_figure(
        "fish", "left", (150, 150), (105, 150),
        head=[(100, 150), (70, 152)],
        tail=[(155, 150), (195, 146)],
        fin_limb=[(115, 156), (126, 176)],
    )  # fmt: skip


PERFORMERS = {make.__name__: make for make in (child, runner, horse, leaping_cat, gull, fish)}
