"""When the machine or an input fails, the message names the cause, the status is 2, and no file has changed."""

import base64
import math
import os
import pty
import resource
import shutil
import signal
import struct
import subprocess
import unittest
from pathlib import Path

from harness import PROGRAM, ROOT, ProgramTest, is_sanitized, memory_cap
from pictures import YARD, pfm

NOBODY = 65534
MB = 10**6

# Each command that writes, with one of its outputs.
WRITERS = {
    ("render", "yard.json", "-o", "out/a.png", "-o", "out/a.exr"): "out/a.exr",
    ("diff", "dim.pfm", "bright.pfm", "-o", "out/heat.png"): "out/heat.png",
    ("compare", "yard.json", "-o", "out"): "out/report.json",
    ("export", "yard.json", "-o", "out"): "out/scene.c",
    ("ies", "bake", "lamp.ies", "-o", "out/baked.png"): "out/baked.png",
    ("ies", "plot", "lamp.ies", "-o", "out/polar.png"): "out/polar.png",
    ("sweep", "yard.json", "-o", "out", "--points", 1000): "out/2-strong.txt",
}
PRINTERS = (
    ("measure", "yard.json", "points.txt", "--bounces", 0),
    ("measure", "yard.json", "--gouraud"),
    ("diff", "dim.pfm", "bright.pfm", "--json"),
    ("ies", "info", "lamp.ies"),
    ("sweep", "yard.json", "--points", 1000),
    ("bench", "yard.json", "--rays", 1000),
    ("schema",),
    ("cal", "--", "1"),
    ("--help",),
)
SQUARE = [(-1, 1, -1), (1, 1, -1), (1, 1, 1), (-1, 1, -1), (1, 1, 1), (-1, 1, 1)]


def mesh_files(corners):
    """Every three corners are a triangle."""
    count, faces = len(corners), [range(i, i + 3) for i in range(0, len(corners), 3)]
    rows = [" ".join(map(str, corner)) + "\n" for corner in corners]
    packed = [struct.pack("<3f", *corner) for corner in corners]
    header = f"element vertex {count}\n" + "".join(f"property float {axis}\n" for axis in "xyz")
    header += f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    model = (
        '{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],'
        '"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],'
        f'"accessors": [{{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": {count}}}],'
        f'"bufferViews": [{{"buffer": 0, "byteLength": {12 * count}}}], "buffers": [{{"byteLength": {12 * count}'
    )
    data = b"".join(packed)
    text = (model + "}]}").encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    return {
        "a.obj": "".join(f"v {row}" for row in rows) + "".join(f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in faces),
        "a.ply": f"ply\nformat binary_little_endian 1.0\n{header}".encode()
        + data
        + b"".join(struct.pack("<B3i", 3, *face) for face in faces),
        "a.stl": struct.pack("<80xI", len(faces))
        + b"".join(bytes(12) + b"".join(packed[i] for i in face) + bytes(2) for face in faces),
        "a.gltf": f'{model}, "uri": "data:application/octet-stream;base64,{base64.b64encode(data).decode()}"}}]}}',
        "a.glb": struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks,
    }


def roofed(mesh):
    lamp = {"type": "omni", "position": [0, 2, 0], "intensity": 100, "radius": 0.1}
    return {"image": {"width": 16, "height": 16}, "shapes": [{"type": "mesh", "file": mesh}], "lights": [lamp]}


