"""What the tests of checkpoints and of ranks share. It reads checkpoints by the table in docs/cluster.md."""

import struct
import subprocess
import time

from harness import ProgramTest

# Noisy, with bounces, and large enough for quotas.
YARD = {
    "camera": {"position": [0, 1.5, 4], "look_at": [0, 0.5, 0]},
    "image": {"width": 75, "height": 66, "white": 20},
    "shapes": [
        {"type": "box", "min": [-3, -1, -3], "max": [3, 0, 3]},
        {"type": "box", "min": [-3, 0, -3], "max": [3, 2, -2]},
        {"type": "box", "min": [-0.5, 0, -0.5], "max": [0.5, 1, 0.5]},
    ],
    "lights": [{"type": "omni", "position": [1, 2.5, 1], "radius": 0.4, "intensity": 300}],
}
# The port's range is 1.6 m. Shapes overflow once, as they are converted, and camera rays as they are traced.
TOO_FINE = YARD | {
    "saturn": {"units_per_metre": 20000},
    "camera": {"type": "orthographic", "position": [0, 1, 1], "look_at": [0, 0, 0], "height": 5},
}
FUNCTIONS = "poor = sqrt(-2 - Dz);\nendless = deeper(Dz); deeper(x) = if(x + 9, deeper(x + 1) + 1, 0);"
SKY = "void brightfunc b 2 {} f.cal 0 0 b glow g 0 0 4 1 1 1 0 g source s 0 0 4 0 0 1 360"


def read_pass(path):
    """The samples before and after the pass, and each task's flag."""
    data = path.read_bytes()
    width, height, side, layers, _, before, after, mishaps, recipe = struct.unpack_from("<7iIQ", data, 32)
    start = 104 + recipe + 80 * mishaps
    return before, after, data[start : start + -(-width // side) * -(-height // side) * layers]


def warnings_in(done):
    return [line for line in done.stderr.splitlines() if "lightproof: warning" in line]


class ResumingTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("yard.json", YARD)
        self.checkpoint = self.folder / "work"

    def contents(self, name):
        return (self.folder / name).read_bytes()

    def is_inside_a_pass(self):
        return self.checkpoint.exists() and set(read_pass(self.checkpoint)[2]) == {0, 1}

    def break_off(self, start, stop):
        """Stops a render once it has saved part of a pass. Returns its words and its exit status.

        Each try is longer, until one lasts long enough on this machine."""
        for doublings in range(7, 24):
            words = ("render", "yard.json", "--samples", 2**doublings, "-o", "a.pfm", "--checkpoint", "work")
            self.checkpoint.unlink(missing_ok=True)
            self.write("a.pfm", "earlier")
            with start(words) as process:
                while process.poll() is None and not self.is_inside_a_pass():
                    time.sleep(0.005)
                if process.poll() is None:
                    stop(process)
                errors = process.communicate(timeout=120)[1]
            self.assertTrue(self.checkpoint.exists(), errors)
            if self.contents("a.pfm") == b"earlier" and 0 in read_pass(self.checkpoint)[2]:
                return words, process.returncode
        self.fail("no render was caught")

    def start(self, command, **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        return subprocess.Popen(list(map(str, command)), cwd=self.folder, **pipes, **options)

    def assert_as_unbroken(self, words):
        self.run_program(*words[:4], "-o", "unbroken.pfm")
        self.assertEqual(self.contents("a.pfm"), self.contents("unbroken.pfm"))
