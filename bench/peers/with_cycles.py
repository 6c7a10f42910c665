"""Cycles. This runs inside Blender."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from bench.peers.scene import Lamp, Panel, Scene, Sun, frame, read_mesh
from bench.peers.worker import Job, Render, serve

IES_NODE_GAIN = 4 * np.pi / 177.83  # what the node multiplies a file's candelas by
UNBIASED = {
    "use_denoising": False,
    "use_adaptive_sampling": False,  # it stops on the running error
    "sample_clamp_direct": 0,
    "sample_clamp_indirect": 0,
    "blur_glossy": 0,
    "pixel_filter_type": "BOX",
}
# The default sampler and roulette stand: Sobol, a scrambling distance, later roulette, spatial splits, MIS on the
# lights and one light for each texel were all tried, and none was faster to the same error.


def add(data: Any, position: Any, axes: np.ndarray) -> Any:
    thing = bpy.data.objects.new("", data)
    thing.matrix_world = [*([*axis, 0] for axis in axes), [*position, 1]]  # by columns
    bpy.context.scene.collection.objects.link(thing)
    return thing


def node(owner: Any, kind: str, *inputs: Any, **properties: Any) -> Any:
    """Add a shader node, whose inputs are values or other nodes' outputs, and return its outputs."""
    made = owner.node_tree.nodes.new(f"ShaderNode{kind}")
    for key, value in properties.items():
        setattr(made, key, value)
    for socket, value in zip(made.inputs, inputs, strict=False):
        if isinstance(value, bpy.types.NodeSocket):
            owner.node_tree.links.new(value, socket)
        else:
            socket.default_value = value
    return made.outputs


def use_nodes(owner: Any) -> None:
    owner.use_nodes = True
    owner.node_tree.nodes.clear()


def add_mesh(scene: Scene) -> None:
    vertices, triangles = read_mesh(scene.mesh)
    # Faces that overlap in one plane, as some table tops do, shadow each other in Cycles. This parts them.
    vertices = (vertices + np.linspace(0, [0, 1e-4, 0], len(vertices))).astype(np.float32)
    mesh = bpy.data.meshes.new("")
    mesh.vertices.add(len(vertices))
    mesh.vertices.foreach_set("co", vertices.ravel())
    mesh.loops.add(triangles.size)
    mesh.loops.foreach_set("vertex_index", triangles.ravel())
    mesh.polygons.add(len(triangles))
    mesh.polygons.foreach_set("loop_start", np.arange(0, triangles.size, 3, dtype=np.int32))
    mesh.polygons.foreach_set("loop_total", np.full(len(triangles), 3, np.int32))
    mesh.polygons.foreach_set("use_smooth", np.zeros(len(triangles), bool))
    mesh.update()
    material = bpy.data.materials.new("")
    use_nodes(material)
    node(material, "OutputMaterial", node(material, "BsdfDiffuse", [*scene.albedo, 1])[0])
    mesh.materials.append(material)
    add(mesh, [0, 0, 0], np.eye(3))


def add_sun(sun: Sun) -> None:
    light = bpy.data.lights.new("", "SUN")
    light.energy, light.angle = sun.illuminance, np.radians(sun.diameter)
    add(light, [0, 0, 0], frame(sun.to_sun))


def add_lamp(lamp: Lamp) -> None:
    # Cycles interpolates cubically, so it gets the linear profile in fine steps.
    gamma = np.arange(181)
    candela = np.interp(gamma, np.linspace(0, 180, len(lamp.candela)), lamp.candela)
    text = bpy.data.texts.new("")
    text.write("IESNA\nTILT=NONE\n1 -1 1 181 1 1 2 0 0 0\n1 1 1\n" + " ".join(map(str, [*gamma, 0, *candela])) + "\n")
    light = bpy.data.lights.new("", "POINT")
    light.energy, light.shadow_soft_size = 4 * np.pi / IES_NODE_GAIN, 0
    use_nodes(light)
    node(light, "OutputLight", node(light, "Emission", [1, 1, 1, 1], node(light, "TexIES", ies=text)[0])[0])
    add(light, lamp.position, np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]))


def add_panel(panel: Panel) -> None:
    light = bpy.data.lights.new("", "AREA")
    light.shape, light.size, light.size_y = "RECTANGLE", panel.width, panel.height
    light.energy = (4 if bpy.app.version < (4, 0) else np.pi) * panel.width * panel.height  # for a radiance of 1
    add(light, panel.centre, panel.axes * [[-1], [1], [-1]])
    rows, columns, _ = panel.luminance.shape
    image = bpy.data.images.new("", columns, rows, float_buffer=True)
    image.pixels = np.dstack([panel.luminance, np.ones((rows, columns))]).ravel().tolist()
    image.pack()
    use_nodes(light)
    corner = panel.centre - np.array([panel.width, panel.height, 0]) @ panel.axes / 2
    offset = node(light, "VectorMath", node(light, "NewGeometry")["Position"], corner, operation="SUBTRACT")[0]
    scaled = panel.axes[0] / panel.width, panel.axes[1] / panel.height
    uv = (node(light, "VectorMath", offset, axis, operation="DOT_PRODUCT")["Value"] for axis in scaled)
    texel = node(light, "TexImage", node(light, "CombineXYZ", *uv)[0], image=image, interpolation="Closest")
    node(light, "OutputLight", node(light, "Emission", texel["Color"], 1)[0])


def prepare(job: Job, scene: Scene) -> Render:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    add_mesh(scene)
    for light in scene.lights:
        match light:
            case Sun():
                add_sun(light)
            case Lamp():
                add_lamp(light)
            case Panel():
                add_panel(light)
    for data in bpy.data.lights:
        data.cycles.use_multiple_importance_sampling = False
    lens = bpy.data.cameras.new("")
    lens.sensor_fit, lens.clip_start = "VERTICAL", 1e-3
    lens.angle_y = np.radians(scene.fov)
    stage, output = bpy.context.scene, bpy.context.scene.render
    stage.camera = add(lens, scene.eye, scene.eye_axes)
    output.engine, output.use_persistent_data = "CYCLES", True
    output.threads_mode, output.threads = "FIXED", job.threads
    output.image_settings.file_format, output.image_settings.color_depth = "OPEN_EXR", "32"
    output.image_settings.exr_codec = "NONE"
    for key, value in (UNBIASED | {"max_bounces": job.bounces, "diffuse_bounces": job.bounces} | job.changes).items():
        setattr(stage.cycles, key, value)

    def timed(width: int, height: int, samples: int) -> float:
        output.resolution_x, output.resolution_y, stage.cycles.samples = width, height, samples
        start = job.now()
        bpy.ops.render.render()
        return job.now() - start

    timed(4, 4, 1)  # loads the scene, which then persists
    overhead = timed(4, 4, 1)

    def render(samples: int) -> tuple[np.ndarray, float]:
        seconds = timed(scene.width, scene.height, samples) - overhead
        path = str(Path(job.folder) / f"{samples}.exr")
        bpy.data.images["Render Result"].save_render(path)
        pixels = np.empty((scene.height, scene.width, 4), np.float32)
        bpy.data.images.load(path).pixels.foreach_get(pixels.ravel())
        return pixels[..., :3], seconds

    return render


if __name__ == "__main__":
    serve(prepare)
