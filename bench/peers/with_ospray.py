"""OSPRay 3, through its C interface."""

import ctypes
from collections.abc import Iterator
from ctypes import c_void_p as Handle
from typing import Any

import numpy as np

from bench.peers.scene import Lamp, Light, Panel, Scene, Sun, read_mesh
from bench.peers.worker import Job, Render, serve

# From OSPEnums.h.
BOOL, INT, UINT, VEC3UI, FLOAT, VEC3F = 250, 4000, 4500, 4502, 6000, 6002
DATA, GEOMETRIC_MODEL, INSTANCE, LIGHT, MATERIAL = (0x8000000 + offset for offset in (100, 104, 108, 109, 110))
RGBA32F, COLOR_CHANNEL, TASK_FINISHED = 3, 1, 100000
BOX_FILTER, RADIANCE, IRRADIANCE, SCALE = (np.uint32(value) for value in (1, 0, 1, 4))

Object = tuple[int, Handle]  # with its type


def best_settings(job: Job) -> dict[str, Any]:
    """From trials of 1 light sample to one for every light, and of roulette. The scivis renderer is slower."""
    if job.bounces == 0:
        return {"lightSamples": job.pick(atrium=2, hall=32, studio=15, grove=2)}
    return {
        "lightSamples": job.pick(atrium=1, hall=32, studio=4, grove=1),
        "limitIndirectLightSamples": False,  # with one light sample after a bounce, the hall takes 7 times as long
        "roulettePathLength": job.pick(atrium=5, hall=5, studio=2, grove=3),
    }


class Library:
    def __init__(self, threads: int) -> None:
        self.c = ctypes.CDLL("libospray.so")
        self.shared: list[np.ndarray] = []  # OSPRay reads these in place
        arguments = (ctypes.c_char_p * 3)(b"", b"--osp:num-threads=%d" % threads, b"--osp:log-level=warning")
        if self.c.ospInit(ctypes.byref(ctypes.c_int(len(arguments))), arguments):
            raise RuntimeError("OSPRay did not start")

    def call(self, name: str, *arguments: Any) -> Handle:
        function = self.c[f"osp{name}"]
        function.restype = Handle
        return Handle(function(*arguments))

    def data(self, kind: int, items: np.ndarray) -> Object:
        self.shared.append(items)
        sizes = map(ctypes.c_int64, (len(items), 0, 1, 0, 1, 0))
        return DATA, self.call("NewSharedData", Handle(items.ctypes.data), kind, *sizes, None, None)

    def objects(self, kind: int, handles: list[Handle]) -> Object:
        return self.data(kind, np.array([handle.value for handle in handles], np.uintp))

    def new(self, name: str, argument: bytes | Handle | None, /, **parameters: Any) -> Handle:
        handle = self.call(f"New{name}", argument)
        for key, value in parameters.items():
            if isinstance(value, tuple):
                kind, memory = value[0], np.array(value[1].value, np.uintp)
            elif isinstance(value, int | np.uint32):
                kind, memory = {bool: BOOL, int: INT, np.uint32: UINT}[type(value)], np.array(value, np.int32)
            else:
                kind, memory = VEC3F if np.ndim(value) else FLOAT, np.array(value, np.float32)
            self.call("SetParam", handle, key.encode(), kind, Handle(memory.ctypes.data))
        self.call("Commit", handle)
        return handle


def describe(osp: Library, light: Light) -> Iterator[tuple[bytes, dict[str, Any]]]:
    match light:
        case Sun():
            amount = {"intensity": float(light.illuminance), "intensityQuantity": IRRADIANCE}
            yield b"distant", {"direction": -light.to_sun, "angularDiameter": light.diameter, **amount}
        case Lamp():
            cone = {"direction": [0, -1, 0], "c0": [1, 0, 0], "openingAngle": 360.0, "penumbraAngle": 0.0}
            profile = osp.data(FLOAT, light.candela.astype(np.float32))
            amount = {"intensityDistribution": profile, "intensityQuantity": SCALE}
            yield b"spot", {"position": light.position, **cone, **amount}
        case Panel():
            for cell in light.cells():
                across, up = cell.width * cell.axes[0], cell.height * cell.axes[1]
                shape = {"position": cell.centre - (across + up) / 2, "edge1": across, "edge2": up}
                yield b"quad", {**shape, "color": cell.luminance[0, 0], "intensityQuantity": RADIANCE}


def prepare(job: Job, scene: Scene) -> Render:
    settings = best_settings(job) | job.changes
    osp = Library(job.threads)
    vertices, triangles = read_mesh(scene.mesh)
    arrays = {"vertex.position": osp.data(VEC3F, vertices), "index": osp.data(VEC3UI, triangles)}
    material = osp.new("Material", b"obj", kd=scene.albedo)
    model = osp.new("GeometricModel", osp.new("Geometry", b"mesh", **arrays), material=(MATERIAL, material))
    instance = osp.new("Instance", osp.new("Group", None, geometry=osp.objects(GEOMETRIC_MODEL, [model])))
    lights = [osp.new("Light", kind, **details) for light in scene.lights for kind, details in describe(osp, light)]
    world = osp.new("World", None, instance=osp.objects(INSTANCE, [instance]), light=osp.objects(LIGHT, lights))
    view = {"position": scene.eye, "direction": -scene.eye_axes[2], "up": scene.eye_axes[1]}
    camera = osp.new("Camera", b"perspective", fovy=float(scene.fov), aspect=scene.width / scene.height, **view)
    fixed = {"pixelFilter": BOX_FILTER, "minContribution": 0.0, "maxPathLength": job.bounces + 1}

    def render(samples: int) -> tuple[np.ndarray, float]:
        renderer = osp.new("Renderer", b"pathtracer", pixelSamples=samples, **fixed | settings)
        film = osp.call("NewFrameBuffer", scene.width, scene.height, RGBA32F, COLOR_CHANNEL)
        osp.call("Commit", film)
        start = job.now()
        osp.call("Wait", osp.call("RenderFrame", film, renderer, camera, world), TASK_FINISHED)
        seconds = job.now() - start
        pixels = ctypes.cast(osp.call("MapFrameBuffer", film, COLOR_CHANNEL), ctypes.POINTER(ctypes.c_float))
        return np.ctypeslib.as_array(pixels, (scene.height, scene.width, 4))[..., :3].copy(), seconds

    return render


if __name__ == "__main__":
    serve(prepare)
