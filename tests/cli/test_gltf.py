"""A glTF file as the scene."""

import copy
import json
import math
import random
import subprocess

from gltf import DOWN, MATT, Gltf, material
from harness import PROGRAM, ProgramTest, read_pfm
from pictures import png

SUN = {"type": "directional", "intensity": math.pi}  # a white matt floor shows 1 cd/m2
LOOK_DOWN = "0.3 1 0.1  0 -1 0\n"


def lit_floor(surface=None):
    file = Gltf()
    file.square(surface or material((1, 1, 1), **MATT))
    file.light(SUN, rotation=DOWN)
    return file


def head_on(color, metallic, roughness):
    """Pi times glTF's BRDF, with the light and the viewer on the normal."""
    mirrored = 0.04 + (color - 0.04) * metallic
    return (1 - mirrored) * (1 - metallic) * color + mirrored / (4 * roughness**4)


def square_form_factor(height):
    """Of the square, from over its middle."""
    ratio = 1 / math.hypot(1, height)
    return 4 / math.pi * ratio * math.atan(ratio)


class GltfTest(ProgramTest):
    def save(self, file, name="scene.glb"):
        return file.save(self.folder / name)

    def values(self, file, points, *options):
        return [row["value"] for row in self.measure(self.save(file), points, *options)]

    def seen(self, file, points=LOOK_DOWN, *options):
        return self.values(file, points, "--quantity", "luminance", *options)

    def picture(self, scene, *options):
        """The red of each row, from the top."""
        self.run_program("render", scene, "-o", "out.pfm", "--samples", 4, *options)
        width, height, channels = read_pfm(self.folder / "out.pfm")
        return [channels[3 * width * y : 3 * width * (y + 1) : 3] for y in range(height)]

    def assert_close(self, got, expected, share=1e-5):
        for one, other in zip(got, expected, strict=True):
            self.assertAlmostEqual(one, other, delta=share * other + 1e-9, msg=f"{got} against {expected}")


class LightTest(GltfTest):
    def test_a_point_is_in_candela_and_filtered_by_its_colour(self):
        file = Gltf()
        file.light({"type": "point", "intensity": 100, "color": [1, 0.5, 0.25]}, translation=[0, 2, 0], scale=[7, 0, 7])
        for name in ("scene.glb", "scène 1.GLTF"):
            (row,) = self.measure(self.save(file, name), "0 0 0  0 1 0")
            self.assert_close([row["r"], row["g"], row["b"]], [25, 12.5, 6.25])

    def test_a_directional_light_is_in_lux_along_minus_z(self):
        file = Gltf()
        file.light(
            {"type": "directional", "intensity": 80}, rotation=[0, math.sin(0.3), 0, math.cos(0.3)], scale=[3] * 3
        )
        lux = self.values(file, "0 0 0  0 0 1\n5 5 5  1 0 0\n0 0 0  0 0 -1")
        self.assert_close(lux, [80 * math.cos(0.6), 80 * math.sin(0.6), 0])

    def test_a_spot_has_half_angles_in_radians(self):
        for cone, inner, outer in (({"innerConeAngle": 0.2, "outerConeAngle": 0.6}, 0.2, 0.6), ({}, 0, math.pi / 4)):
            file = Gltf()
            file.light({"type": "spot", "intensity": 50, "spot": cone}, rotation=DOWN, translation=[0, 1, 0])
            angles = (0, 0.15, 0.3, 0.5, 0.8)
            ramps = [(math.cos(a) - math.cos(outer)) / (math.cos(inner) - math.cos(outer)) for a in angles]
            expected = [50 * math.cos(a) ** 3 * min(max(r, 0), 1) ** 2 for a, r in zip(angles, ramps, strict=True)]
            self.assert_close(self.values(file, "".join(f"{math.tan(a)} 0 0  0 1 0\n" for a in angles)), expected)

    def test_a_light_shines_from_every_node_that_uses_it_in_the_default_scene(self):
        file = Gltf()
        for height in (1, 2, 3):
            file.light({"type": "point"}, translation=[0, height, 0], name="same")
        file.json["scenes"] = [{"nodes": [2]}, {"nodes": [0, 1]}]
        file.json["scene"] = 1
        self.assert_close(self.values(file, "0 0 0  0 1 0"), [1 + 1 / 4])
        del file.json["scenes"], file.json["scene"]
        self.assert_close(self.values(file, "0 0 0  0 1 0"), [1 + 1 / 4 + 1 / 9])

    def test_parents_place_lights_and_meshes_alike_far_from_the_origin(self):
        """The matrix doubles, and turns x to y. A float would be 3 mm off."""
        file = Gltf()
        parent = file.node(matrix=[0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 200000.003, 0, 0, 1])
        file.light({"type": "point"}, parent=parent, translation=[0, 0.05, 0])
        file.square(material((1, 1, 1), **MATT), parent=parent)
        self.assert_close(self.seen(file, "199999 0 0  1 0 0"), [100 / math.pi], 1e-3)


