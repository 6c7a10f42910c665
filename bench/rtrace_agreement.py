"""Hold Lightproof to Radiance's rtrace, on seeded random .rad scenes and on skies from gensky.

Needs pyradiance, which holds Radiance's programs. Exits with 1 if a reading is past its limit.
It takes about a quarter of an hour of CPU time.
"""

import argparse
import importlib.util
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

LUMENS_PER_WATT = 179
# No caching, clamping, thresholds or bounce limit; Russian roulette ends the paths.
CONVERGED = "-aa 0 -ab 100 -as 0 -ad 256 -lr 0 -lw 2e-3 -dt 0 -dc 1 -dj 1 -ds .1 -dr 0 -st 0 -u+ -w -h"
FUNCTIONS = """
side(x, y, z) = x*NxP + y*NyP + z*NzP;
lobe(x, y, z) = .3 + sq(x*Dx + y*Dy + z*Dz + 2*RdotP*side(x, y, z)) / 4;
stripes = .7 + .3*sin(5*Px + 3*Pz);
beam = .2 + sq(sq(Rdot));
open = A10 * sq(RdotP);
sheen = .1 + .3*sq(1 - RdotP);
"""
SKY_DOMES = """
skyfunc glow sky_glow 0 0 4 .9 .95 1.1 0
sky_glow source sky 0 0 4 0 0 1 180
skyfunc glow ground_glow 0 0 4 1.2 1 .7 0
ground_glow source ground 0 0 4 0 0 -1 180
"""
Vector = tuple[float, float, float]
Table = NDArray[np.float64]


def radiance(*command: object, text: str = "", folder: Path | None = None) -> bytes:
    """What one of Radiance's programs prints."""
    words = [str(radiance_home() / "bin" / str(command[0])), *map(str, command[1:])]
    return subprocess.run(words, input=text.encode(), cwd=folder, stdout=subprocess.PIPE, check=True).stdout


def radiance_home() -> Path:
    package = importlib.util.find_spec("pyradiance")
    if not package or not package.origin:
        sys.exit("pyradiance is missing; install the packages in tools.txt")
    home = Path(package.origin).parent
    os.environ["RAYPATH"] = f".:{home / 'lib'}"
    return home


@dataclass
class Case:
    name: str
    text: str
    rays: list[tuple[float, ...]]
    quantity: str
    limit: float


class Builder:
    """Writes primitives whose numbers are drawn from ranges."""

    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        self.text = ""

    def add(self, head: str, *reals: float | tuple[float, float], strings: str = "") -> None:
        values = [self.random.uniform(*real) if isinstance(real, tuple) else real for real in reals]
        self.text += f"{head} {len(strings.split())} {strings} 0 {len(values)} {' '.join(map(repr, values))}\n"

    def material(self, head: str, *reals: float | tuple[float, float], strings: str = "") -> None:
        self.add(head, *[(0.25, 0.7)] * 3, *reals, strings=strings)

    def polygon(self, material: str, *points: Vector) -> None:
        self.add(f"{material} polygon face", *(value for point in points for value in point))

    def room(self, floor: str, window: str | None) -> None:
        """4 x 3 x 2.5 m, with a window in the south wall."""
        self.material("void plastic wall", 0, 0)
        plan = [(0.0, 0.0), (4.0, 0.0), (4.0, 3.0), (0.0, 3.0)]
        self.polygon(floor, *[(x, y, 0.0) for x, y in plan])
        self.polygon("wall", *[(x, y, 2.5) for x, y in plan])
        for (x, y), (next_x, next_y) in zip(plan, plan[1:] + plan[:1], strict=True):
            outline = [(x, y, 0.0), (next_x, next_y, 0.0), (next_x, next_y, 2.5), (x, y, 2.5)]
            if window and y == next_y == 0:
                left, right = self.random.uniform(0.2, 0.8), self.random.uniform(3.2, 3.8)
                hole = [(left, 0.0, 0.5), (left, 0.0, 2.3), (right, 0.0, 2.3), (right, 0.0, 0.5)]
                outline += [outline[0], *hole, hole[0]]
                self.polygon(window, *hole)
            self.polygon("wall", *outline)

    def furniture(self, *materials: str) -> None:
        """All below 1 m."""
        ball, post, bowl, table = materials
        self.add(f"{ball} sphere ball", (0.6, 1), (2, 2.4), 0.45, (0.3, 0.4))
        self.add(f"{post} cylinder post", (1.6, 2), 2.3, 0.1, (2, 2.4), 2.5, 0.8, (0.1, 0.2))
        self.add(f"{bowl} cup bowl", 3.2, 2.2, 0.1, (3, 3.3), (2, 2.4), 0.7, (0, 0.2), (0.3, 0.5))
        self.add(f"{table} ring table", (1.5, 2.5), 1, 0.7, (-0.2, 0.2), (-0.2, 0.2), 1, (0, 0.2), (0.5, 0.7))

    def panel(self, material: str) -> None:
        x, y = self.random.uniform(1, 2), self.random.uniform(1, 1.5)
        self.polygon(material, (x, y, 2.45), (x, y + 0.6, 2.45), (x + 1, y + 0.6, 2.45), (x + 1, y, 2.45))

    def sky(self, kind: str) -> None:
        when = self.random.randint(3, 9), self.random.randint(1, 28), self.random.uniform(10, 14)
        self.text += radiance("gensky", *when, kind).decode() + SKY_DOMES

    def rays(self, count: int, rise: tuple[float, float]) -> list[tuple[float, ...]]:
        between = self.random.uniform
        places = [(between(0.4, 3.6), between(0.4, 2.6), between(1.1, 1.7)) for _ in range(count)]
        return [(*place, between(-1, 1), between(-1, 1), between(*rise)) for place in places]


