"""A case as a JSON scene, read with `lightproof measure`. Needs only the standard library."""

import csv
import json
import math
import subprocess
from pathlib import Path
from typing import Any

from bench.cie171.cases import Bulb, Case, Downlight, Light, Panel, Reading, Result, Sun, sensor_lines

LIMIT = 0.001  # of the error, as a share of the closed form
NOISE = LIMIT / 5  # the standard error that is aimed for


def describe_light(light: Light, folder: Path) -> dict[str, Any]:
    match light:
        case Bulb():
            return {"type": "omni", "position": light.position, "flux": light.lumens}
        case Downlight():
            angles = " ".join(map(str, range(91)))
            candela = " ".join(f"{light.candela * math.cos(math.radians(angle)):.6f}" for angle in range(91))
            head = "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 91 1 1 2 0 0 0\n1 1 0"
            (folder / "cosine.ies").write_text(f"{head}\n{angles}\n0\n{candela}\n")
            return {"type": "omni", "position": light.position, "ies": "cosine.ies"}
        case Panel():
            size = {"width": light.side, "height": light.side}
            return {"type": "rect", "position": light.centre, "luminance": light.luminance, **size}
        case Sun():
            return {"type": "sun", "to_sun": light.direction, "illuminance": light.lux, "angular_diameter": 0}


def write_scene(case: Case, folder: Path) -> Path:
    scene = {
        "up": "z",
        "materials": {
            str(face.reflectance): {"type": "diffuse", "color": [face.reflectance] * 3} for face in case.surfaces
        },
        "shapes": [
            {"type": "polygon", "points": face.corners, "material": str(face.reflectance)} for face in case.surfaces
        ],
        "lights": [describe_light(case.light, folder)],
    }
    (folder / "scene.json").write_text(json.dumps(scene))
    return folder / "scene.json"


def measure(program: Path, scene: Path, reading: Reading, *options: object) -> Result:
    command = [str(word) for word in (program, "measure", scene, "--quiet", *options)]
    output = subprocess.run(command, input=sensor_lines(reading.sensors), text=True, stdout=subprocess.PIPE, check=True)
    rows = list(zip(reading.sensors, csv.DictReader(output.stdout.splitlines()), strict=True))
    return Result(
        sum(sensor.weight * float(row["value"]) for sensor, row in rows),
        math.hypot(*(sensor.weight * float(row["std_error"]) for sensor, row in rows)),
    )


def take_reading(program: Path, scene: Path, case: Case, reading: Reading, seed: int) -> Result:
    direct = measure(program, scene, reading, "--bounces", 0) if case.is_reflected else Result(0, 0)
    # The noise of several sensors partly cancels, and --precision is a share of all the light, direct too.
    weights = [sensor.weight for sensor in reading.sensors]
    share = case.scale(reading) / (case.scale(reading) + direct.value)
    precision = NOISE * share * (sum(weights) / math.hypot(*weights) if case.is_reflected else 1)
    total = measure(program, scene, reading, "--precision", precision, "--seed", seed)
    return Result(total.value - direct.value, math.hypot(total.noise, direct.noise))


def run_case(program: Path, case: Case, folder: Path, seed: int = 0) -> list[Result]:
    scene = write_scene(case, folder)
    return [take_reading(program, scene, case, reading, seed) for reading in case.readings]


def is_within_limit(case: Case, results: list[Result]) -> bool:
    pairs = zip(case.readings, results, strict=True)
    return all(abs(result.value - reading.exact) <= LIMIT * case.scale(reading) for reading, result in pairs)