class MaterialTest(GltfTest):
    def test_factors_give_the_brdf(self):
        for numbers in ((0.8, 0, 0.5), (0.6, 1, 0.3), (0.2, 0.4, 0.9)):
            surface = material([numbers[0]] * 3, *numbers[1:])
            self.assert_close(self.seen(lit_floor(surface)), [head_on(*numbers)], 1e-4)

    def test_the_default_is_rough_white_metal(self):
        file = Gltf()
        file.light(SUN, rotation=DOWN)
        file.square()
        file.square({}, translation=[3, 0, 0])
        self.assert_close(self.seen(file, LOOK_DOWN + "3 1 0  0 -1 0"), [head_on(1, 1, 1)] * 2)

    def test_each_mesh_keeps_its_material_in_any_order(self):
        file = Gltf()
        file.light(SUN, rotation=DOWN)
        for i in range(3):
            file.square(material([0.25 * (i + 1)] * 3, **MATT), translation=[3 * i, 0, 0])
        file.node(mesh=1, translation=[9, 0, 0])
        file.json["scenes"][0]["nodes"].reverse()
        self.assert_close(self.seen(file, "".join(f"{3 * i} 1 0  0 -1 0\n" for i in range(4))), [0.25, 0.5, 0.75, 0.5])

    def test_a_texture_file_is_not_taken_for_an_embedded_picture(self):
        for name in ("wood.png", "*0.png"):
            file = lit_floor(material((1, 1, 1), model={"baseColorTexture": {"index": 1}}, **MATT))
            file.square(material(model={"baseColorTexture": file.texture([(0, 0, 0)])}), translation=[5, 0, 0])
            file.json["images"][0]["name"] = name
            file.add("textures", {"source": file.add("images", {"uri": name})})
            (self.folder / name).write_bytes(png(1, [255] * 3))
            self.assertAlmostEqual(self.seen(file)[0], 1, places=4)
        file.json["images"][1]["uri"] = "data:image/png;base64,"
        self.assert_refused("neither a file name nor data", "measure", self.save(file), text=LOOK_DOWN)

    def test_faulty_lines_do_no_harm(self):
        file = lit_floor()
        indices = {"bufferView": file.store(bytes([9, 1, 2])), "componentType": 5121, "count": 3, "type": "SCALAR"}
        loop = {"attributes": {}, "mode": 2, "indices": file.add("accessors", indices)}
        file.json["meshes"][0]["primitives"].insert(0, loop)
        self.assertAlmostEqual(self.seen(file)[0], 1, places=4)

    def test_either_form_is_read_under_the_other_extension(self):
        for saved, renamed in (("a.glb", "b.gltf"), ("c.gltf", "d.glb")):
            (self.folder / self.save(lit_floor(), saved)).rename(self.folder / renamed)
            self.assertAlmostEqual(self.measure(renamed, LOOK_DOWN, "--quantity", "luminance")[0]["value"], 1, places=4)

    def test_a_gloss_texture_is_linear_and_stands_as_its_mean(self):
        file = Gltf()
        file.light(SUN, rotation=DOWN)
        texture = file.texture([(0, 51, 0), (0, 153, 102)])
        file.square(material(metallic=0.5, roughness=1, model={"metallicRoughnessTexture": texture}))
        self.assert_close(self.seen(file), [head_on(0.5, 0.1, 0.4)], 1e-4)

    def test_emission_is_in_candela_per_square_metre_from_one_side_or_both(self):
        strength = {"KHR_materials_emissive_strength": {"emissiveStrength": 40}}
        lux = 20 * math.pi * square_form_factor(1)
        for both in (False, True):
            file = Gltf()
            file.square(material(emissiveFactor=[0.5] * 3, doubleSided=both, extensions=strength))
            self.assert_close(self.seen(file, LOOK_DOWN + "0 -1 0  0 1 0", "--bounces", 0), [20, 20 * both], 1e-3)
            for count in (1, 32):  # by samples, and by beams
                got = self.values(file, "0 1 0  0 -1 0\n0 -1 0  0 1 0\n" * count, "--precision", 4e-4, "--bounces", 0)
                self.assert_close(got[:2], [lux, lux * both], 2e-3)

    def test_a_surface_that_emits_also_reflects(self):
        file = Gltf()
        file.light(SUN, rotation=DOWN)
        base, glow = file.texture([(255,) * 3], [(0,) * 3]), file.texture([(0,) * 3, (255,) * 3])
        file.square(material(model={"baseColorTexture": base}, emissiveFactor=[0.25] * 3, emissiveTexture=glow, **MATT))
        quarters = "".join(f"{x} 1 {z}  0 -1 0\n" for z in (-0.5, 0.5) for x in (-0.5, 0.5))
        self.assert_close(self.seen(file, quarters), [0.5, 0.75, 0, 0.25])
        mean = (0.5 + 0.75 + 0.25) / 4
        self.assert_close(self.values(file, "0 1 0  0 -1 0"), [mean * math.pi * square_form_factor(1)], 5e-3)

    def test_a_closed_box_that_emits_and_reflects_sums_every_bounce(self):
        file, half = Gltf(), 0.5**0.5
        surface = material(emissiveFactor=[1] * 3, doubleSided=True, **MATT)
        for axis, turn in enumerate(([0, 0, half, half], [0, 0, 0, 1], [half, 0, 0, half])):
            for side in (-1, 1):
                file.square(surface, rotation=turn, translation=[side * (axis == i) for i in range(3)])
        self.assert_close(self.values(file, "0.2 0.1 0.3  1 2 3"), [math.pi / (1 - 0.5)], 5e-3)
        rows = self.picture(self.save(self.with_camera(file)), "--size", "64x64", "--samples", 16)
        self.assert_close([sum(map(sum, rows)) / 64**2], [2], 1e-2)

    @staticmethod
    def with_camera(file):
        file.camera("perspective", {"yfov": 2, "znear": 0.01})
        return file


