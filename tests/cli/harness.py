"""Runs the program in a scratch folder, and reads what it writes with the standard library alone."""

import array
import csv
import functools
import json
import os
import resource
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(Path(os.environ.get("LIGHTPROOF", ROOT / "build/lightproof")).resolve())


@functools.cache
def is_sanitized():
    return b"__asan_init" in Path(PROGRAM).read_bytes()


def memory_cap(size):
    """A preexec_fn like `ulimit -v`. AddressSanitizer cannot start under one, so with it there is none."""
    return None if is_sanitized() else lambda: resource.setrlimit(resource.RLIMIT_AS, (size, size))


def read_pfm(path):
    """Width, height and the channels of every pixel, top row first."""
    _, size, scale, data = Path(path).read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    assert float(scale) < 0
    values, row = array.array("f", data), 3 * width
    return width, height, [value for y in reversed(range(height)) for value in values[y * row : (y + 1) * row]]


def paeth(left, above, corner):
    return min((left, above, corner), key=lambda guess: abs(left + above - corner - guess))


def read_png(path, channels=3):
    """Like read_pfm, for the codes of an 8-bit RGB or grey PNG."""
    data, place, packed = Path(path).read_bytes(), 8, b""
    width, height, depth, colour = struct.unpack_from(">IIBB", data, 16)
    assert (depth, colour) == (8, channels - 1)
    while place < len(data):
        length, kind = struct.unpack_from(">I4s", data, place)
        packed += data[place + 8 : place + 8 + length] if kind == b"IDAT" else b""
        place += length + 12
    rows, size = zlib.decompress(packed), channels * width
    codes, above = [], [0] * (size + channels)
    for start in range(0, len(rows), size + 1):
        line = [0] * channels
        for i, byte in enumerate(rows[start + 1 : start + 1 + size]):
            near = line[i], above[i + channels], above[i]
            kind = rows[start]
            guess = paeth(*near) if kind == 4 else (0, near[0], near[1], (near[0] + near[1]) // 2)[kind]
            line.append((byte + guess) % 256)
        codes += line[channels:]
        above = line
    return width, height, codes


def srgb_code(share):
    share = min(max(share, 0), 1)
    return round(255 * (12.92 * share if share < 0.0031308 else 1.055 * share ** (1 / 2.4) - 0.055))


class ProgramTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, contents):
        """Bytes, text, or anything else as JSON. Returns the name."""
        text = contents if isinstance(contents, str | bytes) else json.dumps(contents)
        (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return name

    def build_plugin(self, source, name, *flags):
        """Returns the name."""
        command = [os.environ.get("CC", "cc"), "-shared", "-fPIC", f"-I{ROOT}/include", *flags]
        subprocess.run([*command, self.write("model.c", source), "-o", name, "-lm"], cwd=self.folder, check=True)
        return name

    def run_program(self, *arguments, status=0, text="", **options):
        command = [PROGRAM, *map(str, arguments)]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        done = subprocess.run(command, cwd=self.folder, input=text, text=True, errors="replace", check=False, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def assert_refused(self, message, *arguments, **options):
        done = self.run_program(*arguments, status=2, **options)
        self.assertIn(message, done.stderr)
        self.assertFalse(done.stdout)

    def measure(self, scene, points, *options):
        """The rows that it prints, as numbers."""
        output = self.run_program("measure", scene, *options, text=points).stdout
        return [{key: float(value) for key, value in row.items()} for row in csv.DictReader(output.splitlines())]

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())
