"""The generator's only source of chance."""

import colorsys
import random

Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)
INK: Colour = (35, 32, 35)


class Dice(random.Random):
    def __call__(self, low: float, high: float) -> float:
        return self.uniform(low, high)

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def about(self, value: float, spread: float = 0.2) -> float:
        return value * self.lognormvariate(0, spread)

    def sign(self) -> int:
        return self.choice((-1, 1))

    def offset(self, deviation: float) -> complex:
        return complex(self.gauss(0, deviation), self.gauss(0, deviation))

    def colour(self) -> Colour:
        if self.chance(0.15):
            return _from_hsv(self(0, 1), self(0, 0.2), self(0.15, 1))
        hue = self(0, 0.14) if self.chance(0.3) else self(0, 1)
        return _from_hsv(hue, self(0.25, 0.95), self(0.4, 1) ** 0.6)

    def skin(self) -> Colour:
        natural = _from_hsv(self(0.02, 0.1), self(0.15, 0.6), self(0.4, 1) ** 0.4)
        return self.choice((natural, natural, WHITE, self.colour()))


def shaded(colour: Colour, factor: float) -> Colour:
    red, green, blue = (min(255, round(channel * factor)) for channel in colour)
    return red, green, blue


def _from_hsv(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = (round(255 * c) for c in colorsys.hsv_to_rgb(hue, saturation, value))
    return red, green, blue