class CameraTest(GltfTest):
    def several(self):
        """From 2 m up, the first spans 4 m from top to bottom, and the second 8 m."""
        file = lit_floor()
        place = {"translation": [0, 2, 0], "rotation": DOWN, "scale": [3, 2, 5]}
        file.camera("perspective", {"yfov": math.pi / 2, "aspectRatio": 0.5, "znear": 0.1}, name="Near", **place)
        file.camera("orthographic", {"xmag": 1, "ymag": 4, "znear": 0, "zfar": 9}, name="Plan", **place)
        return file

    def assert_square(self, rows, side, left=None, top=None):
        left = (len(rows[0]) - side) // 2 if left is None else left
        top = (len(rows) - side) // 2 if top is None else top
        for y, row in enumerate(rows):
            self.assertEqual(
                [round(v) for v in row], [0 <= x - left < side and 0 <= y - top < side for x in range(len(row))]
            )

    def test_the_field_of_view_is_vertical_and_the_aspect_shapes_the_picture(self):
        scene = self.save(self.several())
        rows = self.picture(scene)
        self.assertEqual((len(rows[0]), len(rows)), (180, 360))
        self.assert_square(rows, 180)
        self.assert_square(self.picture(scene, "--size", "40x16"), 8)

    def test_one_is_chosen_by_name_or_number(self):
        scene = self.save(self.several())
        self.assertIn('1 "Near", 2 "Plan"', self.run_program("render", scene, "-o", "a.pfm", "--size", "4x4").stderr)
        self.assertEqual(self.run_program("measure", scene, text=LOOK_DOWN).stderr, "")
        for choice in ("Plan", "2"):
            self.assert_square(self.picture(scene, "--camera", choice, "--size", "16x16"), 4)
        self.assertEqual(len(self.picture(scene, "--camera", "Plan")[0]), 90)
        for choice in ("Top", "0", "3"):
            self.assert_refused('1 "Near", 2 "Plan"', "render", scene, "-o", "a.png", "--camera", choice)
        file = self.several()
        file.node(camera=0, name="Plan")
        self.assert_refused("2 cameras are called", "render", self.save(file), "-o", "a.png", "--camera", "Plan")
        self.assert_refused("no glTF cameras", "render", self.save(lit_floor()), "-o", "a.png", "--camera", "1")

    def test_clipping_planes_hold(self):
        for near, far, shown in ((1.9, 2.1, 1), (2.1, 3, 0), (1, 1.9, 0)):
            file = lit_floor()
            file.camera("perspective", {"yfov": 0.5, "znear": near, "zfar": far}, translation=[0, 2, 0], rotation=DOWN)
            self.assert_close(self.picture(self.save(file), "--size", "1x1")[0], [shown])

    def test_an_included_file_looks_the_same_whichever_way_is_up(self):
        file = self.several()
        file.json["nodes"][0]["translation"] = [1, 0, -1]  # to the right, and to the top
        self.save(file)
        for up in ("y", "z", "-y"):
            for hand in ("right", "left"):
                scene = {"up": up, "handedness": hand, "include": "scene.glb", "image": {"width": 8, "height": 8}}
                self.assert_square(self.picture(self.write("outer.json", scene)), 4, left=4, top=0)

    def test_an_including_scene_adds_lights_and_keeps_its_own_camera(self):
        self.save(self.several())
        camera = {"type": "orthographic", "position": [0, 0, 5], "look_at": [0, 0, 0], "height": 8}
        sun = {"type": "sun", "to_sun": [0, 0, 1], "illuminance": math.pi}
        scene = self.write("outer.json", {"up": "z", "include": ["scene.glb"], "camera": camera, "lights": [sun]})
        self.assert_square([[v / 2 for v in row] for row in self.picture(scene, "--size", "8x8")], 2)
        self.assert_square(
            [[v / 2 for v in row] for row in self.picture(scene, "--size", "8x8", "--camera", "Near")], 4
        )


