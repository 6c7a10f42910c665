"""Builds a scene in Blender, exports it as glTF, and holds Lightproof to closed forms and to Cycles' pictures.

Run by `./dev blender`, inside Blender. Exits with 1 if a figure is past its limit.
"""

import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np

LUMENS_PER_WATT = 683  # the exporter's
WIDTH, HEIGHT, SAMPLES = 160, 100, 256
POINT_WATTS, SPOT_WATTS, SUN_IRRADIANCE, GLOW = 60, 150, 0.5, 5
POINTS = ((-1.5, -1, 2), (2, 1.5, 1.5))
SPOT = (0.5, -1.5, 3)
SUN_TILT = 0.7  # rad from the zenith


def add(name: str, data: Any, location: Any, rotation: Any = (0, 0, 0), parent: Any = None) -> Any:
    item = bpy.data.objects.new(name, data)
    item.location, item.rotation_euler, item.parent = location, rotation, parent
    bpy.context.collection.objects.link(item)
    return item


def paint(item: Any, color: tuple[float, float, float]) -> Any:
    """Gives it a material, and returns that one's Principled node."""
    material = bpy.data.materials.new(item.name)
    material.use_nodes = True
    item.data.materials.append(material)
    node = material.node_tree.nodes["Principled BSDF"]
    node.inputs["Base Color"].default_value = (*color, 1)
    return node


def add_shapes(folder: Path) -> None:
    bpy.ops.mesh.primitive_plane_add(size=8)
    floor = paint(bpy.context.object, (1, 1, 1))
    texture = floor.id_data.nodes.new("ShaderNodeTexImage")
    texture.image, texture.interpolation = bpy.data.images.new("tiles", 4, 4), "Closest"
    texture.image.pixels = np.where(np.arange(64) % 4 == 3, 1, np.random.default_rng(1).uniform(0.4, 0.9, 64))
    texture.image.filepath_raw = str(folder / "tiles.png")
    texture.image.save()
    floor.id_data.links.new(texture.outputs["Color"], floor.inputs["Base Color"])
    bpy.ops.mesh.primitive_monkey_add(size=1.4, location=(-1, 1, 0.7), rotation=(0.1, 0.2, 0.5))
    head = bpy.context.object
    head.modifiers.new("flat", "TRIANGULATE")
    bpy.ops.object.modifier_apply(modifier="flat")  # a bent quad would be exported with one normal
    paint(head, (0.7, 0.3, 0.1))
    add("mirrored", head.data, (2, -0.5, 0), (0, 0.3, -1), parent=head).scale = (-0.7, 0.5, 0.9)


def add_lights() -> None:
    def light(kind: str, energy: float) -> Any:
        data = bpy.data.lights.new(kind, kind)
        data.energy, data.shadow_soft_size = energy, 0
        return data

    point, spot, sun = light("POINT", POINT_WATTS), light("SPOT", SPOT_WATTS), light("SUN", SUN_IRRADIANCE)
    spot.spot_size, spot.spot_blend, spot.color, sun.angle = 0.8, 0, (1, 0.5, 0.25), 0
    for place in POINTS:
        add("bulb", point, place)
    add("spot", spot, SPOT)
    add("sun", sun, (0, 0, 5), (SUN_TILT, 0, 0.4))


def add_cameras() -> list[Any]:
    wide, plan = bpy.data.cameras.new("wide"), bpy.data.cameras.new("plan")
    wide.lens, plan.type, plan.ortho_scale = 35, "ORTHO", 9
    rig = add("rig", None, (0, 0, 0.5), (0, 0, 0.4))
    return [add("Wide", wide, (0, -7, 3), (1.15, 0.1, 0), parent=rig), add("Plan", plan, (0, -2, 8), (0.3, 0, 0.2))]


def export(path: Path) -> Path:
    form = "GLB" if path.suffix == ".glb" else "GLTF_SEPARATE"
    bpy.ops.export_scene.gltf(filepath=str(path), export_format=form, export_lights=True, export_cameras=True)
    return path


def run(*words: object, text: str = "") -> str:
    command = [sys.argv[-1], *map(str, words)]
    return subprocess.run(command, input=text, text=True, stdout=subprocess.PIPE, check=True).stdout


def measure_red(scene: Path, place: Any, rise: int, *options: object) -> float:
    """At a place in Blender's frame, facing up or down."""
    line = f"{place[0]} {place[2]} {-place[1]} 0 {rise} 0"
    return float(run("measure", scene, "--bounces", 0, *options, text=line).splitlines()[1].split(",")[6])


def exact_red(place: Any, is_in_spot: bool) -> float:
    lamps = [(POINT_WATTS, point) for point in POINTS] + [(SPOT_WATTS, SPOT)] * is_in_spot
    direct = sum(watts / (4 * math.pi) * (at[2] - place[2]) / math.dist(at, place) ** 3 for watts, at in lamps)
    return float(LUMENS_PER_WATT * (direct + SUN_IRRADIANCE * math.cos(SUN_TILT)))