def glazed_room(scene: Builder) -> None:
    scene.sky("+s")
    scene.add("void glass pane", *[(0.6, 0.96)] * 3)
    scene.add("void glass tinted", *[(0.3, 0.9)] * 3, (1.3, 1.8))
    scene.material("void plastic floor", (0.02, 0.06), 0)
    scene.room("floor", "pane")
    scene.polygon("pane", (0, -0.05, 0), (4, -0.05, 0), (4, -0.05, 2.5), (0, -0.05, 2.5))
    scene.furniture("tinted", "wall", "floor", "tinted")


def shiny_room(scene: Builder) -> None:
    scene.add("void light lamp", *[(20, 60)] * 3)
    scene.material("void plastic satin", (0.02, 0.1), (0.05, 0.2))
    scene.material("void metal brushed", (0.6, 0.95), (0.1, 0.25))
    scene.material("void metal polished", (0.6, 0.95), 0)
    scene.add("void glass pane", *[(0.6, 0.96)] * 3)
    scene.room("satin", None)
    scene.panel("lamp")
    scene.furniture("polished", "brushed", "brushed", "pane")


def translucent_room(scene: Builder) -> None:
    scene.sky("-c")
    scene.add("void trans frosted", *[(0.7, 0.9)] * 3, (0, 0.05), (0.1, 0.2), (0.6, 0.9), (0.3, 0.7))
    scene.add("void trans voile", *[(0.7, 0.9)] * 3, (0.02, 0.05), 0, (0.5, 0.9), (0.3, 0.7))
    scene.add("void light lamp", *[(5, 10)] * 3)
    scene.room("wall", "frosted")
    scene.polygon("voile", (0.1, 0.2, 0.1), (2, 0.2, 0.1), (2, 0.2, 2.4), (0.1, 0.2, 2.4))
    scene.panel("lamp")
    scene.furniture("voile", "wall", "frosted", "voile")


def function_room(scene: Builder) -> None:
    scene.sky("-i")
    scene.add("void brightfunc striped", strings="stripes functions.cal -rz 20 -s 1.5")
    scene.add("void brightfunc beamed", strings="beam functions.cal")
    scene.add("beamed light lamp", *[(20, 40)] * 3)
    scene.material("striped plasfunc floor", (0.1, 0.4), strings="lobe functions.cal")
    scene.material("void metfunc foil", (0.4, 0.9), strings="lobe functions.cal")
    scene.material("void transfunc cloth", (0, 0.2), (0.3, 0.7), (0.2, 0.8), strings="lobe functions.cal")
    ideal = "sheen sheen sheen open open .8*open"
    scene.add("void BRTDfunc shade", *[(0.02, 0.15)] * 9, (0.5, 0.7), strings=f"{ideal} lobe 0 lobe functions.cal")
    scene.room("floor", "shade")
    scene.panel("lamp")
    scene.furniture("foil", "floor", "cloth", "shade")


