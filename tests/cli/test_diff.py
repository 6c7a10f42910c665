import json
import math
import random

from harness import ProgramTest, read_png, srgb_code
from pictures import YARD, metrics_of, pfm, png

WIDTH, HEIGHT = 12, 7
COUNT = 3 * WIDTH * HEIGHT
CHANCE = random.Random(1)
VALUES = [CHANCE.randrange(40, 400) / 4 for _ in range(COUNT)]
NOISY = [value + CHANCE.randrange(-8, 16) / 4 for value in VALUES]
TWICE = [2 * value for value in VALUES]


def shown(values, white):
    return [srgb_code(value / white) for value in values]


def with_pixel(values, x, y, color):
    start = 3 * (y * WIDTH + x)
    return [*values[:start], *color, *values[start + 3 :]]


class DiffTest(ProgramTest):
    def diff(self, *arguments, status=0, **options):
        return json.loads(self.run_program("diff", *arguments, "--json", status=status, **options).stdout)

    def assert_metrics(self, found, reference, test, peak):
        for key, value in metrics_of(reference, test, peak).items():
            self.assertAlmostEqual(found[key], value, 9, key)


class PictureTest(DiffTest):
    def floats(self, name, values):
        return self.write(name + ".pfm", pfm(WIDTH, values))

    def codes(self, name, codes, **options):
        return self.write(name + ".png", png(WIDTH, codes, **options))

    def test_floats_are_shares_of_white_and_unclipped(self):
        found = self.diff(self.floats("a", VALUES), self.floats("b", NOISY), "--white", 50)
        self.assert_metrics(found, VALUES, NOISY, 50)
        self.assertEqual(found["clipped"]["reference"], sum(value >= 50 for value in VALUES) / COUNT)

    def test_white_comes_from_the_reference_alone(self):
        same = self.diff(self.floats("a", VALUES), "a.pfm")
        self.assertEqual((same["psnr"], same["flip"], same["white_source"]), (None, 0, "reference"))
        found = self.diff("a.pfm", self.floats("b", TWICE))
        self.assert_metrics(found, VALUES, TWICE, same["white"])
        self.assertEqual(found["best_fit_scale"], 0.5)

    def test_codes_are_shares_of_the_full_code(self):
        a, b = shown(VALUES, 100), shown(NOISY, 100)
        self.assert_metrics(self.diff(self.codes("a", a), self.codes("b", b)), a, b, 255)
        deep = [256 * code + 3 for code in b]
        self.assert_metrics(self.diff("a.png", self.codes("c", deep, depth=16)), [257 * c for c in a], deep, 65535)

    def test_a_float_picture_is_encoded_to_meet_a_png(self):
        a, b = shown(VALUES, 80), shown(NOISY, 80)
        self.assert_metrics(self.diff(self.floats("a", VALUES), self.codes("b", b, white=80)), a, b, 255)
        self.assert_metrics(self.diff(self.codes("c", b), "a.pfm", "--white", 80), b, a, 255)
        self.assert_refused("c.png records no white", "diff", "a.pfm", "c.png")

    def test_the_formats_of_one_render_agree(self):
        for tone_map in ("clip", "filmic"):
            self.write("yard.json", YARD | {"image": YARD["image"] | {"tone_map": tone_map, "white": 12}})
            outputs = [word for kind in ("png", "exr", "pfm", "hdr") for word in ("-o", f"{tone_map}.{kind}")]
            self.run_program("render", "yard.json", *outputs)
            self.assertEqual(self.diff(f"{tone_map}.exr", f"{tone_map}.png")["max_abs"], 0)
        self.assertEqual(self.diff("clip.exr", "clip.pfm")["max_abs"], 0)
        self.assertAlmostEqual(self.diff("clip.exr", "clip.hdr")["best_fit_scale"], 1, 2)
        self.assert_refused("different tone maps", "diff", "clip.png", "filmic.png")
        self.run_program("render", "yard.json", "-o", "false.png", "--false-color")
        self.assert_refused("false colour", "diff", "false.png", "false.png")

    def test_a_radiance_picture_is_179_over_its_exposure(self):
        self.write("a.pic", b"#?RADIANCE\nEXPOSURE=4\n\n-Y 1 +X 1\n" + bytes([128, 128, 128, 136]))
        self.assertEqual(self.diff("a.pic", "a.pic")["worst"]["test"], [128.5 * 179 / 4] * 3)

    def test_the_scale_is_reported_and_applied_only_when_asked(self):
        pair = self.floats("a", VALUES), self.floats("b", [value * math.pi for value in VALUES])
        self.assertIn("a factor of pi", self.run_program("diff", *pair, "--fail-above", "rmse=0.1", status=1).stdout)
        self.diff(*pair, "--test-scale", 1 / math.pi, "--fail-above", "max_abs=1e-6")

    def test_codes_are_fitted_and_scaled_as_light(self):
        pair = self.codes("a", shown(VALUES, 250)), self.codes("b", shown(TWICE, 250))
        self.diff(*pair, "--test-scale", 0.5, "--fail-above", f"max_abs={1 / 255}")
        clipped = self.diff(self.codes("c", shown(VALUES, 90)), self.codes("d", shown(TWICE, 90)))
        self.assertAlmostEqual(clipped["best_fit_scale"], 0.5, 2)

    def test_the_worst_pixel_is_named_and_hottest(self):
        pair = self.floats("a", [1] * COUNT), self.floats("b", with_pixel([1] * COUNT, 9, 2, (1, 1, 1.5)))
        self.assertEqual(self.diff(*pair)["worst"], {"x": 9, "y": 2, "reference": [1, 1, 1], "test": [1, 1, 1.5]})
        for kind in ("error", "flip"):
            self.assertIn("pixel 9, 2", self.run_program("diff", *pair, "-o", "heat.png", "--map", kind).stdout)
            width, height, codes = read_png(self.folder / "heat.png")
            self.assertGreater(height, HEIGHT)
            reds = {(x, y): codes[3 * (y * width + x)] for x in range(WIDTH) for y in range(HEIGHT)}
            self.assertEqual(reds[9, 2], max(reds.values()))
            self.assertGreater(reds[9, 2], reds[0, 6])

    def test_limits(self):
        pair = self.floats("a", NOISY), self.floats("b", VALUES)
        found = self.diff(*pair)
        self.assertLess(found["bias"], 0)
        for key in ("rmse", "max_abs", "bias", "rel_mse", "flip"):
            loose, tight = (("--fail-above", f"{key}={abs(found[key]) * factor}") for factor in (1.001, 0.999))
            self.assertTrue(self.diff(*pair, *loose)["passed"])
            self.assertIn(f"{key} is", self.run_program("diff", *pair, *tight, *loose, status=1).stderr)
        self.diff("a.pfm", "a.pfm", "--fail-above", "max_abs=0")

    def test_what_is_not_finite_fails_without_a_limit(self):
        self.floats("a", VALUES)
        self.codes("a", shown(VALUES, 50), white=50)
        for bad in (math.nan, math.inf, -math.inf):
            self.floats("b", with_pixel(VALUES, 3, 4, (1, bad, 1)))
            for pair in (("a.pfm", "b.pfm"), ("b.pfm", "a.pfm"), ("b.pfm", "b.pfm"), ("a.png", "b.pfm")):
                found = self.diff(*pair, "-o", "heat.png", status=1)
                self.assertEqual((found["not_finite"], found["rmse"], found["flip"]), (1, 0, 0))
                self.assertIn("pixel 3, 4", found["failures"][0])
        self.assertIsNone(self.diff("a.pfm", self.floats("c", [math.nan] * COUNT), "-o", "heat.png", status=1)["rmse"])

    def test_a_mask_leaves_out_what_is_black_in_it(self):
        half = COUNT - 3 * WIDTH * 3
        self.floats("a", VALUES)
        for on in (255, 1):
            mask = "--mask", self.codes("mask", [on] * half + [0] * (COUNT - half))
            found = self.diff("a.pfm", self.floats("b", NOISY), *mask, "--white", 100)
            self.assert_metrics(found, VALUES[:half], NOISY[:half], 100)
        self.assertEqual(self.diff("a.pfm", self.floats("c", VALUES[:half] + TWICE[half:]), *mask)["flip"], 0)
        self.assert_refused("hides everything", "diff", "a.pfm", "b.pfm", "--mask", self.codes("none", [0] * COUNT))

    def test_twice_too_bright_never_passes(self):
        limit = "--fail-above", "flip=0.05"
        pair = self.floats("a", VALUES), self.floats("b", TWICE)
        for power in range(-2, 8):
            with self.subTest(white=10**power):
                self.diff(*pair, *limit, "--white", 10**power, status=1)
        self.diff(*pair, "--fail-above", "rmse=0.01", "--white", 1e6, status=1)
        speck = [self.floats(f"speck{v}", with_pixel([0] * COUNT, 5, 3, [v] * 3)) for v in (1, 2)]
        self.assertIn("2 times as bright", self.diff(*speck, *limit, status=1)["failures"][0])

        self.codes("exposed", shown(TWICE, 200), white=200)
        self.assert_refused("different whites", "diff", self.codes("a", shown(VALUES, 100), white=100), "exposed.png")
        self.assert_refused("different whites", "diff", "a.pfm", "exposed.png", "--white", 100)
        for white, cause in ((1, "clipped"), (1e9, "black")):
            self.codes("blind", shown(TWICE, white), white=white)
            self.assert_refused(cause, "diff", "a.pfm", "blind.png", *limit)

    def test_a_limit_that_allows_a_wrong_brightness_earns_a_warning(self):
        done = self.run_program("diff", self.floats("a", VALUES), self.floats("b", TWICE), "--fail-above", "rmse=9")
        self.assertIn("2 times as bright", done.stderr)

    def test_refusals_name_the_cause_and_change_nothing(self):
        pair = self.codes("a", shown(VALUES, 100)), self.codes("b", shown(NOISY, 100))
        self.codes("mask", [255] * COUNT)
        self.write("small.png", png(2, [9] * 6))
        self.write("cut.png", png(2, [9] * 6)[:-20])
        self.write("a.csv", "x,y,z,dx,dy,dz,value\n0,0,0,0,1,0,1\n")
        self.write("picture.xyz", b"\0\1\2")
        (self.folder / "link.png").symlink_to("b.png")
        before = {name: (self.folder / name).read_bytes() for name in self.files()}
        for message, arguments in (
            ("no test given", ["a.png"]),
            ("small.png is 2x1 but a.png is 12x7", ["a.png", "small.png", "-o", "heat.png"]),
            ("small.png is 2x1", [*pair, "--mask", "small.png"]),
            ("absent.png: cannot read", ["a.png", "absent.png"]),
            ("cut.png: the file is cut short", ["cut.png", "a.png"]),
            ("picture.xyz: not a PNG", ["a.png", "picture.xyz"]),
            ("a.png is a picture but a.csv is a table", ["a.csv", "a.png"]),
            ("diff reads this file", [*pair, "-o", "link.png"]),
            ("diff reads this file", [*pair, "--mask", "mask.png", "-o", "./mask.png"]),
            ("end the name in .png", [*pair, "-o", "heat.exr"]),
            ("no such folder", [*pair, "-o", "absent/heat.png"]),
            ("limit rmse instead", [*pair, "--fail-above", "psnr=40"]),
            ('did you mean "rmse"', [*pair, "--fail-above", "rsme=1"]),
            ("like flip=0.05", [*pair, "--fail-above", "0.05"]),
            ("flip: must be a number", [*pair, "--fail-above", "flip=nan"]),
            ("--ppd: must be a number", [*pair, "--ppd", 0]),
            ("--test-scale: must be a number", [*pair, "--test-scale", 0]),
            ('unknown option "-q"', [*pair, "-q"]),
        ):
            with self.subTest(message):
                self.assert_refused(message, "diff", *arguments)
        self.assertEqual({name: (self.folder / name).read_bytes() for name in self.files()}, before)


