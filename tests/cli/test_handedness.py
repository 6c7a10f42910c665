"""A left-handed scene against its right-handed twin, which is the same place with north's sign turned."""

import csv
import math
import random

from harness import ProgramTest, read_pfm
from pictures import png

# Three times as bright at C = 90 as at C = 270.
LOPSIDED = "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 2 5 1 2 0 0 0\n1 1 0\n0 90\n0 90 180 270 360\n" + (
    "20 20\n20 30\n20 15\n20 10\n20 20\n"
)
WEDGE = "v 0 0 0\nv 1 0 0\nv 0.2 0.7 0\nv 0.1 0.3 0.9\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"
LEANING = "side(lx, ly, lz, size) = 1 + 0.8 * (lx * Ny - ly * Nx);"
INCLUDED = """
void light glowing 0 0 3 0.1 0.05 0.02
void plasfunc leaning 2 side leaning.cal 0 4 0.5 0.5 0.5 0.9
glowing polygon panel 0 0 12  1 0 2.5  1 1 2.5  2 1 2.5  2 0 2.5
leaning polygon wall 0 0 12  -3 1 0  1 3 0  1 3 2  -3 1 2
"""
CURVED = """
void brightfunc northward 2 "1+0.2*Py" . 0 0
northward plastic clay 0 0 5 0.5 0.4 0.3 0 0
clay cone spire 0 0 8  1 -1 0  1.2 -0.7 1  0.4 0.1
glowing ring disc 0 0 8  -1 -1 1.5  0 -1 -1  0 0.4
glowing polygon pennant 0 0 9  -2 0 0.2  -1 0 0.2  -1.3 0 1
"""


class Frame:
    """Writes east, north and up as a scene's coordinates."""

    def __init__(self, up, hand):
        self.keys = {"up": up, "handedness": hand}
        self.sign = -1 if hand == "left" else 1
        self.up = up

    def __call__(self, east, north, up):
        north *= self.sign
        return {"y": [east, up, -north], "z": [east, north, up], "-y": [east, -up, north]}[self.up]

    def box(self, one, other):
        pairs = list(zip(self(*one), self(*other), strict=True))
        return {"type": "box", "min": list(map(min, pairs)), "max": list(map(max, pairs))}

    def polygon(self, *points):
        return {"type": "polygon", "points": [self(*point) for point in points]}


def yard(at):
    """Nothing in it is its own mirror image, and only the pixels' places are drawn at random."""
    return at.keys | {
        "camera": {"position": at(1, -5, 3), "look_at": at(0, 0, 0.5), "up": at(0.2, 0, 1)},
        "image": {"width": 48, "height": 32, "white": 10},
        "render": {"samples": 16, "bounces": 0},
        "materials": {
            "print": {"type": "diffuse", "texture": "print.png"},
            "slats": {"type": "cutoff", "plane": "horizontal", "max_incidence": 40},
        },
        "shapes": [
            at.box((-4, -4, -1), (4, 3, 0)) | {"material": "print"},
            at.box((-2.5, -1, 0), (-1.5, 0, 1)) | {"material": "print"},
            {"type": "sphere", "center": at(1.5, -1, 0.6), "radius": 0.6, "material": "print"},
            at.polygon((-1, 1, 0), (1, 1.5, 0), (1, 1.5, 1.5), (-1, 1, 1.5)) | {"material": "print"},
            at.polygon((1.2, 1, 0), (3, 1, 0), (3, 1, 1), (2, 1, 0.6), (1.2, 1, 2)) | {"material": "print"},
            at.polygon((-3, 1, 0), (-1.2, 1, 0), (-2, 1, 2.5)) | {"material": "slats"},
        ],
        "lights": [
            {"type": "omni", "position": at(0, -2, 2), "ies": "lopsided.ies", "c0": at(1, 0.3, 0)},
            {"type": "sun", "illuminance": 9, "angular_diameter": 0, "azimuth": 140, "elevation": 30},
            {"type": "sun", "illuminance": 9, "angular_diameter": 0, "color": [1, 0, 0]}
            | {"time": "2024-03-01T15:00:00Z", "latitude": 50, "longitude": 0},
            {"type": "jo_point", "position": at(-1, -2, 1), "radius": 2, "strength": 900},
        ],
    }


def screen(at):
    panel = {"type": "rect", "position": at(0, 0, 1.5), "direction": at(0.2, -1, -0.6), "width": 2, "height": 1}
    return panel | {"luminance": 30, "texture": "print.png", "barn_door": {"length": 0.3, "angle_from_normal": 30}}


