"""Ranks on this machine, through Open MPI's launcher."""

import contextlib
import os
import re
import shutil
import signal
import struct
import subprocess
import unittest
from collections import Counter

from harness import PROGRAM, read_pfm
from resuming import FUNCTIONS, SKY, TOO_FINE, YARD, ResumingTest, warnings_in

LAUNCHER = os.environ.get("MPIRUN")
# Shared memory only. Open MPI itself leaks, from libraries that are gone by the time that a leak can be told from ours.
SETTINGS = os.environ | {
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "ASAN_OPTIONS": "detect_leaks=0",
}
GRID = "".join(f"{i % 20 / 4 - 2.4} 0 {i // 20 / 8 - 1.9} 0 1 0\n" for i in range(700))

# Its light is the rank's number, plus 1. $SLOW names a rank that dawdles, and $BROKEN one that has no answer.
TELLTALE = r"""
#include <lightproof/plugin.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>
static void shade(const lightproof_light *light, size_t count, const lightproof_point points[], lightproof_rgb lux[]) {
    const int rank = atoi(getenv("OMPI_COMM_WORLD_RANK"));
    usleep(rank == atoi(getenv("SLOW")) ? 200000 : 5000);
    for (size_t i = 0; i < count; i++) {
        lux[i].r = rank == atoi(getenv("BROKEN")) ? NAN : rank + 1;
    }
}
LIGHTPROOF_PLUGIN(shade, LIGHTPROOF_OMNI);
"""


def launch(*groups):
    """Each group is a count of ranks, then the launcher's options and the command for them."""
    words = [word for group in groups for word in (":", "-n", *group)][1:]
    return [LAUNCHER, "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", *map(str, words)]


