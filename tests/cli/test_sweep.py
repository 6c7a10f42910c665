"""lightproof sweep: what it must find, what it must not, and that its points reproduce."""

import json
import math
import random
import shlex
import unittest

from harness import ROOT, ProgramTest, read_png

LUX_PER_STEP = math.pi / 16
LAMP = {"type": "omni", "name": "lamp", "position": [0, 3, 0], "intensity": 100}
SPOT = LAMP | {"type": "spot", "direction": [1, -2, 0.5], "inner_angle": 20, "outer_angle": 30}
PANEL = {"type": "rect", "position": [1, 2, 3], "direction": [1, -2, 0.5], "width": 2, "height": 1, "luminance": 500}
DOORS = {"barn_door": {"length": 0.4, "angle_from_normal": 20}}
TORCH = {"type": "jo_point", "name": "torch", "position": [40, -60, 10], "radius": 100}
FLOOR = {"type": "box", "min": [-500, -1, -500], "max": [500, 0, 500]}

# A right point light, but for a factor that may use the offset x, y, z, the distance d and the cosine c.
MODEL = """
#include <lightproof/plugin.h>
#include <math.h>
static void shade(const lightproof_light *l, size_t count, const lightproof_point p[], lightproof_rgb out[]) {
    for (size_t i = 0; i < count; i++) {
        double x = p[i].position.x - l->position.x, y = p[i].position.y - l->position.y;
        double z = p[i].position.z - l->position.z, d = sqrt(x * x + y * y + z * z);
        double c = -(x * p[i].normal.x + y * p[i].normal.y + z * p[i].normal.z) / d;
        double share = fmax(c, 0) / (d * d) * (FACTOR);
        out[i] = (lightproof_rgb){l->amount.r * share, l->amount.g * share, l->amount.b * share};
    }
}
LIGHTPROOF_PLUGIN(shade, LIGHTPROOF_OMNI);
"""


class SweepTest(ProgramTest):
    def scene(self, *lights, **keys):
        return self.write("scene.json", {"lights": lights} | keys)

    def report(self, *arguments, **options):
        return json.loads(self.run_program("sweep", *arguments, "--json", **options).stdout)

    def sweep(self, light, *options, **keys):
        (found,) = self.report(self.scene(light, **keys), *options)["lights"]
        return found

    def build(self, source):
        return "--backend", self.build_plugin(source, "./model.so", "-O1")

    def sweep_model(self, factor, *options):
        return self.sweep(LAMP | {"position": [0, 0, 0]}, *self.build(MODEL.replace("FACTOR", factor)), *options)