HEADER = "x,y,z,dx,dy,dz,r,g,b,value,std_error\n"
TABLE = HEADER + "0,0,0,0,1,0,10,10,10,10,0\n1.5,0,0,0,1,0,25,12.5,6.25,14.70625,0\n"
CHANNELS = [10, 10, 10, 25, 12.5, 6.25]


class TableTest(DiffTest):
    def setUp(self):
        super().setUp()
        self.write("a.csv", TABLE)

    def test_metrics_and_the_worst_row(self):
        self.write("b.csv", "# mine\nx,y,z,dx,dy,dz,r,g,b\n0,0,0,0,1,0,10,11,10\n1.5,0,0,0,1,0,20,12.5,6.25\n")
        found = self.diff("a.csv", "b.csv", "--white", 1, "--fail-above", "max_abs=4", status=1)
        self.assert_metrics(found, CHANNELS, [10, 11, 10, 20, 12.5, 6.25], 1)
        self.assertIsNone(found["flip"])
        self.assertEqual([found["worst"][key] for key in ("row", "line", "position")], [2, 4, [1.5, 0, 0]])
        self.assertIn("row 2 (1.5 0 0)", self.run_program("diff", "a.csv", "b.csv").stdout)

    def test_tables_as_people_save_them(self):
        for text in (
            TABLE.removeprefix(HEADER),
            TABLE.removeprefix(HEADER).replace(",", " "),
            "\ufeffMy shader\r\n" + TABLE.upper().replace(",", ";").replace(".", ",").replace("\n", "\r\n;;\r\n"),
            'Blue\tname\tGreen\t"Red (lux)"\tx\ty\tz\tnx\tny\tnz\n'
            "10\tby the door\t10\t1e1\t0\t0\t0\t0\t5\t0\n6.25\tdesk\t12.5\t25\t1.50001\t0\t0\t0\t1\t0\n",
            TABLE.replace("14.70625", "15"),
        ):
            with self.subTest(text):
                self.assertEqual(self.diff("a.csv", self.write("b.txt", text))["max_abs"], 0)

    def test_measure_can_be_piped_in(self):
        table = self.run_program("measure", self.write("yard.json", YARD), "a.csv", "--bounces", 0).stdout
        self.assertEqual(self.diff("-", self.write("b.csv", table), text=table)["max_abs"], 0)

    def test_value_alone_is_set_against_luminance(self):
        self.write("b.csv", "x y z dx dy dz lux\n0 0 0 0 1 0 10\n1.5 0 0 0 1 0 16.70625\n")
        self.assertAlmostEqual(self.diff("a.csv", "b.csv", "--white", 1)["bias"], 1, 5)

    def test_dim_light_that_is_twice_too_bright_fails(self):
        pair = [self.write(f"{k}.csv", f"x,y,z,dx,dy,dz,value\n0,0,0,0,1,0,{k}e-6\n") for k in (1, 2)]
        self.diff(*pair, "--fail-above", "max_abs=0.5", status=1)

    def test_what_is_not_finite_fails(self):
        for old, new in (("12.5", "-nan"), ("12.5", "Infinity"), ("14.70625", "NaN")):
            found = self.diff("a.csv", self.write("b.csv", TABLE.replace(old, new)), status=1)
            self.assertIn("row 2", found["failures"][0])

    def test_refusals(self):
        for message, text in (
            ("b.csv:3: row 2 is at 1.51 0 0", TABLE.replace("1.5,", "1.51,")),
            ("b.csv:3: row 2 is at 1.5 0 0 facing 0 -1 0", TABLE.replace("1,0,25", "-1,0,25")),
            ("b.csv has 3 rows but a.csv has 2", TABLE + TABLE.splitlines()[1]),
            ("b.csv:3:18: the cell for g is empty", TABLE.replace("12.5", "")),
            ("b.csv:3:28: value is 29.4", TABLE.replace("14.70625", "29.4")),
            ("must name all of r, g and b", "x,y,z,dx,dy,dz\n0,0,0,0,1,0\n"),
            ("add a header", "0 0 0 0 1 0 10\n"),
            ("no points", HEADER),
        ):
            with self.subTest(message):
                self.assert_refused(message, "diff", "a.csv", self.write("b.csv", text))
        for option in (("--fail-above", "flip=1"), ("-o", "heat.png"), ("--mask", "a.png"), ("--ppd", 20)):
            self.assert_refused("is for pictures", "diff", "a.csv", "a.csv", *option)
