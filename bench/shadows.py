"""The renderer's own shadow rays, through its occlusion code and through Embree's calls."""

import json

from bench.harness import Bench, figure, summary, table

TARGETS = 2, 1  # the geometric mean, and the worst scene


def measure_shadows(bench: Bench) -> str:
    rows = [["Scene", "Rays", "Lightproof, Mray/s", "Embree's best call", "Its Mray/s", "Ratio", "Mismatches"]]
    port = [["Scene", "The port, Mray/s", "`rtcOccluded1`, Mray/s"]]
    ratios = []
    for scene in bench.scenes:
        arguments = bench.folder / f"{scene}.json", "--json", "--threads", bench.options.threads, *bench.level
        report = json.loads(bench.run(bench.program, "bench", *arguments).output)
        methods = {method["name"]: method for method in report["methods"]}
        ours = methods["lightproof"]
        calls = (method for method in report["methods"] if method["name"].startswith("rtc"))
        best = max(calls, key=lambda method: method["mrays_per_s"])
        our_rate, best_rate = ours["mrays_per_s"], best["mrays_per_s"]
        ratios.append(our_rate / best_rate)
        rates = figure(our_rate), f"`{best['name']}`", figure(best_rate), f"{figure(ratios[-1])}x"
        rows.append([scene, f"{report['rays']:,}", *rates, str(ours["mismatches"])])
        port.append([scene, *(figure(methods[name]["mrays_per_s"]) for name in ("saturn", "rtcOccluded1"))])
    return f"{table(rows)}\n\n{summary(ratios, *TARGETS)}\n\n{table(port)}"
