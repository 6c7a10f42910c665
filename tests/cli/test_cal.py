"""lightproof cal"""

import math
import os

from harness import ProgramTest


class CalTest(ProgramTest):
    def value(self, *arguments, **options):
        return self.run_program("cal", *arguments, **options).stdout

    def test_prints_the_fewest_digits_that_are_exact(self):
        for expression, text in [("1/10", "0.1"), (".1+.2", repr(0.1 + 0.2)), ("PI", repr(math.pi)), ("-0", "0")]:
            self.assertEqual(self.value("--", expression), text + "\n")

    def test_reads_files_and_definitions_in_order(self):
        self.write("a.cal", "k = 1; facing(x, y, z) = k * (x*Nx + y*Ny + z*Nz);")
        normal = "Nx=0; Ny=-1; Nz=0; k=4"
        self.assertEqual(self.value("-f", "a.cal", "-e", normal, "facing(0, -.5, 0)"), "2\n")
        self.assertEqual(self.value("-e", normal, "-f", "a.cal", "facing(0, -.5, 0)"), "0.5\n")

    def test_looks_along_raypath(self):
        (self.folder / "lib").mkdir()
        self.write("lib/a.cal", "k = 3")
        self.assertEqual(self.value("-f", "a.cal", "k", env=os.environ | {"RAYPATH": "none:lib"}), "3\n")
        self.assert_refused("cannot find a.cal", "cal", "-f", "a.cal", "k", env=os.environ | {"RAYPATH": "none"})

    def test_reads_files_as_they_are_saved(self):
        for text in [b"\xef\xbb\xbfk = 3;\r\n", b"{ 25\xba }\rk =\t3", "{ 25º }\nk = 3;\n\n".encode()]:
            self.assertEqual(self.value("-f", self.write("a.cal", text), "k"), "3\n")
        self.assert_refused("UTF-16", "cal", "-f", self.write("a.cal", "k = 3".encode("utf-16")), "k")

    def test_a_maths_error_is_a_warning(self):
        done = self.run_program("cal", "-e", "z=0", "5+1/z")
        self.assertEqual(done.stdout, "5\n")
        self.assertIn('warning: expression: "5+1/z", column 5: division by zero', done.stderr)

    def test_refuses_with_the_place_and_the_cause(self):
        self.assert_refused("a.cal: line 2, column 7: expected", "cal", "-f", self.write("a.cal", "a=1;\nb = 2 c"), "1")
        self.assert_refused("put -- before", "cal", "-2^2")
        self.assert_refused("in quotes", "cal", "1", "+", "2")
        self.assert_refused("no expression", "cal")
        self.assert_refused("a.cal", "cal", "-f", self.write("a.cal", " " * (9 << 20)), "1")

    def test_an_endless_computation_stops(self):
        self.assert_refused("steps", "cal", "-e", "f(n) = if(n, f(n-1) + f(n-1), 1)", "f(99)")
