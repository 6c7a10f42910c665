"""Time `lightproof ies bake`, as a whole process: reading, baking, measuring the error and writing."""

import json
import math
import statistics

from bench.harness import ROOT, Bench, table

TARGET = 0.2  # seconds, at the defaults


def dense_profile(lobes: int) -> str:
    """Lit all round, without symmetry, and at uneven angles. Many lobes make it the slowest kind."""
    vertical = [180 * (i / 360) ** 1.2 for i in range(361)]
    horizontal = [360 * (i / 144) ** 1.2 for i in range(145)]
    candela = [
        200 + 100 * math.sin(math.radians(lobes * v)) * math.sin(math.radians(lobes * h))
        for h in horizontal
        for v in vertical
    ]
    numbers = "\n".join(f"{number:.3f}" for number in vertical + horizontal + candela)
    return f"TILT=NONE\n1 -1 1 {len(vertical)} {len(horizontal)} 1 2 0 0 0\n1 1 10\n{numbers}\n"


def measure_bake(bench: Bench) -> str:
    dense, rippled = bench.options.build / "dense.ies", bench.options.build / "rippled.ies"
    dense.write_text(dense_profile(2))
    rippled.write_text(dense_profile(20))
    cases = [(path, "") for path in [*sorted((ROOT / "scenes/assets").glob("*.[il][ed][st]")), dense, rippled]]
    cases += [(dense, "--size 512x512"), (dense, "--blur 20")]
    rows = [["Profile", "Options", "Mean error", "Seconds"]]
    for path, options in cases:
        command = ["ies", "bake", path, "-o", dense.with_suffix(".png"), "--json", *options.split()]
        command += ["--threads", bench.options.threads]
        runs = [bench.run(bench.program, *command) for _ in range(bench.options.repeats)]
        seconds = statistics.median(run.seconds for run in runs)
        verdict = "" if options else f" (target {TARGET}: {'met' if seconds < TARGET else 'not met'})"
        error = f"{json.loads(runs[0].output)['mean_error']:.2%}"
        rows.append([path.name, f"`{options}`" if options else "", error, f"{seconds:.3f}{verdict}"])
    return table(rows)
