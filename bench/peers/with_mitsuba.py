"""Mitsuba 3. The first argument names the variant."""

import sys
from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np

from bench.peers.scene import Lamp, Light, Panel, Scene, Sun, frame
from bench.peers.worker import Job, Render, serve

SUN_DISTANCE = 1e6  # m: far enough that light varies by under 0.01% over a scene


def best_settings(job: Job) -> dict[str, Any]:
    """From trials of all five samplers, 1 to 16 light samples, BSDF samples, and roulette from each depth."""
    return {
        "sampler": "multijitter",  # the orthogonal and low-discrepancy ones come close
        "emitter_samples": job.pick(atrium=2, hall=8, studio=16, grove=2),  # the path tracer always takes one
        "bsdf_samples": 0,
        "rr_depth": job.pick(atrium=5, hall=6, studio=3, grove=3),
    }


def placed(centre: np.ndarray, axes: np.ndarray, scale: Any) -> Any:
    matrix = np.eye(4)
    matrix[:3] = np.column_stack([axes.T * scale, centre])
    return mi.ScalarTransform4f(matrix.tolist())


def register_lamps(lamps: list[Lamp], light_samples: int) -> None:
    """Mitsuba has no photometric light, so this adds one. The LLVM variant compiles it into its kernel."""
    positions = mi.Float(np.array([lamp.position for lamp in lamps], np.float32).ravel())
    candela = mi.Float(np.array([lamp.candela for lamp in lamps], np.float32).ravel())
    candela /= light_samples  # the direct integrator sums a point light's samples, where it averages any other's
    angles = len(lamps[0].candela)

    class Lamps(mi.Emitter):  # type: ignore[misc]
        """All in one emitter, which favours near lamps: far less noisy than Mitsuba's even choice."""

        def __init__(self, properties: Any) -> None:
            super().__init__(properties)
            self.m_flags = mi.EmitterFlags.DeltaPosition

        def sample_direction(self, point: Any, sample: Any, active: Any = True) -> Any:
            weights = [dr.rcp(dr.squared_norm(mi.Point3f(lamp.position.tolist()) - point.p)) for lamp in lamps]
            total = sum(weights)
            chosen, below = mi.UInt32(0), mi.Float(0)
            for weight in weights[:-1]:
                below += weight
                chosen += dr.select(below < sample.x * total, mi.UInt32(1), mi.UInt32(0))
            ray = dr.zeros(mi.DirectionSample3f)
            ray.p = dr.gather(mi.Point3f, positions, chosen)
            ray.dist = dr.norm(ray.p - point.p)
            ray.d = (ray.p - point.p) / ray.dist
            ray.pdf, ray.delta, ray.time, ray.emitter = 1, True, point.time, mi.EmitterPtr(self)
            place = dr.safe_acos(ray.d.y) * ((angles - 1) / np.pi)
            step = dr.minimum(mi.UInt32(place), angles - 2)
            ends = [dr.gather(mi.Float, candela, chosen * angles + step + end) for end in (0, 1)]
            return ray, mi.Color3f(dr.lerp(*ends, place - mi.Float(step)) * total)

        def pdf_direction(self, *_: Any) -> Any:
            return mi.Float(0)

        def eval(self, *_: Any) -> Any:
            return mi.Color3f(0)

    mi.register_emitter("lamps", Lamps)


def describe(lights: list[Light], light_samples: int) -> dict[str, Any]:
    black = {"type": "diffuse", "reflectance": 0.0}
    match lights:
        case [Sun() as sun]:  # as a distant disc, since the directional emitter has no size
            radius = float(np.tan(np.radians(sun.diameter / 2)))
            place = placed(SUN_DISTANCE * sun.to_sun, frame(-sun.to_sun), SUN_DISTANCE * radius)
            emitter = {"type": "area", "radiance": {"type": "rgb", "value": sun.illuminance / (np.pi * radius**2)}}
            return {"type": "disk", "to_world": place, "emitter": emitter, "bsdf": black}
        case [Panel() as panel]:
            texels = mi.Bitmap(panel.luminance.astype(np.float32))
            texture = {"type": "bitmap", "bitmap": texels, "filter_type": "nearest", "raw": True}
            place = placed(panel.centre, panel.axes, [panel.width / 2, panel.height / 2, 1])
            emitter = {"type": "area", "radiance": texture}
            return {"type": "rectangle", "to_world": place, "emitter": emitter, "bsdf": black}
        case _:
            register_lamps([light for light in lights if isinstance(light, Lamp)], light_samples)
            return {"type": "lamps"}


def prepare(job: Job, scene: Scene) -> Render:
    settings = best_settings(job) | job.changes
    mi.set_variant(sys.argv[1])
    mi.set_log_level(mi.LogLevel.Error)
    dr.set_thread_count(job.threads)
    if job.bounces == 0:
        integrator = {"type": "direct"} | {key: settings[key] for key in ("emitter_samples", "bsdf_samples")}
    else:
        integrator = {"type": "path", "max_depth": job.bounces + 2, "rr_depth": settings["rr_depth"]}
    diffuse = {"type": "diffuse", "reflectance": {"type": "rgb", "value": scene.albedo}}
    surface = {"face_normals": True, "bsdf": {"type": "twosided", "bsdf": diffuse}}
    camera = {
        "type": "perspective",
        "fov": scene.fov,
        "fov_axis": "y",
        "to_world": placed(scene.eye, scene.eye_axes, [-1, 1, -1]),
        "film": {"type": "hdrfilm", "width": scene.width, "height": scene.height, "rfilter": {"type": "box"}},
        "sampler": {"type": settings["sampler"]},
    }
    mesh = {"type": "ply", "filename": str(scene.mesh), **surface}
    light = describe(scene.lights, 1 if job.bounces else settings["emitter_samples"])
    loaded = mi.load_dict({"type": "scene", "integrator": integrator, "camera": camera, "mesh": mesh, "light": light})

    def render(samples: int) -> tuple[np.ndarray, float]:
        if dr.is_jit_v(mi.Float):
            np.array(mi.render(loaded, spp=samples))  # compiles the kernel for this count
        start = job.now()
        return np.array(mi.render(loaded, spp=samples))[::-1], job.now() - start

    return render


if __name__ == "__main__":
    serve(prepare)
