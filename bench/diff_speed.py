#!/usr/bin/env python3
"""Time `lightproof diff` against NVIDIA's flip-evaluator: load two 1920 x 1080 PNGs and give their mean FLIP.

Ours is timed as a whole process, and theirs as one call in a Python that is already running. Prints a Markdown table,
and fails if ours takes more than half the time or the answers differ. Run it on an idle machine.
"""

import argparse
import importlib
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

SCENE = Path(__file__).resolve().parents[1] / "scenes/sun.json"
MOST_SHARE = 0.5
TOLERANCE = 3e-4  # flip-evaluator sums its mean in floats


def render(program: Path, path: Path, seed: int) -> str:
    options = ["--size", "1920x1080", "--samples", "2", "--seed", str(seed), "--quiet"]
    subprocess.run([str(program), "render", str(SCENE), "-o", str(path), *options], check=True, stdout=sys.stderr)
    return str(path)


def timed(job: Callable[[], float]) -> tuple[float, float]:
    start = time.perf_counter()
    answer = job()
    return time.perf_counter() - start, answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds lightproof")
    parser.add_argument("--repeats", type=int, default=7)
    arguments = parser.parse_args()
    program = arguments.build / "lightproof"
    peer = importlib.import_module("flip_evaluator")  # by name, since it has no types and only this script needs it
    with tempfile.TemporaryDirectory() as folder:
        pair = [render(program, Path(folder) / f"{seed}.png", seed) for seed in (1, 2)]

        def ours() -> float:
            return float(json.loads(subprocess.check_output([str(program), "diff", *pair, "--json"]))["flip"])

        def theirs() -> float:
            return float(peer.evaluate(*pair, "LDR", applyMagma=False)[1])

        # The runs alternate, so that a change in the machine's load falls on both.
        runs = [(timed(ours), timed(theirs)) for _ in range(arguments.repeats)]
    seconds = [statistics.median(run[side][0] for run in runs) for side in (0, 1)]
    answers = [answer for _, answer in runs[0]]
    print("| Program | Seconds | Share | Mean FLIP |\n|---|---|---|---|")
    for name, taken, answer in zip(("lightproof diff", "flip-evaluator"), seconds, answers, strict=True):
        print(f"| {name} | {taken:.3f} | {taken / seconds[1]:.0%} | {answer:.6f} |")
    if abs(answers[0] - answers[1]) > TOLERANCE:
        sys.exit("the answers differ")
    if seconds[0] > MOST_SHARE * seconds[1]:
        sys.exit(f"diff took more than {MOST_SHARE:.0%} of flip-evaluator's time")


if __name__ == "__main__":
    main()
