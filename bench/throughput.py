"""Direct light's throughput, the port's speed, many lights and many points."""

import json
import random
import statistics
from collections.abc import Iterator

from bench.harness import Bench, Row, Run, table
from bench.shadows import best_call, other_heat, race

PORT_SAMPLES = 16


def compare(bench: Bench, scene: str, *variants: str) -> list[Run]:
    """Median render times. The variants take turns, so that a change in the machine's load falls on all of them."""
    files = bench.folder / f"{scene}.json", bench.folder / "out.pfm"
    rounds = [[bench.render(*files, *variant.split()) for variant in variants] for _ in range(bench.options.repeats)]
    return [
        Run("", statistics.median(seconds for seconds, _ in runs), max(run.megabytes for _, run in runs))
        for runs in zip(*rounds, strict=True)
    ]


def embree_seconds(bench: Bench, scene: str, options: str, one_at_a_time: bool) -> float:
    """For the picture's own rays and no shading, on one thread."""
    shadows = race(bench, scene, "--threads", 1, "--bounces", 0, "--rays", 500000, *options.split())
    heats = {"shadow": shadows, "camera": other_heat(shadows, "from the camera")}
    calls = {kind: heat["methods"][1] if one_at_a_time else best_call(heat) for kind, heat in heats.items()}
    return float(sum(shadows[f"{kind}_rays_in_picture"] / call["mrays_per_s"] / 1e6 for kind, call in calls.items()))


def direct_light(bench: Bench) -> Iterator[Row]:
    yield ["Scene", "Render", "Its rays through Embree alone", "Two threads", "Baseline level", "Peak memory"]
    for scene in bench.scenes:
        one, two, baseline = compare(bench, scene, "--threads 1", "--threads 2", "--threads 1 --cpu baseline")
        yield [
            scene,
            f"{one.seconds:.2f} s",
            f"{embree_seconds(bench, scene, '', False):.2f} s",
            f"{one.seconds / two.seconds:.2f}x",
            f"{baseline.seconds:.2f} s",
            f"{max(one.megabytes, two.megabytes):.0f} MB",
        ]


def port(bench: Bench) -> Iterator[Row]:
    yield ["Scene", "The port", "Embree, one ray at a time", "Ratio", "Two threads"]
    options = f"--backend saturn --samples {PORT_SAMPLES} --threads "
    for scene in bench.scenes:
        one, two = (run.seconds for run in compare(bench, scene, options + "1", options + "2"))
        embree = embree_seconds(bench, scene, f"--estimator plain --samples {PORT_SAMPLES}", True)
        yield [scene, f"{one:.2f} s", f"{embree:.2f} s", f"{one / embree:.1f}", f"{one / two:.2f}x"]


def many_lights(bench: Bench) -> Iterator[Row]:
    yield ["Lights in the hall", "Two threads"]
    hall = json.loads((bench.folder / "hall.json").read_text())
    place = random.Random(1).uniform
    for count in (1, 10, 100, 1000, 10000):
        lights = [hall["lights"][0] | {"position": [place(-11, 11), 3.6, place(-11, 11)]} for _ in range(count)]
        (bench.folder / "lights.json").write_text(json.dumps(hall | {"lights": lights}))
        yield [f"{count:,}", f"{compare(bench, 'lights', '--threads 2')[0].seconds:.1f} s"]


def many_points(bench: Bench) -> Iterator[Row]:
    yield ["A million points in", "Whole command"]
    points = bench.folder / "points.csv"
    grid = ((i * 0.0238 - 11.9, j * 0.0158 - 7.9) for i in range(1000) for j in range(1000))
    points.write_text("".join(f"{x:.4f},0.8,{z:.4f},0,1,0\n" for x, z in grid))
    for scene in ("hall", "atrium"):
        arguments = bench.folder / f"{scene}.json", points, "--threads", 2, *bench.level
        runs = (bench.run(bench.program, "measure", *arguments) for _ in range(bench.options.repeats))
        yield [scene, f"{statistics.median(run.seconds for run in runs):.1f} s"]


def measure_throughput(bench: Bench) -> str:
    return "\n\n".join(table(rows(bench)) for rows in (direct_light, port, many_lights, many_points))
