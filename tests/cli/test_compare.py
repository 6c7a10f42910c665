import json
import math
import os
import pty
import resource
import signal
import subprocess
from pathlib import Path

from harness import PROGRAM, ProgramTest, read_pfm, read_png, srgb_code
from pictures import YARD, light_of, metrics_of, png, read_exr

FILES = ["diff.png", "reference.exr", "reference.png", "report.html", "report.json", "test.exr", "test.png"]
FOREVER = ("--samples", 2**30)
COARSE = YARD | {"saturn": {"units_per_metre": 0.002}}  # steps of 8 mm
TOO_FINE = YARD | {"saturn": {"units_per_metre": 20000}}  # a range of 1.6 m


class CompareTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("yard.json", YARD)
        self.out = self.folder / "out"

    def compare(self, scene="yard.json", *options, status=0):
        self.done = self.run_program("compare", scene, "-o", "out", *options, status=status)
        return json.loads((self.out / "report.json").read_text(encoding="utf-8"))

    def contents(self):
        return {path.name: path.read_bytes() for path in self.out.iterdir()}

    def test_the_files_agree_with_the_report(self):
        report = self.compare(self.write("coarse.json", COARSE))
        self.assertEqual(sorted(self.contents()), FILES)
        values = [read_exr(self.out / f"{side}.exr")[2] for side in ("reference", "test")]
        codes = [read_png(self.out / f"{side}.png")[2] for side in ("reference", "test")]
        self.assertEqual(codes, [[srgb_code(value / report["white"]) for value in side] for side in values])
        for key, value in metrics_of(*values, report["white"]).items():
            self.assertAlmostEqual(report[key], value, 9, key)
        self.assertAlmostEqual(report["png"]["psnr"], metrics_of(*codes, 255)["psnr"])
        gaps = [abs(a - b) for a, b in zip(*codes, strict=True)]
        close = [max(gaps[i : i + 3]) <= 1 for i in range(0, len(gaps), 3)]
        self.assertAlmostEqual(report["png"]["within_one_code"], sum(close) / len(close))

        cut = [code // 8 * 8 for code in codes[1]]
        self.assertAlmostEqual(report["png_rgb555"]["psnr"], metrics_of(codes[0], cut, 255)["psnr"])
        expected = metrics_of(list(map(light_of, codes[1])), list(map(light_of, cut)), 1)
        for key, value in report["causes"]["rgb555"].items():
            self.assertAlmostEqual(value, expected[key], 9, key)

        again = json.loads(self.run_program("diff", "out/reference.exr", "out/test.exr", "--json").stdout)
        self.assertEqual(again, {key: report[key] for key in again})

    def test_the_test_is_what_render_gives(self):
        self.compare()
        self.run_program("render", "yard.json", "-o", "a.pfm", "--backend", "saturn")
        for got, rendered in zip(read_exr(self.out / "test.exr")[2], read_pfm(self.folder / "a.pfm")[2], strict=True):
            self.assertTrue(math.isclose(got, rendered, rel_tol=1e-6))

    def test_the_causes_add_up_and_the_strong_light_is_named(self):
        fine = self.compare()
        report = self.compare(self.write("coarse.json", COARSE))
        causes = report["causes"]
        self.assertGreater(causes["inputs"]["rmse"], 100 * fine["causes"]["inputs"]["rmse"])
        self.assertAlmostEqual(causes["total"]["rmse"], report["rmse"], 6)
        self.assertAlmostEqual(
            sum(causes[key]["bias"] for key in ("inputs", "arithmetic", "visibility")), report["bias"], 6
        )
        self.assertEqual([light["name"] for light in report["lights"]], ["weak", "strong"])
        greatest = max(("inputs", "arithmetic", "visibility"), key=lambda key: causes[key]["rmse"])
        self.assertIn(f"the greatest cause is {greatest}, most of all in strong", self.done.stdout)
        self.assertEqual((report["units_per_metre"], report["origin"]), (0.002, [0, 0, 0]))

    def test_overflows_are_counted_and_warned_of(self):
        self.assertFalse(any(self.compare()["overflows"].values()))
        self.assertEqual(self.done.stderr, "lightproof: note: the saturn back end computes direct light only\n")
        report = self.compare(self.write("fine.json", TOO_FINE), "--fail-above", "rmse=0.01", status=1)
        self.assertTrue(any(report["overflows"].values()))
        for operation, count in report["overflows"].items():
            self.assertEqual(f"overflow in {operation}: {count} " in self.done.stderr, count > 0)
        for command in (("render", "fine.json", "-o", "a.png"), ("measure", "fine.json")):
            stderr = self.run_program(*command, "--backend", "saturn", text="0 0 0 0 1 0").stderr
            self.assertIn("direct light only", stderr)
            self.assertIn("warning: saturn: overflow in", stderr)
            self.assert_refused("direct light only", *command, "--backend", "saturn", "--bounces", 1)

    def test_the_options_of_render_and_diff(self):
        self.write("mask.png", png(8, [255] * 24 * 4 + [0] * 24 * 2))
        options = "--size", "8x6", "--white", 70, "--quantity", "illuminance", "--mask", "mask.png", "--ppd", 16
        report = self.compare("yard.json", *options, "--test-scale", 2, "--fail-above", "flip=0.05", "--json", status=1)
        self.assertEqual(json.loads(self.done.stdout), report)
        self.assertEqual([report[key] for key in ("compared", "white", "unit", "ppd")], [32, 70, "lux", 16])
        self.assertAlmostEqual(report["best_fit_scale"], 0.5, 3)

    def test_the_thread_count_changes_nothing(self):
        one, three = (self.compare("yard.json", "--threads", count) | {"command": ""} for count in (1, 3))
        self.assertEqual(one, three)

    def test_the_command_reproduces_the_report(self):
        environment = os.environ | {"PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"}
        for name in ("it's a $yard `x` é.json", os.fsdecode(b"line\nbreak's \\ \xff.json")):
            report = self.compare(self.write(name, YARD), "--seed", 5, *FOREVER, "--time-limit", 0.02)
            earlier = self.contents()["test.exr"]
            (self.out / "test.exr").unlink()
            subprocess.run(
                ["bash", "-c", report["command"]], cwd=self.folder, env=environment, capture_output=True, check=True
            )
            self.assertEqual(self.contents()["test.exr"], earlier)

    def test_folders_are_made(self):
        self.run_program("compare", "yard.json", "-o", "a/b//c/")
        self.assertEqual(sorted(os.listdir(self.folder / "a/b/c")), FILES)

    def test_faults_are_found_before_rendering_and_leave_nothing(self):
        (self.folder / "taken/report.html").mkdir(parents=True)
        self.write("report.json", YARD)
        self.write("diff.png", png(40, [255] * 3 * 40 * 30))
        self.write(
            "glossy.json",
            YARD | {"materials": {"m": {"type": "glossy"}}, "shapes": [YARD["shapes"][0] | {"material": "m"}]},
        )
        before = self.files()
        for message, arguments in (
            ("no output", ["yard.json"]),
            ("yard.json: cannot make this folder: it is a file", ["yard.json", "-o", "yard.json/out"]),
            ("report.html: cannot write", ["yard.json", "-o", "taken"]),
            ("the scene reads this file", ["report.json", "-o", "."]),
            ("--mask reads this file", ["yard.json", "-o", ".", "--mask", "diff.png"]),
            ("same size", ["yard.json", "-o", "a/b", "--mask", "diff.png", "--size", "9x9"]),
            ("needs another", ["yard.json", "-o", "a/b", "--backend", "reference"]),
            ("direct light only", ["yard.json", "-o", "a/b", "--bounces", 2]),
            ("glossy", ["glossy.json", "-o", "a/b"]),
        ):
            with self.subTest(message):
                self.assert_refused(message, "compare", *arguments, *FOREVER)
        self.assertEqual(self.files(), before)

    def test_a_failed_write_changes_nothing(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

        self.compare()
        before = self.contents()
        for folder in ("out", "new/out"):
            arguments = "compare", "yard.json", "-o", folder, "--size", "8x8"
            self.assert_refused("report.html", *arguments, preexec_fn=limit_file_size)
        self.assertEqual((self.contents(), self.files()), (before, ["out", "yard.json"]))

    def test_ctrl_c_changes_nothing(self):
        self.compare()
        before = self.contents()
        screen, terminal = pty.openpty()
        command = [PROGRAM, "compare", "yard.json", "-o", "out", "--size", "2000x2000", "--samples", "4096"]
        with subprocess.Popen(command, cwd=self.folder, stderr=terminal) as process:
            os.close(terminal)
            while b"%" not in os.read(screen, 1000):
                pass
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), 130)
        os.close(screen)
        self.assertEqual(self.contents(), before)