class FailuresTest(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "out").mkdir()
        self.write("yard.json", YARD)
        self.write("points.txt", "0 2 0 0 1 0\n")
        self.write("dim.pfm", pfm(4, [1] * 48))
        self.write("bright.pfm", pfm(4, [2] * 48))
        self.write("lamp.ies", (ROOT / "scenes/assets/sconce.ies").read_bytes())
        for output in WRITERS.values():
            self.write(output, "earlier")

    def contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def assert_harmless(self, message, *arguments, **options):
        before = self.contents()
        self.assert_refused(message, *arguments, **options)
        self.assertEqual(self.contents(), before, arguments)

    def test_no_room_for_a_file(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))

        for command in WRITERS:
            self.assert_harmless("cannot write: File too large", *command, preexec_fn=limit_file_size)

    def test_no_room_for_standard_output(self):
        with Path("/dev/full").open("w") as full:
            for command in PRINTERS:
                self.assert_harmless("cannot write to standard output: No space left", *command, stdout=full)

    def test_a_closed_pipe(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        for command in PRINTERS:
            self.assert_harmless("cannot write to standard output: Broken pipe", *command, stdout=writing)

    def test_a_render_outlives_the_reader_of_its_warnings(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        self.run_program("render", self.write("dark.json", {"image": YARD["image"]}), "-o", "a.png", stderr=writing)
        self.assertIn("a.png", self.files())

    def test_a_read_only_folder(self):
        """Root may write anywhere, so it becomes a user who may not, and who may not reach the build folder either."""
        self.folder.chmod(0o755)
        options = {"user": NOBODY, "executable": shutil.copy(PROGRAM, self.folder)} if os.geteuid() == 0 else {}
        for path in self.folder.rglob("*.*"):
            path.chmod(0o666)
        (self.folder / "out").chmod(0o555)
        for command in WRITERS:
            self.assert_harmless("cannot write: Permission denied", *command, **options)
        self.assert_harmless("Permission denied", "compare", "yard.json", "-o", "out/new", **options)

    def test_an_output_is_never_an_input_under_any_name(self):
        for command, output in WRITERS.items():
            for link in (os.link, os.symlink):
                (self.folder / output).unlink()
                link(self.folder / next(word for word in command if "." in word), self.folder / output)
                self.assert_harmless("reads this file", *command)
            (self.folder / output).unlink()

    def test_nor_is_it_a_file_that_an_input_names(self):
        self.run_program("render", "yard.json", "-o", "out/test.png", "--white", 9)
        self.write("a.mtl", "newmtl a\nmap_Kd out/test.png\n")
        self.write("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
        self.write("roof.json", roofed("a.obj"))
        self.write("view.hdr", "#?RADIANCE\nVIEW= -vp 0 -3 1\n\n")
        for command in (
            ("render", "roof.json", "-o", "out/test.png"),
            ("compare", "roof.json", "-o", "out"),
            ("render", "yard.json", "--view-file", "view.hdr", "-o", "view.hdr"),
            ("compare", "yard.json", "--mask", "out/test.png", "-o", "out"),
            ("diff", "dim.pfm", "bright.pfm", "--mask", "out/test.png", "-o", "out/test.png"),
        ):
            self.assert_harmless("reads this file", *command)

    def test_nor_is_a_checkpoint(self):
        self.assert_harmless("yard.json: ", "render", "yard.json", "-o", "a.png", "--checkpoint", "yard.json")

    def test_nor_is_the_picture_that_ctrl_c_leaves(self):
        self.write("a.partial.pfm", pfm(1, [0.5] * 3))
        self.write("tiled.json", YARD | {"materials": {"a": {"type": "diffuse", "texture": "a.partial.pfm"}}})
        before = self.contents()
        screen, terminal = pty.openpty()
        command = [PROGRAM, "render", "tiled.json", "-o", "a.pfm", "--samples", str(2**30)]
        with subprocess.Popen(command, cwd=self.folder, stderr=terminal) as process:
            os.read(screen, 1)  # of the progress bar
            process.send_signal(signal.SIGINT)
        self.assertIn(b"a.partial.pfm: the scene reads this file", os.read(screen, 10**5))
        self.assertEqual(self.contents(), before)
        os.close(terminal)
        os.close(screen)

    def test_nor_is_standard_output(self):
        for name in ("yard.json", "points.txt"):
            with (self.folder / name).open("a") as appended:
                self.assert_harmless(f"{name}: standard output goes to this file", *PRINTERS[0], stdout=appended)

    def test_cut_pictures(self):
        names = ["a.png", "a.exr", "a.pfm", "a.hdr"]
        self.run_program("render", "yard.json", "--white", 999, *(f"-o{name}" for name in names))
        for path in [*(self.folder / name for name in names), ROOT / "scenes/assets/screen.jpg"]:
            whole, name = path.read_bytes(), f"cut{path.suffix}"
            self.write("tiled.json", {"materials": {"a": {"type": "emissive", "luminance": 1, "texture": name}}})
            for size in (0, 5, 40, len(whole) // 2, len(whole) - 1):
                self.write(name, whole[:size])
                self.assert_harmless(f"{name}: ", "render", "tiled.json", "-o", "out/a.exr")
                self.assert_harmless(f"{name}: ", "diff", name, name, "-o", "out/heat.png")

    def test_cut_meshes(self):
        for name, whole in mesh_files(SQUARE).items():
            self.write("roof.json", roofed(name))
            for size in (0, 5, 40, len(whole) // 2, len(whole) - 3):
                self.write(name, whole[:size])
                self.assert_harmless(f"{name}: ", "render", "roof.json", "-o", "out/a.exr")

    def test_vertices_that_are_not_finite(self):
        for number in (math.nan, math.inf):
            for name, contents in mesh_files([*SQUARE[:5], (0, number, 0)]).items():
                self.write("roof.json", roofed(self.write(name, contents)))
                self.assert_harmless("finite", "render", "roof.json", "-o", "out/a.exr")

    def test_triangles_without_area_neither_shade_nor_shine(self):
        """A point, a line, and a line with an end repeated, each on the way from the lamp to the sensor."""
        middle, east, west = (0, 1, 0), (1, 1, 0), (-1, 1, 0)
        flat = [middle] * 3 + [west, middle, east] + [west, east, east]
        for name, contents in mesh_files(flat).items():
            scene = roofed(self.write(name, contents)) | {"materials": {"a": {"type": "emissive", "luminance": 1e6}}}
            scene["lights"][0]["radius"] = 0
            scene["shapes"] += [scene["shapes"][0] | {"material": "a"}]
            [row] = self.measure(self.write("roof.json", scene), "0 0 0 0 1 0")
            self.assertAlmostEqual(row["value"], 100 / 2**2, places=4)
            self.write("roof.json", scene | {"shapes": scene["shapes"][:1]})
            self.run_program("compare", "roof.json", "-o", "report")
            self.run_program("render", "roof.json", "-o", "a.png", "--gouraud")

    def run_under_cap(self, size, *arguments):
        command = [PROGRAM, *map(str, arguments)]
        options = {"cwd": self.folder, "capture_output": True, "text": True, "preexec_fn": memory_cap(size)}
        return subprocess.run(command, check=False, timeout=300, **options)

    def least_memory(self):
        """For the system to load the program and its libraries."""
        return next(
            size for size in range(20 * MB, 1000 * MB, 2 * MB) if self.run_under_cap(size, "-h").returncode == 0
        )

    @unittest.skipIf(is_sanitized(), "AddressSanitizer cannot start under a memory cap")
    def test_running_out_of_memory_at_every_stage(self):
        """The cap rises until the job fits, so loading, Assimp, Embree, threads and encoding each fail on the way."""
        strip = [(i % 7, i % 5, i / 999) for i in range(90_000)]
        self.write("roof.json", roofed(self.write("a.glb", mesh_files(strip)["a.glb"])))
        self.write("crowd.json", YARD | {"shapes": YARD["shapes"] * 10_000})
        self.write("empty.json", {"lights": [{"type": "sky", "luminance": 1}]})
        self.run_program("render", "empty.json", "-o", "wide.exr", "--size", "1000x600", "--samples", 1)
        start = self.least_memory()
        for command in (
            ("render", "roof.json", "-o", "out/a.exr", "--samples", 1, "--bounces", 0),
            ("measure", "crowd.json", "points.txt", "--bounces", 0),
            ("render", "empty.json", "-o", "out/a.png", "-o", "out/a.exr", "--size", "1000x600", "--samples", 1),
            ("diff", "wide.exr", "wide.exr", "-o", "out/heat.png", "--json"),
            ("compare", "yard.json", "-o", "out"),
        ):
            before = self.contents()
            size = start
            while (done := self.run_under_cap(size, *command, "--threads", 3)).returncode != 0:
                self.assertEqual(done.returncode, 2, (size, command, done.stderr))
                self.assertRegex(done.stderr, "lightproof: .*out of memory", (size, command))
                self.assertEqual(self.contents(), before)
                size += 3 * MB
            self.assertGreater(size, start)
