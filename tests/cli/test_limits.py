"""Just past each limit of docs/limits.md, the refusal names it, and needs less than a gigabyte."""

import json
import os
import struct
import zlib

from harness import ProgramTest, memory_cap
from pictures import YARD, png

MIB = 2**20
PROFILE = "TILT=NONE\n1 -1 1 {} 1 1 2 0 0 0 1 1 10\n0 90 0 1 1\n"
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"


def with_mesh(name, count=1, **keys):
    return {"shapes": [{"type": "mesh", "file": name, **keys}] * count}


def with_texture(name):
    return {"materials": {"a": {"type": "diffuse", "texture": name}}}


def with_profile(name):
    return {"lights": [{"type": "omni", "position": [0, 0, 0], "ies": name}]}


def long_list(key, item, count):
    return f'{{"{key}": [{",".join([json.dumps(item, separators=",:")] * count)}]}}'


class LimitsTest(ProgramTest):
    def assert_past(self, message, *arguments):
        self.assert_refused(message, *arguments, "--threads", 2, preexec_fn=memory_cap(10**9))

    def assert_scene_past(self, message, scene, name="scene.json"):
        self.assert_past(message, "render", self.write(name, scene), "-o", "a.png")

    def sparse_file(self, name, size):
        os.truncate(self.folder / self.write(name, ""), size)
        return name

    def test_file_sizes(self):
        self.write("yard.json", YARD)
        self.write("painted.obj", "mtllib big.mtl\nusemtl a\n" + TRIANGLE + "f 1 2 3\n")
        self.write("tiled.rad", "void brightfunc a 2 x big.cal 0 0")
        for name, limit, scene in (
            ("big.ies", 32, with_profile("big.ies")),
            ("big.png", 2000, with_texture("big.png")),
            ("big.ply", 2047, with_mesh("big.ply")),
            ("big.glb", 2047, with_mesh("big.glb")),
            ("big.mtl", 64, with_mesh("painted.obj")),
            ("big.rad", 1024, {"up": "z", "include": ["big.rad"]}),
            ("big.cal", 8, {"up": "z", "include": ["tiled.rad"]}),
        ):
            self.sparse_file(name, limit * MIB + 1)
            self.assert_scene_past(f"{name}: larger than the limit of {limit} MiB", scene)
        self.assert_past("limit of 128 MiB", "render", self.sparse_file("big.json", 128 * MIB + 1), "-o", "a.png")
        self.assert_past("limit of 1024 MiB", "measure", "yard.json", self.sparse_file("big.csv", 1024 * MIB + 1))
        self.assert_past("limit of 1024 MiB", "render", "yard.json", "-o", "a.png", "--view-file", "big.csv")
        self.assert_past("limit of 2000 MiB", "diff", "big.png", "big.png")

    def test_a_device_without_end_is_not_read(self):
        self.assert_scene_past("/dev/zero: cannot read: it is a device", with_texture("/dev/zero"))

    def test_image_sizes(self):
        for width, height in ((32769, 1), (16384, 8193)):
            header = b"IHDR" + struct.pack(">IIBBxxx", width, height, 8, 2)
            small = png(1, [0, 0, 0])
            for name, contents in (
                ("a.pfm", f"PF\n{width} {height}\n-1\n"),
                ("a.hdr", f"#?RADIANCE\n\n-Y {height} +X {width}\n"),
                ("b.png", small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]),
            ):
                self.assert_scene_past("past the limit of 32768", with_texture(self.write(name, contents)))
            self.assert_scene_past("32768", {"image": {"width": width, "height": height}})
            self.assert_past(
                "32768", "render", self.write("b.json", YARD), "-o", "a.png", "--size", f"{width}x{height}"
            )

    def test_triangles(self):
        self.write("many.obj", TRIANGLE + "f 1 2 3\n" * 100_000)
        self.assert_scene_past("limit of 200000000 triangles", with_mesh("many.obj", 2001))
        glowing = {"materials": {"a": {"type": "emissive", "luminance": 1}}} | with_mesh("many.obj", 168, material="a")
        self.assert_scene_past("limit of 16777216 emissive triangles", glowing)

    def test_lights(self):
        light = {"type": "omni", "position": [0, 0, 0], "intensity": 1}
        self.assert_scene_past("lights: there are 1000001; the limit is 1000000", long_list("lights", light, 10**6 + 1))
        suns = "void light a 0 0 3 1 1 1\n" + "a source b 0 0 4 0 0 1 1\n" * (10**6 + 1)
        self.assert_scene_past("limit of 1000000 lights", suns, "suns.rad")

    def test_shapes(self):
        shapes = long_list("shapes", {"type": "mesh", "file": "a.ply"}, 4 * 10**6 + 1)
        self.assert_scene_past("shapes: there are 4000001; the limit is 4000000", shapes)

    def test_brackets_and_commas_in_text_are_not_counted(self):
        scene = YARD | {"lights": [{"name": '"},' * 10**6, "type": "sky", "luminance": 1}]}
        self.run_program("render", self.write("scene.json", scene), "-o", "a.png")

    def test_corners_and_angles(self):
        points = [[x, x * x, 0] for x in range(10_001)]
        self.assert_scene_past("10000", {"shapes": [{"type": "polygon", "points": points}]})
        face = "".join(f"v {x} {y} 0\n" for x, y, _ in points) + "f " + " ".join(map(str, range(1, 10_002)))
        self.assert_scene_past("10000", with_mesh(self.write("a.obj", face)))
        self.assert_scene_past("from 2 to 100000", with_profile(self.write("a.ies", PROFILE.format(100_001))))

    def test_nesting(self):
        self.assert_scene_past("past the limit of 1000", '{"$schema": ' + "[" * 1000 + "]" * 1000 + "}")
        nodes = [{"children": [i + 1]} for i in range(257)] + [{}]
        model = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": nodes}
        self.assert_scene_past("256", with_mesh(self.write("a.gltf", model)))
        self.assert_scene_past("64", with_mesh(self.write("a.fbx", "a: {\n" * 65 + "}\n" * 65)))
        chain = "void brightfunc a 2 1 . 0 0\n" + "a brightfunc a 2 1 . 0 0\n" * 64
        self.assert_scene_past("more than 64 modifiers", chain, "chain.rad")

    def test_cal(self):
        for message, definitions in (
            ("1000", "f(n) = " + "(" * 1001 + "n" + ")" * 1001),
            ("past 40000 expressions", "f(n) = 1 + f(n + 1)"),
            ("more than 100000000 steps", "f(n) = if(n, f(n - 1) + f(n - 1), 1)"),
        ):
            self.assert_refused(message, "cal", "-e", definitions, "--", "f(50)", preexec_fn=memory_cap(10**9))