class Findings(SweepTest):
    def test_jo_engine_is_wrong_within_12_units(self):
        near, far, *_ = self.sweep(TORCH, "--backend", "realtime")["by"]["distance"]
        # Its distance is floored after each part of the offset is, so 12 reaches to 13 + sqrt(3) on one diagonal.
        self.assertEqual(near["distance"][0], 0.001)
        self.assertTrue(13 < near["distance"][1] < 13 + math.sqrt(3), near)
        # There it gives all 15.94 steps to a surface that is edge on; farther out it errs by the least
        # facing, 38/256, or by one of its five shadow rays.
        self.assertAlmostEqual(near["worst_error"] / LUX_PER_STEP, 255 / 16, delta=0.01)
        self.assertLess(abs(far["worst_error"]) / LUX_PER_STEP, 16 / 4)
        text = self.run_program("sweep", "scene.json", "--backend", "realtime").stdout
        self.assertRegex(text, r"most wrong +at 0.001 to 1[34]\.\d m, by up to 3.13 lux")

    def test_jo_engine_is_wrong_in_narrow_spots(self):
        def worst_in_heart(cone_angle):
            """As a share, on surfaces that face the light, well clear of both its near zone and its end."""
            spot = TORCH | {"spot": {"direction": [1, 2, 3], "cone_angle": cone_angle}}
            bands = self.sweep(spot, "--backend", "realtime", "--distance", "100:380")["by"]["angle"]
            return bands[0]

        narrow, wide = worst_in_heart(10), worst_in_heart(120)
        self.assertLess(narrow["angle"][1], 6)
        self.assertGreater(narrow["mean_share"], 0.5)
        self.assertGreater(wide["angle"][1], 30)
        self.assertLess(abs(wide["worst_share"]), 0.1)

    def test_a_narrow_spot_does_not_hide_the_near_zone(self):
        spot = TORCH | {"spot": {"direction": [1, 2, 3], "cone_angle": 10}}
        text = self.run_program("sweep", self.scene(spot), "--backend", "realtime").stdout
        self.assertRegex(text, r"safe to 10% +nowhere")
        self.assertRegex(text, r"most wrong +at 0.001 to 1[2-5](\.\d)? m")
        self.assertRegex(text, r"and elsewhere +at [\d.]+ to [\d.]+° off the axis")

    def test_the_example_plugin_forgets_to_normalize(self):
        source = (ROOT / "examples/spot_model.c").read_text()
        limit = "--distance", "0.1:1000", "--fail-above", "max_rel=0.01"
        text = self.run_program("sweep", self.scene(SPOT), *self.build(source), *limit, status=1).stdout
        self.assertIn("wherever there is light, it is the true value x distance\n", text)
        mended = source.replace("dot(point.normal, to_light)", "dot(point.normal, to_light) / distance")
        self.assertNotEqual(mended, source)
        self.assertRegex(self.run_program("sweep", "scene.json", *self.build(mended), *limit).stdout, "1% +everywhere")

    def test_first_overflow_at_a_fixed_scale(self):
        for light, units, reach in (
            (LAMP, 32, 3),
            (PANEL, 4, 3),
            ({"type": "sun", "to_sun": [1, 1, 0], "illuminance": 9}, 1000, 0),
        ):
            found = self.sweep(light, saturn={"units_per_metre": units})
            (first,) = found["first_overflows"]
            self.assertEqual((first["where"], first["operation"]), ("far", "placing a camera ray or a sensor"))
            self.assertAlmostEqual(first["distance"] / (8191 / units - reach), 1, delta=2e-4)
            self.assertLess(found["safe"][0]["distance"][1], first["distance"])
            self.assertEqual(found["by"]["distance"][-1]["distance"][1], first["distance"])
            done = self.run_program("measure", "scene.json", "--backend", "saturn", text=first["point"])
            self.assertIn("overflow in placing", done.stderr)

    def test_overflows_near_a_lamp_and_on_loading(self):
        # A lamp has room for surfaces down to about a millionth of the scene's size, which its shapes set.
        (first,) = self.sweep(LAMP, "--distance", "1e-5:10", shapes=[FLOOR])["first_overflows"]
        self.assertEqual((first["where"], first["operation"]), ("near", "dividing by distance squared"))
        self.assertTrue(1414 * 2**-22 < first["distance"] < 2 * 1414 * 2**-20, first)
        found = self.sweep(LAMP | {"position": [300, 0, 0]}, saturn={"units_per_metre": 32})
        self.assertEqual(found["first_overflows"][0], {"where": "loading", "operation": "converting a position"})
        self.assertEqual(found["safe"], [])

    def test_small_faults_are_found_and_left_out_of_the_safe_range(self):
        for factor, axis, low, high in (
            ("d > 37 && d < 37.2 ? 1.2 : 1", "distance", 37, 37.2),
            ("x == 0 && z == 0 && y > 0 ? 1.2 : 1", "angle", 180, 180),
            ("c > 0.02 && c < 0.03 ? 1.2 : 1", "incidence", 88.28, 88.86),
            (
                "1 + 0.2 * exp(-pow(x / d - 0.6, 2) * 1e3 - pow(y / d + 0.8, 2) * 1e3 - pow(d - 5, 2))",
                "distance",
                4.9,
                5.1,
            ),
        ):
            with self.subTest(factor):
                found = self.sweep_model(factor)
                self.assertAlmostEqual(found["max_rel"], 0.2, delta=0.002)
                place = found["worst_share"]
                self.assertTrue(low <= place[axis] <= high, place)
                safe = found["safe"][0]
                self.assertFalse(all(safe[key][0] <= place[key] <= safe[key][1] for key in found["by"]), safe)

    def test_the_safe_range_ends_where_the_error_passes_the_tolerance(self):
        # d^2 / (d^2 + 0.01) is 1% low at d = 0.995, and 1 - (d / 100)^4 at 31.6; for 5%, at 0.436 and 47.3.
        factor = "d * d / (d * d + 0.01) * fmax(1 - pow(d / 100, 4), 0)"
        for options, ends in ((), [1, 31]), (("--tolerance", 0.05), [0.44, 47]):
            safe = self.sweep_model(factor, *options)["safe"][0]
            self.assertEqual([round(end, 9) for end in safe["distance"]], ends)
            self.assertEqual((safe["angle"], safe["incidence"]), ([0, 180], [0, 180]))

    def test_the_safe_range_holds_at_other_points(self):
        safe = self.sweep(TORCH, "--backend", "realtime", "--tolerance", 0.1, up="z")["safe"][0]
        self.assertEqual(safe["angle"], [0, 180])
        dice, lines, truths = random.Random(1), [], []
        while len(lines) < 3000:
            way, normal = ([dice.gauss(0, 1) for _ in range(3)] for _ in range(2))
            distance = dice.uniform(*safe["distance"])
            cosine = -sum(a * b for a, b in zip(way, normal, strict=True)) / math.hypot(*way) / math.hypot(*normal)
            if math.degrees(math.acos(cosine)) <= safe["incidence"][1]:
                point = [a + b * distance / math.hypot(*way) for a, b in zip(TORCH["position"], way, strict=True)]
                lines.append(" ".join(map(str, point + normal)))
                truths.append(math.pi * abs(cosine) / (1 + (distance / 100) ** 2))
        rows = self.measure("scene.json", "\n".join(lines), "--backend", "realtime")
        self.assertLess(max(abs(row["g"] / truth - 1) for row, truth in zip(rows, truths, strict=True)), 0.1)

    def test_a_wrong_unit_is_a_pattern(self):
        pattern = self.sweep_model("1 / 3.14159265")["pattern"]
        self.assertEqual((round(pattern["factor"] * math.pi, 4), pattern["power"]), (1, 0))

    def test_nan_is_an_error_that_names_the_point(self):
        model = self.build(MODEL.replace("FACTOR", "x / sqrt(x * x + z * z)"))
        self.assert_refused("returned NaN at the point", "sweep", self.scene(LAMP), *model)


