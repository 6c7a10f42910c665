#!/usr/bin/env python3
"""Measure direct light on the four benchmark scenes: against Embree alone, on one thread and two, and in memory.

Prints a Markdown table. Run it on an idle machine.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

SCENES = ("atrium", "hall", "studio", "grove")
PIXELS = 640 * 360


@dataclass
class Run:
    seconds: float  # rendering alone, without loading
    megabytes: float  # the whole process at its peak


def render(build: Path, scene: Path, samples: int, *options: str) -> Run:
    output = scene.with_suffix(".pfm")
    command = [str(build / "lightproof"), "render", str(scene), "-o", str(output), "--samples", str(samples), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        seconds = re.search(r" in ([\d.]+) s", process.stdout.read())
        usage = os.wait4(process.pid, 0)[2]
    if not seconds:
        sys.exit(f"{scene} did not render")
    return Run(float(seconds[1]), usage.ru_maxrss * 1024 / 1e6)


def time_embree(build: Path, scene: Path, samples: int) -> float:
    """The seconds of the best call for the camera rays plus those of the best for the shadow rays."""
    calls = json.loads(subprocess.check_output([str(build / "embree_alone"), str(scene), str(samples)]))
    return float(sum(min(call[rays] for call in calls.values()) for rays in ("camera", "shadow")))


def measure(build: Path, scene: Path, samples: int, repeats: int) -> list[str]:
    # The runs alternate, so that a change in the machine's load falls on all of them.
    runs = [
        (
            render(build, scene, samples, "--threads", "1"),
            render(build, scene, samples, "--threads", "2"),
            render(build, scene, samples, "--threads", "1", "--cpu", "baseline"),
        )
        for _ in range(repeats)
    ]
    one, two, baseline = (statistics.median(run.seconds for run in column) for column in zip(*runs, strict=True))
    embree = time_embree(build, scene, samples)
    millions = PIXELS * samples / 1e6
    return [
        scene.stem,
        f"{millions / one:.1f}",
        f"{millions / embree:.1f}",
        f"{embree / one:.0%}",
        f"{one / two:.2f}x",
        f"{millions / baseline:.1f}",
        f"{max(run.megabytes for row in runs for run in row):.0f} MB",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds lightproof and embree_alone")
    parser.add_argument("--seed", type=int, default=1, help="of the scenes")
    parser.add_argument("--samples", type=int, default=64)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    folder = arguments.build / f"bench-scenes-{arguments.seed}"
    maker = Path(__file__).with_name("make_scenes.py")
    subprocess.run([sys.executable, str(maker), str(folder), str(arguments.seed)], check=True, stdout=sys.stderr)
    print("| Scene | Million samples/s | Embree alone | Share | Two threads | Baseline level | Peak memory |")
    print("|---|---|---|---|---|---|---|")
    for name in SCENES:
        cells = measure(arguments.build, folder / f"{name}.json", arguments.samples, arguments.repeats)
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
