"""The cases, and their answers in closed form. Metres, with z up. Needs only the standard library."""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement, product

Vector = tuple[float, float, float]
UP: Vector = (0, 0, 1)
DOWN: Vector = (0, 0, -1)
NORTH: Vector = (0, 1, 0)
REFLECTANCES = (0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
GAUSS_POINTS = 12  # along each side of a face


def add(a: Vector, b: Vector, times: float = 1) -> Vector:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def unit(a: Vector) -> Vector:
    return add((0, 0, 0), a, 1 / math.hypot(*a))


@dataclass(frozen=True)
class Sensor:
    position: Vector
    normal: Vector
    weight: float = 1


@dataclass(frozen=True)
class Rectangle:
    corner: Vector
    across: Vector
    up: Vector
    reflectance: float = 0

    @property
    def normal(self) -> Vector:
        return unit(cross(self.across, self.up))

    @property
    def area(self) -> float:
        return math.hypot(*cross(self.across, self.up))

    @property
    def corners(self) -> list[Vector]:
        return [self.at(*shares) for shares in ((0, 0), (1, 0), (1, 1), (0, 1))]

    def at(self, across: float, up: float) -> Vector:
        return add(add(self.corner, self.across, across), self.up, up)

    def form_factor(self, sensor: Sensor) -> float:
        """Lambert's formula, for a rectangle that is wholly above the sensor's horizon."""
        rays = [unit(add(corner, sensor.position, -1)) for corner in self.corners]
        pairs = zip(rays, rays[1:] + rays[:1], strict=True)
        return abs(sum(math.acos(dot(a, b)) * dot(unit(cross(a, b)), sensor.normal) for a, b in pairs)) / math.tau


@dataclass(frozen=True)
class Bulb:
    position: Vector
    lumens: float  # the same in every direction


@dataclass(frozen=True)
class Downlight:
    position: Vector
    candela: float  # straight down, and falling by the cosine


@dataclass(frozen=True)
class Panel:
    centre: Vector
    side: float  # of a square that faces down
    luminance: float

    @property
    def rectangle(self) -> Rectangle:
        return Rectangle(add(self.centre, (self.side, self.side, 0), -0.5), (0, self.side, 0), (self.side, 0, 0))


@dataclass(frozen=True)
class Sun:
    elevation: float  # degrees, in the south
    lux: float

    @property
    def direction(self) -> Vector:
        return 0, -math.cos(math.radians(self.elevation)), math.sin(math.radians(self.elevation))


Light = Bulb | Downlight | Panel | Sun


@dataclass(frozen=True)
class Reading:
    sensors: list[Sensor]  # whose illuminances are weighted and summed
    exact: float


@dataclass(frozen=True)
class Case:
    name: str
    light: Light
    surfaces: list[Rectangle]
    readings: list[Reading]
    is_reflected: bool = False  # only reflected light counts; otherwise every surface is black
    unit: str = "lx"

    def scale(self, reading: Reading) -> float:
        """What an error is a share of: the exact value or, where that is 0, the least other one or else 1 lx."""
        return reading.exact or min((other.exact for other in self.readings if other.exact), default=1)


@dataclass(frozen=True)
class Result:
    value: float
    noise: float  # its standard error


def box(corner: Vector, size: Vector, reflectance: float = 0) -> list[Rectangle]:
    """Its faces, which look inwards."""
    x, y, z = (size[0], 0, 0), (0, size[1], 0), (0, 0, size[2])
    faces = []
    for across, up, depth in ((x, y, z), (y, z, x), (z, x, y)):
        faces += [Rectangle(corner, across, up, reflectance), Rectangle(add(corner, depth), up, across, reflectance)]
    return faces


def gauss_legendre(count: int) -> list[tuple[float, float]]:
    """Places and weights on 0..1, by Newton's method."""
    nodes = []
    for i in range(count):
        x, slope = math.cos(math.pi * (i + 0.75) / (count + 0.5)), 0.0
        for _ in range(8):
            below, value = 1.0, x
            for degree in range(2, count + 1):
                below, value = value, ((2 * degree - 1) * x * value - (degree - 1) * below) / degree
            slope = count * (x * value - below) / (x * x - 1)
            x -= value / slope
        nodes.append(((1 - x) / 2, 1 / ((1 - x * x) * slope * slope)))
    return nodes


def on_wall(count: int) -> list[Sensor]:
    return [Sensor((2, 0, 2.75 - i / 2), NORTH) for i in range(count)]


def on_level(count: int, height: float, normal: Vector) -> list[Sensor]:
    return [Sensor((2, 0.25 + i / 2, height), normal) for i in range(count)]


ROOM = box((0, 0, 0), (4, 4, 3))
CEILING_PANEL = Panel((2, 2, 3), 1, 1000)


def point_source() -> Case:
    places = combinations_with_replacement((0, 0.5, 1, 1.5), 2)
    readings = [Reading([Sensor((x, y, 0), UP)], 9000 / (9 + x * x + y * y) ** 2) for y, x in places]
    return Case(
        "5.2 point source", Downlight((0, 0, 3), 1000), [Rectangle((-2, -2, 0), (4, 0, 0), (0, 4, 0))], readings
    )


def area_source() -> Case:
    exitance, panel = math.pi * CEILING_PANEL.luminance, CEILING_PANEL.rectangle
    readings = [Reading([sensor], exitance * panel.form_factor(sensor)) for sensor in on_wall(6) + on_level(8, 0, UP)]
    return Case("5.3 area source", CEILING_PANEL, ROOM, readings)


def flux_conservation(name: str, light: Light, lumens: float) -> Case:
    nodes = gauss_legendre(GAUSS_POINTS)
    sensors = [
        Sensor(face.at(across, up), face.normal, face.area * weight * other_weight)
        for face, (across, weight), (up, other_weight) in product(ROOM, nodes, nodes)
    ]
    return Case(f"5.4 flux, {name}", light, ROOM, [Reading(sensors, lumens)], unit="lm")


def reflection() -> Case:
    sun, floor = Sun(35, 1000), Rectangle((0, 0, 0), (4, 0, 0), (0, 4, 0), 0.3)
    exitance = floor.reflectance * sun.lux * dot(sun.direction, floor.normal)
    readings = [Reading([sensor], exitance * floor.form_factor(sensor)) for sensor in on_wall(5) + on_level(8, 3, DOWN)]
    return Case("5.6 reflection", sun, [floor], readings, is_reflected=True)


def obstruction() -> Case:
    sun, wall = Sun(60, 1000), Rectangle((0, 4, 0), (4, 0, 0), (0, 0, 3), 0.6)
    exitance = wall.reflectance * sun.lux * dot(sun.direction, wall.normal)
    readings = []
    for sensor in on_wall(6) + on_level(5, 0, UP):
        _, y, z = sensor.position
        hidden = max(0, *(z + (1 - z) * (4 - y) / (edge - y) for edge in (2.5, 2.7)))  # by the block's top edges
        strip = Rectangle((0, 4, hidden), (4, 0, 0), (0, 0, 3 - hidden))
        readings.append(Reading([sensor], exitance * strip.form_factor(sensor) if hidden < 3 else 0))
    return Case("5.7 obstruction", sun, [wall, *box((0, 2.5, 0), (4, 0.2, 1))], readings, is_reflected=True)


def interreflection(reflectance: float) -> Case:
    """By symmetry an eighth of a face stands for the whole cube. Its points are dealt out among all six faces."""
    bulb, faces = Bulb((2, 2, 2), 10000), box((0, 0, 0), (4, 4, 4), reflectance)
    pairs = combinations_with_replacement(gauss_legendre(GAUSS_POINTS)[: GAUSS_POINTS // 2], 2)
    sensors = [
        Sensor(faces[i % 6].at(across, up), faces[i % 6].normal, (4 if across == up else 8) * weight * other_weight)
        for i, ((across, weight), (up, other_weight)) in enumerate(pairs)
    ]
    mean = bulb.lumens / 96 * reflectance / (1 - reflectance)
    return Case(f"5.8 reflectance {reflectance:g}", bulb, faces, [Reading(sensors, mean)], is_reflected=True)


CASES = [
    point_source(),
    area_source(),
    flux_conservation("point", Bulb((2, 2, 1.5), 10000), 10000),
    flux_conservation("panel", CEILING_PANEL, math.pi * CEILING_PANEL.luminance),
    reflection(),
    obstruction(),
    *map(interreflection, REFLECTANCES),
]


def sensor_lines(sensors: list[Sensor]) -> str:
    return "".join(" ".join(map(repr, sensor.position + sensor.normal)) + "\n" for sensor in sensors)
