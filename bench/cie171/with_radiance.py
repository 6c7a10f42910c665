"""A case as a .rad file, read with `rtrace -I`. Its units are taken as photometric ones, without the 179."""

import math
from pathlib import Path

import numpy as np

from bench.cie171.cases import Bulb, Case, Light, Panel, Result, Sun, sensor_lines
from bench.cie171.peers import ROUNDS, SMALL, all_sensors, paths_per_sensor, restate, summarise
from bench.peers.with_radiance import polygon
from bench.rtrace_agreement import CONVERGED, radiance

RAYS = 3e6  # for each case
SUN_DIAMETER = 0.1  # degrees


def words(*numbers: float) -> str:
    return " ".join(map(repr, numbers))


def describe_light(light: Light) -> str:
    match light:
        case Bulb():
            luminance = light.lumens / (math.pi * SMALL) ** 2
            shape = f"lamp sphere bulb 0 0 4 {words(*light.position, SMALL / 2)}\n"
        case Panel():
            luminance, shape = light.luminance, polygon("lamp", np.array(light.rectangle.corners))
        case Sun():
            luminance = light.lux / (math.pi * math.sin(math.radians(SUN_DIAMETER / 2)) ** 2)
            shape = f"lamp source sun 0 0 4 {words(*light.direction, SUN_DIAMETER)}\n"
        case _:
            raise ValueError(light)
    return f"void light lamp 0 0 3 {words(*[luminance] * 3)}\n{shape}"


def run_case(case: Case, folder: Path) -> list[Result]:
    case = restate(case)
    faces = [
        f"void plastic paint 0 0 5 {words(*[face.reflectance] * 3)} 0 0\n" + polygon("paint", np.array(face.corners))
        for face in case.surfaces
    ]
    (folder / "scene.rad").write_text(describe_light(case.light) + "".join(faces))
    (folder / "scene.oct").write_bytes(radiance("oconv", "scene.rad", folder=folder))

    def rtrace(repeats: int, *options: object) -> np.ndarray:
        text = sensor_lines(all_sensors(case)) * ROUNDS * repeats
        output = radiance("rtrace", *CONVERGED.split(), "-fad", "-I", *options, "scene.oct", text=text, folder=folder)
        return np.asarray(np.frombuffer(output).reshape(ROUNDS, repeats, -1, 3)[..., 1].mean(axis=1))

    paths = round(paths_per_sensor(case, RAYS))
    if not case.is_reflected:
        return summarise(case, rtrace(paths // 32, "-ab", 0))
    # With a least weight of 1 / paths, each goes on alone until roulette ends it. These lights are too small to jitter.
    total = rtrace(1, "-dj", 0, "-ab", 1000, "-ad", paths, "-lw", 1 / paths)
    return summarise(case, total - rtrace(1, "-dj", 0, "-ab", 0))
