"""What the other renderers share: a case as they can hold it, and readings from their rounds."""

from dataclasses import replace

import numpy as np

from bench.cie171.cases import Case, Downlight, Panel, Result, Sensor

ROUNDS = 16  # independent estimates of each reading, whose spread gives its noise
SMALL = 0.01  # m across, for a light that stands in for a point: this errs by about 0.001%


def restate(case: Case) -> Case:
    """A downlight becomes a small panel. Neither takes a light flush with a surface, so the black ceiling goes."""
    light = case.light
    if isinstance(light, Downlight):
        light = Panel(light.position, SMALL, light.candela / SMALL**2)
    height = light.centre[2] if isinstance(light, Panel) else None
    surfaces = [face for face in case.surfaces if any(corner[2] != height for corner in face.corners)]
    return replace(case, light=light, surfaces=surfaces)


def all_sensors(case: Case) -> list[Sensor]:
    return [sensor for reading in case.readings for sensor in reading.sensors]


def summarise(case: Case, lux: np.ndarray) -> list[Result]:
    """From a row for each round, with a column for each of all_sensors."""
    weighted = lux * [sensor.weight for sensor in all_sensors(case)]
    ends = np.cumsum([len(reading.sensors) for reading in case.readings])
    rounds = [part.sum(axis=1) for part in np.split(weighted, ends[:-1], axis=1)]
    return [Result(float(values.mean()), float(values.std(ddof=1) / np.sqrt(len(values)))) for values in rounds]


def paths_per_sensor(case: Case, rays: float) -> float:
    """In one round, so that the whole case takes about that many rays."""
    reflectance = min(face.reflectance for face in case.surfaces)
    return rays * (1 - reflectance) / ROUNDS / len(all_sensors(case))
