"""A case in Mitsuba 3, which has no point sensor: its lights are sampled, and its path tracer given rays, from here."""

import math
from pathlib import Path
from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np

from bench.cie171.cases import Bulb, Case, Light, Panel, Rectangle, Result, Sun
from bench.cie171.peers import ROUNDS, all_sensors, paths_per_sensor, restate, summarise
from bench.peers.with_mitsuba import placed

RAYS = 1.5e7  # for each case


def grey(value: float) -> dict[str, Any]:
    return {"type": "rgb", "value": value}


def describe_face(face: Rectangle) -> dict[str, Any]:
    place = placed(np.array(face.at(0.5, 0.5)), np.array([face.across, face.up, face.normal]), [0.5, 0.5, 1])
    return {"type": "rectangle", "to_world": place, "bsdf": {"type": "diffuse", "reflectance": grey(face.reflectance)}}


def describe_light(light: Light) -> dict[str, Any]:
    match light:
        case Bulb():
            return {"type": "point", "position": list(light.position), "intensity": grey(light.lumens / (4 * math.pi))}
        case Panel():
            return describe_face(light.rectangle) | {"emitter": {"type": "area", "radiance": grey(light.luminance)}}
        case Sun():
            return {"type": "directional", "direction": [-x for x in light.direction], "irradiance": grey(light.lux)}
        case _:
            raise ValueError(light)


def run_round(case: Case, scene: Any, seed: int) -> np.ndarray:
    sensors = all_sensors(case)
    side = math.isqrt(round(paths_per_sensor(case, RAYS)))
    sampler = mi.load_dict({"type": "independent"})
    sampler.seed(seed, len(sensors) * side**2)
    number = dr.arange(mi.UInt32, len(sensors) * side**2)
    steps, squares = dr.opaque(mi.UInt32, side), dr.opaque(mi.UInt32, side**2)  # so that one kernel serves all cases
    stratified = (mi.Point2f(number % steps, number // steps % steps) + sampler.next_2d()) / mi.Float(steps)
    point = dr.zeros(mi.Interaction3f)
    point.p = dr.gather(mi.Point3f, mi.Float(np.ravel([s.position for s in sensors]).astype("f")), number // squares)
    point.n = dr.gather(mi.Normal3f, mi.Float(np.ravel([s.normal for s in sensors]).astype("f")), number // squares)
    if case.is_reflected:  # the lights of these cases have no size, so no ray meets them
        ray = point.spawn_ray(mi.Frame3f(point.n).to_world(mi.warp.square_to_cosine_hemisphere(stratified)))
        lux = math.pi * scene.integrator().sample(scene, sampler, mi.RayDifferential3f(ray))[0].y
    else:
        towards, weight = scene.sample_emitter_direction(point, stratified, test_visibility=True)
        lux = weight.y * dr.maximum(dr.dot(towards.d, point.n), 0)
    return np.asarray(np.array(lux).reshape(len(sensors), -1).mean(axis=1, dtype=float))


def run_case(case: Case, _folder: Path) -> list[Result]:
    mi.set_variant("llvm_ad_rgb")
    case = restate(case)
    faces = {f"face_{i}": describe_face(face) for i, face in enumerate(case.surfaces)}
    integrator = {"type": "path", "max_depth": -1}
    scene = mi.load_dict({"type": "scene", "integrator": integrator, "light": describe_light(case.light), **faces})
    return summarise(case, np.array([run_round(case, scene, seed) for seed in range(ROUNDS)]))
