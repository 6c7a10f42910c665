"""Radiance's files as a user gives them, on the example of three gates."""

import math

from harness import ROOT, ProgramTest, read_pfm

GATES = ROOT / "scenes/radiance"
SIDE = 40
# The lamp's intensity in the red channel, and the tangent of each gate's half-angle.
CANDELA, OPENING = 179 * 30 * math.pi * 0.02**2, math.tan(math.radians(25))


class RadianceTest(ProgramTest):
    def photograph(self, middle, *options):
        """Each pixel's offset from the lamp, across and up, and its red value."""
        view = self.write("panel.vf", f"rvu -vtl -vp {middle} -0.5 1 -vd 0 1 0 -vh 1.8 -vv 1.8")
        size = f"{SIDE}x{2 * SIDE}"
        self.run_program("render", GATES / "gates.rad", "--view-file", view, "--size", size, "-o", "a.pfm", *options)
        width, height, values = read_pfm(self.folder / "a.pfm")
        self.assertEqual((width, height), (SIDE, SIDE))
        places = [1.8 * ((i + 0.5) / SIDE - 0.5) for i in range(SIDE)]
        return zip([(x, -z - 0.2) for z in places for x in places], values[::3], strict=True)

    def test_each_gate_opens_where_it_should(self):
        gates = {-2.2: math.hypot, 0: lambda x, z: abs(x), 2.2: lambda x, z: abs(z)}
        for backend in ("reference", "saturn"):
            for middle, offset in gates.items():
                for (x, z), value in self.photograph(middle, "--backend", backend, "--samples", 16):
                    if abs(offset(x, z) - OPENING) > 0.08:
                        expected = CANDELA / (1 + x * x + z * z) * (offset(x, z) < OPENING)
                        self.assertAlmostEqual(value, expected, delta=0.005 * expected)

    def test_illuminance_covers_the_whole_panel(self):
        for (x, z), value in self.photograph(0, "--quantity", "illuminance", "--bounces", 0):
            self.assertAlmostEqual(value * (1 + x * x + z * z) ** 1.5 / CANDELA, 1, delta=0.005)

    def test_the_port_can_be_compared(self):
        view = ("--view-file", GATES / "gates.vf", "--size", "96x96", "--white", 5)
        self.run_program("compare", GATES / "gates.rad", *view, "-o", "out", "--fail-above", "flip=0.002")

    def test_threads_change_no_byte(self):
        for threads in (1, 3):
            options = "--size", "48x32", "--samples", 4, "--threads", threads
            self.run_program("render", ROOT / "scenes/pavilion.json", "-o", f"{threads}.pfm", *options)
        self.assertEqual((self.folder / "1.pfm").read_bytes(), (self.folder / "3.pfm").read_bytes())

    def test_a_command_is_never_run(self):
        self.assert_refused("xform -e", "render", self.write("a.rad", "!touch ran\n"), "-o", "a.png")
        self.assertEqual(self.files(), ["a.rad"])

    def test_a_fault_in_a_function_is_reported_once_or_stops_the_picture(self):
        self.write("f.cal", "poor = sqrt(-2 - Dz);\nendless = deeper(Dz); deeper(x) = if(x + 9, deeper(x + 1) + 1, 0);")
        sky = "void brightfunc b 2 {} f.cal 0 0 b glow g 0 0 4 1 1 1 0 g source s 0 0 4 0 0 1 360"
        options = "--size", "4x4", "--samples", 2
        done = self.run_program("render", self.write("a.rad", sky.format("poor")), "-o", "a.pfm", *options)
        self.assertRegex(done.stderr, r"\Alightproof: warning: f\.cal: line 1, column 8: .* 32 times.*\n\Z")
        self.assert_refused(
            "f.cal: line 2", "render", self.write("a.rad", sky.format("endless")), "-o", "b.pfm", *options
        )
        self.assertNotIn("b.pfm", self.files())
