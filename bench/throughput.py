#!/usr/bin/env python3
"""Measure direct light on the benchmark scenes, and print the tables of docs/performance.md.

Run it on an idle machine. Times are medians, and those of pictures leave out loading.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SCENES = ("atrium", "hall", "studio", "grove")
PIXELS = 640 * 360
PORT_SAMPLES = 16
Row = list[str]


@dataclass
class Run:
    seconds: float
    megabytes: float  # the whole process at its peak


@dataclass
class Bench:
    build: Path
    folder: Path
    samples: int
    repeats: int
    level: list[str]  # the option that picks one, if any

    def render(self, scene: str, options: list[str]) -> Run:
        files = [str(self.folder / f"{scene}.json"), "-o", str(self.folder / "out.pfm")]
        command = [str(self.build / "lightproof"), "render", *files, "--samples", str(self.samples), *self.level]
        with subprocess.Popen(
            command + options, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as process:
            assert process.stdout
            output = process.stdout.read()
            usage = os.wait4(process.pid, 0)[2]
        if not (seconds := re.search(r" in ([\d.]+) s", output)):
            sys.exit(output)
        return Run(float(seconds[1]), usage.ru_maxrss * 1024 / 1e6)

    def compare(self, scene: str, *variants: str) -> list[Run]:
        """The variants take turns, so that a change in the machine's load falls on all of them."""
        rounds = [[self.render(scene, variant.split()) for variant in variants] for _ in range(self.repeats)]
        return [
            Run(statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs))
            for runs in zip(*rounds, strict=True)
        ]

    def time_embree(self, scene: str, samples: int) -> dict[str, dict[str, float]]:
        """Seconds by call, and by kind of ray."""
        command = [str(self.build / "embree_alone"), str(self.folder / f"{scene}.json"), str(samples)]
        return dict(json.loads(subprocess.check_output(command)))


def against_embree(bench: Bench) -> Iterator[Row]:
    yield ["Scene", "Million samples/s", "Embree alone", "Share", "Two threads", "Baseline level", "Peak memory"]
    millions = PIXELS * bench.samples / 1e6
    for scene in SCENES:
        one, two, baseline = bench.compare(scene, "--threads 1", "--threads 2", "--threads 1 --cpu baseline")
        calls = bench.time_embree(scene, bench.samples).values()
        embree = sum(min(call[rays] for call in calls) for rays in ("camera", "shadow"))
        yield [
            scene,
            f"{millions / one.seconds:.1f}",
            f"{millions / embree:.1f}",
            f"{embree / one.seconds:.0%}",
            f"{one.seconds / two.seconds:.2f}x",
            f"{millions / baseline.seconds:.1f}",
            f"{max(one.megabytes, two.megabytes):.0f} MB",
        ]


def port(bench: Bench) -> Iterator[Row]:
    yield ["Scene", "The port", "Embree, one ray at a time", "Ratio", "Two threads"]
    options = f"--backend saturn --samples {PORT_SAMPLES} --threads "
    for scene in SCENES:
        one, two = (run.seconds for run in bench.compare(scene, options + "1", options + "2"))
        embree = sum(bench.time_embree(scene, PORT_SAMPLES)["1"].values())
        yield [scene, f"{one:.2f} s", f"{embree:.2f} s", f"{one / embree:.1f}", f"{one / two:.2f}x"]


def many_lights(bench: Bench) -> Iterator[Row]:
    yield ["Lights in the hall", "Two threads"]
    hall = json.loads((bench.folder / "hall.json").read_text())
    place = random.Random(1).uniform
    for count in (10, 100, 1000, 10000):
        lights = [hall["lights"][0] | {"position": [place(-11, 11), 3.6, place(-11, 11)]} for _ in range(count)]
        (bench.folder / "lights.json").write_text(json.dumps(hall | {"lights": lights}))
        yield [f"{count:,}", f"{bench.compare('lights', '--threads 2')[0].seconds:.1f} s"]


def many_points(bench: Bench) -> Iterator[Row]:
    yield ["A million points in", "Whole command"]
    points = bench.folder / "points.csv"
    grid = ((i * 0.0238 - 11.9, j * 0.0158 - 7.9) for i in range(1000) for j in range(1000))
    points.write_text("".join(f"{x:.4f},0.8,{z:.4f},0,1,0\n" for x, z in grid))
    for scene in ("hall", "atrium"):
        command = [str(bench.build / "lightproof"), "measure", str(bench.folder / f"{scene}.json"), str(points)]
        seconds = []
        for _ in range(bench.repeats):
            start = time.perf_counter()
            subprocess.run([*command, "--threads", "2", *bench.level], stdout=subprocess.DEVNULL, check=True)
            seconds.append(time.perf_counter() - start)
        yield [scene, f"{statistics.median(seconds):.1f} s"]


def main() -> None:
    tables = {"embree": against_embree, "port": port, "lights": many_lights, "points": many_points}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds lightproof and embree_alone")
    parser.add_argument("--only", choices=tables, help="one table")
    parser.add_argument("--cpu", help="the renderer's level; Embree alone always has its best")
    parser.add_argument("--seed", type=int, default=1, help="of the scenes")
    parser.add_argument("--samples", type=int, default=64)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    folder = arguments.build / f"bench-scenes-{arguments.seed}"
    maker = Path(__file__).with_name("make_scenes.py")
    subprocess.run([sys.executable, str(maker), str(folder), str(arguments.seed)], check=True, stdout=sys.stderr)
    level = ["--cpu", arguments.cpu] if arguments.cpu else []
    bench = Bench(arguments.build, folder, arguments.samples, arguments.repeats, level)
    for name in [arguments.only] if arguments.only else tables:
        for number, row in enumerate(tables[name](bench)):
            print(("| " if number else "\n| ") + " | ".join(row), "|", flush=True)
            if number == 0:
                print("|---" * len(row) + "|")


if __name__ == "__main__":
    main()
