"""--backend realtime: the sun, the sky, omni lights and Jo Engine, against answers worked from their rules."""

import math
import struct

from harness import ProgramTest, read_pfm

REALTIME = ("--backend", "realtime")
LID = {"type": "box", "min": [-1, 1, -1], "max": [1, 1.1, 1]}
BULB = {"type": "omni", "position": [0, 0, 0], "intensity": 100}
# 100 cd, but 400 in the plane C90.
LOPSIDED = "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 2 5 1 2 0 0 0\n1 1 1\n0 180\n0 90 180 270 360\n"
LOPSIDED += "100 100\n400 400\n100 100\n100 100\n100 100\n"


def facing_origin(*places):
    return "".join(f"{x} {y} {z} {-x} {-y} {-z}\n" for x, y, z in places)


class RealtimeTest(ProgramTest):
    def values(self, light, points, *options, **scene):
        name = self.write("scene.json", {"lights": [light]} | scene)
        return [row["value"] for row in self.measure(name, points, *REALTIME, *options)]

    def assert_close(self, values, expected, share=1e-5):
        self.assertEqual(len(values), len(expected))
        for value, wanted in zip(values, expected, strict=True):
            self.assertAlmostEqual(value, wanted, delta=share * wanted)


class DistantLightTest(RealtimeTest):
    def test_the_sun_has_one_direction_and_a_hard_shadow(self):
        sun = {"type": "sun", "to_sun": [0, 1, 0], "illuminance": 1000, "angular_diameter": 40}
        points = "0.99 0 0 0 1 0\n1.01 0 0 0 1 0\n5 0 0 1 1 0\n5 0 0 1 -0.01 0\n"
        self.assert_close(self.values(sun, points, shapes=[LID]), [0, 1000, 1000 / math.sqrt(2), 0])
        for unshadowed in ({"shadows": False}, {"realtime": {"shadows": False}}):
            self.assert_close(self.values(sun | unshadowed, "0 0 0 0 1 0", shapes=[LID]), [1000])

    def test_the_sky_is_ambient(self):
        sky = {"type": "sky", "luminance": 10}
        self.assert_close(
            self.values(sky, "0 .9 0 0 1 0\n0 .9 0 1 0 0", shapes=[LID]), [10 * math.pi, 5 * math.pi], 3e-3
        )
        self.assertLess(self.values(sky | {"realtime": {"shadows": True}}, "0 .9 0 0 1 0", shapes=[LID])[0], 1)

    def test_an_emissive_shape_glows_and_lights_nothing(self):
        scene = {"materials": {"hot": {"type": "emissive", "luminance": 7}}, "shapes": [LID | {"material": "hot"}]}
        dark = BULB | {"intensity": 0}
        self.assert_close(self.values(dark, "0 .5 0 0 1 0", **scene), [0])
        self.assert_close(self.values(dark, "0 .5 0 0 1 0", "--quantity", "luminance", **scene), [7])


