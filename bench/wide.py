"""Large inputs and outputs: whole processes at one size and at ten times that, in seconds and peak memory."""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.harness import ROOT, Bench, Row, Run, figure, note, table

MOST_START_UP = 0.05  # s
PICTURE_SIZES = {1: "1214x683", 10: "3840x2160"}
Command = list[object]


def list_jobs(folder: Path, scale: int) -> Iterator[tuple[str, Command]]:
    """Each takes as few samples as it can, so that what remains is reading, preparing and writing."""
    glance = ["-o", folder / "out.png", "--size", "16x16", "--samples", 1]
    for kind in ("ply", "obj", "stl", "glb"):
        yield f"10 million triangles in {kind.upper()}", ["render", folder / f"{scale}.{kind}.json", *glance]
    for kind in ("png", "jpg"):
        yield f"A light with a 4096 x 4096 {kind.upper()}", ["render", folder / f"{scale}.{kind}.json", *glance]
    large = ["render", ROOT / "scenes/sun.json", "--size", PICTURE_SIZES[scale], "--samples", 1, "--bounces", 0, "-o"]
    for kind in ("png", "exr", "hdr", "pfm"):
        yield f"A noisy 3840 x 2160 {kind.upper()}", [*large, folder / f"out.{kind}"]
    yield "The same in false colour", [*large, folder / "out.png", "--false-color"]
    yield "A million `measure` points", ["measure", folder / "tiny.json", folder / f"{scale}.csv"]


def median_run(bench: Bench, command: Command, repeats: int) -> Run:
    seconds, megabytes = [], []
    for _ in range(repeats):
        run = bench.run(bench.program, *command, *bench.level, "--threads", bench.options.threads, keep_output=False)
        seconds.append(run.seconds)
        megabytes.append(run.megabytes)
    return Run("", statistics.median(seconds), max(megabytes))


def growth_rows(bench: Bench, folder: Path) -> Iterator[Row]:
    yield ["Job", "Seconds", "At a tenth", "Growth", "Peak MB", "At a tenth", "Growth"]
    for (name, large_job), (_, small_job) in zip(list_jobs(folder, 10), list_jobs(folder, 1), strict=True):
        note(name)
        large, small = (median_run(bench, job, bench.options.repeats) for job in (large_job, small_job))
        row = [name]
        for big, little in ((large.seconds, small.seconds), (large.megabytes, small.megabytes)):
            row += [figure(big), figure(little), f"{big / little:.1f}x"]
        yield row


def measure_wide(bench: Bench) -> str:
    with tempfile.TemporaryDirectory(dir=bench.options.build) as name:
        folder = Path(name)
        note("Writing 1.5 GB of inputs")
        bench.run(sys.executable, ROOT / "bench/wide_inputs.py", folder)
        tiny: Command = ["render", folder / "tiny.json", "-o", folder / "out.png", "--size", "16x16", "--samples", 1]
        start_up = median_run(bench, tiny, 21).seconds
        verdict = f"target {1000 * MOST_START_UP:g} ms: {'met' if start_up < MOST_START_UP else 'not met'}"
        rows = table(growth_rows(bench, folder))
    return f"From start to finish, a tiny scene takes **{1000 * start_up:.1f} ms** ({verdict}).\n\n{rows}"