@unittest.skipUnless(LAUNCHER, "the program was built without Open MPI")
class RanksTest(ResumingTest):
    def run_groups(self, *groups, status=0, text="", **variables):
        options = {"capture_output": True, "text": True, "timeout": 600, "env": SETTINGS | variables}
        done = subprocess.run(launch(*groups), cwd=self.folder, input=text, check=False, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def run_ranks(self, *words, **options):
        return self.run_groups((3, PROGRAM, *words), **options)

    def assert_fails_once(self, pattern, *groups, **options):
        done = self.run_groups(*groups, status=2, **options)
        errors = re.findall(r"^lightproof: (?!note|warning).*", done.stderr, re.MULTILINE)
        self.assertEqual(len(errors), 1, done.stderr)
        self.assertRegex(errors[0], pattern)
        self.assertEqual(done.stdout, "")
        self.assertNotIn("a.pfm", self.files())

    def assert_same_picture(self, *words):
        alone = self.run_program("render", *words, "-o", "alone.pfm")
        shared = self.run_ranks("render", *words, "-o", "shared.pfm")
        self.assertEqual(self.contents("shared.pfm"), self.contents("alone.pfm"))
        self.assertEqual(shared.stderr, alone.stderr)
        self.assertRegex(shared.stdout, r"\Ashared\.pfm: .* on 3 ranks, \d+ threads\n\Z")
        return shared

    def test_pictures_are_those_of_one_process(self):
        for options in (
            ("--samples", 100, "--threads", 2),
            ("--samples", 100, "--estimator", "plain", "--size", "31x17"),
            ("--samples", 1, "--size", "1x1"),
            ("--samples", 100, "--backend", "realtime"),
            ("--gouraud",),
            ("--gouraud", "--backend", "saturn"),
        ):
            with self.subTest(options):
                self.assert_same_picture("yard.json", *options)

    def test_warnings_are_given_once_with_the_counts_of_all_ranks(self):
        done = self.assert_same_picture(self.write("fine.json", TOO_FINE), "--backend", "saturn")
        self.assertIn("overflow in placing a camera ray", done.stderr)
        self.write("f.cal", FUNCTIONS)
        done = self.assert_same_picture(self.write("sky.rad", SKY.format("poor")), "--size", "60x50", "--samples", 200)
        self.assertIn(f" {60 * 50 * 200} times", warnings_in(done)[0])

    def test_frames_are_those_of_one_process(self):
        for frame in (1, 2, 3):
            self.write(f"screen_{frame}.pfm", b"PF\n1 1\n-1\n" + struct.pack("<3f", 1, frame % 3, 1))
        panel = {"type": "rect", "position": [0, 3, 0], "width": 1, "height": 1, "luminance": 9}
        scene = YARD | {"image": {"width": 40, "height": 30}, "lights": [panel | {"texture": "screen_#.pfm"}]}
        words = ("render", self.write("cinema.json", scene), "--frames", "1:3", "-o")
        self.run_program(*words, "alone_#.png")
        self.assertEqual(len(self.run_ranks(*words, "shared_#.png").stdout.splitlines()), 3)
        for frame in (1, 2, 3):
            self.assertEqual(self.contents(f"shared_{frame}.png"), self.contents(f"alone_{frame}.png"))

    def test_readings_are_those_of_one_process(self):
        self.write("hard.json", YARD | {"lights": [{"type": "omni", "position": [1, 2.5, 1], "intensity": 300}]})
        for text, *words in (
            (GRID + GRID, "yard.json", "--samples", 256),
            ("0 0 1 0 1 0", "yard.json", "--precision", 2e-4),
            ("", "yard.json", self.write("grid.txt", GRID), "--bounces", 0),
            (GRID * 30, "hard.json", "--bounces", 0),
            (GRID * 30, "hard.json", "--backend", "saturn"),
            ("", "yard.json", "--gouraud"),
        ):
            with self.subTest(words):
                alone = self.run_program("measure", *words, text=text)
                shared = self.run_ranks("measure", *words, text=text)
                self.assertTrue(shared.stdout == alone.stdout)
                self.assertEqual(shared.stderr, alone.stderr)

    def build_telltale(self):
        self.build_plugin(TELLTALE, "telltale.so")
        self.write("floor.json", YARD | {"camera": {"position": [2, 1, 2], "look_at": [2, 0, 2]}})
        options = ("--quantity", "illuminance", "--size", "16x16", "--samples", 1, "--threads", 1)
        return "render", "floor.json", "-o", "a.pfm", "--backend", "./telltale.so", *options

    def test_a_slow_rank_gets_less_of_the_work(self):
        words = self.build_telltale()
        for slow in (0, 2):
            self.run_ranks(*words, SLOW=str(slow), BROKEN="-1")
            pixels = Counter(round(red) - 1 for red in read_pfm(self.folder / "a.pfm")[2][::3])
            self.assertLess(pixels[slow], 256 / 6, pixels)
            self.assertEqual(set(pixels) - {slow}, {0, 1, 2} - {slow})

    def test_a_failure_on_one_rank_is_told_once_and_ends_all(self):
        words = self.build_telltale()
        self.assert_fails_once(r"rank 2 on \S+: floor.json: .* NaN", (3, PROGRAM, *words), SLOW="0", BROKEN="2")
        self.assert_fails_once("^lightproof: floor.json: .* NaN", (3, PROGRAM, *words), SLOW="-1", BROKEN="0")
        render = (PROGRAM, "render", "yard.json", "-o", "a.pfm")
        other = self.folder / "other"
        other.mkdir()
        self.assert_fails_once(r"rank 1 on \S+: yard.json: cannot read", (1, *render), (1, "--wdir", other, *render))
        self.write("other/yard.json", YARD | {"shapes": []})
        self.assert_fails_once("rank 1 .*yard.json differs", (1, *render), (1, "--wdir", other, *render))
        self.assert_fails_once("ranks share one job", (1, *render), (1, *render, "--seed", 1))

    def test_a_failure_on_all_or_on_the_first_is_told_once(self):
        self.assert_fails_once("^lightproof: absent.json", (3, PROGRAM, "render", "absent.json", "-o", "a.pfm"))
        self.assert_fails_once("no such folder", (3, PROGRAM, "render", "yard.json", "-o", "absent/a.pfm"))
        self.assert_fails_once("standard input", (3, PROGRAM, "measure", "yard.json"), text="0 0 0 0 1 0\n1 2")

    def test_ranks_of_different_levels_use_the_lowest(self):
        render = (PROGRAM, "render", "yard.json", "--samples", 64, "-o", "a.pfm")
        done = self.run_groups((1, *render), (1, *render, "--cpu", "baseline", "--threads", 2))
        is_mixed = "baseline" not in self.run_program("--version").stdout
        self.assertEqual("all use --cpu baseline" in done.stderr, is_mixed)
        self.assert_as_unbroken(("render", "yard.json", "--samples=64", "--cpu=baseline"))

    def test_a_time_limit_ends_every_rank(self):
        words = ("render", "yard.json", "-o", "a.pfm", "--samples", 2**30, "--time-limit")
        self.assertRegex(self.run_ranks(*words, 0.2).stdout, r"[\d.]+ of 1073741824 samples")
        self.assertIn("1.0 of", self.run_ranks(*words, 1e-6).stdout)

    def start_ranks(self, words):
        noting = ("sh", "-c", 'echo $$ > pid_$OMPI_COMM_WORLD_RANK; exec "$@"', "sh")
        return self.start(launch((3, *noting, PROGRAM, *words)), env=SETTINGS)

    def signal_rank(self, rank, number):
        with contextlib.suppress(ProcessLookupError):  # it has just finished, so a longer render is tried
            os.kill(int(self.contents(f"pid_{rank}")), number)

    def test_a_job_resumes_after_a_rank_is_lost(self):
        for lost, resume in ((2, self.run_ranks), (0, self.run_program)):
            with self.subTest(lost):
                words, status = self.break_off(self.start_ranks, lambda _, n=lost: self.signal_rank(n, signal.SIGKILL))
                self.assertNotEqual(status, 0)
                self.assertEqual(resume(*words).stderr.count("resuming from work"), 1)
                self.assert_as_unbroken(words)

    def test_ctrl_c_at_the_launcher_or_at_any_rank_leaves_the_picture_so_far(self):
        words, status = self.break_off(self.start_ranks, lambda _: self.signal_rank(1, signal.SIGINT))
        self.assertEqual(status, 130)
        (self.folder / "a.partial.pfm").unlink()
        self.run_groups((2, PROGRAM, *words))
        self.assert_as_unbroken(words)
        _, status = self.break_off(self.start_ranks, lambda launcher: launcher.send_signal(signal.SIGINT))
        self.assertNotEqual(status, 0)
        self.assertIn("a.partial.pfm", self.files())

    def test_other_commands_run_once(self):
        done = self.run_ranks("cal", "6 * 7")
        self.assertEqual(done.stdout, "42\n")
        self.assertEqual(done.stderr.count("runs cal alone"), 1)
        self.assertEqual(self.run_ranks("--version").stdout.count("MPI"), 1)

    def test_copies_can_be_told_to_work_alone(self):
        done = self.run_groups((1, PROGRAM, "cal", "1"), (1, PROGRAM, "cal", "2"), LIGHTPROOF_ALONE="1")
        self.assertEqual(sorted(done.stdout.split()), ["1", "2"])

    def test_copies_that_mpi_does_not_connect_are_refused(self):
        self.assert_refused("does not connect them", "cal", "1", env=SETTINGS | {"PMI_SIZE": "2"})


class WithoutMpiTest(ResumingTest):
    """Such a build lacks only the module, as does a copy of the program."""

    def setUp(self):
        super().setUp()
        (self.folder / "bin").mkdir()
        self.program = shutil.copy(PROGRAM, self.folder / "bin")

    def render(self, **variables):
        command = [self.program, "render", "yard.json", "-o", "a.pfm", "--samples", "1"]
        options = {"capture_output": True, "text": True, "env": os.environ | variables}
        return subprocess.run(command, cwd=self.folder, check=False, **options)

    def test_several_copies_are_refused(self):
        for name in ("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"):
            done = self.render(**{name: "4"})
            self.assertEqual(done.returncode, 2)
            self.assertIn("4 copies were launched, but this build has no MPI", done.stderr)
        self.assertEqual(self.files(), ["bin", "yard.json"])

    def test_one_copy_runs_even_in_a_batch_job(self):
        for variables in ({"PMI_SIZE": "1"}, {"SLURM_NTASKS": "4"}, {"PMI_SIZE": "4", "LIGHTPROOF_ALONE": "1"}):
            self.assertEqual(self.render(**variables).returncode, 0)