def make_matt() -> None:
    """Blender's Principled material is not glTF's, so both programs draw Lambertian surfaces."""
    for tree in (material.node_tree for material in bpy.data.materials if material.use_nodes):
        color, matt = tree.nodes["Principled BSDF"].inputs["Base Color"], tree.nodes.new("ShaderNodeBsdfDiffuse")
        matt.inputs["Color"].default_value = color.default_value
        for link in color.links:
            tree.links.new(link.from_socket, matt.inputs["Color"])
        tree.links.new(matt.outputs[0], tree.nodes["Material Output"].inputs["Surface"])


def even_out_spot() -> None:
    """Cycles 3.4 dims a spot by the cosine from its axis, which here is vertical. The exporter leaves that out."""
    spot = bpy.data.lights["SPOT"]
    spot.use_nodes = True
    tree = spot.node_tree
    geometry, axes, size, inverse = (
        tree.nodes.new(f"ShaderNode{kind}") for kind in ("NewGeometry", "SeparateXYZ", "Math", "Math")
    )
    size.operation, inverse.operation, inverse.inputs[0].default_value = "ABSOLUTE", "DIVIDE", 1
    tree.links.new(geometry.outputs["Incoming"], axes.inputs[0])
    tree.links.new(axes.outputs["Z"], size.inputs[0])
    tree.links.new(size.outputs[0], inverse.inputs[1])
    tree.links.new(inverse.outputs[0], tree.nodes["Emission"].inputs["Strength"])


def read_pixels(path: Path) -> np.ndarray:
    return np.array(bpy.data.images.load(str(path)).pixels).reshape(-1, 4)[:, :3]


def render_with_cycles(camera: Any, path: Path, seed: int) -> np.ndarray:
    scene = bpy.context.scene
    scene.camera, scene.render.engine, scene.render.filepath = camera, "CYCLES", str(path)
    scene.render.image_settings.file_format = "OPEN_EXR"
    settings = {"samples": SAMPLES, "seed": seed, "pixel_filter_type": "BOX", "max_bounces": 32, "diffuse_bounces": 32}
    shortcuts = ("use_denoising", "use_adaptive_sampling", "sample_clamp_indirect", "light_sampling_threshold")
    for key, value in (settings | dict.fromkeys(shortcuts, 0)).items():
        setattr(scene.cycles, key, value)
    bpy.ops.render.render(write_still=True)
    return np.asarray(LUMENS_PER_WATT * read_pixels(path))


def rms_gap(one: np.ndarray, other: np.ndarray) -> float:
    return float(np.sqrt(np.mean((one - other) ** 2)) / other.mean())


def check(folder: Path) -> list[tuple[str, float, float]]:
    """Each figure's name, value and limit."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.resolution_x, bpy.context.scene.render.resolution_y = WIDTH, HEIGHT
    add_shapes(folder)
    add_lights()
    cameras = add_cameras()
    scenes = [export(folder / name) for name in ("scene.glb", "scene.gltf")]
    figures = []
    for scene in scenes:
        places = (((0.7, -1.8, 0), True), ((-1, -3, 0), False))
        errors = [measure_red(scene, place, 1) / exact_red(place, is_in_spot) - 1 for place, is_in_spot in places]
        figures.append((f"{scene.suffix}: lux against the closed form", max(errors, key=abs), 1e-4))
    bpy.ops.mesh.primitive_plane_add(location=(0, 0, -1))
    sign = bpy.context.object
    inputs = paint(sign, (0, 0, 0)).inputs
    inputs["Emission"].default_value, inputs["Emission Strength"].default_value = (0.5, 1, 1, 1), GLOW
    seen = measure_red(export(folder / "sign.glb"), (0, 0, -2), 1, "--quantity", "luminance")
    figures.append(("Emission against its strength, from behind", seen / (0.5 * GLOW) - 1, 1e-4))
    bpy.data.objects.remove(sign)
    make_matt()
    even_out_spot()
    for camera, scene in zip(cameras, scenes, strict=True):
        path = folder / f"{camera.name}.exr"
        options = ("--camera", camera.name, "--size", f"{WIDTH}x{HEIGHT}", "--samples", 4 * SAMPLES, "--simplify")
        run("render", scene, "-o", path, *options)
        theirs, again = (render_with_cycles(camera, folder / f"{camera.name}{seed}.exr", seed) for seed in (1, 2))
        ours, noise = read_pixels(path), rms_gap(theirs, again)
        figures.append((f"{camera.name}: the picture's mean against Cycles", ours.mean() / theirs.mean() - 1, 2e-3))
        figures.append(
            (
                f"{camera.name}: RMS against Cycles; the limit is that between two of its seeds",
                rms_gap(ours, theirs),
                noise,
            )
        )
    return figures


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        figures = check(Path(folder))
    print(f"\n| Blender {bpy.app.version_string} | Difference | Limit |\n|---|---|---|", file=sys.stderr)
    for name, value, limit in figures:
        print(f"| {name} | {value:+.4%} | {limit:.2%}{'' if abs(value) <= limit else ', not met'} |", file=sys.stderr)
    sys.exit(0 if all(abs(value) <= limit for _, value, limit in figures) else 1)


main()
