"""The renderer's own shadow rays, through its occlusion code and through Embree's calls."""

import json
from typing import Any

from bench.harness import Bench, figure, summary, table

TARGETS = 2, 1  # the geometric mean, and the worst scene

Heat = dict[str, Any]  # one kind of ray, as `lightproof bench --json` describes it


def race(bench: Bench, scene: str, *options: object) -> Heat:
    """Shadow rays of direct light, with the other kinds inside."""
    arguments = bench.folder / f"{scene}.json", "--json", *options, *bench.level
    return dict(json.loads(bench.run(bench.program, "bench", *arguments).output))


def other_heat(report: Heat, source: str) -> Heat:
    return dict(next(heat for heat in report["others"] if heat["source"] == source))


def best_call(heat: Heat) -> dict[str, Any]:
    calls = (method for method in heat["methods"] if method["name"].startswith("rtc"))
    return dict(max(calls, key=lambda method: method["mrays_per_s"]))


def ratio(heat: Heat) -> float:
    return float(heat["methods"][0]["mrays_per_s"] / best_call(heat)["mrays_per_s"])


def measure_shadows(bench: Bench) -> str:
    rows = [["Scene", "Rays", "Lightproof, Mray/s", "Embree's best call", "Its Mray/s", "Ratio", "Mismatches"]]
    others = [["Against Embree's best call", "Camera rays", "Bounces", "Shadow rays from bounces"]]
    ratios = []
    for scene in bench.scenes:
        report = race(bench, scene, "--threads", bench.options.threads, "--rays", 4000000)
        ours, best = report["methods"][0], best_call(report)
        ratios.append(ratio(report))
        rates = figure(ours["mrays_per_s"]), f"`{best['name']}`", figure(best["mrays_per_s"]), f"{figure(ratios[-1])}x"
        rows.append([scene, f"{report['rays']:,}", *rates, str(ours["mismatches"])])
        sources = "from the camera", "bounces", "from bounces"
        others.append([scene, *(f"{figure(ratio(other_heat(report, source)))}x" for source in sources)])
    return f"{table(rows)}\n\n{summary(ratios, *TARGETS)}\n\n{table(others)}"
