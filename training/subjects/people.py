"""People, from life-like to a child's potato with limbs. The trunk is one unit long."""

import math
from dataclasses import dataclass

from shapely import Geometry

from training.dice import WHITE, Colour, Dice
from training.figure import Chain, Figure
from training.geometry import (
    along,
    curl,
    line,
    mix,
    oval,
    polygon,
    ragged,
    ray,
    rounded,
    tube,
    union,
    unit,
)

# For each of a limb's two bones, in degrees from hanging: forward, and out to the side.
LimbPose = tuple[float, float, float, float]


@dataclass(frozen=True)
class Build:
    head: float  # radius
    neck: float
    shoulders: float  # half width, as are the waist, the hips, the arm and the leg
    waist: float
    hips: float
    arm_length: float
    leg_length: float
    arm: float
    leg: float
    lifelike: bool


def _build(dice: Dice) -> Build:
    about = dice.about
    if dice.chance(0.5):
        bulk = about(1, 0.16)
        widths = (about(width * bulk, 0.08) for width in (0.36, 0.26, 0.31))
        lengths = dice(1.15, 1.45), dice(1.4, 1.9)
        head, neck = dice(0.2, 0.28), dice(0.06, 0.15)
        return Build(head, neck, *widths, *lengths, 0.085 * bulk, 0.15 * bulk, True)  # type: ignore[call-arg, arg-type]
    width = dice(0.24, 0.52)
    shoulders, waist, hips = (about(width, 0.15) for _ in range(3))
    return Build(
        head=dice.choice((dice(0.24, 0.4), dice(0.3, 0.8))),
        neck=dice(-0.05, 0.2),
        shoulders=shoulders,
        waist=waist,
        hips=hips,
        arm_length=dice(0.75, 1.5),
        leg_length=dice(0.6, 1.8),
        arm=dice(0.04, 0.14),
        leg=min(dice(0.06, 0.22), 0.48 * hips),
        lifelike=False,
    )


def _arm_pose(dice: Dice, front: bool) -> LimbPose:
    if not front:
        swing = dice.choice((dice(-20, 25), dice(-75, 75), dice(20, 170)))
        out = dice(3, 25)
        return swing, out, swing + dice.choice((dice(0, 30), dice(20, 120))), out
    out = dice.choice((dice(6, 25), dice(15, 50), dice(40, 105), dice(70, 165)))
    if dice.chance(0.12):  # a hand on the hip
        return 0, dice(30, 55), dice(0, 20), dice(-70, -25)
    bend = dice.choice((dice(-12, 12), dice(-25, 30), dice(-60, 110)))
    return dice(-10, 20), out, dice(-5, 35), out + bend


def _leg_poses(dice: Dice, front: bool) -> tuple[list[LimbPose], float]:
    """Both legs, and the trunk's forward lean."""

    def sagittal(thigh: float, bend: float) -> LimbPose:
        return thigh, dice(0, 8), thigh - bend, dice(-2, 5)

    def frontal(out: float, bend: float) -> LimbPose:
        return dice(0, 15), out, dice(-15, 0), out - bend

    if front:
        stand, squat, spread = dice(-2, 10), dice(25, 80), dice(8, 32)
        legs = dice.choice(
            [[frontal(stand, dice(-3, 5)) for _ in range(2)]] * 4
            + [
                [frontal(spread, dice(0, 15)) for _ in range(2)],
                [frontal(squat, squat + dice(-10, 35)) for _ in range(2)],
                [frontal(stand, dice(0, 15)), frontal(dice(15, 95), dice(0, 110))],
                [frontal(dice(-12, 45), dice(-10, 70)) for _ in range(2)],
            ]
        )
        return legs, 0
    seat = dice(65, 105)
    run = [sagittal(dice(25, 90), dice(10, 105)), sagittal(dice(-50, 5), dice(5, 100))], dice(0, 30)
    walk = [sagittal(dice(10, 35), dice(0, 25)), sagittal(dice(-25, 0), dice(0, 40))], dice(-3, 10)
    stand_still = [sagittal(dice(-7, 9), dice(0, 8)) for _ in range(2)], dice(-5, 8)
    sit = [sagittal(seat + dice(-12, 12), dice(60, 115)) for _ in range(2)], dice(-10, 30)
    leap = [sagittal(dice(-35, 110), dice(0, 115)) for _ in range(2)], dice(-20, 45)
    return dice.choice((run, run, walk, walk, stand_still, sit, leap))


