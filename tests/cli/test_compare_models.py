"""compare with the realtime back end and with plug-ins, against closed forms."""

import csv
import json
import math

from harness import ProgramTest, read_pfm
from pictures import YARD, metrics_of, read_exr

# 4 m of floor from above, in lux, under a roof that is above the camera.
SIDE = 30
FLOOR = {"type": "polygon", "points": [[-9, 0, -9], [-9, 0, 9], [9, 0, 9], [9, 0, -9]]}
ROOF = {"type": "polygon", "points": [[0.31, 0.25, -9], [0.31, 0.25, 9], [9, 0.25, 9], [9, 0.25, -9]]}
PLAN = {
    "camera": {"type": "orthographic", "position": [0, 0.1, 0], "look_at": [0, 0, 0], "height": 4},
    "image": {"width": SIDE, "height": SIDE, "white": 10, "pixel_filter": "center"},
    "render": {"samples": 1},
    "shapes": [FLOOR, ROOF],
}
PLACES = [(4 * (x + 0.5) / SIDE - 2, 4 * (z + 0.5) / SIDE - 2) for z in range(SIDE) for x in range(SIDE)]
LUX = "--quantity", "illuminance"
WIDE_SUN = {"type": "sun", "illuminance": 10, "angular_diameter": 60, "to_sun": [1, 1, 0]}
SUN_MODEL = """#include <lightproof/plugin.h>
#include <math.h>
static void shade(const lightproof_light *sun, size_t count, const lightproof_point points[], lightproof_rgb lux[]) {
    for (size_t i = 0; i < count; i++) {
        lux[i].r = lux[i].g = lux[i].b = FACTOR * sun->amount.g * -sun->direction.y * points[i].normal.y;
    }
}
LIGHTPROOF_PLUGIN(shade, LIGHTPROOF_SUN | LIGHTPROOF_SHADOWS);
"""


def lamp(x, height, candela):
    return {"type": "omni", "position": [x, height, 0], "intensity": candela}


def lux_from(light, place):
    """The truth with and without the roof, then Dagor's light, which is flat within a metre, without and with it."""
    x, height, _ = light["position"]
    distance = math.hypot(place[0] - x, height, place[1])
    facing = light["intensity"] * height / distance
    is_hidden = place[0] + (x - place[0]) * 0.25 / height > 0.31
    truth, model = facing / distance**2, facing * min(1, distance**-2)
    return truth * (not is_hidden), truth, model, model * (not is_hidden)


