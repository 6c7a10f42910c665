import math
import os
import pty
import re
import resource
import signal
import subprocess

from harness import PROGRAM, ROOT, ProgramTest, read_pfm, read_png, srgb_code

# Every pixel sees a floor under 1000 lux: 1000 x color / pi cd/m2.
COLOR = (0.8, 0.4, 0.1)
FLOOR = {
    "camera": {"position": [0, 1, 0], "look_at": [0, 0, 0]},
    "image": {"width": 12, "height": 8},
    "materials": {"paint": {"type": "diffuse", "color": COLOR}},
    "shapes": [{"type": "box", "min": [-9, -1, -9], "max": [9, 0, 9], "material": "paint"}],
    "lights": [{"type": "sun", "to_sun": [0, 1, 0], "illuminance": 1000, "angular_diameter": 0}],
}
LUMINANCE = [1000 * channel / math.pi for channel in COLOR]
FOREVER = ("--samples", 2**30)


class RenderTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("floor.json", FLOOR)

    def assert_floor(self, name, expected):
        for place, value in enumerate(read_pfm(self.folder / name)[2]):
            self.assertAlmostEqual(value / expected[place % 3], 1, 5)

    def test_every_format_holds_the_picture(self):
        outputs = [word for name in ("a.png", "a.PFM", "a.hdr", "a.exr") for word in ("-o", name)]
        done = self.run_program("render", "floor.json", *outputs, "--white", 300, "--size", "6x4")
        self.assertEqual(done.stderr, "")
        self.assert_floor("a.PFM", LUMINANCE)
        self.assertEqual(read_png(self.folder / "a.png"), (6, 4, [srgb_code(value / 300) for value in LUMINANCE] * 24))
        *mantissas, exponent = (self.folder / "a.hdr").read_bytes()[-4:]
        for mantissa, value in zip(mantissas, LUMINANCE, strict=True):
            self.assertAlmostEqual(mantissa, value / 179 * 2 ** (136 - exponent), delta=1)
        self.assertEqual((self.folder / "a.exr").read_bytes()[:4], b"v/1\x01")

    def test_the_chosen_white_is_printed_and_used(self):
        white = float(
            re.search(r"white (\S+) cd/m2", self.run_program("render", "floor.json", "-o", "a.png").stdout)[1]
        )
        self.assertEqual(read_png(self.folder / "a.png")[2][:3], [srgb_code(value / white) for value in LUMINANCE])

    def test_illuminance_in_false_colour_gains_a_scale(self):
        view = ("--quantity", "illuminance", "--false-color")
        self.assertIn("lux", self.run_program("render", "floor.json", "-o", "a.png", "-o", "a.pfm", *view).stdout)
        self.assert_floor("a.pfm", [1000] * 3)
        self.assertGreater(read_png(self.folder / "a.png")[1], 8)

    def test_a_time_limit_leaves_no_pixel_unsampled(self):
        done = self.run_program("render", "floor.json", "-o", "a.pfm", *FOREVER, "--time-limit", 1e-6)
        self.assertIn("1.0 of 1073741824 samples", done.stdout)
        self.assert_floor("a.pfm", LUMINANCE)

    def test_a_terminal_gets_a_bar_and_ctrl_c_keeps_the_earlier_file(self):
        self.write("a.pfm", "earlier")
        screen, terminal = pty.openpty()
        command = [PROGRAM, "render", "floor.json", "-o", "a.pfm", *map(str, FOREVER)]
        with subprocess.Popen(command, cwd=self.folder, stderr=terminal, stdout=subprocess.DEVNULL) as process:
            os.close(terminal)
            shown = b""
            for _ in range(3):  # so that the first pass is long over
                shown += os.read(screen, 1000)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), 130)
        os.close(screen)
        self.assertRegex(shown, rb"\[[#.]+\] +\d+% +\d+:\d\d left")
        self.assertEqual((self.folder / "a.pfm").read_text(), "earlier")
        self.assert_floor("a.partial.pfm", LUMINANCE)

    def test_bad_outputs_are_found_before_rendering(self):
        (self.folder / "folder.png").mkdir()
        self.write("lamp.png", b"")
        for name, cause in (("absent/a.png", "no such folder"), ("folder.png", "not a regular"), ("a.gif", ".png")):
            self.assert_refused(cause, "render", "floor.json", "-o", "good.png", "-o", name, *FOREVER)
        self.assertEqual(self.files(), ["floor.json", "folder.png", "lamp.png"])

    def test_an_input_is_never_overwritten(self):
        self.run_program("render", "floor.json", "-o", "tile.png")
        self.write("tiled.json", FLOOR | {"materials": {"paint": {"type": "diffuse", "texture": "tile.png"}}})
        self.assert_refused("the scene reads this file", "render", "tiled.json", "-o", "./tile.png")

    def test_a_failed_write_changes_nothing(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (600, 600))

        self.write("a.png", "earlier")
        self.assert_refused("a.pfm", "render", "floor.json", "-o", "a.png", "-o", "a.pfm", preexec_fn=limit_file_size)
        self.assertEqual(self.files(), ["a.png", "floor.json"])
        self.assertEqual((self.folder / "a.png").read_text(), "earlier")

    def test_bad_usage_names_the_cause(self):
        render = ("render", "floor.json", "-o", "a.pfm")
        for message, arguments in (
            ('did you mean "render"', ("rendre",)),
            ("no scene", ("render",)),
            ("no output", ("render", "floor.json")),
            ("absent.json", ("render", "absent.json", "-o", "a.png")),
            ("chair.obj: this is a mesh", ("render", "chair.obj", "-o", "a.png")),
            ("room.oct: this is an octree", ("render", "room.oct", "-o", "a.png")),
            ("gate.cal: this is a function file", ("render", "gate.cal", "-o", "a.png")),
            ("b.png: this is a picture", ("render", "b.png", "-o", "a.png")),
            ("did you mean --samples", (*render, "--smaples", 4)),
            ("--samples: must be a whole number", (*render, "--samples", 0)),
            ("--bounces: must be a whole number", (*render, "--bounces", 1.5)),
            ("--seed needs a value", (*render, "--seed")),
            ("--size: must be like", (*render, "--size", 640)),
            ("--size", (*render, "--size", "1000000x1000000")),
            ('did you mean "illuminance"', (*render, "--quantity", "illuminanse")),
            ("--false-color needs a .png", (*render, "--false-color")),
        ):
            with self.subTest(message):
                self.assert_refused(message, *arguments)
        self.assertEqual(self.files(), ["floor.json"])

    def test_each_command_has_help_with_examples(self):
        commands = re.findall(r"^  (\w+) ", self.run_program("--help").stdout, re.MULTILINE)
        self.assertIn("render", commands)
        for command in commands:
            self.assertRegex(self.run_program(command, "--help").stdout, rf"examples:\n.*lightproof {command} ")
            self.assertIn(f"usage: lightproof {command} ", self.run_program("help", command).stdout)

    def test_the_scenes_in_the_manual_render_in_a_new_folder(self):
        for page in ("README.md", "docs/scene.md"):
            scene = re.search(r"```json\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)[1]
            done = self.run_program("render", self.write("pasted.json", scene), "-o", "a.pfm", "--size", "16x9")
            self.assertEqual(done.stderr, "")
            self.assertGreater(max(read_pfm(self.folder / "a.pfm")[2]), 0)

    def test_several_radiance_files_get_a_hint(self):
        self.assert_refused('"include"', "render", "room.rad", "sky.rad", "-o", "out.png")

    def test_a_black_picture_gets_a_hint(self):
        self.write("buried.json", FLOOR | {"lights": [{"type": "omni", "position": [0, -0.5, 0], "intensity": 1}]})
        self.assertIn("all black", self.run_program("render", "buried.json", "-o", "dark.png").stderr)
        self.assertEqual(self.run_program("render", "floor.json", "-o", "lit.png").stderr, "")