class FalseAlarms(SweepTest):
    def test_sampling_noise_is_not_error(self):
        textured = PANEL | DOORS | {"texture": str(ROOT / "scenes/assets/bars.png")}
        sky = {"type": "sky", "luminance": 100, "distribution": "overcast"}
        sun = {"type": "sun", "to_sun": [1, 1, 0], "illuminance": 1e4, "angular_diameter": 60}
        for light in PANEL, textured, sky, sun, LAMP | {"radius": 0.2}:
            with self.subTest(light["type"]):
                self.assertLess(self.sweep(light, "--points", 4000)["max_rel"], 0.002)
        # The two sides' samples are not the same here.
        self.assertLess(self.sweep(sky, "--backend", "realtime", "--points", 4000)["max_rel"], 0.002)

    def test_rounding_a_plugins_positions_is_not_its_error(self):
        right = self.build(MODEL.replace("FACTOR", "1"))
        for position, nearest in ([40.3, 2.7, -61.1], 0.001), ([200000.3, 50.1, -300000.7], 64 * 300000.7 / 2**23):
            found = self.sweep(LAMP | {"position": position}, *right, "--points", 5000)
            self.assertLess(found["max_rel"], 0.001)
            self.assertAlmostEqual(found["distance"][0], nearest, delta=1e-4)
        self.assert_refused("too coarse there", "sweep", "scene.json", *right, "--distance", "0.1:1")
        # Its own mistakes still show there, and can be repeated.
        wrong = self.build(MODEL.replace("FACTOR", "d < 5 ? 1.5 : 1"))
        worst = self.report("scene.json", *wrong, "--points", 5000)["lights"][0]["worst_error"]
        self.assertAlmostEqual(worst["share"], 0.5, delta=0.001)
        (row,) = self.measure("scene.json", worst["point"], "--alone", "lamp", *wrong)
        self.assertAlmostEqual(row["g"] / worst["test"][1], 1, delta=1e-5)

    def test_no_range_is_called_safe_for_its_noise(self):
        # Close to a textured panel the reference is sampled, and an engine's one blurred look-up is far out.
        screen = PANEL | DOORS | {"texture": str(ROOT / "scenes/assets/bars.png")}
        found = self.sweep(screen, "--backend", "realtime", "--distance", "0.01:0.1", "--points", 1000)
        self.assertEqual([safe for safe in found["safe"] if safe["tolerance"] < found["noise"] / 2], [])
        self.assertGreater(found["noise"], 0.02)
        (row,) = self.measure("scene.json", found["worst_error"]["point"])
        self.assertAlmostEqual(row["g"] / found["worst_error"]["reference"][1], 1, delta=0.01)

    def test_an_error_shows_through_sampling(self):
        # At one unit for 100 m, a step is 1.526 mm, so the half sides of 1 mm are held as that.
        small = PANEL | {"width": 0.002, "height": 0.002}
        found = self.sweep(small, "--distance", "10:20", "--points", 2000, saturn={"units_per_metre": 0.01})
        self.assertAlmostEqual(found["pattern"]["factor"], (100 / 65536 / 0.001) ** 2, delta=0.005)

    def test_rounding_at_a_hard_edge_is_not_error(self):
        for light in SPOT | {"inner_angle": 30}, TORCH:
            self.assertLess(self.sweep(light, "--distance", "1:1000")["max_rel"], 0.002)

    def test_the_reference_agrees_with_itself(self):
        self.assertEqual(self.sweep(PANEL | DOORS, "--backend", "reference", "--points", 2000)["max_abs"], 0)


