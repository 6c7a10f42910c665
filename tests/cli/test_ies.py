"""lightproof ies"""

import json
import math

from harness import ROOT, ProgramTest, read_png

HEADER = "TILT=NONE\n1 -1 1 {} {} 1 2 0 0 0\n1 1 10\n"
# 1000 cd straight down, falling linearly to 0 at the horizon.
CONE = HEADER.format(2, 1) + "0 90\n0\n1000 0\n"
# Brightest at gamma 45 in C0, half of that in C180, and in between at the sides.
WASHER = HEADER.format(3, 2) + "0 45 90\n0 180\n0 1000 0\n0 500 0\n"
ORANGE, BLUE, GREEN = [213, 94, 0], [0, 94, 178], [0, 148, 105]


def washer_share(x, y, z):
    theta, phi = math.degrees(math.atan2(math.hypot(x, y), z)), math.degrees(math.atan2(y, x))
    return max(1 - abs(theta - 45) / 45, 0) * (1 - abs(phi) / 360)


def cross(a, b):
    return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]


def unit(a):
    return [part / math.hypot(*a) for part in a]


def blurred_washer(direction):
    """By 4 degrees: eight rings of eight taps."""
    side = unit(cross([0, 1, 0] if abs(direction[1]) < 0.9 else [0, 0, 1], direction))
    axes = list(zip(direction, side, cross(direction, side), strict=True))
    step, total, weights = math.radians(0.5), 0, 0
    for ring in range(8):
        weight = (math.cos(ring * step) - math.cos((ring + 1) * step)) * math.exp(-(((ring + 0.5) / 3.2) ** 2) / 2)
        reach = math.tan((ring + 0.5) * step)
        for angle in ((tap + ring / 2) * math.pi / 4 for tap in range(8)):
            total += weight * washer_share(
                *(d + reach * (b * math.cos(angle) + a * math.sin(angle)) for d, a, b in axes)
            )
            weights += weight
    return total / weights


