"""Time an angular cutoff three ways: as a cal function, as the built-in material, and in Radiance's rpict."""

import json
import math
import shutil
import statistics
import sys
from functools import partial

from bench.harness import ROOT, Bench, against, figure, table
from bench.peers.with_radiance import radiance

MOST_AGAINST_BUILT_IN, LEAST_AGAINST_RPICT = 2, 5
SIDE, SAMPLES_ACROSS = 512, 4  # rpict takes one sample a pixel, so it gets more pixels
GATES = {"cone": "round", "horizontal": "upright", "vertical": "level"}
CORNERS = [[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1]]
LAMP, RADIUS, RADIANCE = [0, -1, 0.2], 0.01, 25
VIEW = "rvu -vtv -vp 0 -.9 0 -vd 0 1 0 -vh 96 -vv 96\n"  # the panel fills it
MOST_BIAS = 0.002  # of the peak. Radiance's pixels have 8 bits


def write_scenes(bench: Bench, plane: str) -> None:
    corners = " ".join(str(value) for corner in CORNERS for value in corner)
    (bench.folder / "gate.rad").write_text(
        f"void plasfunc gate 2 {GATES[plane]} ./gates.cal 0 5 0 0 0 1 25 gate polygon panel 0 0 12 {corners}\n"
        f"void light lamp 0 0 3 {f'{RADIANCE} ' * 3} lamp sphere ball 0 0 4 {' '.join(map(str, LAMP))} {RADIUS}\n"
    )
    scene = {
        "up": "z",
        "materials": {"gate": {"type": "cutoff", "plane": plane, "lobe": "flat"}},
        "shapes": [{"type": "polygon", "points": CORNERS, "material": "gate"}],
        "lights": [
            {"type": "omni", "position": LAMP, "radius": RADIUS, "intensity": 179 * RADIANCE * math.pi * RADIUS**2}
        ],
    }
    (bench.folder / "gate.json").write_text(json.dumps(scene))
    (bench.folder / "gate.vf").write_text(VIEW)
    shutil.copy(ROOT / "scenes/radiance/gates.cal", bench.folder)
    radiance(bench, "oconv gate.rad >gate.oct")


def check_pictures(bench: Bench) -> None:
    radiance(bench, f"pfilt -1 -x {SIDE} -y {SIDE} gate-large.hdr >gate.hdr")
    for other in ("gate.json.pfm", "gate.hdr"):
        run = bench.run(bench.program, "diff", bench.folder / "gate.rad.pfm", bench.folder / other, "--json")
        if abs(json.loads(run.output)["bias"]) > MOST_BIAS:
            sys.exit(f"{other} is not the same picture:\n{run.output}")


def measure_cutoff(bench: Bench) -> str:
    options = ["--view-file", bench.folder / "gate.vf", "--size", f"{SIDE}x{SIDE}", "--samples", SAMPLES_ACROSS**2]
    options += ["--bounces", 0, "--threads", 1, *bench.level]
    side = SIDE * SAMPLES_ACROSS
    programs = [
        partial(bench.run, bench.program, "render", bench.folder / name, "-o", bench.folder / f"{name}.pfm", *options)
        for name in ("gate.rad", "gate.json")
    ] + [
        partial(radiance, bench, f"rpict -w -vf gate.vf -x {side} -y {side} -ps 1 -pj 1 -ab 0 gate.oct >gate-large.hdr")
    ]
    rows = [["Plane", "Cal, s", "Built in, s", "rpict, s", "Cal over built in", "rpict over cal"]]
    for plane in GATES:
        write_scenes(bench, plane)
        times = [[program().seconds for program in programs] for _ in range(bench.options.repeats)]
        check_pictures(bench)
        cal, built_in, rpict = map(statistics.median, zip(*times, strict=True))
        verdict = "met" if cal <= MOST_AGAINST_BUILT_IN * built_in else "not met"
        slowdown = f"**{figure(cal / built_in)}x** (at most {MOST_AGAINST_BUILT_IN}x: {verdict})"
        rows.append([plane, *map(figure, (cal, built_in, rpict)), slowdown, against(rpict / cal, LEAST_AGAINST_RPICT)])
    return table(rows)
