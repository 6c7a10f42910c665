"""Read what make_scenes.py writes, for the peers. It is no reader of scenes in general."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image


def unit(vector: Any) -> np.ndarray:
    return np.asarray(np.divide(vector, np.linalg.norm(vector)))


def frame(back: Any) -> np.ndarray:
    """Right, up and back, as rows, for an upright thing whose back is that way."""
    right = unit(np.cross([0, 1, 0], back))
    return np.array([right, np.cross(unit(back), right), unit(back)])


@dataclass
class Sun:
    to_sun: np.ndarray
    illuminance: float  # lux
    diameter: float  # degrees


@dataclass
class Lamp:
    position: np.ndarray
    candela: np.ndarray  # at even steps from straight down to straight up


@dataclass
class Panel:
    centre: np.ndarray
    axes: np.ndarray  # right, up and the emitting side, as rows
    width: float
    height: float
    luminance: np.ndarray  # (rows from the bottom, columns, 3)

    def cells(self) -> Iterator["Panel"]:
        """A panel of one colour for each texel: how a renderer without textured lights is given the same light."""
        rows, columns, _ = self.luminance.shape
        width, height = self.width / columns, self.height / rows
        for row, column in np.ndindex(rows, columns):
            offset = np.array([(column + 0.5 - columns / 2) * width, (row + 0.5 - rows / 2) * height, 0])
            texel = self.luminance[row : row + 1, column : column + 1]
            yield replace(self, centre=self.centre + offset @ self.axes, width=width, height=height, luminance=texel)


Light = Sun | Lamp | Panel


@dataclass
class Scene:
    mesh: Path
    albedo: list[float]
    lights: list[Light]
    eye: np.ndarray
    eye_axes: np.ndarray  # right, up and back, as rows
    fov: float  # degrees, vertical
    width: int
    height: int


def read_mesh(path: Path) -> tuple[np.ndarray, np.ndarray]:
    header, _, body = path.read_bytes().partition(b"end_header\n")
    count = int(header.split(b"element vertex")[1].split()[0])
    vertices = np.frombuffer(body, "<f4", 3 * count).reshape(-1, 3)
    faces = np.frombuffer(body, [("corners", "u1"), ("index", "<i4", 3)], offset=vertices.nbytes)
    return vertices, np.ascontiguousarray(faces["index"])


def read_texels(path: Path) -> np.ndarray:
    """Linear values, with each block of one colour as one texel, which spares the peers work."""
    codes = np.asarray(Image.open(path))[::-1]
    steps = [np.flatnonzero(np.diff(codes, axis=axis).any((1 - axis, 2))) + 1 for axis in (0, 1)]
    down, across = (np.gcd.reduce([size, *step]) for size, step in zip(codes.shape, steps, strict=False))
    encoded = codes[::down, ::across] / 255
    return np.asarray(np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4))


def read_light(light: dict[str, Any], folder: Path) -> Light:
    if light["type"] == "sun":
        return Sun(unit(light["to_sun"]), light["illuminance"], light["angular_diameter"])
    position = np.array(light["position"], float)
    if light["type"] == "omni":
        return Lamp(position, np.array((folder / light["ies"]).read_text().splitlines()[-1].split(), float))
    texels = read_texels(folder / light["texture"]) if "texture" in light else np.ones((1, 1, 3))
    return Panel(position, frame(light["direction"]), light["width"], light["height"], light["luminance"] * texels)


def read_scene(path: Path) -> Scene:
    scene = json.loads(path.read_text())
    camera, (shape,) = scene["camera"], scene["shapes"]
    return Scene(
        mesh=path.parent / shape["file"],
        albedo=scene["materials"][shape["material"]]["color"],
        lights=[read_light(light, path.parent) for light in scene["lights"]],
        eye=np.array(camera["position"], float),
        eye_axes=frame(np.subtract(camera["position"], camera["look_at"])),
        fov=camera["fov"],
        width=scene["image"]["width"],
        height=scene["image"]["height"],
    )