class Use(SweepTest):
    def test_the_printed_commands_reproduce_the_worst_error(self):
        lid = {"type": "sphere", "center": [0, 3, 0], "radius": 1e-4}
        name = self.scene(SPOT | {"name": "it's a spot"}, PANEL | DOORS, TORCH, shapes=[FLOOR, lid])
        for light, backend in (1, "saturn"), (2, "saturn"), (3, "realtime"):
            options = name, "--light", light, "--backend", backend, "--points", 2000, "--seed", 5
            worst = self.report(*options)["lights"][0]["worst_error"]
            commands = [line for line in self.run_program("sweep", *options).stdout.splitlines() if "echo" in line]
            for command, side in zip(commands, ("test", "reference"), strict=True):
                point, words = command.removeprefix("    echo ").split(" | lightproof measure ")
                self.assertEqual(point, worst["point"])
                scene, *rest = shlex.split(words)
                (row,) = self.measure(scene, point, *rest)
                self.assertEqual([row[key] for key in "rgb"], [float(f"{value:.7g}") for value in worst[side]])

    def test_the_port_keeps_the_scale_of_the_whole_scene(self):
        vast = FLOOR | {"min": [-5e4, -1, -5e4], "max": [5e4, 0, 5e4]}
        found = self.sweep(LAMP, "--distance", "0.2:2", shapes=[vast])
        self.assertGreater(found["max_rel"], 100 * self.sweep(LAMP, "--distance", "0.2:2")["max_rel"])
        (row,) = self.measure(self.scene(LAMP, shapes=[vast]), found["worst_error"]["point"], "--backend", "saturn")
        self.assertAlmostEqual(row["g"] / found["worst_error"]["test"][1], 1, delta=1e-4)

    def test_files_are_the_same_on_any_number_of_threads(self):
        name = self.scene(SPOT | {"name": "../a b"}, PANEL, saturn={"units_per_metre": 32})
        runs = []
        for threads in 1, 3:
            text = self.run_program("sweep", name, "-o", "out", "--threads", threads, "--points", 2000).stdout
            runs.append((text, {path.name: path.read_bytes() for path in (self.folder / "out").iterdir()}))
        self.assertEqual(runs[0], runs[1])
        self.assertEqual(
            sorted(runs[0][1]), ["1-a_b.png", "1-a_b.txt", "2-lights_1.png", "2-lights_1.txt", "sweep.json"]
        )
        found = json.loads(runs[0][1]["sweep.json"])["lights"][0]
        rows = self.measure(name, "", "out/1-a_b.txt", "--alone", 1, "--backend", "saturn")
        self.assertEqual(len(rows), 3)
        self.assertAlmostEqual(rows[0]["g"] / found["worst_error"]["test"][1], 1, delta=1e-6)
        _, _, codes = read_png(self.folder / found["plot"])
        colours = set(zip(codes[::3], codes[1::3], codes[2::3], strict=True))
        self.assertLessEqual({(213, 94, 0), (218, 241, 222), (252, 226, 219)}, colours)  # a curve, safe, overflowing

    def test_alike_lights_are_swept_once_at_the_farthest(self):
        lamps = [LAMP | {"name": f"lamp {i}", "position": [i * 7 % 1000 / 10, 3, 0]} for i in range(1000)]
        others = SPOT, LAMP | {"intensity": 99}, LAMP | {"realtime": {"max_radius": 5}}
        name = self.scene(*lamps, *others, saturn={"units_per_metre": 32})
        lights = self.report(name, "--points", 2000)["lights"]
        self.assertEqual([len(light["alike"]) for light in lights], [999, 0, 0, 0])
        self.assertAlmostEqual(lights[0]["first_overflows"][0]["distance"], 8191 / 32 - 99.9, delta=0.05)
        self.assertEqual([light["number"] for light in self.report(name, "--light", "lamp 5")["lights"]], [6])
        text = self.run_program("sweep", self.scene(*lamps[:9]), "--every-light", "--points", 1000).stdout
        self.assertEqual(
            (text.count("'lamp "), text.count("against the reference")), (9 + 3, 1)
        )  # a list, then one in full

    def test_limits(self):
        name = self.scene(LAMP, saturn={"units_per_metre": 32})
        near = name, "--distance", "1:200", "--points", 2000
        self.assertTrue(self.report(*near, "--fail-above", "max_abs=0.001", "--fail-above", "overflows=0")["passed"])
        report = self.report(*near, "--fail-above", "max_rel=1e-9", "--fail-above", "rmse=1", status=1)
        self.assertEqual((report["passed"], report["limits"]), (False, {"max_rel": 1e-9, "rmse": 1}))
        self.assertRegex(report["failures"][0], "max_rel is .* for lamp")
        self.assertIn(
            "failed: overflows", self.run_program("sweep", name, "--fail-above", "overflows=0", status=1).stderr
        )

    def test_refusals(self):
        name = self.scene(LAMP | {"radius": 1}, LAMP)
        for message, options in (
            ('no light that is on is called "3"', ["--light", 3]),
            ("2 lights are called", ["--light", "lamp"]),
            ("like 0.5:200", ["--distance", 5]),
            ("the first must be the lesser", ["--distance", "5:1"]),
            ("inside it", ["--distance", "0.1:0.5"]),
            ("max_rel", ["--fail-above", "flip=1"]),
            ("writes a folder", ["-o", "plot.png"]),
            ("it is a file", ["-o", name]),
            ("direct light only", ["--bounces", 1]),
        ):
            self.assert_refused(message, "sweep", name, *options)
        self.assert_refused("no light to sweep", "sweep", self.write("dark.json", {"shapes": [FLOOR]}))
        self.assert_refused("reads this file", "sweep", self.write("sweep.json", {"lights": [LAMP]}), "-o", ".")
        self.assert_refused("--alone", "measure", name, "--alone", "sun")
        self.assertEqual(self.files(), ["dark.json", "scene.json", "sweep.json"])


if __name__ == "__main__":
    unittest.main()