class CommandTest(GltfTest):
    def test_the_port_takes_it_once_it_is_simplified(self):
        file = lit_floor(material(emissiveFactor=[1, 1, 1]))
        file.square(material(name="paint"), translation=[3, 0, 0])
        file.camera("perspective", {"yfov": 1, "znear": 0.1, "zfar": 99}, translation=[0, 2, 0], rotation=DOWN)
        scene, small = self.save(file), ("--size", "16x16", "--samples", 1)
        self.assert_refused("--simplify", "compare", scene, "-o", "report", *small)
        self.run_program("compare", scene, "-o", "report", "--simplify", "--fail-above", "rmse=0.01", *small)
        self.run_program("export", scene, "-o", "data", "--simplify", *small)
        self.assert_close(
            self.seen(file, LOOK_DOWN + "3 1 0  0 -1 0", "--simplify", "--backend", "saturn"), [0.5] * 2, 1e-3
        )

    def test_a_camera_is_no_obstacle_where_it_is_not_used(self):
        file = lit_floor()
        file.camera("perspective", {"yfov": 1, "znear": 0.1})
        self.assert_close(self.seen(file, LOOK_DOWN, "--backend", "saturn"), [1], 1e-3)
        self.run_program("sweep", self.save(file), "--points", 1000)

    def test_its_files_are_not_overwritten(self):
        file = lit_floor(material(model={"baseColorTexture": {"index": 0}}))
        self.run_program("render", self.save(lit_floor()), "-o", "skin.png", "--size", "2x2")
        file.json |= {"textures": [{"source": 0}], "images": [{"uri": "skin.png"}]}
        self.assert_refused("reads this file", "render", self.save(file), "-o", "skin.png")


