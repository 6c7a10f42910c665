"""Measure speed, and write the figures into docs/performance.md. Run it on an idle machine.

A run with any option only prints its figures, so that the page holds nothing but whole runs at the defaults.
"""

import argparse
import json
import os
import platform
import re
import sys
from pathlib import Path

from bench.bake import measure_bake
from bench.cutoff import measure_cutoff
from bench.diff_speed import measure_diff
from bench.harness import ROOT, SCENES, Bench, write_part
from bench.on_console import measure_console
from bench.peers.curves import PEERS
from bench.peers.equal_error import TARGETS, report, run_races
from bench.peers.plot import plot
from bench.peers.with_radiance import measure_sensors
from bench.peers.worker import CLOCKS
from bench.realtime import measure_realtime
from bench.shadows import measure_shadows
from bench.throughput import measure_throughput
from bench.wide import measure_wide

PAGE = ROOT / "docs/performance.md"


def measure_peers(bench: Bench) -> str:
    races = run_races(bench)
    plot(races, (ROOT / "docs/images" if bench.options.write else bench.options.build) / "error_against_time.png")
    return report(races)


PARTS = {
    "peers": measure_peers,
    "shadows": measure_shadows,
    "measure": measure_sensors,
    "cutoff": measure_cutoff,
    "throughput": measure_throughput,
    "realtime": measure_realtime,
    "console": measure_console,
    "wide": measure_wide,
    "diff": measure_diff,
    "bake": measure_bake,
}


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("./dev bench", description=__doc__)
    add = parser.add_argument
    add("part", nargs="?", choices=PARTS, help="default: all")
    add("--write", action="store_true", help="write the page, whatever the other options")
    add("--build", type=lambda text: Path(text).resolve(), default=ROOT / "build", help="the build folder")
    add("--seed", type=int, default=1, help="of the scenes")
    add("--scene", action="append", choices=SCENES, help="only this; repeatable")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), help="for every program")
    add("--cpu", help="Lightproof's CPU level")
    add("--clock", choices=CLOCKS, default="wall", help="cpu sums the threads' time, and suits a busy machine")
    add(
        "--repeats",
        type=int,
        default=3,
        help="measure, cutoff, throughput, wide, diff, bake: the runs behind each time",
    )
    add("--peer", action="append", choices=PEERS, help="peers: only this; repeatable")
    add("--bounces", action="append", type=int, choices=TARGETS, help="peers: only this")
    add("--budget", type=float, default=8, help="peers: the seconds that one of their renders may take")
    add("--set", type=json.loads, default={}, metavar="JSON", help="peers: other settings to try")
    options = parser.parse_args()
    options.write |= all(word in PARTS for word in sys.argv[1:])
    return options


def conditions(bench: Bench) -> str:
    options = bench.options
    level = options.cpu or re.split("[(,]", bench.run(bench.program, "--version").output)[1]
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    threads = f"{options.threads} thread{'s' if options.threads > 1 else ''}"
    clock = "elapsed" if options.clock == "wall" else "CPU"
    return (
        f"*{model[1] if model else platform.machine()} at {level}, {threads}, {clock} time, scene seed {options.seed}.*"
    )


def main() -> None:
    bench = Bench(read_options())
    for part in [bench.options.part] if bench.options.part else PARTS:
        text = f"{PARTS[part](bench)}\n\n{conditions(bench)}"
        print(f"\n## {part}\n\n{text}", flush=True)
        if bench.options.write:
            write_part(PAGE, part, text)


main()
