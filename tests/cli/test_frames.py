"""Textures that are numbered sequences, and --frame and --frames."""

import array
import math
import os
import pty
import re
import signal
import subprocess

from harness import PROGRAM, ProgramTest, read_pfm, read_png

PANEL = {"type": "rect", "position": [0, 1, 0], "width": 2, "height": 2, "luminance": 100}
FORM_FACTOR = 4 / math.pi * math.atan(math.sqrt(0.5)) * math.sqrt(0.5)  # from under its middle
CENTRE = "0 0 0 0 1 0"
BACKENDS = [("--backend", name, *more) for name in ("reference", "saturn", "realtime") for more in ((), ("--gouraud",))]


class FramesTest(ProgramTest):
    def write_texture(self, name, greys):
        values = array.array("f", [grey for grey in greys for _ in range(3)])
        self.write(name, b"PF\n%d 1\n-1\n" % len(greys) + values.tobytes())

    def write_scene(self, *textures, **keys):
        scene = {
            "camera": {"position": [0, 0.9, 3], "look_at": [0, 0, 0]},
            "image": {"width": 16, "height": 12},
            "shapes": [{"type": "polygon", "points": [[-2, 0, 2], [2, 0, 2], [2, 0, -2], [-2, 0, -2]]}],
            "lights": [PANEL | {"texture": texture} for texture in textures],
        }
        return self.write("room.json", scene | keys)

    def write_film(self, greys, first=1):
        for frame, grey in enumerate(greys, first):
            self.write_texture(f"tv_{frame:04d}.pfm", [grey])
        return self.write_scene("tv_####.pfm")

    def assert_grey(self, grey, *options):
        lux = self.measure("room.json", CENTRE, "--backend", "realtime", *options)[0]["value"]
        self.assertAlmostEqual(lux, math.pi * 100 * FORM_FACTOR * grey, delta=0.01)

    def test_each_way_to_write_the_number(self):
        for name, files in (
            ("a_####.pfm", ("a_0009.pfm", "a_12345.pfm")),
            ("b%03d.pfm", ("b009.pfm", "b12345.pfm")),
            ("c %d é.pfm", ("c 9 é.pfm", "c 12345 é.pfm")),
            ("take#2/#.pfm", ("take#2/9.pfm", "take#2/12345.pfm")),
            ("take#2\\%s%n[*]_##.pfm", ("take#2/%s%n[*]_09.pfm", "take#2/%s%n[*]_12345.pfm")),
        ):
            with self.subTest(name):
                (self.folder / files[0]).parent.mkdir(exist_ok=True)
                self.write_texture(files[0], [0.25])
                self.write_texture(files[1], [0.5])
                self.write_scene(name)
                self.assert_grey(0.25)
                self.assert_grey(0.5, "--frame", 12345)

    def test_the_default_is_the_first_frame_that_all_have(self):
        self.write_film([1, 2, 3], first=0)
        for stray in ("tv_-001.pfm", "tv_1.pfm", "tv_99999999999.pfm", "tv_0000.pfm.bak", "tv_.pfm"):
            self.write(stray, "not a frame")
        self.assert_grey(1)
        self.assertIn("frame 0 of tv_####.pfm", self.run_program("measure", "room.json", text=CENTRE).stderr)
        self.write_texture("late2.pfm", [10])
        self.write_scene("tv_####.pfm", "late#.pfm")
        self.assert_grey(13)
        (self.folder / "late2.pfm").rename(self.folder / "late7.pfm")
        self.assert_refused("share none", "measure", "room.json")

    def test_a_file_with_that_very_name_is_no_sequence(self):
        self.write_texture("tv#.pfm", [0.5])
        self.write_texture("tv1.pfm", [1])
        self.write_scene("tv#.pfm")
        self.assert_grey(0.5)
        self.run_program("render", "room.json", "-o", "take#.pfm")
        self.assertIn("take#.pfm", self.files())

    def test_a_range_gives_the_bytes_of_its_frames_alone_on_every_back_end(self):
        for frame, greys in enumerate(([1, 0], [1, 0], [0, 0.5, 0.25] * 20, [0], [0, 2]), 1):
            self.write_texture(f"tv_{frame}.pfm", greys)
        self.write_texture("still.pfm", [0.1, 0.3])
        self.write_scene("still.pfm", "tv_#.pfm", "tv_#.pfm")
        for options in BACKENDS:
            with self.subTest(options):
                render = ("render", "room.json", "--samples", 4, "--white", 12, *options)
                self.run_program(*render, "-o", "range.pfm", "--frames", "1:5")
                pictures = [(self.folder / f"range_000{frame}.pfm").read_bytes() for frame in range(1, 6)]
                self.assertEqual(len(set(pictures)), 4)
                for frame, picture in enumerate(pictures, 1):
                    self.run_program(*render, "-o", "one%02d.pfm", "--frame", frame)
                    self.assertEqual((self.folder / f"one0{frame}.pfm").read_bytes(), picture)

    def test_the_brightest_frame_chooses_one_white(self):
        self.write_film([0, 0.25, 1, 0.5])
        for options in ((), ("--gouraud",)):
            alone = self.run_program("render", "room.json", "-o", "alone.png", "--frame", 3, *options).stdout
            done = self.run_program("render", "room.json", "-o", "shot#.png", "--frames", "1:4", *options)
            self.assertEqual(re.findall(r"white (\S+)", done.stdout), 4 * re.findall(r"white (\S+)", alone))
            self.assertEqual(done.stderr, "")
            sums = [sum(read_png(self.folder / f"shot{frame}.png")[2]) for frame in (1, 2, 4, 3)]
            self.assertEqual(sums, sorted(set(sums)))

    def test_faults_are_found_before_any_frame_is_rendered(self):
        self.write_film([1] * 9)
        for frame in (3, 6, 7):
            (self.folder / f"tv_000{frame}.pfm").unlink()
        (self.folder / "blocked_0002.pfm").mkdir()
        (self.folder / "link2.pfm").symlink_to("tv_0009.pfm")
        self.write("tv_0005.pfm", "cut short")
        before = self.files()
        for message, output, options in (
            ("no file for frames 0, 3, 6 to 7, 10 to 999999999;", "a.pfm", ("--frames", "0:999999999")),
            ("--frame: tv_####.pfm: no file for frame 3;", "a.pfm", ("--frame", 3)),
            ("blocked_0002.pfm: cannot write", "blocked.pfm", ("--frames", "1:2")),
            ("tv_0001.pfm: the scene reads this file", "tv.pfm", ("--frames", "1:2")),
            ("link2.pfm: the scene reads this file", "link#.pfm", ("--frames", "1:2")),
            ("tv_0008.pfm: the scene reads this file", "tv_0008.pfm", ()),
            ("tv_0005.pfm: not a PNG", "a.png", ("--frames", "4:5")),
            ("not both", "a.pfm", ("--frames", "1:2", "--frame", 1)),
            *(("like 1:24", "a.pfm", ("--frames", text)) for text in ("2:1", "1-2", "1:", "1:2:3", "0.5:2", "")),
        ):
            with self.subTest(message):
                self.assert_refused(message, "render", "room.json", "-o", output, *options)
        self.assertEqual(self.files(), before)
        self.write_scene("tv_#####.pfm")
        self.assert_refused("lights[0].texture: tv_#####.pfm: found no frame, such as tv_00001", "measure", "room.json")
        self.write_scene("tv_0001.pfm")
        self.assert_refused("plays a sequence", "render", "room.json", "-o", "a.pfm", "--frames", "1:2")

    def test_later_frames_are_checked_as_the_first_is(self):
        self.write_film([1, -1, 1e20])
        self.assert_refused("not negative", "measure", "room.json", "--frame", 2)
        self.assert_refused("too bright", "measure", "room.json", "--frame", 3)

    def test_ctrl_c_keeps_the_frame_in_hand_and_starts_no_other(self):
        self.write_film([1, 2, 3])
        self.write("a_0001.pfm", "earlier")
        screen, terminal = pty.openpty()
        command = [PROGRAM, "render", "room.json", "-o", "a.pfm", "--frames", "1:3", "--samples", str(2**30)]
        with subprocess.Popen(command, cwd=self.folder, stderr=terminal, stdout=subprocess.DEVNULL) as process:
            os.close(terminal)
            os.read(screen, 1000)  # the bar
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), 130)
        os.close(screen)
        self.assertEqual([name for name in self.files() if name[0] == "a"], ["a_0001.partial.pfm", "a_0001.pfm"])
        self.assertEqual((self.folder / "a_0001.pfm").read_text(), "earlier")
        self.assertGreater(max(read_pfm(self.folder / "a_0001.partial.pfm")[2]), 0)