class OmniTest(RealtimeTest):
    def test_falloff(self):
        points = facing_origin(*((r, 0, 0) for r in (0.25, 1, 2, 3.9, 4.1)))
        self.assert_close(self.values(BULB, points), [100, 100, 25, 100 / 3.9**2, 100 / 4.1**2])
        windowed = [100, 100 * (255 / 256) ** 2, 25 * (15 / 16) ** 2, 100 * (1 - (3.9 / 4) ** 4) ** 2 / 3.9**2, 0]
        self.assert_close(self.values(BULB | {"radius": 0.2, "realtime": {"max_radius": 4}}, points), windowed, 1e-4)

    def test_flux_and_cone(self):
        spot = {"type": "spot", "position": [0, 0, 0], "flux": 2 * math.pi / 3, "outer_angle": 90}
        self.assert_close(self.values(spot, facing_origin((0, -2, 0), (3, -4, 0))), [1 / 4, 0.8**2 / 25])

    def test_shadows_only_if_asked_for(self):
        self.assert_close(self.values(BULB, "0 2 0 0 -1 0", shapes=[LID]), [25])
        self.assert_close(self.values(BULB | {"realtime": {"shadows": True}}, "0 2 0 0 -1 0", shapes=[LID]), [0])

    def test_the_frame_follows_the_direction_alone(self):
        lamp = {"type": "omni", "position": [0, 0, 0], "ies": self.write("lamp.ies", LOPSIDED), "c0": [0, 0, 1]}
        # Down: C90 is -Z, whatever c0 says.
        self.assert_close(self.values(lamp, facing_origin((0, 0, -2), (0, 0, 2), (-2, 0, 0))), [100, 25, 25], 0.04)
        # Within 45 degrees of the x axis C0 jumps to +Z, so C90 = +Z x the direction.
        self.assert_close(self.values(lamp | {"direction": [0.8, -0.6, 0]}, facing_origin((1.2, 1.6, 0))), [100], 0.04)
        self.assert_close(self.values(lamp | {"direction": [0.6, -0.8, 0]}, facing_origin((0, 0, -2))), [100], 0.04)

    def test_bake_options(self):
        lamp = {"type": "omni", "position": [0, 0, 0], "ies": self.write("lamp.ies", LOPSIDED)}
        points = facing_origin((0, -1.2, 1.6), (0, 1.2, 1.6))
        for options in ({}, {"map": "spherical"}, {"rotation": True, "scale": 0.92, "size": 256}):
            self.assert_close(self.values(lamp | {"realtime": {"theta_max": 93} | options}, points), [25, 0], 0.03)
        cropped = self.write("cropped.json", {"lights": [lamp | {"realtime": {"scale": 2}}]})
        self.assert_refused("lights[0]: realtime: ", "measure", cropped, *REALTIME, text=points)

    def test_a_custom_texture_is_read_by_its_red_channel(self):
        row = struct.pack("<24f", *[0.25, 1, 1] * 4, *[1, 0, 0] * 4)
        lamp = BULB | {"realtime": {"texture": self.write("cookie.pfm", b"PF\n8 8\n-1\n" + row * 8)}}
        self.assert_close(self.values(lamp, facing_origin((2, 0, 0), (-2, 0, 0))), [25, 25 / 4], 0.02)

    def test_keys_that_would_do_nothing_are_refused(self):
        for light, message in (
            (BULB | {"realtime": {"blur_radius": 5}}, "lights[0].realtime.blur_radius: is for baking"),
            (BULB | {"realtime": {"max_raduis": 5}}, "max_radius"),
            ({"type": "sky", "luminance": 1, "realtime": {"max_radius": 5}}, "max_radius"),
        ):
            self.assert_refused(message, "measure", self.write("bad.json", {"lights": [light]}))

    def test_a_glossy_picture_equals_the_references_where_the_model_is_exact(self):
        scene = {
            "camera": {"position": [0, 2, 4], "look_at": [0, 0, 0]},
            "image": {"width": 24, "height": 16, "pixel_filter": "center"},
            "materials": {"wet": {"type": "glossy", "roughness": 0.3}},
            "shapes": [{"type": "box", "min": [-9, -1, -9], "max": [9, 0, 9], "material": "wet"}],
            "lights": [BULB | {"position": [0, 2, -3]}],
        }
        self.write("wet.json", scene)
        self.run_program("render", "wet.json", "-o", "true.pfm", "--bounces", 0)
        self.run_program("render", "wet.json", "-o", "game.pfm", *REALTIME)
        self.assert_close(read_pfm(self.folder / "game.pfm")[2], read_pfm(self.folder / "true.pfm")[2], 1e-4)


class RectTest(RealtimeTest):
    def test_a_cutoff_material_is_gated_by_the_panels_centre(self):
        panel = {"type": "rect", "position": [0, 1, 0], "width": 2, "height": 2, "luminance": 10, "visible": False}
        floor = {"type": "box", "min": [-9, -1, -9], "max": [9, 0, 9], "material": "gate"}
        scene = {"materials": {"gate": {"type": "cutoff", "color": [0.5, 0.5, 0.5]}}, "shapes": [floor]}
        form_factor = 4 / math.pi * math.atan(math.sqrt(0.5)) * math.sqrt(0.5)
        values = self.values(panel, "0 .5 0 0 -1 0\n.5 .5 0 0 -1 0", "--quantity", "luminance", **scene)
        self.assert_close(values, [5 * form_factor, 0], 1e-4)


