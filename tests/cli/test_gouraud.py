"""--gouraud in measure, render, compare and diff, against closed forms."""

import csv
import json
import math

from harness import ROOT, ProgramTest, read_png

BACKENDS = ("reference", "saturn")
FLOOR = {"type": "polygon", "points": [[-4, 0, -4], [4, 0, -4], [4, 0, 4], [-4, 0, 4]], "material": "grey"}
TORCH = {"type": "jo_point", "position": [0.7, -2, 0.3], "rgb": [255, 128, 0], "radius": 2.5, "strength": 400}
BULB = {"type": "omni", "position": [-1, -3, 0.5], "intensity": 25}
TEXEL = 17  # 0.25 is sRGB code 137
ROOM = {
    "up": "-y",
    "camera": {"type": "orthographic", "position": [0, -9, 0], "look_at": [0, 0, 0], "height": 8},
    "image": {"width": 32, "height": 32, "white": 1},
    "saturn": {"max_edge": 2, "baked": [3, 4, 5]},
    "materials": {"grey": {"type": "diffuse", "color": [0.25, 0.25, 0.25]}},
    "shapes": [FLOOR],
    "lights": [TORCH],
}


def torch_steps(point, channel):
    distance = math.dist(point, TORCH["position"])
    return 3 + channel + 25 * TORCH["rgb"][channel] / 255 * 2 / distance / (1 + (distance / 2.5) ** 2)


def bulb_steps(point, channel):
    return 3 + channel + 25 * 3 / math.dist(point, BULB["position"]) ** 3 * 16 / math.pi


def place(row):
    return row["x"], row["y"], row["z"]