def rotated_washer_code(column, row, side, scale):
    """One texel, by the engine's formulas in double precision, with the map mirrored past its folds."""
    share = 0
    for i in range(16):
        u, v = ((2 * (texel + (sub + 0.5) / 4) / side - 1) / scale for texel, sub in ((column, i % 4), (row, i // 4)))
        x, y = (u - v) / 2, (u + v) / 2
        if abs(x) > 1:
            x, y = math.copysign(2, x) - x, -y
        if abs(y) > 1:
            x, y = -x, math.copysign(2, y) - y
        z = 1 - abs(x) - abs(y)
        if z < 0:
            x, y = math.copysign(1 - abs(y), x), math.copysign(1 - abs(x), y)
        share += blurred_washer(unit([x, y, z])) / 16
    return 255 * (
        12.92 * share if share < 0.0031308 else 1.13005 * (share - 0.00228) ** 0.5 - 0.13448 * share + 0.005719
    )


class IesTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("cone.ies", CONE)
        self.write("washer.ies", WASHER)

    def facts(self, *arguments):
        return json.loads(self.run_program("ies", *arguments, "--json").stdout)

    def test_info_gives_the_closed_forms(self):
        facts = self.facts("info", "cone.ies")
        self.assertAlmostEqual(facts.pop("lumens"), 2000 * math.pi * (1 - 2 / math.pi))
        self.assertAlmostEqual(facts.pop("best_scale"), 32 / 33)
        expected = {"type": "C", "symmetry": "round", "peak_candela": 1000, "peak_at": {"gamma": 0, "c": 0}}
        expected |= {"beam_angle": {"c0_c180": 90, "c90_c270": 90}, "field_angle": {"c0_c180": 162, "c90_c270": 162}}
        self.assertEqual(facts, expected | {"lit_to_gamma": 90, "best_rotation": True})
        self.assertEqual(self.facts("info", "washer.ies")["symmetry"], "C0-C180")

    def test_what_info_suggests_bakes_in_silence(self):
        for options in [[], ["--theta-max", 58], ["--map", "spherical"], ["--size", "16x32", "--blur", 9]]:
            best = self.run_program("ies", "info", "cone.ies", *options).stdout.split("best bake")[1].split()
            done = self.run_program("ies", "bake", "cone.ies", "-o", "typed.png", *options, *best)
            self.assertEqual(done.stderr, "")
            self.run_program("ies", "bake", "cone.ies", "-o", "best.png", *options, "--scale", "best", "--threads", 3)
            self.assertEqual((self.folder / "typed.png").read_bytes(), (self.folder / "best.png").read_bytes())

    def test_the_default_bake_is_grey_and_warns_of_waste(self):
        done = self.run_program("ies", "bake", "cone.ies", "-o", "a.png")
        self.assertIn("wastes 47% of the texture; the best is 0.9696, with rotation", done.stderr)
        self.assertIn("worst error", done.stdout)
        width, height, codes = read_png(self.folder / "a.png", channels=1)
        self.assertEqual((width, height, codes[0]), (128, 128, 0))

    def test_codes_are_those_of_the_engines_formulas(self):
        options = ["--size", "10x10", "--blur", 4, "--scale", 0.8125, "--rotate"]
        self.run_program("ies", "bake", "washer.ies", "-o", "a.png", *options)
        for i, code in enumerate(read_png(self.folder / "a.png", channels=1)[2]):
            self.assertAlmostEqual(code, rotated_washer_code(i % 10, i // 10, 10, 0.8125), delta=0.52)

    def test_a_blur_wider_than_a_texel_gives_them_too(self):
        self.run_program("ies", "bake", "washer.ies", "-o", "a.png", "--blur", 4, "--scale", 0.8125, "--rotate")
        for i, code in list(enumerate(read_png(self.folder / "a.png", channels=1)[2]))[::97]:
            self.assertAlmostEqual(code, rotated_washer_code(i % 128, i // 128, 128, 0.8125), delta=0.6)

    def test_the_error_counts_what_a_limit_cuts_off(self):
        facts = self.facts("bake", "cone.ies", "-o", "a.png", "--phi-max", 90, "--edge-fade", 0, "--blur", 0)
        self.assertAlmostEqual(facts["baked_lumens"] / facts["lumens"], 0.25, delta=0.01)
        self.assertAlmostEqual(facts["mean_error"], 0.75, delta=0.01)
        self.assertLess(facts["worst_error"], -0.95)

    def curve(self, color):
        width, _, codes = read_png(self.folder / "a.png")
        places = [
            (i % width, i // width) for i in range(len(codes) // 3) if math.dist(codes[3 * i : 3 * i + 3], color) < 50
        ]
        return [(x - width / 2, y) for x, y in places if x > 30]  # without the legend

    def test_the_plot_has_c0_on_the_right_and_the_aim_down(self):
        self.run_program("ies", "plot", "washer.ies", "-o", "a.png", "--size", "420x400")
        across, down = zip(*self.curve(ORANGE), strict=True)
        self.assertAlmostEqual(max(across) / -min(across), 2, delta=0.06)
        self.assertGreater(min(down), 190)
        across = [x for x, _ in self.curve(BLUE)]
        self.assertAlmostEqual(max(across), -min(across), delta=4)
        self.assertFalse(self.curve(GREEN))

    def test_the_plot_adds_the_plane_of_the_peak(self):
        self.write("a.ies", HEADER.format(2, 3) + "0 90\n0 45 90\n1 0\n1 9\n1 0\n")
        self.run_program("ies", "plot", "a.ies", "-o", "a.png", "--size", "400x400")
        self.assertGreater(max(x for x, _ in self.curve(GREEN)), 100)

    def test_eulumdat_goes_through_every_action(self):
        fan = ROOT / "scenes/assets/fan.ldt"
        self.run_program("ies", "plot", fan, "-o", "a.png")
        baked = self.facts("bake", fan, "-o", "b.png", "--scale", "best")
        self.assertAlmostEqual(baked["baked_lumens"] / self.facts("info", fan)["lumens"], 1, delta=0.01)

    def test_a_refusal_names_the_cause_and_keeps_the_output(self):
        self.write("a.png", "earlier")
        for message, *options in [
            ("cone.ies: a scale of 1 with rotation crops the light", "--rotate"),
            ("must be best or a number", "--scale", "1,5"),
            ("must be auto or a number", "--edge-fade", "none"),
            ("only the octahedral map", "--map", "spherical", "--rotate"),
            ("smaller angle first", "--theta-min", 50, "--theta-max", 40),
            ("the whole turn is from 0 to 360", "--phi-max", 0),
            ("leave no light", "--theta-min", 120),
            ("width must be from 4 to 2048", "--size", "4096x4096"),
            ("sides of at most 819", "--size", "1024x1024", "--blur", 10),
            ("one output", "-o", "b.png"),
            ("--plane", "--plane", 30),
        ]:
            self.assert_refused(message, "ies", "bake", "cone.ies", "-o", "a.png", *options)
        self.assert_refused("cut.ies", "ies", "plot", self.write("cut.ies", CONE[:-4]), "-o", "a.png")
        self.assert_refused("from 400", "ies", "plot", "cone.ies", "-o", "a.png", "--size", "64x64")
        self.assertEqual((self.folder / "a.png").read_text(), "earlier")
        self.assert_refused("end the name in .png", "ies", "plot", "cone.ies", "-o", "a.svg")
        self.assert_refused("reads this file", "ies", "bake", self.write("b.png", CONE), "-o", "b.png")
        self.assert_refused("info|plot|bake", "ies", "cone.ies")
        self.assert_refused("info|plot|bake", "ies")
        self.assert_refused("no photometric file", "ies", "info")