TORCH = {"type": "jo_point", "position": [0, -48, 0], "radius": 64}


def steps_of_gain(gain):
    return gain * 255 // 64 / 256


class JoEngineTest(RealtimeTest):
    def steps(self, light, points, **scene):
        return [value * 16 / math.pi for value in self.values(light, points, up="-y", **scene)]

    def test_gains(self):
        # At 48 units: falloff 4096 * 4096 // 6400 = 2621, so gain 256 * 2621 // 1024. Side on, facing is 38 for 256.
        # At (48.9, 48): distance 67, facing 256 * 48 // 67 = 183, falloff 4096 * 4096 // 8585 = 1954.
        points = "0 0 0 0 -1 0\n0 0 0 0 1 0\n0 0 0 1 0 0\n48.9 0 0 0 -1 0\n0 208.9 0 0 -1 0\n0 209 0 0 -1 0\n"
        gains = [655, 655, 38 * 2621 // 1024, 183 * 1954 // 1024, 4096 // 17 // 4, 0]
        self.assert_close(self.steps(TORCH, points), [steps_of_gain(gain) for gain in gains])

    def test_full_light_within_12_units_even_behind_a_spot(self):
        spot = TORCH | {"spot": {"cone_angle": 40}}
        self.assert_close(self.steps(spot, "0 -60 0 1 0 0\n0 -61 0 0 1 0"), [steps_of_gain(1024), 0])

    def test_narrow_cones_are_all_one(self):
        points = "".join(f"{x} 52 0 0 -1 0\n" for x in (0, 8, 16))
        narrow = [self.steps(TORCH | {"spot": {"cone_angle": angle}}, points) for angle in (2, 11)]
        self.assertEqual(narrow[0], narrow[1])
        self.assertEqual([value > 0 for value in narrow[0]], [True, True, False])

    def test_five_shadow_rays(self):
        def with_lid(left, right, height):
            lid = {"type": "box", "min": [left, height - 1, -5], "max": [right, height, 5]}
            return self.steps(TORCH, "0 0 0 0 -1 0", shapes=[lid])

        self.assert_close(with_lid(-5, 5, -24), [steps_of_gain(655 * 4 // 5)])
        self.assert_close(with_lid(-30, 30, -24), [steps_of_gain(655 * 2 // 5)])
        self.assert_close(with_lid(-30, 30, -3), [steps_of_gain(655)])  # every ray stops short of it

    def test_tables_floor_the_sum_of_the_lights_once(self):
        floor = {"type": "polygon", "points": [[0, 0, 0], [48, 0, 0], [48, 0, 480], [0, 0, 480]]}
        torch = TORCH | {"rgb": [255, 128, 0], "intensity": 128}
        scene = {"up": "-y", "saturn": {"baked": [8, 8, 8]}, "shapes": [floor], "lights": [torch] * 3}
        rows = self.measure(self.write("level.json", scene), "", "--gouraud", *REALTIME)
        expected = [[8 + 3 * (gain * part // 64) * 128 // 65536 for part in (255, 128, 0)] for gain in (655, 349, 0, 0)]
        self.assertEqual([[row[key] for key in "rgb"] for row in rows], expected)
        nine = self.write("nine.json", scene | {"lights": [torch] * 9})
        self.assert_refused("lights[8]: Jo Engine holds 8", "measure", nine, "--gouraud", *REALTIME)

    def test_overflows_are_counted(self):
        for change, operation in (({"radius": 32768}, "falloff"), ({"strength": 60000}, "gain")):
            scene = self.write("big.json", {"lights": [TORCH | change]})
            done = self.run_program("measure", scene, *REALTIME, text="0 0 0 0 -1 0")
            self.assertIn(f"overflow in {operation}: 1 result", done.stderr)
