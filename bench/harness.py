"""What the benchmarks share: the scenes, a way to time a process, and the figures' form."""

import hashlib
import json
import os
import re
import statistics
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SCENES = ("atrium", "hall", "studio", "grove")
Row = list[str]


@dataclass
class Run:
    output: str
    seconds: float  # of the whole process
    megabytes: float  # at its peak


@dataclass
class Bench:
    options: Namespace  # from the command line

    @property
    def program(self) -> Path:
        return Path(self.options.build / "lightproof")

    @property
    def scenes(self) -> list[str]:
        return list(self.options.scene or SCENES)

    @property
    def level(self) -> list[str]:
        return ["--cpu", self.options.cpu] if self.options.cpu else []

    @cached_property
    def folder(self) -> Path:
        """Holds the scenes."""
        folder = Path(self.options.build / f"bench-scenes-{self.options.seed}")
        self.run(sys.executable, ROOT / "bench/make_scenes.py", folder, self.options.seed)
        return folder

    def run(self, *command: object, source: Path | None = None, keep_output: bool = True) -> Run:
        """Run a program to its end, and stop with its messages if it fails."""
        log = self.options.build / f"bench-{os.getpid()}.log"
        # A child of this process would be charged with Python's own peak of memory, so GNU time stands between.
        peak = log.with_suffix(".peak")
        meter = ["time", "--format=%M", f"--output={peak}"]
        printed = subprocess.PIPE if keep_output else subprocess.DEVNULL
        with open(source or os.devnull) as given, log.open("w") as messages:
            start = time.monotonic()
            words = [str(word) for word in command]
            with subprocess.Popen(meter + words, stdin=given, stdout=printed, stderr=messages, cwd=ROOT) as process:
                output = process.stdout.read().decode() if process.stdout else ""
                _, status, usage = os.wait4(process.pid, 0)
            seconds = {"wall": time.monotonic() - start, "cpu": usage.ru_utime + usage.ru_stime}[self.options.clock]
        if status:
            sys.exit(f"{' '.join(words)} failed:\n{output[-2000:]}{log.read_text()[-2000:]}")
        megabytes = int(peak.read_text()) * 1024 / 1e6
        log.unlink()
        peak.unlink()
        return Run(output, seconds, megabytes)

    def render(self, scene: Path, picture: Path, *options: object) -> tuple[float, Run]:
        """The seconds of rendering alone, and the run."""
        run = self.run(self.program, "render", scene, "-o", picture, *self.level, *options)
        times = re.search(r" in (?P<wall>[\d.]+) s \(CPU (?P<cpu>[\d.]+) s\)", run.output)
        assert times, run.output
        return float(times[self.options.clock]), run

    def cached(self, scene: Path, name: str) -> Path:
        """Where to keep a slow result, so that it is found again while the scene and its files stay the same."""
        digest = hashlib.sha256(scene.read_bytes())
        description = json.loads(scene.read_text())
        for item in description["shapes"] + description["lights"]:
            for key in sorted(item.keys() & {"file", "ies", "texture"}):
                digest.update((scene.parent / item[key]).read_bytes())
        folder = Path(self.options.build / "converged")
        folder.mkdir(exist_ok=True)
        return folder / f"{scene.stem}-{digest.hexdigest()[:12]}-{name}"


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def figure(value: float) -> str:
    """Three significant digits, without an exponent."""
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def against(ratio: float, target: float) -> str:
    return f"**{figure(ratio)}x** (target {target:g}x: {'met' if ratio >= target else 'not met'})"


def summary(ratios: list[float], mean_target: float, worst_target: float) -> str:
    mean = against(statistics.geometric_mean(ratios), mean_target)
    return f"Geometric mean {mean}; worst scene {against(min(ratios), worst_target)}."


def table(rows: Iterable[Row]) -> str:
    head, *body = rows
    lines = [f"| {' | '.join(row)} |" for row in (head, *body)]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]])


def write_part(page: Path, part: str, text: str) -> None:
    """In place of what stands between the page's marks for that part."""
    start, end = f"<!-- bench {part} -->", "<!-- end -->"
    before, _, rest = page.read_text().partition(start)
    page.write_text(f"{before}{start}\n{text}\n{rest[rest.index(end) :]}")
