"""A user's light model as a back end."""

import json
import math
import signal
import struct

from harness import ROOT, ProgramTest, read_pfm

BULB = {"type": "omni", "position": [0, 2, 0], "intensity": 100, "name": "bulb"}
FLOOR = {"type": "box", "min": [-9, -1, -9], "max": [9, 0, 9]}
LID = {"type": "box", "min": [-9, 1, -9], "max": [0, 1.001, 9]}
MODEL = """#include <lightproof/plugin.h>
#include <math.h>
static void shade(const lightproof_light *light, size_t count, const lightproof_point points[], lightproof_rgb lux[]) {
    for (size_t i = 0; i < count; i++) {
        lux[i] = (lightproof_rgb){%s};
    }
}
LIGHTPROOF_PLUGIN(shade, %s);
"""


class PluginTest(ProgramTest):
    def build(self, source, *flags):
        return "--backend", self.build_plugin(source, "model.so", *flags)

    def read(self, backend, light, points="0 0 0 0 1 0", *options, **scene):
        rows = self.measure(self.write("scene.json", {"lights": [light]} | scene), points, *backend, *options)
        return [row[key] for row in rows for key in "rgb"]

    def assert_close(self, values, expected, delta=1e-4):
        for value, wanted in zip(values, expected, strict=True):
            self.assertAlmostEqual(value, wanted, delta=delta)

    def test_the_example_is_wrong_by_the_distance_until_it_is_fixed(self):
        example = (ROOT / "examples/spot_model.c").read_text()
        self.assert_close(self.read(self.build(example), BULB), [50] * 3)
        fixed = self.build(example.replace("dot(point.normal, to_light)", "dot(point.normal, to_light) / distance"))
        scene = json.loads((ROOT / "scenes/spot.json").read_text())
        scene["image"]["pixel_filter"] = "center"
        scene["materials"]["plaster"]["type"] = "glossy"
        common = ("render", self.write("spot.json", scene), "--size", "48x32", "--samples", 1, "--bounces", 0)
        self.run_program(*common, "-o", "true.pfm")
        self.run_program(*common, "-o", "mine.pfm", *fixed)
        self.assert_close(read_pfm(self.folder / "mine.pfm")[2], read_pfm(self.folder / "true.pfm")[2], 0.02)

    def test_each_light_is_described_in_either_kind_of_number(self):
        self.write("two.pfm", b"PF\n2 1\n-1\n" + struct.pack("<6f", 1, 2, 3, 4, 5, 6))
        self.write("cone.ies", "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 2 1 1 2 0 0 0\n1 1 1\n0 90\n0\n80 0\n")
        door = {"length": 2, "angle_from_normal": 30}
        panel = {"type": "rect", "position": [1, 2, 3], "width": 4, "height": 5, "luminance": 6, "barn_door": door}
        panel["texture"] = "two.pfm"
        spot = BULB | {"type": "spot", "ies": "cone.ies", "inner_angle": 30, "realtime": {"max_radius": 7}}
        torch = {"type": "jo_point", "position": [0, 9, 0], "radius": 8, "rgb": [255, 0, 0]}
        for light, fields, expected in (
            (
                {"type": "sun", "to_sun": [3, 4, 0], "illuminance": 9},
                "amount.g direction.x direction.y",
                [9, -0.6, -0.8],
            ),
            ({"type": "sky", "luminance": 2, "color": [1, 0.5, 0]}, "amount.r amount.g direction.y", [2, 1, -1]),
            (BULB | {"radius": 0.25, "scale": 2}, "amount.b position.y radius", [200, 2, 0.25]),
            (spot, "inner_angle max_radius texels[45*361+10].r", [math.pi / 6, 7, 0.5]),
            (spot, "direction.y right.x up.z", [-1, 1, -1]),
            (panel, "width door_flare texels[1].g", [4, 1, 5]),
            (panel, "direction.y up.z position.z", [-1, -1, 3]),
            (torch, "amount.r amount.g radius", [math.pi, 0, 8]),
        ):
            source = MODEL % (", ".join(f"light->{field}" for field in fields.split()), 63)
            for flags in ((), ("-DLIGHTPROOF_FIXED",)):
                with self.subTest(fields=fields, flags=flags):
                    self.assert_close(self.read(self.build(source, *flags), light), expected)

    def test_a_light_keeps_its_number_when_it_is_taken_apart(self):
        torch = {"type": "jo_point", "position": [0, 9, 0], "radius": 8}
        scene = {"lights": [BULB | {"enabled": False}, torch, BULB, torch], "shapes": [FLOOR], "image": {"white": 1}}
        self.write("room.json", scene)
        # One gouraud step for each, in the channel of its number.
        steps = ", ".join(f"(light->number == {number}) * {math.pi / 16}" for number in range(3))
        backend = self.build(MODEL % (steps, 63))
        (row,) = self.measure("room.json", "0 1 0 0 1 0", "--alone", "bulb", *backend)
        self.assert_close([row[key] for key in "rgb"], [0, math.pi / 16, 0])
        corners = self.measure("room.json", "", "--gouraud", *backend)
        self.assertEqual({(corner["r"], corner["g"], corner["b"]) for corner in corners}, {(1, 1, 1)})

    def test_points_are_in_the_scenes_frame(self):
        source = MODEL % ("points[i].position.x, points[i].position.z, points[i].normal.y", "LIGHTPROOF_OMNI")
        for flags in ((), ("-DLIGHTPROOF_FIXED",)):
            self.assert_close(self.read(self.build(source, *flags), BULB, "12.5 1 -30 3 -4 0"), [12.5, -30, -0.8])

    def test_shadows_are_the_true_lights_if_asked_for(self):
        panel = {"type": "rect", "position": [0, 2, 0], "width": 1, "height": 1, "luminance": 1}
        self.assert_close(self.read(self.build(MODEL % ("8, 8, 8", "LIGHTPROOF_RECT")), panel, shapes=[LID]), [8] * 3)
        shadowed = self.build(MODEL % ("8, 8, 8", "LIGHTPROOF_RECT | LIGHTPROOF_SHADOWS"))
        self.assert_close(self.read(shadowed, panel, shapes=[LID]), [4] * 3, 0.02)
        self.assert_close(self.read(shadowed, panel | {"shadows": False}, shapes=[LID]), [8] * 3)

    def test_numbers_that_are_not_finite(self):
        self.write("room.json", {"lights": [BULB], "shapes": [FLOOR], "image": {"width": 8, "height": 8}})
        for result, name in (("1, NAN, 1", "NaN"), ("INFINITY, 0, 0", "infinity")):
            backend = self.build(MODEL % (result, "LIGHTPROOF_OMNI"))
            message = f"bulb: model.so returned {name} at the point"
            self.assert_refused(f'{message} "1 1 0 0 1 0"', "measure", "room.json", *backend, text="1 1 0 0 1 0")
            self.assert_refused(message, "render", "room.json", "-o", "room.png", *backend)
            self.assert_refused(message, "compare", "room.json", "-o", "report", *backend)
        self.assertNotIn("room.png", self.files())

    def test_a_crash_is_named(self):
        self.write("room.json", {"lights": [BULB], "shapes": [FLOOR]})
        for result, cause, signal_number in (
            ("light->texels[0].r", "it used memory that is not its own", signal.SIGSEGV),
            ("light->amount.r / light->radius", "it divided an integer by 0", signal.SIGFPE),
        ):
            backend = self.build(MODEL % (result, "LIGHTPROOF_OMNI"), "-DLIGHTPROOF_FIXED")
            done = self.run_program("render", "room.json", "-o", "room.png", *backend, status=-signal_number)
            self.assertEqual(done.stderr.count(f"bulb: model.so crashed: {cause}"), 1)

    def test_libraries_that_cannot_be_used(self):
        scene = self.write("room.json", {"lights": [BULB]})
        for source, message in (
            ("int other;", "lacks the symbol lightproof_model"),
            ("const unsigned lightproof_model[] = {2};", "is for version 2"),
            ("const unsigned lightproof_model[8] = {1};", "is null"),
            ("void absent(void); void call(void) { absent(); }", "undefined symbol: absent"),
            (MODEL % ("0", "LIGHTPROOF_SPOT"), "bulb: model.so does not list LIGHTPROOF_OMNI"),
        ):
            self.assert_refused(message, "measure", scene, *self.build(source), text="0 0 0 0 1 0")
        self.assert_refused("such as ./model.so", "measure", scene, "--backend", "model")
        self.assert_refused("cc -shared", "measure", scene, "--backend", "model.c", text="0 0 0 0 1 0")
        self.assert_refused("No such file", "measure", scene, "--backend", "libm.so.6", text="0 0 0 0 1 0")

    def test_scenes_that_it_cannot_express(self):
        backend = self.build(MODEL % ("0", 63), "-DLIGHTPROOF_FIXED")
        for light, material, message in (
            (BULB | {"intensity": 40000}, {"type": "diffuse"}, "bulb: a number of this light is past 32767"),
            ({"type": "sky", "luminance": 1}, {"type": "glossy"}, 'diffuse materials only, which "odd" is not'),
            (BULB, {"type": "emissive", "luminance": 1}, '"odd" is emissive'),
        ):
            scene = {"lights": [light], "materials": {"odd": material}, "shapes": [FLOOR | {"material": "odd"}]}
            self.assert_refused(message, "render", self.write("room.json", scene), "-o", "room.png", *backend)

    def test_a_scene_cannot_name_one(self):
        self.assert_refused("backend", "measure", self.write("room.json", {"render": {"backend": "./model.so"}}))
