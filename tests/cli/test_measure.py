import math
import random
import struct
from pathlib import Path

from harness import ProgramTest

LAMP = {"lights": [{"type": "omni", "position": [0, 2, 0], "intensity": 100, "color": [1, 0.5, 0.25]}]}
PANEL = {"lights": [{"type": "rect", "position": [0, 1, 0], "width": 2, "height": 2, "luminance": 100}]}
UNDER_PANEL = 100 * 2 * math.sqrt(2) * math.atan(1 / math.sqrt(2))  # Lambert's formula
UP = "0 0 0 0 1 0\n"


class MeasureTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("lamp.json", LAMP)
        self.write("panel.json", PANEL)

    def test_the_table(self):
        self.assertEqual(
            self.run_program("measure", "lamp.json", text="0 0 0 0 3 0\n200000.125 4 0 0 1 0\n").stdout,
            "x,y,z,dx,dy,dz,r,g,b,value,std_error\n0,0,0,0,3,0,25,12.5,6.25,14.70625,0\n"
            "200000.125,4,0,0,1,0,0,0,0,0,0\n",
        )

    def test_points_as_people_save_them(self):
        clean = self.run_program("measure", "lamp.json", text="1.5 0 0 0 1 0\n").stdout
        for text in (
            "1.5,0,0,0,1,0",
            "\ufeffDesk survey\r\nX\tY\tZ\tDX\tDY\tDZ\r\n\r\n1.5\t0\t0\t0\t1\t0 # by the window\r\n",
            "x;y;z;dx;dy;dz\n1,5;0;0;0;1;0\n;;;;;\n",
            clean,
        ):
            self.assertEqual(self.run_program("measure", "lamp.json", self.write("points.csv", text)).stdout, clean)

    def test_a_bad_row_gives_its_place_and_no_table(self):
        self.assert_refused("points.csv:2:5", "measure", "lamp.json", self.write("points.csv", UP + "0 0 o 0 1 0\n"))

    def test_many_rows_keep_their_order(self):
        rows = self.measure("lamp.json", "".join(f"{i / 1000} 0 0 0 1 0\n" for i in range(3000)), "--threads", 3)
        self.assertEqual([row["x"] for row in rows], [i / 1000 for i in range(3000)])
        for row in rows:
            self.assertAlmostEqual(row["r"], 200 / (4 + row["x"] ** 2) ** 1.5, 4)

    def test_precision_and_quantity(self):
        (row,) = self.measure("panel.json", UP, "--precision", 1e-5)
        self.assertLess(row["std_error"], 1e-5 * UNDER_PANEL)
        self.assertAlmostEqual(row["value"], UNDER_PANEL, delta=5 * row["std_error"])
        self.assertEqual(self.measure("panel.json", UP, "--quantity", "luminance")[0]["value"], 100)

    def test_few_samples_find_the_light_right_beside_a_textured_panel(self):
        # From a millimetre the panel is all but endless, and the sensors lean across the corner of four texels.
        self.write("white.pfm", b"PF\n2 2\n-1\n" + struct.pack("<12f", *[1] * 12))
        self.write("screen.json", {"lights": [PANEL["lights"][0] | {"texture": "white.pfm"}]})
        dice = random.Random(1)
        points = [
            (dice.uniform(-0.001, 0.001), 0.999, dice.uniform(-0.001, 0.001), dice.gauss(0, 1), 1, dice.gauss(0, 1))
            for _ in range(40)
        ]
        text = "\n".join(" ".join(map(str, point)) for point in points)
        for row, point in zip(self.measure("screen.json", text, "--samples", 4096), points, strict=True):
            expected = 100 * math.pi * (1 + 1 / math.hypot(*point[3:])) / 2
            self.assertAlmostEqual(row["value"] / expected, 1, delta=0.1)

    def test_stopping_short_is_a_warning(self):
        self.assertEqual(self.run_program("measure", "panel.json", text=UP).stderr, "")
        self.assertIn("stopped short", self.run_program("measure", "panel.json", "--samples", 64, text=UP).stderr)

    def test_a_table_that_cannot_be_written_is_an_error(self):
        with Path("/dev/full").open("w") as full:
            self.assert_refused("standard output", "measure", "lamp.json", text=UP, stdout=full)