def lamp_room(scene: Builder) -> None:
    scene.add("void light bulb", *[(3000, 6000)] * 3)
    scene.add("void spotlight spot", *[(2e4, 4e4)] * 3, (50, 90), (-0.1, 0.1), (-0.1, 0.1), (-0.4, -0.2))
    scene.add("void glow ember", *[(2, 6)] * 3, 0)
    scene.room("wall", None)
    scene.add("bulb sphere bulb", (1, 3), (1, 2), 2.2, 0.02)
    scene.add("spot sphere spot", (1, 3), (1, 2), 2.3, 0.01)
    scene.furniture("ember", "ember", "ember", "ember")


ROOMS: tuple[Callable[[Builder], None], ...] = (glazed_room, shiny_room, translucent_room, function_room, lamp_room)


def make_cases(seed: int) -> list[Case]:
    cases = []
    for kind in ("+s", "-s", "-c", "-u", "+i"):
        scene = Builder(f"{seed} {kind}")
        scene.sky(kind)
        cases.append(Case(f"gensky {kind}", scene.text, scene.rays(8, (-0.5, 1.5)), "illuminance", 0.01))
    for fill in ROOMS:
        scene = Builder(f"{seed} {fill.__name__}")
        fill(scene)
        cases.append(Case(fill.__name__, scene.text, scene.rays(3, (-1, 1)), "illuminance", 0.005))
        cases.append(Case(fill.__name__, scene.text, scene.rays(3, (-2, -0.3)), "luminance", 0.005))
    return cases


def ask_rtrace(folder: Path, ray: tuple[float, ...], quantity: str, precision: float) -> tuple[Table, float]:
    """The mean of repeated rays, and its standard error as a share of the brightest channel."""
    options = [*CONVERGED.split(), "-fad", *["-I"] * (quantity == "illuminance")]
    values, count = np.empty((0, 3)), 200
    while True:
        line = " ".join(map(str, ray)) + "\n"
        output = radiance("rtrace", *options, "scene.oct", text=line * count, folder=folder)
        values = np.vstack([values, LUMENS_PER_WATT * np.frombuffer(output).reshape(-1, 3)])
        error = float(values.std(axis=0).max() / np.sqrt(len(values)) / values.mean(axis=0).max())
        if error <= precision:
            return values.mean(axis=0), error
        count = int(len(values) * min(1.2 * (error / precision) ** 2 - 1, 8)) + 1


def run_case(case: Case, program: Path, folder: Path, precision: float) -> bool:
    (folder / "functions.cal").write_text(FUNCTIONS)
    (folder / "scene.rad").write_text(case.text)
    (folder / "scene.oct").write_bytes(radiance("oconv", "scene.rad", folder=folder))
    points = "".join(" ".join(map(str, ray)) + "\n" for ray in case.rays)
    command = [str(program), "measure", "scene.rad", "--quantity", case.quantity, "--precision", str(precision)]
    output = subprocess.run(command, input=points, text=True, cwd=folder, stdout=subprocess.PIPE, check=True).stdout
    ours = np.loadtxt(output.splitlines(), delimiter=",", skiprows=1)[:, 6:9]
    answers = [ask_rtrace(folder, ray, case.quantity, precision) for ray in case.rays]
    theirs = np.array([mean for mean, _ in answers])
    gaps = (ours - theirs) / theirs.max(axis=1, keepdims=True)
    worst, noise = np.abs(gaps).max(), max(error for _, error in answers)
    cells = f"{case.name} | {case.quantity} | {len(ours)} | {worst:.2%} | {gaps.mean():+.2%} | {noise:.2%}"
    print(f"| {cells} | {case.limit:.1%}{'' if worst <= case.limit else ', not met'} |", flush=True)
    return bool(worst <= case.limit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=lambda text: Path(text).resolve(), help="such as build/lightproof")
    parser.add_argument("--seed", type=int, default=1, help="of the scenes")
    parser.add_argument("--only", default="", help="the scenes whose names hold this")
    parser.add_argument("--precision", type=float, default=0.001, help="the standard error that both programs aim for")
    options = parser.parse_args()
    print("| Scene | Quantity | Points | Worst channel | Mean | rtrace's noise | Limit |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        cases = [case for case in make_cases(options.seed) if options.only in case.name]
        results = [run_case(case, options.program, Path(folder), options.precision) for case in cases]
    sys.exit(0 if results and all(results) else 1)


if __name__ == "__main__":
    main()