class SupportTest(GltfTest):
    def warnings(self, file):
        return self.run_program("measure", self.save(file), text=LOOK_DOWN).stderr

    def test_what_is_not_supported_is_named(self):
        self.assertEqual(self.warnings(lit_floor()), "")
        lights = ("extensions", "KHR_lights_punctual", "lights", 0)
        for place, keys, message in (
            (lights, {"range": 5}, 'lights[0]: "range" is ignored'),
            (("materials", 0), {"alphaMode": "BLEND", "name": "veil"}, 'materials[0] ("veil"): "alphaMode"'),
            (("materials", 0), {"normalTexture": {"index": 9}}, "normalTexture"),
            (("materials", 0), {"occlusionTexture": {"index": 9}}, "occlusionTexture"),
            (("materials", 0, "pbrMetallicRoughness"), {"roughnessFactor": 0}, "raised to 0.03"),
            (("materials", 0, "pbrMetallicRoughness"), {"metallicFactor": 0.5}, "KHR_materials_specular is ignored"),
            (("meshes", 0), {"weights": [0, 1]}, "morph targets"),
            (("meshes", 0, "primitives", 0), {"mode": 1}, "points and lines"),
            (("nodes", 0), {"skin": 0}, '"skin"'),
            ((), {"samplers": [{"wrapS": 10497}, {"wrapT": 33071}]}, "samplers[1]"),
            ((), {"textures": [{}]}, "textures[0]: it has no PNG"),
            ((), {"animations": [{}, {}, {}]}, "animations[0] and 2 more"),
            ((), {"scenes": [{"nodes": [0, 1]}, {}]}, "2 scenes"),
            ((), {"extensionsUsed": ["KHR_materials_transmission"]}, "glass is opaque"),
            ((), {"extensionsUsed": ["ACME_fur", "KHR_lights_punctual"]}, '"ACME_fur" is not supported'),
        ):
            warnings = self.warnings(changed(lit_floor(), place, keys))
            self.assertIn(message, warnings)
            self.assertEqual(warnings.count("\n"), 1, warnings)

    def test_a_file_without_lights_says_how_to_get_some(self):
        file = Gltf()
        file.square()
        self.assertIn("punctual lights", self.warnings(file))

    def test_faults_have_their_place(self):
        light = ("extensions", "KHR_lights_punctual", "lights", 0)
        for place, keys, message in (
            ((), {"extensionsRequired": ["KHR_materials_unlit"]}, 'requires the extension "KHR_materials_unlit"'),
            (light, {"intensity": -1}, "lights[0].intensity: must be from 0"),
            (light, {"intensity": "5"}, "lights[0].intensity: must be a number"),
            (light, {"color": [1, 1]}, "lights[0].color: must be a list of 3"),
            (light, {"type": "area"}, 'lights[0]: unknown type "area"'),
            (light, {"type": "spot", "spot": {"outerConeAngle": 45}}, "spot.outerConeAngle"),
            (("accessors", 0), {"componentType": 5122}, "accessors[0]: a POSITION must be a VEC3 of floats"),
            (("meshes", 0, "primitives", 0, "attributes"), {"NORMAL": 1}, "accessors[1]: a NORMAL must be a VEC3"),
            (("meshes", 0, "primitives", 0), {"mode": 7}, "no faces"),
            (("nodes", 1), {"scale": [1, 1, 0]}, "nodes[1]: a scale of 0"),
            (("nodes", 1), {"rotation": [0] * 4}, "nodes[1].rotation"),
            (("nodes", 1), {"translation": [1e13, 0, 0]}, "nodes[1]: reaches"),
            (("nodes", 1), {"children": [0]}, "two parents"),
            (("nodes", 1), {"mesh": 1}, "nodes[1].mesh: mesh 1 does not exist"),
            (("nodes", 1, "extensions", "KHR_lights_punctual"), {"light": 0.5}, "the index of a light"),
            (("cameras", 0), {"perspective": {}}, 'cameras[0]: needs "perspective", with "yfov"'),
            (("cameras", 0, "perspective"), {"yfov": 45}, "cameras[0].perspective.yfov"),
            (("materials", 0, "pbrMetallicRoughness"), {"baseColorFactor": [255, 0, 0, 1]}, "baseColorFactor"),
        ):
            file = lit_floor()
            file.camera("perspective", {"yfov": 1})
            self.assert_refused(message, "measure", self.save(changed(file, place, keys)), text=LOOK_DOWN)

    def test_any_value_in_any_place_is_read_or_refused(self):
        file, chance = lit_floor(), random.Random(1)
        texture = file.texture([(9, 9, 9)])
        file.square(
            material(model={"metallicRoughnessTexture": texture}, emissiveFactor=[1] * 3, emissiveTexture=texture)
        )
        file.light({"type": "spot", "color": [1] * 3, "spot": {"innerConeAngle": 0.1}}, parent=0, translation=[0, 1, 0])
        file.camera("orthographic", {"xmag": 1, "ymag": 1, "znear": 0, "zfar": 1}, scale=[1] * 3)
        whole = json.loads(json.dumps(file.json))
        for *place, key in chance.sample(list(places_in(whole)), 60):
            file.json = copy.deepcopy(whole)
            value = chance.choice([None, -1, 0, 0.5, 3, 1e30, "", "x", [], [[]], [0], {}, True])
            find(file.json, place)[key] = value
            with self.subTest(place=[*place, key], value=value):
                self.run_either("render", self.save(file), "-o", "a.pfm", "--size", "2x2", "--samples", 1)

    def run_either(self, *arguments):
        done = subprocess.run([PROGRAM, *map(str, arguments)], cwd=self.folder, capture_output=True, check=False)
        self.assertIn(done.returncode, (0, 2), done.stderr)


def find(item, place):
    for key in place:
        item = item[key]
    return item


def changed(file, place, keys):
    file.json = copy.deepcopy(file.json)
    find(file.json, place).update(keys)
    return file


def places_in(item):
    for key in item if isinstance(item, dict) else range(len(item)) if isinstance(item, list) else ():
        yield (key,)
        yield from ((key, *rest) for rest in places_in(item[key]))