class CompareModelsTest(ProgramTest):
    def compare(self, scene, *options, backend="realtime", status=0):
        name = self.write("scene.json", scene)
        self.done = self.run_program("compare", name, "-o", "out", "--backend", backend, *options, status=status)
        return json.loads((self.folder / "out/report.json").read_text(encoding="utf-8"))

    def picture(self, side):
        return read_exr(self.folder / f"out/{side}.exr")[2]

    def build_sun(self, factor, name="sun.so"):
        return self.build_plugin(SUN_MODEL, name, f"-DFACTOR={factor}")

    def assert_blame(self, blame, lights):
        sums = [[sum(part) for part in zip(*(lux_from(each, at) for each in lights), strict=True)] for at in PLACES]
        truth, unshadowed, model, shaded_model = zip(*sums, strict=True)
        self.assertAlmostEqual(blame["mean"], sum(truth) / len(truth) / 10, 4)
        for key, sides in (
            ("shadowed", (truth, model)),
            ("unshadowed", (unshadowed, model)),
            ("shadows", (shaded_model, model)),
        ):
            expected = metrics_of(*sides, 10)
            for metric in ("rmse", "max_abs", "bias"):
                self.assertTrue(math.isclose(blame[key][metric], expected[metric], rel_tol=1e-3, abs_tol=1e-5), key)
            light = (
                math.sqrt(sum(value**2 for value in (unshadowed if key == "unshadowed" else truth)) / len(PLACES)) / 10
            )
            self.assertAlmostEqual(blame[key]["relative"], expected["rmse"] / light, delta=1e-3)
            self.assertEqual((blame[key]["noise"], blame[key]["within_noise"]), (0, False))

    def test_each_light_is_split_into_model_and_shadows(self):
        lights = [lamp(0, 0.5, 5) | {"name": "low"}, lamp(-1, 2, 9) | {"name": "high"}]
        report = self.compare(PLAN | {"lights": lights}, *LUX)
        self.assertEqual([light["name"] for light in report["lights"]], ["low", "high"])
        for blame, light in zip(report["lights"], lights, strict=True):
            self.assert_blame(blame, [light])
        self.assert_blame(report, lights)
        self.assertAlmostEqual(report["without_shadows"]["rmse"], report["unshadowed"]["rmse"], 6)
        self.assertAlmostEqual(report["rmse"], report["shadowed"]["rmse"], 6)
        self.assertIn("is from the model, most of all in low.", self.done.stdout)
        self.assertIn("The reference has no noise.", self.done.stdout)
        self.compare(PLAN | {"lights": lights[1:]}, *LUX)
        self.assertIn("is from shadows, most of all in high.", self.done.stdout)

    def test_right_shadows_are_not_blamed_for_a_wrong_model(self):
        lights = [lamp(x, 0.5, 5) | {"realtime": {"shadows": True}} for x in (0.4, -1)]
        for options in (LUX, ("--gouraud",)):
            report = self.compare(PLAN | {"lights": lights, "saturn": {"max_edge": 0.5}}, *options)
            self.assertGreater(report["unshadowed"]["rmse"], 1.01 * report["shadowed"]["rmse"])
            self.assertLess(report["shadows"]["rmse"], 1e-9)
        self.assertEqual(report["gouraud"]["causes"]["shadows"]["rmse"], 0)

    def test_hundreds_of_lights_are_each_exact(self):
        lights = [lamp(i / 150 - 1.9, 0.6 + i / 311, 1) for i in range(300)]
        report = self.compare(PLAN | {"lights": lights, "render": {}}, *LUX)
        self.assertLess(report["samples"], 64)
        for i in (0, 77, 299):
            self.assert_blame(report["lights"][i], [lights[i]])
        self.assertLess(len(self.done.stdout.splitlines()), 30)

    def test_edges_are_no_error_and_the_test_is_what_render_gives(self):
        lights = [light | {"realtime": {"shadows": True}} for light in YARD["lights"]]
        for more in ([], [{"type": "sky", "luminance": 1e-9}]):  # the second makes it sample again and again
            report = self.compare(YARD | {"lights": lights + more}, "--samples", 3, "--size", "41x30")
            self.assertLess(report["max_abs"], 1e-5)
            self.assertIn("No error stands out", self.done.stdout)
            options = "--backend", "realtime", "--samples", 3, "--size", "41x30"
            self.run_program("render", "scene.json", "-o", "a.pfm", *options)
            for got, rendered in zip(self.picture("test"), read_pfm(self.folder / "a.pfm")[2], strict=True):
                self.assertAlmostEqual(got, rendered, delta=1e-5 * report["white"])

    def test_noise_is_measured_and_is_not_called_error(self):
        """A wide sun lights an open floor just as a point does."""
        scene = PLAN | {"shapes": [FLOOR], "lights": [WIDE_SUN]}
        for seed in range(5):
            report = self.compare(scene, *LUX, "--seed", seed)
            true_noise = metrics_of([10 / math.sqrt(2)] * 3 * SIDE**2, self.picture("reference"), 10)["rmse"]
            self.assertAlmostEqual(report["noise"] / true_noise, 1, delta=0.15)
            self.assertTrue(report["shadowed"]["within_noise"] and report["lights"][0]["unshadowed"]["within_noise"])
            self.assertIn("No error stands out", self.done.stdout)
        self.compare(scene, *LUX, "--fail-above", f"rmse={true_noise / 2}", status=1)
        self.assertIn("the metrics include a noise of", self.done.stderr)

    def test_an_error_as_small_as_the_noise_is_still_measured(self):
        scene = PLAN | {"shapes": [FLOOR], "lights": [WIDE_SUN]}
        noise = self.compare(scene, *LUX, "--size", "90x90")["noise"]
        report = self.compare(scene, *LUX, "--size", "90x90", backend=self.build_sun(1 + noise * math.sqrt(2)))
        self.assertFalse(report["unshadowed"]["within_noise"])
        self.assertAlmostEqual(report["unshadowed"]["rmse"] / noise, 1, delta=0.07)
        self.assertAlmostEqual(report["rmse"] / noise, math.sqrt(2), delta=0.1)

    def test_a_plugins_own_noisy_shadows_are_not_called_error(self):
        sun = WIDE_SUN | {"angular_diameter": 8, "to_sun": [0, 1, 0]}
        scene = PLAN | {"shapes": [FLOOR, ROOF | {"transform": {"translate": [0, 9, 0]}}], "lights": [sun]}
        report = self.compare(scene, *LUX, backend=self.build_sun(1))
        # Its shadow does not weigh the sun's disc by the cosine, which is within 0.13% of its mean.
        self.assertLess(report["shadowed"]["rmse"], 0.0013 / 4)
        self.assertGreater(report["noise"], 0.0013 / 4)
        self.assertTrue(report["unshadowed"]["within_noise"])
        hard = self.compare(scene, *LUX)
        self.assertEqual([hard[key]["within_noise"] for key in ("unshadowed", "shadows")], [True, False])

    def test_the_reference_converges_with_gloss_and_emissive_shapes(self):
        materials = {"gloss": {"type": "glossy", "roughness": 0.1}, "glow": {"type": "emissive", "luminance": 9}}
        cubes = [
            {"type": "box", "min": [x, 1, -1], "max": [x + 0.3, 1.3, -0.7], "material": "glow"} for x in range(-2, 2)
        ]
        bulbs = [lamp(x, 1, 4) | {"radius": 0.3, "color": color} for x, color in ((-1, [1, 0, 0]), (1, [0, 0, 1]))]
        shapes = [YARD["shapes"][0] | {"material": "gloss"}, *cubes]
        scene = YARD | {"materials": materials, "shapes": shapes, "lights": bulbs, "render": {"samples": 64}}
        report = self.compare(scene, "--white", 1)

        def mean_of(part):
            self.run_program("render", self.write("part.json", part), "-o", "a.pfm", "--bounces", 0, "--samples", 256)
            values = read_pfm(self.folder / "a.pfm")[2]
            return sum(values) / len(values)

        rows = [*report["lights"], report["emissive_shapes"]]
        self.assertAlmostEqual(sum(row["mean"] for row in rows), report["mean"])
        self.assertAlmostEqual((report["mean"] + report["seen_directly"]["mean"]) / mean_of(scene), 1, delta=0.005)
        materials["glow"] = {"type": "diffuse", "color": [0, 0, 0]}
        for bulb, row in zip(bulbs, report["lights"], strict=True):
            # The other bulb hides part of the floor, so it stays.
            unseen = [each | {"scale": int(each is bulb), "visible": each is not bulb} for each in bulbs]
            self.assertAlmostEqual(row["mean"] / mean_of(scene | {"lights": unseen}), 1, delta=0.03)
        self.assertAlmostEqual(report["emissive_shapes"]["shadowed"]["bias"], -report["emissive_shapes"]["mean"])
        self.assertLess(report["seen_directly"]["shadowed"]["max_abs"], 1e-5)

    def test_a_bright_lamp_in_view_hides_no_error(self):
        glare = {"type": "rect", "position": [1, 0.05, 1], "direction": [0, 1, 0], "width": 1, "height": 1}
        lights = [lamp(0, 0.5, 5), glare | {"luminance": 1e9}]
        report = self.compare(PLAN | {"shapes": [FLOOR], "lights": lights})
        self.assertGreater(report["seen_directly"]["mean"], 1e6)
        self.assertAlmostEqual(report["shadowed"]["relative"], report["lights"][0]["shadowed"]["relative"])
        self.assertIn("is from the model", self.done.stdout)

    def test_jo_engines_own_shadows_are_switched_off_too(self):
        light = {"type": "jo_point", "position": [0, 30, 0], "radius": 60}
        scene = {
            "camera": PLAN["camera"] | {"height": 100},
            "image": PLAN["image"],
            "shapes": [shape | {"transform": {"scale": 30}} for shape in (FLOOR, ROOF)],
        }
        shadowed = self.compare(scene | {"lights": [light]})
        bare = self.compare(scene | {"lights": [light | {"shadows": False}]})
        self.assertGreater(shadowed["shadows"]["rmse"], bare["shadowed"]["rmse"])
        self.assertEqual(shadowed["unshadowed"], bare["shadowed"])

    def test_gouraud_corners_light_by_light(self):
        def tables(lights, *options):
            name = self.write("part.json", scene | {"lights": lights})
            rows = csv.DictReader(self.run_program("measure", name, "--gouraud", *options).stdout.splitlines())
            return [float(row[channel]) for row in rows for channel in "rgb"]

        floor = FLOOR | {"transform": {"scale": 2 / 9}}
        scene = PLAN | {"shapes": [floor], "saturn": {"max_edge": 0.5, "baked": 2, "units_per_metre": 20}}
        lights = [{"type": "jo_point", "position": [1, 0.7, 1], "radius": 1, "strength": 2000}, lamp(0, 0.5, 5)]
        report = self.compare(scene | {"lights": lights + lights[:1]}, "--gouraud")
        self.assertEqual(list(report["gouraud"]["causes"]), ["interpolation", "rounding", "model", "shadows", "total"])
        self.assertEqual(report["gouraud"]["causes"]["shadows"]["rmse"], 0)
        cells = [(x, z) for x in range(8) for z in range(8)]
        corners = [((x + i % 2) / 2 - 2, (z + i // 2) / 2 - 2) for x, z in cells for i in range(4)]
        _, truth, model, _ = zip(*(lux_from(lights[1], corner) for corner in corners), strict=True)
        expected = metrics_of(truth, model, 10 * math.pi / 16)["rmse"]
        self.assertAlmostEqual(report["lights"][1]["unshadowed"]["rmse"], expected, delta=0.002 * expected)
        # Jo Engine's own tables, against the manual's formula.
        distances = [math.hypot(x - 1, 0.7, z - 1) for x, z in corners]
        truth = [2000 / 16 / 10 * 0.7 / d / (1 + d * d) * (d <= 4) for d in distances]
        steps = [entry - 2 for entry in tables(lights[:1], "--backend", "realtime")]
        for blame in report["lights"][::2]:
            self.assertAlmostEqual(blame["mean"], sum(truth) / len(truth), delta=0.01)
            self.assertAlmostEqual(blame["shadowed"]["bias"], sum(steps) / len(steps) - blame["mean"], 6)
        whole = tables(lights + lights[:1], "--backend", "realtime")
        self.assertAlmostEqual(report["mean"] + report["shadowed"]["bias"], sum(whole) / len(whole) - 2, delta=0.2)

    def test_gouraud_blames_missing_shadows_on_shadows(self):
        scene = PLAN | {"saturn": {"max_edge": 1}, "lights": [lamp(-1, 2, 90)]}
        report = self.compare(scene, "--gouraud")
        causes = report["gouraud"]["causes"]
        self.assertGreater(causes["shadows"]["rmse"], 2 * causes["model"]["rmse"])
        light = report["lights"][0]
        self.assertGreater(light["shadowed"]["bias"], 0)
        self.assertAlmostEqual(light["shadows"]["rmse"], light["shadowed"]["rmse"], 5)
        self.assertEqual(report["without_shadows"]["rmse"], 0)

    def test_threads_change_nothing_and_a_time_limit_can_be_repeated(self):
        scene = YARD | {"lights": [*YARD["lights"], WIDE_SUN]}
        one, three = (self.compare(scene, "--threads", count) | {"command": ""} for count in (1, 3))
        self.assertEqual(one, three)
        hurried = self.compare(scene, "--samples", 2**30, "--time-limit", 0.05)
        self.run_program(*hurried["command"].split()[1:])
        self.assertEqual(json.loads((self.folder / "out/report.json").read_text())["shadowed"], hurried["shadowed"])

    def test_a_scene_without_lights(self):
        for options in ((), ("--gouraud",)):
            self.assertEqual(self.compare(PLAN, *options)["lights"], [])

    def test_a_plugins_faults_leave_nothing(self):
        scene = self.write("scene.json", PLAN | {"lights": [WIDE_SUN]})
        for options in ((), ("--gouraud",)):
            self.assert_refused("NaN", "compare", scene, "-o", "out", "--backend", self.build_sun("NAN"), *options)
        self.assertNotIn("out", self.files())
        self.assert_refused("--backend reads", "compare", scene, "-o", ".", "--backend", self.build_sun(1, "test.exr"))
