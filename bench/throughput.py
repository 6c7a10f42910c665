"""Direct light's throughput, the port's speed, many lights and many points."""

import json
import random
import statistics
from collections.abc import Iterator

from bench.harness import Bench, Row, Run, table

PIXELS = 640 * 360
SAMPLES = 64  # what the scenes ask for
PORT_SAMPLES = 16


def compare(bench: Bench, scene: str, *variants: str) -> list[Run]:
    """Median render times. The variants take turns, so that a change in the machine's load falls on all of them."""
    files = bench.folder / f"{scene}.json", bench.folder / "out.pfm"
    rounds = [[bench.render(*files, *variant.split()) for variant in variants] for _ in range(bench.options.repeats)]
    return [
        Run("", statistics.median(seconds for seconds, _ in runs), max(run.megabytes for _, run in runs))
        for runs in zip(*rounds, strict=True)
    ]


def direct_light(bench: Bench) -> Iterator[Row]:
    yield ["Scene", "Million samples/s", "Two threads", "Baseline level", "Peak memory"]
    millions = PIXELS * SAMPLES / 1e6
    for scene in bench.scenes:
        one, two, baseline = compare(bench, scene, "--threads 1", "--threads 2", "--threads 1 --cpu baseline")
        yield [
            scene,
            f"{millions / one.seconds:.1f}",
            f"{one.seconds / two.seconds:.2f}x",
            f"{millions / baseline.seconds:.1f}",
            f"{max(one.megabytes, two.megabytes):.0f} MB",
        ]


def port(bench: Bench) -> Iterator[Row]:
    yield ["Scene", "The port", "Two threads"]
    options = f"--backend saturn --samples {PORT_SAMPLES} --threads "
    for scene in bench.scenes:
        one, two = (run.seconds for run in compare(bench, scene, options + "1", options + "2"))
        yield [scene, f"{one:.2f} s", f"{one / two:.2f}x"]


def many_lights(bench: Bench) -> Iterator[Row]:
    yield ["Lights in the hall", "Two threads"]
    hall = json.loads((bench.folder / "hall.json").read_text())
    place = random.Random(1).uniform
    for count in (10, 100, 1000, 10000):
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
