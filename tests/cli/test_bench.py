import json
import random

from harness import ProgramTest

SUN = {"type": "sun", "to_sun": [1, 3, 1], "illuminance": 1}
FLOOR = {"type": "box", "min": [-9, -1, -9], "max": [9, 0, 9]}
VIEW = {"camera": {"position": [0, 3, 5], "look_at": [0, 0.5, 0], "fov": 12}, "image": {"width": 64, "height": 64}}


def thicket(count):
    """Small triangles in a heap, as an OBJ file."""
    draw = random.Random(1).gauss
    lines = []
    for _ in range(count):
        x, y, z = draw(0, 0.4), draw(1, 0.3), draw(0, 0.4)
        lines += [f"v {x + draw(0, 0.02)} {y + draw(0, 0.02)} {z + draw(0, 0.02)}" for _ in range(3)] + ["f -1 -2 -3"]
    return "\n".join(lines) + "\n"


class BenchTest(ProgramTest):
    def bench(self, scene, *options):
        return json.loads(self.run_program("bench", self.write("scene.json", scene), "--json", *options).stdout)

    def test_every_answer_is_embrees(self):
        shapes = [FLOOR, {"type": "mesh", "file": self.write("thicket.obj", thicket(4000))}]
        shapes += [{"type": "sphere", "center": [i / 10 - 0.5, 0.3, 0.4], "radius": 0.04} for i in range(10)]
        lights = [SUN, {"type": "omni", "position": [0, 2, 0], "intensity": 3}]
        lights += [{"type": "spot", "position": [1, 2, 0], "direction": [-1, -2, 0], "intensity": 3}]
        lights += [{"type": "rect", "position": [0, 3, 0], "width": 1, "height": 1, "luminance": 3}]
        scene = VIEW | {"shapes": shapes, "lights": lights}
        for level in ([], ["--cpu", "baseline"]):
            first = self.bench(scene, "--samples", 8, "--bounces", 1, "--rays", 30000, "--threads", 1, *level)
            heats = [first, *first["others"]]
            sources = {"all lights", "sun", "omni", "spot", "rect", "from bounces", "from the camera", "bounces"}
            self.assertEqual({heat["source"] for heat in heats}, sources)
            for heat in heats:
                ours, single, *_ = heat["methods"]
                self.assertEqual((ours["name"], ours["mismatches"]), ("lightproof", 0))
                self.assertEqual(single["name"], "rtcOccluded1" if heat["query"] == "shadow" else "rtcIntersect1")
                self.assertTrue(0 < ours["slowest"] <= ours["mrays_per_s"] <= ours["fastest"])
            self.assertTrue(0.1 < first["share_blocked"] < 0.9)

    def test_the_share_blocked_and_the_port(self):
        above = {"type": "orthographic", "height": 2, "position": [0, 1, 0], "look_at": [0, 0, 0], "up": [0, 0, -1]}
        roof = {"type": "box", "min": [0.5, 2, -9], "max": [9, 3, 9]}
        sun = SUN | {"to_sun": [0, 1, 0], "angular_diameter": 0}
        scene = {"camera": above, "image": {"width": 16, "height": 16}, "shapes": [FLOOR, roof], "lights": [sun]}
        found = self.bench(scene, "--samples", 4, "--bounces", 0, "--threads", 2)
        self.assertEqual((found["rays"], found["share_blocked"], found["threads"]), (1024, 0.25, 2))
        self.assertEqual((found["camera_rays_in_picture"], found["shadow_rays_in_picture"]), (1024, 1024))
        self.assertEqual(found["others"][0]["threads"], 1)
        self.assertEqual(found["methods"][-1]["name"], "saturn")
        self.assertEqual({method["mismatches"] for method in found["methods"]}, {0})
        table = self.run_program("bench", "scene.json", "--samples", 4, "--bounces", 0, "--threads", 1).stdout
        self.assertIn("Shadow rays, sun: 1024 rays, 25.0% blocked, 1 thread\n", table)

    def test_every_call_finds_spheres(self):
        ball = {"type": "sphere", "center": [0, 0.5, 0], "radius": 0.4}
        scene = VIEW | {"shapes": [FLOOR, ball], "lights": [SUN]}
        for heat in self.bench(scene, "--samples", 2, "--bounces", 1, "--threads", 1)["others"]:
            self.assertEqual({method["mismatches"] for method in heat["methods"] if method["name"] != "saturn"}, {0})

    def test_noise_in_one_corner_takes_no_more_than_its_share_of_work(self):
        above = {"type": "orthographic", "height": 2, "position": [0, 1, 0], "look_at": [0, 0, 0], "up": [0, 0, -1]}
        corner = {"type": "box", "min": [0.1, -1, 0.1], "max": [1, 0, 1]}
        sky = {"type": "sky", "luminance": 1, "distribution": "overcast"}
        scene = VIEW | {"camera": above, "shapes": [corner], "lights": [sky]}
        found = self.bench(scene, "--samples", 16, "--bounces", 0, "--rays", 1000, "--threads", 1)
        self.assertLess(found["camera_rays_in_picture"], 1.5 * 16 * 64 * 64)

    def test_a_scene_without_shadow_rays(self):
        self.assert_refused("no shadow rays", "bench", self.write("dark.json", VIEW | {"shapes": [FLOOR]}))