def person(dice: Dice) -> Figure:
    return _Person(dice).figure


class _Person:
    def __init__(self, dice: Dice) -> None:
        self.dice, self.build = dice, _build(dice)
        build = self.build
        self.front = front = dice.chance(0.35 if build.lifelike else 0.78)
        yaw = math.radians(dice(-12, 18) if front else dice(45, 90))
        self.across, self.ahead = math.cos(yaw), math.sin(yaw)
        tumbles = build.lifelike and dice.chance(0.07)
        tilt = dice(-130, 80) if tumbles else dice.gauss(0, 4)
        self.figure = figure = Figure("biped", "front" if front else "right", tilt)
        self.skin, self.shirt, self.trousers = dice.skin(), dice.colour(), dice.colour()
        self.shoes, self.hair = dice.colour(), dice.colour()
        self.sleeve = dice.choice((0, dice(0.2, 0.45), dice(0.2, 0.6), 0.88, 0.88))
        self.trouser_leg = dice.choice((0, dice(0.25, 0.55), 0.95, 0.95, 0.95))
        if dice.chance(0.12):  # a bear, a robot or a monster
            self.shirt = self.trousers = self.shoes = self.skin = dice.colour()
            self.sleeve = self.trouser_leg = 0
        self.boxy = not build.lifelike and dice.chance(0.55)
        self.bendy = dice.chance(0.3)
        self.hand, self.foot = dice(0.9, 1.7), dice(0.12, 0.3)
        self.fingers = not build.lifelike and dice.chance(0.3)

        legs, lean = _leg_poses(dice, front)
        dice.shuffle(legs)
        arms = [_arm_pose(dice, front) for _ in range(2)]
        if front and dice.chance(0.5):
            arms[1] = (arms[0][0], arms[0][1] + dice(-8, 8), arms[0][2], arms[0][3] + dice(-8, 8))
        self.up = ray(180 - lean * self.ahead + dice.gauss(0, 4))
        self.right = 1j * self.up
        figure.joints |= {"hips": 0.05 * self.up, "chest": 0.8 * self.up, "neck": self.up}
        self.trunk = self._trunk()
        self._behind()
        if not front:
            self._arm(1, arms[1])
        self._leg(1, legs[1])
        self._leg(-1, legs[0])
        self._clothes()
        self._head()
        if front:
            self._arm(1, arms[1])
        self._arm(-1, arms[0])
        if dice.chance(0.15):
            self._prop()

    def _width(self, half_width: float) -> float:
        return half_width * math.hypot(self.across, 0.68 * self.ahead)

    def _trunk(self) -> Geometry:
        build, dice = self.build, self.dice
        if not build.lifelike and dice.chance(0.15):
            return oval(0.45 * self.up, 0.62, 1.25 * self._width(build.shoulders), self.up)
        rows = [(1.02, 0.3 * build.shoulders), (dice(0.9, 1), build.shoulders)]
        rows += [(0.7, 0.92 * build.shoulders), (0.35, build.waist), (0.05, build.hips)]
        rows += [(-0.12, build.hips)]
        sway = dice(-0.06, 0.06) * self.right
        sides = [
            [
                y * self.up + side * self._width(w) * self.right + sway * (0 < y < 0.8)
                for y, w in rows
            ]
            for side in (-1, 1)
        ]
        return polygon(sides[0] + sides[1][::-1], smooth=not self.boxy)

    def _limb(self, root: complex, side: int, pose: LimbPose, length: float) -> list[complex]:
        points = [root]
        for forward, out in (pose[:2], pose[2:]):
            sagittal, frontal = ray(forward), ray(out)
            x = side * frontal.real * self.across + sagittal.real * frontal.imag * self.ahead
            points.append(points[-1] + length / 2 * complex(x, sagittal.imag * frontal.imag))
        return points

    def _dressed_limb(
        self, joints: list[complex], radii: list[float], covered: float, cloth: Colour
    ) -> None:
        dice, figure = self.dice, self.figure
        path = rounded(joints) if self.bendy else along(joints, [0, 0.25, 0.5, 0.75, 1])
        joins = self.trunk & oval(joints[0], 2.6 * radii[0]) if dice.chance(0.8) else None
        if covered < 0.9:
            figure.add(tube(path, radii), self.skin, path, joins)
        if covered:
            shares = [covered * step / 4 for step in range(5)]
            loose = 1.15 if self.build.lifelike else 1.3
            cuff = loose * max(radii[round(covered * (len(radii) - 1))], 0.7 * radii[0])
            garment = tube(along(path, shares), [1.12 * radii[0], cuff], square=True)
            garment = union(garment, oval(joints[0], 1.1 * radii[0]))
            figure.add(garment, cloth, path if covered >= 0.9 else (), joins)
            if dice.chance(0.1):
                figure.pattern(dice, garment, 0.06)

    def _arm(self, side: int, pose: LimbPose) -> None:
        dice, build, figure = self.dice, self.build, self.figure
        inset = build.shoulders - 0.6 * build.arm
        root = (0.92 - build.arm) * self.up + side * inset * self.across * self.right
        joints = self._limb(root, side, pose, 0.9 * build.arm_length)
        profile = (1.15, 1.05, 0.8, 0.8, 0.5) if build.lifelike else (1.1, 1, 0.95, 0.85, 0.75)
        self._dressed_limb(joints, [build.arm * r for r in profile], self.sleeve, self.shirt)
        onward = unit(joints[2] - joints[1])
        size = 0.065 if build.lifelike else max(0.06, 0.8 * build.arm) * self.hand
        palm = joints[2] + 0.6 * size * onward
        if dice.chance(0.14):
            self._held(palm)
        hand = oval(palm, 1.3 * size, 0.9 * size, onward)
        if self.fingers:
            tips = (palm + 2 * size * onward * ray(90 + turn) for turn in (-70, -28, 0, 28, 55))
            hand = union(hand, *(tube([palm, tip], [0.27 * size]) for tip in tips))
        figure.add(hand, self.skin, [joints[2], palm + size * onward])
        middle = along(rounded(joints), [0.5])[0] if self.bendy else joints[1]
        far = side > 0 and not self.front
        figure.chains.append(Chain("fore", [root, middle, palm + 1.1 * size * onward], far))

    def _held(self, palm: complex) -> None:
        dice, figure, colour = self.dice, self.figure, self.dice.colour()
        direction = ray(dice.choice((180, dice(120, 240), dice(0, 360))))
        end = palm + dice(0.3, 1.2) * direction
        if dice.chance(0.25):  # a bag, a book or a ball
            figure.add(
                tube([palm + 0.1j, palm + 0.45j], [dice(0.12, 0.28)], dice.chance(0.6)), colour
            )
            return
        figure.add(tube([palm - dice(0.1, 0.9) ** 2 * direction, end], [dice(0.015, 0.05)]), colour)
        if dice.chance(0.4):
            figure.add(oval(end, dice(0.1, 0.3)), dice.colour())
        elif dice.chance(0.6):
            figure.add(tube([mix(palm, end, 0.3), end], [dice(0.06, 0.15)], True), dice.colour())

    def _leg(self, side: int, pose: LimbPose) -> None:
        dice, build, figure = self.dice, self.build, self.figure
        root = side * max(build.hips - 1.1 * build.leg, 0.5 * build.hips) * self.across * self.right
        joints = self._limb(root, side, pose, build.leg_length)
        profile = (1.1, 0.95, 0.62, 0.62, 0.33) if build.lifelike else (1, 0.92, 0.85, 0.78, 0.7)
        radii = [build.leg * r for r in profile]
        self._dressed_limb(joints, radii, self.trouser_leg, self.trousers)
        down = unit(joints[2] - joints[1])
        toward = side * dice(0.2, 1) if self.front else 1
        thickness = max(0.055, 0.8 * radii[-1])
        heel = joints[2] + 0.6 * thickness * down
        toe = heel + self.foot * (-1j * down * toward + dice(0, 0.5) * down)
        figure.add(tube([heel, toe], [1.15 * thickness, 0.8 * thickness]), self.shoes, [heel, toe])
        middle = along(rounded(joints), [0.5])[0] if self.bendy else joints[1]
        sole = mix(heel, toe, 0.4) + 0.7 * thickness * down
        figure.chains.append(Chain("hind", [root, middle, sole], side > 0 and not self.front))

    def _behind(self) -> None:
        """A cape, a scarf or a tail."""
        dice, figure = self.dice, self.figure
        if dice.chance(0.1):
            width, hem = self.build.shoulders + dice(0.05, 0.4), dice(-0.1, 0.9) * 1j
            hem -= self.ahead * dice(0.2, 0.8)
            corners = [self.up - 0.2, self.up + 0.2, hem + width, hem + 0.1j, hem - width]
            figure.add(polygon(corners), dice.colour(), ())
        elif self.shirt == self.skin and dice.chance(0.5):
            tail = curl(-0.8 * self.build.hips, dice(0.7, 1.4), dice(-110, -50), dice(-110, 20))
            figure.add(tube(tail, [dice(0.05, 0.2), 0.04]), self.skin, tail)
            figure.label("tail", tail)

    def _clothes(self) -> None:
        dice, build, figure = self.dice, self.build, self.figure
        thighs = union(*(part.area for part in figure.parts[-6:]))
        open_hem = thighs & oval(-0.1 * self.up, 1.3 * build.hips) if dice.chance(0.7) else None
        figure.add(self.trunk, self.trousers, [0, self.up], open_hem)
        top = self.trunk & oval(1.5 * self.up, dice(1.25, 1.6), 3, self.up)
        if dice.chance(0.3):
            share = dice.choice((dice(0.2, 0.6), dice(0.3, 0.7), dice(0.85, 1.02)))
            hems = [along(leg.points, [share])[0] for leg in figure.chains if leg.kind == "hind"]
            left, right = sorted(hems, key=lambda point: point.real)
            if abs(right - left) > 1.2:  # no long skirt spans a leap
                left, right = (0.3 * unit(hem) for hem in (left, right))
            flare = build.leg + dice(0.02, 0.4)
            train = dice(0, 1.3) * self.ahead * (share > 0.8)
            waist, width = dice(0.3, 0.7) * self.up, self._width(build.waist) * self.right
            corners = [waist - width, waist + width, right + flare, mix(left, right, 0.5) + 0.06j]
            skirt = polygon([*corners, left - flare - train]).convex_hull
            if dice.chance(0.5):
                top = union(self.trunk, skirt)
            else:
                figure.add(skirt, self.trousers)
            for _ in range(dice.choice((0, 0, 2, 4))):
                fold = mix(left - flare, right + flare, dice(0.1, 0.9))
                figure.mark(line([mix(waist, fold, 0.3), fold]) & skirt)
        if self.shirt != self.trousers or top.area > self.trunk.area:
            figure.add(top, self.shirt, None if top.area > self.trunk.area else ())
        if dice.chance(0.3):
            figure.pattern(dice, top, 0.07)
        if dice.chance(0.25):
            figure.mark(line([self.up, 0.1 * self.up]))
        if dice.chance(0.15):  # a sash
            sash = [0.95 * self.up - 0.25, 0.5 * self.up, dice(-0.3, 0.9) * self.up + 0.3]
            figure.mark(tube(rounded(sash), [dice(0.04, 0.2)]), dice.colour())

    def _head(self) -> None:
        dice, build, figure, size = self.dice, self.build, self.figure, self.build.head
        up = self.up * ray(90 + dice.gauss(0, 8))
        right, skull = 1j * up, self.up + build.neck * up
        centre, width = skull + 0.9 * size * up, size * dice(0.7, 0.85 if build.lifelike else 1.15)

        def at(x: float, y: float) -> complex:
            return centre + x * width * right + y * size * up

        hairdo = dice.choice(("none", "cap", "cap", "spiky", "long", "long", "bunches", "hat"))
        if hairdo == "long":
            drop, back = dice(1, 3.2) if build.lifelike else dice(0.8, 1.8), -0.7 * self.ahead
            locks = [
                at(-1.2, 1.25),
                at(1.2, 1.25),
                at(1.5 + 2 * back, -drop),
                at(back - 1.5, -drop),
            ]
            figure.add(polygon(locks, smooth=True), self.hair)
        neck = tube([0.97 * self.up, centre], [min(dice(0.07, 0.12), 0.5 * width)], square=True)
        figure.add(neck, self.skin, [self.up, skull])
        for side in (-1, 1):
            if hairdo == "bunches":  # or an animal's ears
                ear = oval(
                    at(side, dice(0.5, 0.9)), size * dice(0.3, 0.6), size * 0.3, ray(side * 140)
                )
                figure.add(ear, self.hair)
            elif self.front and hairdo != "long":
                figure.mark(oval(at(side, 0), 0.17 * size), self.skin)
        face = oval(centre, size, width, up)
        if self.boxy and dice.chance(0.2):
            face = tube([at(0, -1), at(0, 1)], [width], square=True)
        if not self.front:
            face = union(face, polygon([at(0.8, 0.2), at(1.25, -0.25), at(0.7, -0.8), centre]))
        figure.add(face, self.skin)
        if hairdo != "none":
            hair = oval(at(-0.1 * self.ahead, 0.15), 1.03 * size, 1.1 * width, up)
            hair = ragged(dice, hair, 0.15 * size, 12) if hairdo == "spiky" else hair
            figure.mark(hair - oval(at(0.6 * self.ahead, -0.5), size, 1.3 * width, up), self.hair)
        if hairdo == "hat":
            brim = tube([at(-1.5, 0.7), at(1.5, 0.7)], [0.09 * size])
            top = tube(
                [at(0, 0.7), at(0, dice(1.3, 2.2))], [width * 0.9, width * dice(0, 0.9)], True
            )
            figure.add(union(brim, top), dice.colour())
        turn, cartoon = 0.6 * self.ahead, not build.lifelike and dice.chance(0.4)
        for x in (-0.38, 0.38) if self.front else (0,):
            figure.eye(dice, at(turn + x, 0.08), 0.085 * size, cartoon)
        mouth = [at(turn - 0.35, -0.42), at(turn, -dice(0.45, 0.8)), at(turn + 0.35, -0.42)]
        figure.mark(line(rounded(mouth)))
        if dice.chance(0.5):
            figure.mark(line([at(turn, 0), at(turn + 0.12, -0.25), at(turn - 0.05, -0.28)]))
        figure.joints |= {"skull": skull, "crown": at(0, 1.05), "nose": at(1.1 * self.ahead, -0.2)}

    def _prop(self) -> None:
        """Something that is grouped with the figure, and is no limb of it."""
        dice, figure = self.dice, self.figure
        floor = max(leg.points[-1].imag for leg in figure.chains) + 0.05
        kind, x = dice.choice(("ground", "pole", "desk", "guitar", "ball")), dice(-0.9, 0.9)
        if kind == "ground":
            y = (floor + dice.choice((0, dice(0, 0.7)))) * 1j
            figure.stroke(y - dice(0.5, 1.3), y + dice(0, 0.1) * 1j, y + dice(0.5, 1.3))
        elif kind == "pole":
            figure.stroke(complex(x, floor), complex(x + dice(-0.3, 0.3), dice(-2, 0)))
        elif kind == "desk":
            figure.add(tube([x - 0.6, x + 0.6], [dice(0.03, 0.1)], True), dice.colour())
            for side in (-0.5, 0.5):
                figure.stroke(x + side, complex(x + side * dice.sign(), floor))
        elif kind == "guitar":
            neck = tube([0, ray(dice(100, 140))], [0.04])
            figure.add(union(oval(-0.1, 0.33, 0.24, ray(120)), neck), dice.colour())
        else:
            figure.add(oval(complex(x, floor - 0.2), dice(0.15, 0.35)), WHITE)
