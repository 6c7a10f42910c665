import gzip
import math
import os
import re
import resource
import shutil
import signal
import struct
import zlib
from pathlib import Path

from harness import PROGRAM, ROOT, read_pfm
from resuming import FUNCTIONS, SKY, TOO_FINE, YARD, ResumingTest, read_pass, warnings_in

KEEP = ("--checkpoint", "work")
HURRY = ("--time-limit", 1e-6)  # which ends the work after one sample
RENDER = ("render", "yard.json", "-o", "a.pfm", "--samples", 8, *KEEP)

# Every pixel sees 1000 x 0.5 / pi cd/m2. The stored checkpoint knows these very bytes.
FLOOR = (
    '{"camera": {"position": [0, 1, 0], "look_at": [0, 0, 0]}, "image": {"width": 64, "height": 64},'
    ' "shapes": [{"type": "box", "min": [-9, -1, -9], "max": [9, 0, 9]}],'
    ' "lights": [{"type": "sun", "to_sun": [0, 1, 0], "illuminance": 1000, "angular_diameter": 0}]}'
)


def seal(body, version=1):
    return struct.pack("<16sIIQ", b"lightproof film\n", version, zlib.crc32(body), 32 + len(body)) + body


class CheckpointTest(ResumingTest):
    def start_alone(self, words):
        return self.start([PROGRAM, *words])

    def assert_refused_and_kept(self, message, *arguments):
        before = self.checkpoint.read_bytes()
        self.assert_refused(message, *arguments)
        self.assertEqual(self.checkpoint.read_bytes(), before)

    def test_a_render_resumes_after_any_signal(self):
        for number, expected in ((signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130), (signal.SIGTERM, 130)):
            with self.subTest(number.name):
                words, status = self.break_off(self.start_alone, lambda process, n=number: process.send_signal(n))
                self.assertEqual(status, expected)
                self.assertIn("resuming from work", self.run_program(*words, "--threads", 3).stderr)
                self.assert_as_unbroken(words)

    def test_a_time_limit_leaves_work_to_resume_and_a_finished_one_is_not_redone(self):
        self.assertIn("the same command resumes", self.run_program(*RENDER, *HURRY).stderr)
        self.assertIn("1.0 of 8 samples", self.run_program(*RENDER).stderr)
        self.assert_as_unbroken((*RENDER[:2], *RENDER[4:6]))
        self.assertIn("8.0 of 8 samples", self.run_program(*RENDER, *HURRY, "-o", "b.pfm", "--white", 3).stderr)
        self.assertEqual(self.contents("b.pfm"), self.contents("unbroken.pfm"))

    def test_warnings_count_what_happened_before_it_resumed(self):
        self.write("f.cal", FUNCTIONS)
        for scene, *options in (
            (self.write("fine.json", TOO_FINE), "--backend", "saturn"),
            (self.write("sky.rad", SKY.format("poor")), "--size", "9x7"),
        ):
            words = ("render", scene, "-o", "a.pfm", "--samples", 3, *options)
            expected = warnings_in(self.run_program(*words))
            self.assertRegex(expected[0], "overflow in|square root")
            self.checkpoint.unlink(missing_ok=True)
            self.assertNotEqual(warnings_in(self.run_program(*words, *KEEP, *HURRY)), expected)
            self.assertEqual(warnings_in(self.run_program(*words, *KEEP)), expected)

    def test_a_failed_render_fails_again(self):
        self.write("f.cal", FUNCTIONS)
        self.write("sky.rad", SKY.format("endless"))
        for _ in range(2):
            self.assert_refused("f.cal: line 2", "render", "sky.rad", "-o", "a.pfm", "--size", "4x4", *KEEP)

    def test_other_settings_are_refused(self):
        self.run_program(*RENDER, *HURRY)
        for cause, *options in (
            ("--samples is 9, but 8 for the checkpoint", "--samples", 9),
            ("--seed is 1, but 0", "--seed", 1),
            ("--size is 66x75, but 75x66", "--size", "66x75"),
            ("--bounces is 2, but unlimited", "--bounces", 2),
            ("--quantity is illuminance, but luminance", "--quantity", "illuminance"),
            ("--estimator is plain, but tuned", "--estimator", "plain"),
            ("--backend is saturn, but reference", "--backend", "saturn"),
            ("--simplify is set, but not set", "--simplify"),
            ("a.vf is read, but was not", "--view-file", self.write("a.vf", "rvu -vp 0 -3 1 -vd 0 1 0")),
        ):
            with self.subTest(cause):
                self.assert_refused_and_kept(cause, *RENDER, *options)

    def test_every_option_has_been_considered(self):
        """A new one that changes the picture belongs in src/cli/recipe.c."""
        in_recipe = "samples seed size bounces quantity estimator backend simplify view-file camera frame cpu"
        free = "output white false-color time-limit threads quiet help checkpoint"
        refused = "gouraud frames"
        options = re.findall(r"^  (?:-\w,|   ) --([\w-]+)", self.run_program("render", "--help").stdout, re.MULTILINE)
        self.assertCountEqual(options, f"{in_recipe} {free} {refused}".split())

    def test_the_cpu_level_is_the_checkpoints(self):
        self.run_program(*RENDER, *HURRY, "--cpu", "baseline")
        if "baseline" not in self.run_program("--version").stdout:
            self.assert_refused_and_kept("--cpu is avx2, but baseline", *RENDER, "--cpu", "avx2")
        self.run_program(*RENDER)
        self.assert_as_unbroken((*RENDER[:2], "--samples=8", "--cpu=baseline"))

    def test_a_changed_scene_or_asset_is_refused_but_a_moved_one_is_not(self):
        profile = (ROOT / "scenes/assets/sconce.ies").read_bytes()
        self.write("lamp.ies", profile)
        scene = YARD | {"lights": [{"type": "omni", "position": [1, 2, 1], "ies": "lamp.ies"}]}
        self.write("yard.json", scene)
        self.run_program(*RENDER, *HURRY)
        (self.folder / "moved").mkdir()
        for name in ("yard.json", "lamp.ies"):
            shutil.copy(self.folder / name, self.folder / "moved")
        self.write("lamp.ies", profile.replace(b"[", b"[_", 1))
        self.assert_refused_and_kept("lamp.ies differs", *RENDER)
        self.write("yard.json", scene | {"shapes": YARD["shapes"][:2]})
        self.assert_refused_and_kept("yard.json differs", *RENDER)
        self.assertIn("resuming", self.run_program("render", "moved/yard.json", *RENDER[2:]).stderr)

    def test_a_damaged_file_or_one_of_another_kind_is_left_alone(self):
        self.run_program(*RENDER, *HURRY)
        good = self.checkpoint.read_bytes()
        for cause, data in (
            ("work: the checkpoint is damaged: it is cut short", good[:-1]),
            ("its checksum is wrong", good[:5000] + bytes([good[5000] ^ 1]) + good[5001:]),
            ("of format 2", seal(good[32:], version=2)),
            ("work: this is not a checkpoint", b"my notes"),
            ("this empty file is not a checkpoint", b""),
        ):
            with self.subTest(cause):
                self.write("work", data)
                self.assert_refused_and_kept(cause, *RENDER)

    def test_what_cannot_be_kept_is_refused_before_rendering(self):
        forever = ("render", "yard.json", "-o", "a.pfm", "--samples", 2**30)
        for cause, *options in (
            ("not a checkpoint", "--checkpoint", "yard.json"),
            ("not a picture", "--checkpoint", "a.pfm"),
            ("no such folder", "--checkpoint", "absent/work"),
            ("not a regular file", "--checkpoint", "."),
            ("the name is empty", "--checkpoint", ""),
            ("--gouraud", "--gouraud", *KEEP),
        ):
            with self.subTest(cause):
                self.assert_refused(cause, *forever, *options)
        self.assert_refused("regular file", "render", "/dev/stdin", *forever[2:], *KEEP, text=FLOOR)
        self.assertEqual(self.files(), ["yard.json"])

    def test_a_checkpoint_holds_one_frame(self):
        for frame in (1, 2):
            self.write(f"screen_{frame}.pfm", b"PF\n1 1\n-1\n" + struct.pack("<3f", frame, 1, 1))
        panel = {"type": "rect", "position": [0, 3, 0], "width": 1, "height": 1, "luminance": 9}
        self.write("yard.json", YARD | {"lights": [panel | {"texture": "screen_#.pfm"}]})
        self.run_program(*RENDER, *HURRY)
        self.assert_refused_and_kept("--frame is 2, but 1", *RENDER, "--frame", 2)
        self.assert_refused_and_kept("it holds one picture", *RENDER, "--frames", "1:2")

    def test_a_full_disk_costs_neither_the_checkpoint_nor_the_picture(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

        self.run_program(*RENDER, *HURRY)
        earlier = self.checkpoint.read_bytes()
        self.assertIn("not up to date", self.run_program(*RENDER, *HURRY, preexec_fn=limit_file_size, status=2).stderr)
        self.assertIn("was not saved", self.run_program(*RENDER, preexec_fn=limit_file_size).stderr)
        self.assertEqual(self.checkpoint.read_bytes(), earlier)
        self.assert_as_unbroken((*RENDER[:2], *RENDER[4:6]))
        self.assertEqual(self.files(), ["a.pfm", "unbroken.pfm", "work", "yard.json"])

    def test_a_killed_runs_draft_does_not_block_the_next_with_its_process_number(self):
        self.run_program(*RENDER, preexec_fn=lambda: self.write(f".lightproof-{os.getpid()}-0", "draft"))

    def test_a_stored_file_of_version_1_resumes(self):
        """Users have such files. Never make this one again."""
        self.write("work", gzip.decompress((Path(__file__).parent / "version_1.checkpoint.gz").read_bytes()))
        before, after, flags = read_pass(self.checkpoint)
        self.assertEqual((before, after, set(flags)), (512, 1024, {0, 1}))
        done = self.run_program("render", self.write("floor.json", FLOOR), "-o", "a.pfm", "--samples", 1024, *KEEP)
        self.assertIn(f"has {512 + 512 * sum(flags) / len(flags):.1f} of 1024", done.stderr)
        for value in read_pfm(self.folder / "a.pfm")[2]:
            self.assertAlmostEqual(value * math.pi / 500, 1, 5)

    def test_a_file_made_from_the_manual_resumes_with_its_own_means(self):
        floor = FLOOR.encode()
        recipe = (
            "lightproof 0.0.1\n--backend reference\n--size 2x1\n--samples 64\n--seed 0\n--bounces unlimited\n"
            "--quantity luminance\n--estimator tuned\n--cpu baseline\n"
            f"file {len(floor)}-{zlib.crc32(floor):08x}-{zlib.adler32(floor):08x} elsewhere.json\n\0"
        ).encode()
        header = struct.pack("<7iIQ4Q", 2, 1, 1, 1, 0, 16, 64, 0, len(recipe), 0, 0, 0, 0)
        self.write("work", seal(header + recipe + b"\1\0" + struct.pack("<6f", *[7] * 3, *[400] * 3)))
        done = self.run_program("render", self.write("floor.json", FLOOR), "-o", "a.pfm", "--size", "2x1", *KEEP)
        self.assertIn("but 0.0.1 for the checkpoint", warnings_in(done)[0])
        values = read_pfm(self.folder / "a.pfm")[2]
        self.assertEqual(values[0], 7)
        self.assertAlmostEqual(values[3], (16 * 400 + 48 * 500 / math.pi) / 64, 3)
