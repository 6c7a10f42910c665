#!/usr/bin/env python3
"""Write the large files that wide.py reads: meshes, textures and points, each at two sizes, and a scene for each."""

import json
import struct
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Vertices = NDArray[np.float32]
Faces = NDArray[np.uint32]
LAMP = {"type": "omni", "position": [0, 8, 0], "flux": 10000}
FLOOR = {"type": "box", "min": [-10, -1, -10], "max": [10, 0, 10]}


def make_hills(triangles: int) -> tuple[Vertices, Faces]:
    side = round((triangles / 2) ** 0.5) + 1
    z, x = np.mgrid[-10 : 10 : side * 1j, -10 : 10 : side * 1j]
    vertices = np.stack([x, np.sin(x) * np.cos(1.3 * z) + 0.1 * np.sin(17 * x + 11 * z), z], axis=-1)
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1, None]
    faces = corners + np.array([0, side, 1, 1, side, side + 1])
    return vertices.reshape(-1, 3).astype("<f4"), faces.reshape(-1, 3).astype("<u4")


def print_rows(pattern: str, rows: NDArray[np.generic]) -> bytes:
    blocks = np.array_split(rows, 1 + len(rows) // 10000)
    return "".join((pattern * len(block)) % tuple(block.ravel().tolist()) for block in blocks).encode()


def encode_ply(vertices: Vertices, faces: Faces) -> bytes:
    rows = np.empty(len(faces), [("count", "u1"), ("corners", "<u4", 3)])
    rows["count"], rows["corners"] = 3, faces
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(vertices)}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    return header.encode() + vertices.tobytes() + rows.tobytes()


def encode_obj(vertices: Vertices, faces: Faces) -> bytes:
    return print_rows("v %.6f %.6f %.6f\n", vertices) + print_rows("f %d %d %d\n", faces + 1)


def encode_stl(vertices: Vertices, faces: Faces) -> bytes:
    rows = np.zeros(len(faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    rows["corners"] = vertices[faces]
    return struct.pack("<80xI", len(faces)) + rows.tobytes()


def encode_glb(vertices: Vertices, faces: Faces) -> bytes:
    bounds = {"min": vertices.min(axis=0).tolist(), "max": vertices.max(axis=0).tolist()}
    size = vertices.nbytes + faces.nbytes
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": len(vertices), "type": "VEC3", **bounds},
            {"bufferView": 1, "componentType": 5125, "count": faces.size, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": vertices.nbytes},
            {"buffer": 0, "byteOffset": vertices.nbytes, "byteLength": faces.nbytes},
        ],
        "buffers": [{"byteLength": size}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + size, len(text), b"JSON")
    return header + text + struct.pack("<I4s", size, b"BIN") + vertices.tobytes() + faces.tobytes()


def make_picture(side: int, random: np.random.Generator) -> Image.Image:
    """Patches of colour with grain, so that it compresses about as a photograph does."""
    patches = Image.fromarray(random.integers(8, 248, (24, 24, 3), np.uint8)).resize((side, side))
    return Image.fromarray((np.asarray(patches) + random.normal(0, 2, (side, side, 3))).clip(0, 255).astype(np.uint8))


def write_scene(path: Path, shape: object, light: object) -> None:
    path.write_text(json.dumps({"shapes": [shape], "lights": [light], "render": {"bounces": 0}}))


def main() -> None:
    folder = Path(sys.argv[1])
    random = np.random.default_rng(1)
    write_scene(folder / "tiny.json", FLOOR, LAMP)
    for scale, side in ((1, 1295), (10, 4096)):
        hills = make_hills(scale * 1_000_000)
        for kind, encode in (("ply", encode_ply), ("obj", encode_obj), ("stl", encode_stl), ("glb", encode_glb)):
            (folder / f"{scale}.{kind}").write_bytes(encode(*hills))
            write_scene(folder / f"{scale}.{kind}.json", {"type": "mesh", "file": f"{scale}.{kind}"}, LAMP)
        picture = make_picture(side, random)
        for kind in ("png", "jpg"):
            picture.save(folder / f"{scale}.{kind}", quality=90, compress_level=4)
            panel = {"type": "rect", "position": [0, 4, 0], "width": 4, "height": 4, "luminance": 100}
            write_scene(folder / f"{scale}.{kind}.json", FLOOR, {**panel, "texture": f"{scale}.{kind}"})
        points = random.uniform(-10, 10, (scale * 100_000, 2))
        (folder / f"{scale}.csv").write_bytes(print_rows("%.4f,0.8,%.4f,0,1,0\n", points))


if __name__ == "__main__":
    main()
