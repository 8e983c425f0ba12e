"""Animals on four legs. From hips to chest is one unit, before foreshortening."""

from dataclasses import dataclass, replace

import numpy as np
from shapely import Geometry

from training.dice import INK, WHITE, Dice, shaded
from training.figure import Chain, ChainKind, Figure
from training.geometry import (
    along,
    chain,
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


@dataclass(frozen=True)
class Species:
    girth: float  # radius, as are the leg, the head, the muzzle and the tail
    leg_length: float
    leg: float
    neck_length: float
    head: float
    snout_length: float  # in head radii
    muzzle: float  # likewise
    tail_length: float
    tail: float
    ears: str
    extras: tuple[str, ...] = ("",)


SPECIES = {
    "dog": Species(0.26, 0.72, 0.06, 0.42, 0.2, 1.5, 0.5, 0.6, 0.055, "pointed"),
    "hound": Species(0.27, 0.6, 0.07, 0.4, 0.24, 1.4, 0.6, 0.55, 0.045, "hanging"),
    "fox": Species(0.23, 0.62, 0.05, 0.36, 0.19, 1.7, 0.25, 0.85, 0.12, "pointed"),
    "cat": Species(0.24, 0.65, 0.06, 0.33, 0.2, 0.75, 0.55, 0.95, 0.05, "pointed"),
    "kitten": Species(0.3, 0.55, 0.08, 0.36, 0.33, 0.6, 0.5, 0.9, 0.06, "pointed"),
    "lion": Species(0.28, 0.72, 0.08, 0.35, 0.23, 1, 0.65, 0.9, 0.025, "round", ("", "ruff")),
    "horse": Species(0.29, 1.1, 0.045, 0.72, 0.16, 2.5, 0.6, 0.8, 0.09, "pointed", ("mane",)),
    "deer": Species(0.26, 1.05, 0.035, 0.6, 0.14, 2, 0.45, 0.2, 0.05, "long", ("antlers", "horns")),
    "cow": Species(0.37, 0.72, 0.065, 0.42, 0.21, 1.6, 0.75, 0.7, 0.02, "long", ("horns", "")),
    "sheep": Species(0.4, 0.65, 0.045, 0.42, 0.19, 1.4, 0.55, 0.2, 0.06, "long", ("wool", "horns")),
    "giraffe": Species(0.34, 1.25, 0.06, 1.6, 0.19, 1.8, 0.65, 0.65, 0.025, "long", ("horns",)),
    "camel": Species(0.32, 1.15, 0.05, 0.9, 0.15, 2, 0.65, 0.5, 0.03, "round", ("hump",)),
    "elephant": Species(0.54, 0.85, 0.16, 0.45, 0.4, 0.6, 0.6, 0.6, 0.025, "fan", ("trunk",)),
    "pig": Species(0.44, 0.5, 0.09, 0.38, 0.3, 1.2, 0.55, 0.3, 0.02, "pointed", ("", "tusk")),
    "bear": Species(0.42, 0.68, 0.13, 0.42, 0.27, 1.2, 0.5, 0.1, 0.06, "round"),
    "rabbit": Species(0.42, 0.45, 0.07, 0.4, 0.3, 0.9, 0.55, 0.15, 0.11, "tall"),
    "mouse": Species(0.34, 0.33, 0.04, 0.35, 0.25, 1.6, 0.2, 1.2, 0.02, "round"),
    "lizard": Species(0.2, 0.42, 0.06, 0.35, 0.17, 2.2, 0.55, 1.2, 0.16, "", ("spikes", "")),
    "dinosaur": Species(0.36, 0.75, 0.1, 0.7, 0.24, 1.1, 0.7, 1.2, 0.22, "", ("spikes", "")),
    "turtle": Species(0.3, 0.4, 0.1, 0.55, 0.19, 0.8, 0.7, 0.25, 0.06, "", ("shell",)),
}
_SIZES = ("girth", "leg_length", "leg", "neck_length", "head", "snout_length", "muzzle", "tail")
_POSES = ("stand", "walk") * 4 + ("leap", "rear", "sit") * 3 + ("gallop", "graze") * 2


def quadruped(dice: Dice) -> Figure:
    return _Animal(dice).figure


class _Animal:
    def __init__(self, dice: Dice) -> None:
        self.dice, self.figure = dice, Figure("quadruped", tilt=dice.gauss(0, 5))
        self.naive = dice.chance(0.27)  # as a child draws: straight legs in a row, a big head
        self.pose = pose = dice.choice(("stand",) * 4 + ("walk",) if self.naive else _POSES)
        nimble = ("dog", "hound", "fox", "cat", "cat", "cat", "cat", "kitten", "rabbit")
        is_nimble = pose in ("rear", "sit") or dice.chance(0.6 if pose == "leap" else 0.1)
        grazers = ("horse", "deer", "cow", "sheep", "sheep", "pig", "hound")
        kind = SPECIES[
            dice.choice(nimble if is_nimble else grazers if pose == "graze" else list(SPECIES))
        ]
        spread = 0.2 if self.naive else 0.11
        kind = replace(kind, **{name: dice.about(getattr(kind, name), spread) for name in _SIZES})  # type: ignore[arg-type]
        if self.naive:
            kind = replace(kind, head=kind.head * dice(1, 1.5), leg=max(kind.leg, dice(0.04, 0.1)))
        self.kind, self.extra, self.fur = kind, dice.choice(kind.extras), dice.colour()
        self.leg_colour = dice.colour() if dice.chance(0.15) else self.fur
        self.hoof = dice.choice((self.leg_colour, self.leg_colour, INK, dice.colour()))
        self.toe = dice.choice((dice(0, 0.7), dice(0.6, 1.6)))
        pitches = {"leap": dice(-25, 45), "rear": dice(50, 88), "sit": dice(45, 88)}
        pitches["graze"] = dice(-22, 3)
        self.pitch = pitches.get(pose, dice(-6, 8))
        self.ahead = ray(90 + self.pitch)
        self.length = dice(0.6, 0.9) if dice.chance(0.2) else dice(0.92, 1.15)
        self.chest = self.length * self.ahead
        self.figure.joints |= {"hips": 0, "chest": self.chest}
        self.trunk, self.begs = self._trunk(), dice.chance(0.25)
        self.stagger = dice(0.2, 0.34) * self.length if self.naive else dice(0.06, 0.27)
        self.stagger_sign, self.phase = dice.sign(), dice(0, 2 * np.pi)
        self._tail()
        if dice.chance(0.88):
            if dice.chance({"sit": 0.3, "rear": 0.65, "leap": 0.6}.get(pose, 1)):
                self._leg("hind", far=True)
            self._leg("fore", far=True)
        self._body()
        self._leg("hind", far=False)
        self._leg("fore", far=False)
        if self.extra == "shell":
            dome = oval(self.chest / 2 + 0.15j, 0.85, dice(0.55, 0.85)) - oval(3.15j + 0.5, 9, 3)
            self.figure.pattern(dice, self.figure.add(dome, dice.colour()), 0.13)
        self._head()
        if dice.chance(0.06):
            floor = 1j * max(limb.points[-1].imag for limb in self.figure.chains)
            self.figure.stroke(floor - dice(0.2, 0.8), floor + dice(1.2, 1.8))

    def _trunk(self) -> Geometry:
        dice, girth = self.dice, self.kind.girth
        down = 1j * self.ahead
        if self.naive and dice.chance(0.35):
            return oval(self.chest / 2, self.length / 2 + 1.1 * girth, 1.2 * girth, self.ahead)
        if self.naive and dice.chance(0.5):
            ends = [-0.4 * girth * self.ahead, self.chest + 0.4 * girth * self.ahead]
            return tube(ends, [0.6 * girth], square=True).buffer(0.4 * girth)
        spine = rounded([0, self.chest / 2 + dice(-0.1, 0.12) * down, self.chest])
        rump = dice(1.1, 1.4) if self.pose == "sit" else dice(0.85, 1.1)
        return tube([*spine[::2], self.chest], [girth * rump, girth * dice(0.8, 1.12), girth])

    def _body(self) -> None:
        dice, figure, girth, trunk = self.dice, self.figure, self.kind.girth, self.trunk
        back = -1j * self.ahead
        if self.extra == "hump":
            humps = dice.choice(([0.5], [0.2, 0.75]))
            bumps = (oval(self.chest * at + girth * back, 0.23, 0.3) for at in humps)
            trunk = union(trunk, *bumps, fillet=0.1)
        if self.extra == "wool":
            trunk = ragged(dice, trunk, 0.07, 16, smooth=True)
        if self.extra == "spikes":
            colour, height = dice.colour(), dice(0.1, 0.3)
            for at in np.linspace(0, 1, dice.randint(4, 7)):
                base = self.chest * at + 0.8 * girth * back
                figure.mark(
                    polygon([base - 0.1, base + (height + 0.05) * back, base + 0.1]), colour
                )
        behind = union(*(part.area for part in figure.parts)) if dice.chance(0.4) else None
        figure.add(trunk, self.fur, None if self.naive else [0, self.chest], behind)
        if dice.chance(0.4):
            figure.pattern(dice, trunk, 0.075)

    def _leg_angles(self, fore: bool, far: bool) -> tuple[float, float, float]:
        """Of its three bones, in degrees forward from hanging."""
        dice, pose = self.dice, self.pose
        if pose == "sit" and not fore:
            return dice(60, 90), dice(-70, -40), dice(80, 95)
        if pose in ("gallop", "leap", "rear"):
            gathered = pose == "gallop" and self.phase > 4
            if fore:
                swing = dice(-40, 10) if gathered else dice(35, 100) + dice(0, 0.9) * self.pitch
                fold = dice.choice((0.3, 1))
                return swing, swing - fold * dice(-30, 50), swing - fold * dice(-30, 110)
            swing = (
                dice(-10, 25) if pose == "rear" else dice(10, 45) if gathered else dice(-70, -10)
            )
            return swing + 22, swing - 35, swing + dice(-20, 15)
        swing, lift = dice.gauss(0, 6), 0.0
        if pose == "walk":
            phase = self.phase + np.pi * far + dice(1.5, 3) * fore
            swing, lift = dice(15, 32) * np.sin(phase), max(0, np.cos(phase)) ** 2 * dice(0, 75)
        crook = dice(0, 0.3) if self.naive else dice(0.5, 1.2)
        if fore:
            return swing + 0.6 * lift - 5 * crook, swing + 0.2 * lift, swing - lift
        return swing + 16 * crook + 0.3 * lift, swing - 32 * crook, swing - 0.4 * lift

    def _leg(self, kind: ChainKind, far: bool) -> None:
        dice, species, figure, fore = self.dice, self.kind, self.figure, kind == "fore"
        inward = -1 if fore else 1
        shift = self.stagger * inward * (far == (self.stagger_sign * inward > 0 or self.naive))
        root = self.chest * fore + shift - 0.05 * inward + 0.55j * species.girth
        if self.pose in ("leap", "rear", "sit") and (far or fore):
            belly = 1j * self.ahead if fore else 1j
            root = self.chest * fore + 0.5 * species.girth * belly + dice.offset(0.07 * far)
        length = species.leg_length * dice(1.03, 1.13) * (0.95 if far else 1)
        if self.pose == "sit" and fore and not self.begs:
            length = 0.2 + species.girth - root.imag
        upper, lower, foot = self._leg_angles(fore, far)
        if self.pose == "sit" and fore and self.begs:
            upper, lower, foot = dice(30, 70), dice(70, 130), dice(20, 140)
        joints = chain(root, (0.36 * length, upper), (0.3 * length, lower), (0.3 * length, foot))
        radius = species.leg
        thigh = (
            dice(1, 1.6) * radius if self.naive else max(radius, species.girth * dice(0.3, 0.45))
        )
        thigh *= 1 if fore or self.naive else 1.45
        path = rounded(joints)[::2].tolist() + joints[-1:] if dice.chance(0.5) else joints
        leg = tube(path, [thigh, 0.35 * thigh + 0.8 * radius, radius, 0.9 * radius], self.naive)
        if not self.naive and not far:
            leg = union(leg, tube([root - 0.5j * species.girth, root], [1.15 * thigh, thigh]))
        colour = shaded(self.leg_colour, 0.8) if far and self.phase < 2 else self.leg_colour
        seam = self.trunk if dice.chance(0.55) else self.trunk - oval(root + 0.2j, 0.4, 0.3)
        figure.add(leg, colour, [self.chest * fore, *path], None if far else seam)
        toe = joints[-1] + self.toe * radius * ray(foot + 80)
        paw = tube([joints[-1], toe + 1e-3], [radius, 0.85 * radius])
        figure.add(paw, self.hoof, (), leg if self.hoof == self.leg_colour else None)
        tip = mix(joints[-1], toe, 0.5) + 0.7 * radius * ray(foot)
        figure.chains.append(Chain(kind, [root, along(path, [0.56])[0], tip], far))

    def _tail(self) -> None:
        dice, kind, figure = self.dice, self.kind, self.figure
        if dice.chance(0.06):
            return
        root = -0.85 * kind.girth * self.ahead * ray(90 - dice(5, 40) + 0.6 * self.pitch)
        length, heavy = dice.about(kind.tail_length), kind.tail > 0.13
        if heavy or self.pose == "sit":
            path = curl(root, length, dice(-100, -60), dice(-40, 25), dice(-70, 20))
        elif dice.chance(0.12):  # curled over the back
            path = curl(root, 1.5 * length, dice(-130, -90) + self.pitch, -130, dice(-220, -80))
        elif dice.chance(0.5):
            path = curl(root, length, dice(-85, -35), dice(15, 55), dice(-70, 15))
        else:
            path = curl(root, length, dice(-160, -70), dice(-90, 30), dice(-110, 70))
        bushy = [0.5 * kind.tail, 1.2 * kind.tail, 1.1 * kind.tail, 0.015]
        radii = [kind.tail, 0.02] if heavy else bushy if kind.tail > 0.07 else [kind.tail]
        colour = dice.colour() if dice.chance(0.25) else self.fur
        figure.add(tube(path, radii), colour, path)
        if kind.tail < 0.035 and dice.chance(0.7):
            figure.add(oval(path[-1], 0.1, 0.05, unit(path[-1] - path[-2])), dice.colour())
        if length > 0.28:
            figure.label("tail", path)

    def _head(self) -> None:
        dice, kind, figure, size = self.dice, self.kind, self.figure, self.kind.head
        rise = dice(150, 178) if kind.neck_length > 0.85 else dice(100, 165)
        rise = max(rise, 85 + self.pitch + dice(0, 45))
        if self.extra in ("trunk", "shell"):
            rise = dice(95, 130)
        grazes = self.pose == "graze"
        rise = dice(35, 85) if grazes else rise
        base = self.chest + 0.55 * kind.girth * ray(rise)
        centre = self.chest + (kind.neck_length + 0.4 * size) * ray(rise)
        thick = min(0.8 * kind.girth, dice(0.9, 1.5) * size)
        neck = tube([self.chest + 0.1 * ray(rise), centre], [thick, min(thick, 0.72 * size)])
        if self.extra == "mane":
            crest = ray(rise + 90)
            mane = tube([base + thick * crest, centre + 0.7 * size * crest], [dice(0.05, 0.11)])
            figure.add(ragged(dice, mane, 0.03, 12), dice.colour(), ())
        figure.add(neck, self.fur, [self.chest, centre], self.trunk)
        if self.extra == "ruff":
            ruff = oval(centre + 0.3j * size, size * dice(1.5, 2), size * dice(1.6, 2.4))
            figure.add(ragged(dice, ruff, 0.05, 14, dice.chance(0.5)), dice.colour())
        frontal = not grazes and dice.chance(0.45 if self.naive or kind.snout_length < 1 else 0.12)
        looks = dice(-15, 20) if frontal else dice(5, 45) if grazes else dice(45, 105)
        if not frontal and not grazes and self.pitch > 30:
            looks += dice(0, 45)
        forward = ray(looks)
        top = -forward if frontal else -1j * forward
        reach = size * (min(0.6 * kind.snout_length, 1.1) if frontal else kind.snout_length)
        muzzle, radius = centre + reach * forward - 0.15 * size * top, size * min(kind.muzzle, 0.85)
        skull = oval(centre, size, size * dice(0.9, 1.1))
        snout = tube([centre, muzzle], [size * dice(0.65, 0.95), radius])
        colour = dice.colour() if dice.chance(0.2) else self.fur
        self._headgear(centre, top, frontal)
        joins = neck if colour == self.fur and not frontal and dice.chance(0.8) else None
        figure.add(union(skull, snout, fillet=0.05), colour, None, joins)
        nose = muzzle + radius * forward * (0.5 if frontal else 0.9)
        if self.extra == "trunk":
            trunk = curl(
                muzzle, dice(0.6, 1.1), looks - dice(10, 50), dice(-50, 40), dice(-90, 130)
            )
            figure.add(tube(trunk, [0.5 * size, 0.25 * size, 0.17 * size]), colour, trunk, skull)
            nose = along(trunk, [0.75])[0]
        elif dice.chance(0.4):
            figure.mark(oval(muzzle, radius, 1.1 * radius, forward), dice.colour())
        if self.extra in ("trunk", "tusk"):
            figure.mark(tube(curl(muzzle, size, dice(60, 150), 60), [0.15 * size, 0.01]), WHITE)
        for side in (-1, 1) if frontal else (-1,):
            flap = centre + side * 0.8 * size * 1j * top - 0.25 * size * top
            if kind.ears in ("fan", "hanging"):
                width = size * (dice(0.55, 0.85) if kind.ears == "fan" else 0.33)
                figure.add(oval(flap, dice(0.75, 1.1) * size, width, top), shaded(colour, 0.85))
        cartoon = self.naive and dice.chance(0.5)
        for x in (-0.4, 0.4) if frontal else (0.35,):
            figure.eye(dice, centre + size * top * (0.2 + 1j * x), 0.1 * size, cartoon)
        figure.mark(oval(muzzle + 0.6 * radius * forward * (not frontal), 0.15 * size))
        figure.mark(line([muzzle - 0.5 * radius * top + k * radius * 1j * top for k in (-1, 0.6)]))
        nape = mix(base, centre, max(0.4, 1 - 0.7 * size / max(abs(centre - base), 1e-3)))
        figure.joints |= {"neck": base, "skull": nape, "nose": nose, "crown": centre + size * top}

    def _headgear(self, centre: complex, top: complex, frontal: bool) -> None:
        """Ears, horns and antlers, which lie behind the head."""
        dice, figure, size = self.dice, self.figure, self.kind.head
        ears = {"pointed": (0.75, 0.36, 0.03), "round": (0.3, 0.3, 0.33), "long": (1, 0.3, 0.1)}
        ears["tall"] = (2, 0.3, 0.15)
        horn_length, horn_turn, horn_colour = dice(0.8, 2.8), dice(-30, 90), dice.colour()
        for lean in (-38, 38) if frontal else (dice(25, 55), dice(-10, 15)):
            outward = top * ray(90 + lean)
            if self.extra in ("horns", "antlers"):
                degrees = 90 - np.degrees(np.angle(top)) + lean / 2
                length = size * horn_length * (1.7 if self.extra == "antlers" else 1)
                horn = curl(
                    centre + 0.7 * size * outward, length, degrees, horn_turn * np.sign(lean)
                )
                tines = [curl(at, length / 3, degrees + dice(-70, 70), 20) for at in horn[1:-1]]
                branches = [horn, *tines] if self.extra == "antlers" else [horn]
                area = union(*(tube(branch, [0.17 * size, 0.07 * size]) for branch in branches))
                figure.add(area, horn_colour, horn)
            if self.kind.ears in ears:
                length, width, point = (size * each for each in ears[self.kind.ears])
                outward *= ray(90 + lean * (self.kind.ears == "long"))
                path = [centre + (0.75 * size + length * step / 2) * outward for step in range(3)]
                figure.add(tube(path, [width, 0.55 * width + 0.45 * point + 0.01, point]), self.fur)
