"""Time `lightproof diff` against NVIDIA's flip-evaluator: load two 1920 x 1080 PNGs and give their mean FLIP.

Ours is timed as a whole process, and theirs as one call in a Python that is already running.
"""

import json
import statistics
import sys

import flip_evaluator

from bench.harness import ROOT, Bench, against, table
from bench.peers.worker import CLOCKS

TARGET = 2
TOLERANCE = 3e-4  # flip-evaluator sums its mean in floats


def measure_diff(bench: Bench) -> str:
    pair = [bench.folder / f"diff-{seed}.png" for seed in (1, 2)]
    for seed, path in enumerate(pair, 1):
        bench.render(ROOT / "scenes/sun.json", path, "--size", "1920x1080", "--samples", 2, "--seed", seed)
    now = CLOCKS[bench.options.clock]
    times = []
    for _ in range(bench.options.repeats):  # they take turns, so that a change in the machine's load falls on both
        run = bench.run(bench.program, "diff", *pair, "--json")
        start = now()
        their_answer = flip_evaluator.evaluate(*map(str, pair), "LDR", applyMagma=False)[1]
        times.append((run.seconds, now() - start))
    our_answer = json.loads(run.output)["flip"]
    if abs(our_answer - their_answer) > TOLERANCE:
        sys.exit(f"the answers differ: {our_answer} and {their_answer}")
    ours, theirs = map(statistics.median, zip(*times, strict=True))
    rows = [
        ["Program", "Seconds", "Mean FLIP"],
        ["lightproof diff", f"{ours:.3f}", f"{our_answer:.6f}"],
        ["flip-evaluator", f"{theirs:.3f}", f"{their_answer:.6f}"],
    ]
    return f"{table(rows)}\n\nRatio {against(theirs / ours, TARGET)}."