class HandednessTest(ProgramTest):
    def setUp(self):
        super().setUp()
        draw = random.Random(1)
        self.write("print.png", png(3, [draw.randrange(256) for _ in range(18)]))
        for name, text in (("lopsided.ies", LOPSIDED), ("wedge.obj", WEDGE), ("leaning.cal", LEANING)):
            self.write(name, text)
        self.write("room.rad", INCLUDED)
        self.write("curved.rad", CURVED)

    def render(self, scene, *options):
        self.run_program("render", self.write("scene.json", scene), "-o", "out.pfm", *options)
        return read_pfm(self.folder / "out.pfm")[2]

    def assert_alike(self, expected, got, share):
        """By the mean difference, since rounding may move a sample over an edge."""
        self.assertGreater(sum(expected), 0)
        self.assertLess(sum(abs(a - b) for a, b in zip(expected, got, strict=True)), share * sum(expected))

    def assert_twins(self, describe, *options, share=1e-3, ups=("y", "z", "-y")):
        for up in ups:
            with self.subTest(up=up, options=options):
                right, left = (self.render(describe(Frame(up, hand)), *options) for hand in ("right", "left"))
                self.assert_alike(right, left, share)

    def test_each_engine_has_its_own_axis_on_the_right(self):
        for keys, forward, right in (
            ({"handedness": "left"}, [0, 0, 1], [1, 0, 0]),  # Unity and Dagor
            ({"handedness": "left", "up": "z"}, [1, 0, 0], [0, 1, 0]),  # Unreal
            ({}, [0, 0, 1], [-1, 0, 0]),
        ):
            place = [4 * ahead + aside for ahead, aside in zip(forward, right, strict=True)]
            scene = {"camera": {"position": [0, 0, 0], "look_at": forward}, "image": {"width": 2, "height": 1}}
            lamp = {"type": "omni", "position": place, "radius": 0.9, "intensity": 1}
            values = self.render(keys | scene | {"lights": [lamp]})
            self.assertEqual([value > 0 for value in values[::3]], [False, True])

    def test_north_and_c_90_in_numbers(self):
        for up, north, down in (("y", "0 0 1", [0, -1, 0]), ("z", "0 -1 0", [0, 0, -1])):
            sun = {"type": "sun", "illuminance": 7, "angular_diameter": 0, "azimuth": 0, "elevation": 0}
            scene = self.write("sun.json", {"handedness": "left", "up": up, "lights": [sun]})
            self.assertAlmostEqual(self.measure(scene, f"0 0 0 {north}")[0]["value"], 7, 5)
            # From above, C runs anticlockwise from east to north.
            lamp = {"type": "omni", "position": [0, 0, 0], "direction": down, "ies": "lopsided.ies"}
            scene = self.write("lamp.json", {"handedness": "left", "up": up, "lights": [lamp]})
            place = [float(word) + 0.001 * drop for word, drop in zip(north.split(), down, strict=True)]
            row = self.measure(scene, " ".join(map(str, place + [-value for value in place])))[0]
            self.assertAlmostEqual(row["value"], 30, 1)

    def test_twins_give_one_picture_on_each_back_end(self):
        def framed(at):
            return {key: value for key, value in yard(at).items() if key != "camera"}

        self.assert_twins(yard)
        self.assert_twins(framed)
        self.assert_twins(yard, "--backend", "saturn")
        for backend in ("reference", "saturn"):
            self.assert_twins(lambda at: yard(at) | {"saturn": {"max_edge": 1}}, "--gouraud", "--backend", backend)

    def test_the_twin_without_the_key_is_another_picture(self):
        mirrored = self.render(yard(Frame("y", "left")) | {"handedness": "right"})
        with self.assertRaises(AssertionError):
            self.assert_alike(self.render(yard(Frame("y", "right"))), mirrored, 0.3)

    def test_a_panel_shows_and_casts_its_texture_the_same_way(self):
        for options in (("--estimator", "plain"), ("--backend", "saturn")):
            self.assert_twins(lambda at: yard(at) | {"lights": [screen(at)]}, *options)

    def test_real_time_panels_are_not_mirrored(self):
        materials = {name: {"type": "glossy", "roughness": 0.3, "metallic": 0.5} for name in ("print", "slats")}
        self.assert_twins(
            lambda at: yard(at) | {"materials": materials, "lights": [screen(at)]}, "--backend", "realtime"
        )

    def test_the_engines_arithmetic_takes_the_users_numbers(self):
        """So the key changes nothing at a sensor, though it does in the reference."""
        jo_point = {"type": "jo_point", "position": [0.4, 20.3, 7.7], "radius": 30}
        lights = [{"type": "omni", "position": [0, 2, 0], "ies": "lopsided.ies"}, jo_point]
        names = [self.write(f"{hand}.json", {"handedness": hand, "lights": lights}) for hand in ("right", "left")]
        for backend in ("realtime", "reference"):
            right, left = (self.measure(name, "0.5 0 2 0 1 0", "--backend", backend) for name in names)
            self.assertEqual(right == left, backend == "realtime")

    def test_sensors_are_in_the_scenes_own_frame(self):
        for count in (3, 64):  # by samples, and by beams
            tables = []
            for at in (Frame("y", "right"), Frame("y", "left")):
                shade = at.polygon((-0.5, -1, 0.6), (0.3, -0.8, 0.5), (0, -1.4, 0.7))
                scene = self.write("scene.json", at.keys | {"shapes": [shade], "lights": [screen(at)]})
                points = [at(i % 8 / 3 - 1, -2.5 + i // 8 / 5, 0) + at(0.1, 0.2, 1) for i in range(count)]
                rows = self.measure(scene, "\n".join(" ".join(map(str, point)) for point in points), "--bounces", 0)
                for row, point in zip(rows, points, strict=True):
                    self.assertLess(math.dist([row[key] for key in ("x", "y", "z", "dx", "dy", "dz")], point), 1e-6)
                tables.append(rows)
            for right, left in zip(*tables, strict=True):
                for channel in "rgb":
                    self.assertAlmostEqual(left[channel], right[channel], delta=0.006 * max(right[c] for c in "rgb"))

    def test_fronts_are_where_they_look_anticlockwise(self):
        def glowing(at):
            materials = {name: {"type": "emissive", "luminance": 1} for name in ("print", "slats")}
            return yard(at) | {"materials": materials, "lights": []}

        self.assert_twins(glowing)

    def test_rotations_keep_their_matrices(self):
        """As in Unity, a quarter turn about y takes +z to +x."""
        ball = {"type": "sphere", "center": [0, 0, 3], "radius": 1, "transform": {"rotate": [0, 90, 0]}}
        materials = {"glow": {"type": "emissive", "luminance": 5}}
        scene = {"handedness": "left", "materials": materials, "shapes": [ball | {"material": "glow"}]}
        rows = self.measure(self.write("scene.json", scene), "0 0 0 1 0 0\n0 0 0 -1 0 0", "--quantity", "luminance")
        self.assertEqual([round(row["value"], 4) for row in rows], [5, 0])

    def test_meshes_are_mirrored_as_the_engines_import_them(self):
        def wedge(at):
            # Negating x differs from negating north by half a turn.
            turn = [0, 180 * (at.sign < 0 and at.up != "z"), 0]
            mesh = {"type": "mesh", "file": "wedge.obj", "material": "glow", "transform": {"scale": 2, "rotate": turn}}
            materials = {"glow": {"type": "emissive", "luminance": 1}}
            return yard(at) | {"materials": materials, "shapes": [mesh], "lights": []}

        self.assert_twins(wedge)

    def test_radiances_files_and_views_are_not_mirrored(self):
        def room(*files):
            return lambda at: yard(at) | {"include": files, "shapes": [], "lights": yard(at)["lights"][:1]}

        self.write("view.vf", "rvu -vp 1 -5 1 -vd -0.2 1 0 -vh 60 -vv 45 -vs 0.1")
        for options in (("--estimator", "plain"), ("--backend", "saturn")):
            self.assert_twins(room("room.rad"), *options)
        self.assert_twins(room("room.rad", "curved.rad"), "--view-file", "view.vf", "--samples", 256, share=0.02)

    def test_tables_and_exports_hold_the_users_numbers(self):
        quad = [[0, 0, 16], [32, 0, 16], [32, 0, 48], [0, 0, 48]]
        light = {"type": "jo_point", "position": [3, 20, 25], "radius": 30}
        scene = {"shapes": [{"type": "polygon", "points": quad}], "lights": [light]}
        tables = []
        for hand in ("right", "left"):
            name = self.write("scene.json", scene | {"handedness": hand})
            tables.append(self.run_program("measure", name, "--gouraud", "--backend", "saturn").stdout)
        self.assertEqual(tables[0], tables[1])
        self.assertEqual([[float(row[key]) for key in "xyz"] for row in csv.DictReader(tables[1].splitlines())], quad)
        self.run_program("export", name, "-o", "game")
        self.assertIn(f"{{{3 << 16}, {20 << 16}, {25 << 16}}}", (self.folder / "game/level.c").read_text())

    def test_other_words_are_refused(self):
        self.assert_refused("handedness", "render", self.write("scene.json", {"handedness": "lh"}), "-o", "a.png")