class GouraudTest(ProgramTest):
    def corners(self, scene, *options):
        return self.measure(self.write("room.json", scene), "", "--gouraud", *options)

    def assert_steps(self, rows, expected):
        for row in rows:
            for channel, name in enumerate("rgb"):
                self.assertAlmostEqual(row[name], min(expected(place(row), channel), 31), delta=0.55, msg=row)

    def picture(self, scene, *options):
        self.run_program("render", self.write("room.json", scene), "--gouraud", "-o", "a.png", *options)
        return read_png(self.folder / "a.png")[2]

    def report(self, scene):
        done = self.run_program("compare", self.write("room.json", scene), "--gouraud", "-o", "out", "--json")
        return json.loads(done.stdout)

    def test_corners_follow_the_formulas_on_either_side_of_a_polygon(self):
        for backend in BACKENDS:
            for points in (FLOOR["points"], FLOOR["points"][::-1]):
                scene = ROOM | {"shapes": [FLOOR | {"points": points}]}
                rows = self.corners(scene, "--backend", backend)
                self.assertEqual([4 * row["polygon"] + row["corner"] for row in rows], list(range(64)))
                self.assert_steps(rows, torch_steps)
                self.assert_steps(self.corners(scene | {"lights": [BULB]}, "--backend", backend), bulb_steps)

    def test_a_jo_point_ends_at_exactly_four_radii(self):
        for backend in BACKENDS:
            for height, steps in ((4, 3 + 10), (4.0002, 3)):
                light = TORCH | {"position": [0, -height, 0], "radius": 1, "strength": 16 * 17 * 10}
                rows = self.corners(ROOM | {"lights": [light]}, "--backend", backend)
                self.assertEqual(max(row["r"] for row in rows), steps)

    def test_white_scales_every_light(self):
        for backend in BACKENDS:
            rows = self.corners(ROOM, "--backend", backend, "--white", 2)
            self.assert_steps(rows, lambda point, channel: (torch_steps(point, channel) + 3 + channel) / 2)

    def test_white_is_said_to_be_chosen_only_when_it_is(self):
        for light, rendered, compared in (
            (TORCH, "white 1 cd/m2\n", "white 1 (from the scene)"),
            (BULB, "(chosen from the corners)", "(chosen from the reference)"),
        ):
            scene = self.write("room.json", ROOM | {"image": {"width": 8, "height": 8}, "lights": [light]})
            self.assertIn(rendered, self.run_program("render", scene, "--gouraud", "-o", "a.png").stdout)
            self.assertIn(compared, self.run_program("compare", scene, "--gouraud", "-o", "out").stdout)

    def test_a_wall_parts_the_corners_on_its_two_sides(self):
        wall = FLOOR | {"points": [[0, 0, -5], [0, 0, 5], [0, -5, 5], [0, -5, -5]]}
        for backend in BACKENDS:
            rows = self.corners(
                ROOM | {"shapes": [FLOOR, wall], "lights": [BULB]}, "--backend", backend, "--bounces", 0
            )[:64]
            self.assert_steps([row for row in rows if row["polygon"] % 4 < 2], bulb_steps)
            self.assertEqual({row["r"] for row in rows if row["polygon"] % 4 >= 2}, {3})
            # A jo_point's ray goes to the corner itself.
            rows = self.corners(ROOM | {"shapes": [FLOOR, wall]}, "--backend", backend)[:64]
            self.assert_steps(
                rows, lambda point, channel: torch_steps(point, channel) if point[0] >= 0 else 3 + channel
            )

    def test_an_obj_keeps_its_quads_and_their_order(self):
        points = [(0, 0, 0), (2, 0, 0), (2, 0, 1), (0, 0, 1), (3, 0, 0.5)]
        self.write("level.obj", "".join(f"v {x} {y} {z}\n" for x, y, z in points) + "f 3 4 1 2\nf 2 5 3\n")
        scene = ROOM | {"shapes": [{"type": "mesh", "file": "level.obj"}], "saturn": {"baked": [3, 4, 5]}}
        rows = self.corners(scene, "--backend", "saturn")
        self.assertEqual([place(row) for row in rows], [points[i] for i in (2, 3, 0, 1, 1, 4, 2, 2)])
        self.assert_steps(rows, torch_steps)

    def test_cutting_keeps_the_area_and_the_longest_edge(self):
        dart = FLOOR | {"points": [[0, 0, 0], [4, 0, -3], [1, 0, 0], [4, 0, 3]]}
        triangle = FLOOR | {"points": [[0, 0, 0], [4, 0, 0], [0, 0, 3]]}
        ball = {"type": "sphere", "center": [0, 0, 0], "radius": 2}
        for shape, area, share in ((dart, 3, 1e-6), (triangle, 6, 1e-6), (ball, 16 * math.pi, 0.02)):
            points = [place(row) for row in self.corners(ROOM | {"shapes": [shape], "saturn": {"max_edge": 0.5}})]
            total = 0
            for first in range(0, len(points), 4):
                a, b, c, d = points[first : first + 4]
                self.assertLessEqual(max(map(math.dist, (a, b, c, d), (b, c, d, a))), 0.50001)
                u, v = [q - p for p, q in zip(a, c, strict=True)], [q - p for p, q in zip(b, d, strict=True)]
                total += math.hypot(*(u[i - 1] * v[i] - u[i] * v[i - 1] for i in range(3))) / 2
            self.assertAlmostEqual(total, area, delta=share * area)

    def test_a_bent_quad_does_not_shadow_itself(self):
        for height in (-1, 1):
            bent = FLOOR | {"points": [[-4, height, -4], *FLOOR["points"][1:]]}
            sun = {"type": "sun", "to_sun": [0, -1, 0], "illuminance": math.pi}
            rows = self.corners(ROOM | {"shapes": [bent], "lights": [sun]})
            self.assertEqual({row["r"] for row in rows}, {19})

    def test_pixels_are_the_texel_plus_the_table_less_16(self):
        scene = ROOM | {"saturn": {"baked": [0, 12, 31]}, "lights": [TORCH | {"intensity": 0}]}
        self.assertEqual(self.picture(scene), [8 * (TEXEL - 16), 8 * (TEXEL - 4), 8 * 31] * 32 * 32)
        scene["materials"] = {"grey": {"type": "diffuse", "color": [0.05, 0, 0]}}
        self.assertEqual(self.picture(scene), [0, 0, 8 * 15] * 32 * 32)

    def test_tables_are_interpolated_on_the_screen_without_perspective(self):
        # The near edge is at the foot of the picture, and the far one 8 rows under the horizon, which is at row 32.
        strip = FLOOR | {"points": [[-1, 0, 1], [1, 0, 1], [1, 0, 4], [-1, 0, 4]]}
        scene = ROOM | {
            "camera": {"position": [0, -1, 0], "look_at": [0, -1, 1], "fov": 90},
            "image": {"width": 64, "height": 64, "white": 1},
            "saturn": {},
            "shapes": [strip],
            "lights": [TORCH | {"position": [0, -1, 1], "radius": 2, "strength": 700}],
        }
        near, _, far, _ = (row["r"] for row in self.corners(scene))
        self.assertGreater(near - far, 15)
        codes = self.picture(scene)
        for row in range(40, 64):
            entry = far + (near - far) * (row + 0.5 - 40) / 24
            self.assertAlmostEqual(codes[3 * (64 * row + 32)] / 8, TEXEL + entry - 16, delta=0.501)
        self.assertEqual(set(codes[: 3 * 64 * 40]), {0})

    def test_compare_parts_interpolation_from_arithmetic(self):
        found = self.report(ROOM)["gouraud"]
        squares = 0
        for x, z in ((0.25 * i - 3.875, 0.25 * k - 3.875) for i in range(32) for k in range(32)):
            around = [(2 * (x // 2) + dx, 0, 2 * (z // 2) + dz) for dx in (0, 2) for dz in (0, 2)]
            for channel in range(3):
                mixed = sum(torch_steps(p, channel) * (2 - abs(p[0] - x)) * (2 - abs(p[2] - z)) / 4 for p in around)
                squares += (mixed - torch_steps((x, 0, z), channel)) ** 2
        causes = found["causes"]
        self.assertAlmostEqual(causes["interpolation"]["rmse"], math.sqrt(squares / 3072), delta=0.005)
        self.assertLess(causes["arithmetic"]["rmse"], 0.1)
        self.assertAlmostEqual(sum(size["bias"] for size in causes.values()), 2 * causes["total"]["bias"])
        for cut in found["cuts"][1:]:
            finer = self.report(ROOM | {"saturn": ROOM["saturn"] | {"max_edge": cut["longest_edge"]}})["gouraud"]
            self.assertEqual(finer["cuts"][0]["polygons"], cut["polygons"])
            self.assertAlmostEqual(finer["causes"]["interpolation"]["rmse"], cut["interpolation"]["rmse"], delta=0.002)
        self.assertEqual(len(found["cuts"]), 3)

    def test_compare_blames_coarse_units_on_arithmetic_and_a_leak_on_visibility(self):
        causes = self.report(ROOM | {"saturn": {"max_edge": 2, "units_per_metre": 2e-5}})["gouraud"]["causes"]
        self.assertGreater(causes["arithmetic"]["rmse"], 0.5)
        # The library's ray stops 1/256 short, and so misses a cover this close.
        cover = FLOOR | {"points": [[x, -0.006, z] for x, z in ((-0.1, -0.1), (0.1, -0.1), (0.1, 0.1), (-0.1, 0.1))]}
        found = self.report(ROOM | {"shapes": [FLOOR, cover]})["gouraud"]
        self.assertEqual(found["corners"]["flipped"], 4)
        self.assertGreater(found["causes"]["visibility"]["rmse"], 1)
        self.assertLess(found["causes"]["arithmetic"]["rmse"], 0.1)

    def test_the_example_level_is_within_rounding(self):
        done = self.run_program("compare", ROOT / "scenes/dungeon.json", "--gouraud", "-o", "out", "--json")
        corners = json.loads(done.stdout)["gouraud"]["corners"]
        self.assertEqual(corners["flipped"], 0)
        self.assertLess(corners["max_steps"], 0.55)

    def test_diff_holds_a_dump_against_the_tables(self):
        text = self.run_program("measure", self.write("room.json", ROOM), "--gouraud").stdout
        self.write("ours.csv", text)
        rows = [[int(cell) for cell in row[:5]] for row in list(csv.reader(text.splitlines()))[1:]]
        rows[22][3] += 2
        words = [(polygon, corner, 0x8000 | b << 10 | g << 5 | r) for polygon, corner, r, g, b in reversed(rows)]
        for dump in (
            "polygon corner r g b\n" + "".join(" ".join(map(str, row)) + "\n" for row in rows),
            "\ufeffMy level\r\n\r\nPolygon;Corner;RGB555\r\n"
            + "".join(f"{p};{c};{w:#X}\r\n;;\r\n" for p, c, w in words),
            "entry\tquad\tcorner\tnote\n" + "".join(f"{w}\t{p}\t{c}\ta b\n" for p, c, w in words),
        ):
            options = ("--json", "--fail-above", "max_abs=1")
            found = json.loads(self.run_program("diff", "ours.csv", "-", *options, text=dump, status=1).stdout)
            self.assertEqual((found["max_abs"], found["worst"]["polygon"], found["worst"]["corner"]), (2, 5, 2))
            self.assertAlmostEqual(found["rmse"], math.sqrt(4 / 192))

    def test_diff_refuses_dumps_that_do_not_match(self):
        self.write("ours.csv", "polygon,corner,r,g,b\n0,0,1,2,3\n0,1,1,2,3\n")
        for message, dump in (
            ("corner 1 of polygon 0 is not in standard input", "polygon,corner,r,g,b\n0,0,1,2,3\n"),
            ("also on line 2", "polygon,corner,r,g,b\n0,0,1,2,3\n0,0,1,2,3\n"),
            (':2: g is "32"', "polygon,corner,r,g,b\n0,0,1,32,3\n"),
            ("hexadecimal such as", "polygon,corner,rgb555\n0,0,8421\n"),
            ("disagrees", "polygon,corner,r,g,b,rgb555\n0,0,1,2,3,0x8000\n"),
            ("expected 5 values", "polygon,corner,r,g,b\n0,0,1,2\n"),
            ("must name all", "polygon,corner,r\n0,0,1\n"),
            ("under the header polygon,corner", "0,0,1,2,3\n0,1,1,2,3\n"),
            ("under the header polygon,corner", "polygon,a,b,c,d\n0,0x8000,0x8000,0x8000,0x8000\n"),
            ("two of a kind", "x,y,z,dx,dy,dz,value\n0,0,0,0,1,0,5\n"),
        ):
            self.assert_refused(message, "diff", "ours.csv", "-", text=dump)

    def test_what_cannot_be_done_is_refused(self):
        for message, changes, *options in (
            ("raise saturn.max_edge", {"saturn": {"max_edge": 1e-6}}),
            ("whole gouraud steps", {"saturn": {"baked": 1.5}}),
            ("from 1 to", {"shapes": []}),
            ("holds 8 jo_point lights", {"lights": [TORCH] * 9}, "--backend", "saturn"),
            ("ends at 8000", {"lights": [TORCH | {"strength": 8001}]}, "--backend", "saturn"),
            ("give no points", {}, "points.csv"),
            ("leave one of them out", {}, "--quantity", "luminance"),
        ):
            self.assert_refused(message, "measure", self.write("room.json", ROOM | changes), "--gouraud", *options)
