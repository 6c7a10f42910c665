#!/usr/bin/env python3
"""Writes scenes/assets: the textures, meshes and photometric files of the example scenes. Needs numpy and Pillow."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[np.float64]
Stops = Sequence[tuple[float, str]]

ASSETS = Path(__file__).resolve().parent / "assets"


def bell(x: Array, center: float, width: float) -> Array:
    return np.exp(-(((x - center) / width) ** 2))


def step(x: Array, edge: float, width: float) -> Array:
    """Rises smoothly from 0 to 1 around `edge`."""
    return 0.5 + 0.5 * np.tanh((x - edge) / width)


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


# Photometric files. The luminaires are invented.


def downlight_candela(gamma: Array) -> Array:
    """A reflector lamp: a beam with a crisp edge, and two rings of spill."""
    beam = (0.5 + 0.5 * bell(gamma, 20, 14)) * step(gamma, 33, -2)
    return 600 * (beam + 0.2 * bell(gamma, 42, 2.5) + 0.07 * step(gamma, 56, -1.5))


def sconce_candela(gamma: Array) -> Array:
    """A lamp in an open tube: a wide beam up and a narrower one down, each with a halo."""
    up = (0.6 + 0.4 * bell(gamma, 160, 14)) * step(gamma, 147, 2) + 0.12 * step(gamma, 128, 1.5)
    down = step(gamma, 25, -2) + 0.13 * step(gamma, 44, -1.5)
    return 200 * (up + down)


def fan_candela(c: Array, gamma: Array) -> Array:
    """A ribbed lens that throws five blades of light, all to the C90 side."""
    across = np.sin(np.radians(gamma)) * np.cos(np.radians(c))
    forward = np.sin(np.radians(gamma)) * np.sin(np.radians(c))
    spread = np.degrees(np.arctan2(across, np.cos(np.radians(gamma))))
    blades = np.sum([bell(spread, center, 4) for center in (-36, -18, 0, 18, 36)], axis=0)
    return np.asarray(700 * (blades + 0.06 * step(gamma, 58, -3)) * bell(forward, 0.1, 0.3))


def write_lm63(name: str, title: str, gamma: Array, candela: Array) -> None:
    """Absolute photometry, the same all round."""
    header = ["IESNA:LM-63-2002", "[TEST] None", "[TESTLAB] None", "[ISSUEDATE] None", "[MANUFAC] Lightproof"]
    header += [f"[LUMINAIRE] {title}", "TILT=NONE", f"1 -1 1 {len(gamma)} 1 1 2 0 0 0", "1 1 10"]
    rows = [textwrap.fill(" ".join(f"{value:.1f}" for value in row), 120) for row in (gamma, [0], candela)]
    (ASSETS / name).write_text("\n".join(header + rows) + "\n")


def write_fan_eulumdat(name: str) -> None:
    """Symmetry 3 stores the planes from C270 through C0 to C90. The lamp has 1000 lm, so the table is in candela."""
    planes, gamma = np.arange(0.0, 360, 5), np.arange(0.0, 91, 1.5)
    table = fan_candela(np.arange(-90.0, 91, 5)[:, None], gamma[None, :])
    lumens = 2 * np.sum(table * np.sin(np.radians(gamma))) * np.radians(5) * np.radians(1.5)
    header = ["Lightproof", 3, 3, len(planes), 5, len(gamma), 1.5, "None", "Five-blade fan", "None", name, "None"]
    sizes_mm = [80, 0, 80, 60, 0, 0, 0, 0, 0]
    output = [100, round(lumens / 10), 1, 0]
    lamp_set = [1, 1, "LED", 1000, 4000, 90, 10]
    numbers = [f"{value:g}" for value in np.concatenate([np.zeros(10), planes, gamma, table.round().ravel()])]
    (ASSETS / name).write_text("".join(f"{line}\n" for line in [*header, *sizes_mm, *output, *lamp_set, *numbers]))


# Textures, as sRGB codes.


def grid(width: int, height: int) -> tuple[Array, Array]:
    """Texel centres from 0 to 1, rightwards and downwards."""
    x, y = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    return x, y


def gradient(x: Array, stops: Stops) -> Array:
    colors = np.array([list(bytes.fromhex(color)) for _, color in stops])
    return np.stack([np.interp(x, [place for place, _ in stops], channel) for channel in colors.T], axis=-1)


def mix(under: Array, over: Array, cover: Array) -> Array:
    return under + (over - under) * cover[..., None]


def noise(width: int, height: int, cells: tuple[int, int], seed: int) -> Array:
    """Smooth noise from about -1 to 1."""
    coarse = np.random.default_rng(seed).uniform(-1, 1, cells[::-1]).astype(np.float32)
    return np.asarray(Image.fromarray(coarse).resize((width, height), Image.Resampling.BICUBIC), dtype=np.float64)


def screen() -> Array:
    """Overlapping waves, each glowing along its crest."""
    x, y = grid(384, 216)
    picture = gradient(y + 0.25 * x, [(0, "0a1454"), (0.5, "3a3cc8"), (1, "b060e0")])
    waves = [
        ("ff8ad8", "5428c0"),
        ("7ab8ff", "1838b8"),
        ("50e4ff", "0a50b8"),
        ("b0fff0", "0884b8"),
        ("40c8f0", "062c80"),
    ]
    for index, (crest, trough) in enumerate(waves):
        depth = y - (0.27 + 0.14 * index + 0.12 * np.sin(5.2 * x + 1.15 * index) + 0.04 * np.sin(10 * x - 2 * index))
        picture = mix(picture, gradient(depth, [(0, crest), (0.24, trough)]), step(depth, 0, 0.004))
    return picture


def bars() -> Array:
    """Colour bars, with a notch at the top left that shows which way round they are."""
    x, y = grid(16, 12)
    picture = gradient(np.floor(4 * x), [(0, "ff0808"), (1, "c09004"), (2, "04e00c"), (3, "0828ff")])
    picture[(x < 0.125) & (y < 0.17)] = 255
    return picture


def dusk() -> Array:
    """Sky, hills and sea, with the afterglow on the left."""
    x, y = grid(640, 256)
    horizon = 0.66
    height = y + 0.03 * noise(640, 256, (7, 40), 1) * bell(y, 0.42, 0.16) - 0.06 * x
    picture = gradient(height, [(0, "3c62b0"), (0.2, "7c88c8"), (0.37, "e0a0a8"), (0.5, "ffb878"), (0.62, "ffe0a0")])
    for seed, (rise, color) in enumerate([(0.05, "c08898"), (0.02, "80688c")], start=2):
        ridge = horizon - rise * (0.8 + noise(640, 1, (9, 1), seed) + 0.2 * noise(640, 1, (45, 1), seed))
        picture = mix(picture, gradient(y, [(0, color)]), step(y - ridge, 0, 0.003))
    ripples = y + 0.025 * noise(640, 256, (24, 170), 4)
    sea = gradient(ripples, [(horizon, "d8a090"), (0.74, "7878a4"), (1, "28447c")])
    return mix(picture, sea, step(y, horizon, 0.002))


def planks() -> Array:
    """Eight boards of oak that repeat without a seam."""
    x, y = grid(256, 512)
    random = np.random.default_rng(5)
    board = (8 * x).astype(int)
    along = (y + random.random(8)[board]) % 1
    shade = 0.5 + random.uniform(-0.2, 0.2, 8)[board] + 0.16 * noise(256, 512, (150, 7), 6) + 0.14 * (along - 0.5)
    joint = (8 * x % 1 < 1 / 32) | (along < 1 / 512)
    return gradient(np.where(joint, shade - 0.45, shade), [(0, "644830"), (1, "c8a478")])


def checker() -> Array:
    return gradient(np.eye(2), [(0, "787878"), (1, "c8c8c8")])


def write_texture(name: str, codes: Array) -> None:
    Image.fromarray(codes.round().astype(np.uint8)).save(ASSETS / name, optimize=True, quality=92, subsampling=0)


# Meshes. A sheet is a grid of points, indexed by row, column and axis.


def lathe(outline: Sequence[tuple[float, float]], sides: int) -> Array:
    """Turns (radius, height) pairs, from the bottom up, about the y axis."""
    radius, height = np.array(outline).T[:, :, None]
    angle = np.linspace(0, 2 * np.pi, sides + 1)
    return np.stack(np.broadcast_arrays(radius * np.sin(angle), height, radius * np.cos(angle)), axis=-1)


def tube() -> list[Array]:
    """Radius 1, from y = 0 to 1."""
    return [lathe([(1, 0), (1, 1)], 40)]


def cylinder() -> list[Array]:
    """The tube with its ends closed."""
    return [*tube(), lathe([(0, 0), (1, 0)], 40), lathe([(1, 1), (0, 1)], 40)]


def vase() -> list[Array]:
    """1 high."""
    height = np.linspace(0, 1, 20)
    radius = 0.1 + 0.25 * bell(height, 0.4, 0.35) + 0.03 * bell(height, 1, 0.1)
    return [lathe(list(zip(radius, height, strict=True)), 24)]


def cushion() -> list[Array]:
    """A plump cube with sides of 1, centred on the origin."""
    angles = np.linspace(0, np.pi, 21)
    ball = lathe(list(zip(np.sin(angles), -np.cos(angles), strict=True)), 40)
    return [0.5 * ball / np.sum(ball**8, axis=-1, keepdims=True) ** (1 / 8)]


def knot() -> list[Array]:
    """An upright trefoil about 1 across, centred on the origin."""
    t = np.linspace(0, 2 * np.pi, 97)[:, None, None]
    outward = np.concatenate([np.sin(2 * t), np.cos(2 * t), 0 * t], axis=-1)
    axis = np.array([0, 0, 1])
    from_ring = np.cos(3 * t) * outward + np.sin(3 * t) * axis
    path = 0.3 * outward + 0.14 * from_ring
    side = unit(np.cross(np.gradient(path, axis=0, edge_order=2), from_ring))
    around = np.linspace(0, 2 * np.pi, 13)[:, None]
    return [path + 0.07 * (np.cos(around) * from_ring + np.sin(around) * side)]


def palm() -> list[Array]:
    """Arching fronds about 1 high, rooted at the origin."""
    sheets = []
    up = np.array([0, 1, 0])
    t = np.linspace(0, 1, 17)[:, None]
    for index, lean in enumerate(np.linspace(0.12, 0.6, 9)):
        outward = np.array([np.cos(2.4 * index), 0, np.sin(2.4 * index)])
        side = np.cross(up, outward)
        stem = lean * t**2 * outward + (1.25 * t - (0.15 + lean) * t**3) * (1 - 0.3 * lean) * up
        sheets += [np.stack([stem - 0.004 * across, stem + 0.004 * across], axis=1) for across in (side, outward)]
        ahead = unit(np.gradient(stem, axis=0))
        for node in range(6, 17):
            for hand in (-1, 1):
                leaf = (0.22 - 0.002 * (node - 10) ** 2) * unit(hand * side + 0.07 * node * ahead[node])
                rib = stem[node] + np.outer([0, 0.45, 1], leaf) - np.outer([0, 0, 0.04], up)
                blade = np.outer([0.002, 0.016, 0.001], ahead[node])
                sheets.append(np.stack([rib - blade, rib + blade], axis=1))
    return sheets


def write_mesh(name: str, sheets: Sequence[Array]) -> None:
    """A binary PLY of quads, smooth within each sheet."""
    vertices: list[Array] = []
    faces = []
    for sheet in sheets:
        points, inverse = np.unique(sheet.reshape(-1, 3).round(6) + 0.0, axis=0, return_inverse=True)
        at = inverse.reshape(sheet.shape[:2])
        quads = np.stack([at[:-1, :-1], at[:-1, 1:], at[1:, 1:], at[1:, :-1]], axis=-1).reshape(-1, 4)
        areas = np.cross(points[quads[:, 2]] - points[quads[:, 0]], points[quads[:, 3]] - points[quads[:, 1]])
        normals = np.zeros_like(points)
        np.add.at(normals, quads, areas[:, None])
        for quad in quads + sum(map(len, vertices)):
            corners = list(dict.fromkeys(quad))  # At a pole, a quad is a triangle.
            faces.append(bytes([len(corners)]) + np.array(corners, "<u2").tobytes())
        vertices.append(np.hstack([points, unit(normals)]))
    table = np.vstack(vertices).astype("<f4")
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(table)}"]
    header += [f"property float {column}" for column in ("x", "y", "z", "nx", "ny", "nz")]
    header += [f"element face {len(faces)}", "property list uchar ushort vertex_indices", "end_header\n"]
    (ASSETS / name).write_bytes("\n".join(header).encode() + table.tobytes() + b"".join(faces))


DUNGEON = """
##########
#...##...#
#........#
#.#.##...#
#...######
#....#####
#....#####
##########
"""


def write_dungeon() -> None:
    """A level as a Saturn game has it: Y down, a quad to each side of a 64-unit cell, and each facing the open air."""
    plan = DUNGEON.split()[::-1]
    size, height = 64, -128
    numbers: dict[tuple[int, int, int], int] = {}
    faces = []
    for z, x in np.argwhere(np.array([list(row) for row in plan]) == ".").tolist():
        rim = [(size * (x + dx), size * (z + dz)) for dx, dz in ((0, 0), (1, 0), (1, 1), (0, 1))]
        quads = [[(a, 0, b) for a, b in rim], [(a, height, b) for a, b in rim[::-1]]]
        for i, (dx, dz) in enumerate(((0, -1), (1, 0), (0, 1), (-1, 0))):
            (a, b), (c, d) = rim[(i + 1) % 4], rim[i]
            for low in (0, -size) if plan[z + dz][x + dx] == "#" else ():
                quads.append([(a, low, b), (c, low, d), (c, low - size, d), (a, low - size, b)])
        for quad in quads:
            corners = (f"{numbers.setdefault(point, len(numbers) + 1)}/{i + 1}" for i, point in enumerate(quad))
            faces.append("f " + " ".join(corners))
    lines = [*(f"v {x} {y} {z}" for x, y, z in numbers), "vt 0 0", "vt 1 0", "vt 1 1", "vt 0 1", *faces]
    (ASSETS / "dungeon.obj").write_text("\n".join(lines) + "\n")


def bricks() -> Array:
    """32 texels square, as a Saturn's textures are."""
    row, column = np.mgrid[:32, :32]
    along = (column + 8 * (row // 8)) % 32
    random = np.random.default_rng(6)
    tone = random.uniform(0.5, 0.6, (4, 2))[row // 8, along // 16] + random.uniform(-0.025, 0.025, (32, 32))
    return np.asarray(np.where((row % 8 == 0) | (along % 16 == 0), 0.38, tone)[..., None] * np.array([255, 245, 230]))


def main() -> None:
    ASSETS.mkdir(exist_ok=True)
    gamma = np.arange(0.0, 181)
    write_lm63("downlight.ies", "Downlight with two rings", gamma[:91], downlight_candela(gamma[:91]))
    write_lm63("sconce.ies", "Up and down sconce", gamma, sconce_candela(gamma))
    write_fan_eulumdat("fan.ldt")
    write_dungeon()
    for texture in (bars, bricks, checker):
        write_texture(f"{texture.__name__}.png", texture())
    for texture in (dusk, planks, screen):
        write_texture(f"{texture.__name__}.jpg", texture())
    for mesh in (cushion, cylinder, knot, palm, tube, vase):
        write_mesh(f"{mesh.__name__}.ply", mesh())


if __name__ == "__main__":
    main()
