"""Time the real-time back end against the reference on the studio, as a still and as a film."""

import json
import statistics
from pathlib import Path

import numpy as np

from bench.harness import Bench, against, figure, table
from bench.make_scenes import write_panel

FRAMES, FILM_SAMPLES = 8, 4
GLOSSY = {"type": "glossy", "color": [0.6, 0.6, 0.6], "roughness": 0.3}


def write_variant(bench: Bench, name: str, light_keys: dict[str, object], is_glossy: bool = False) -> Path:
    scene = json.loads((bench.folder / "studio.json").read_text())
    scene["lights"][0] |= light_keys
    if is_glossy:
        scene["materials"]["plaster"] = GLOSSY
    path = bench.folder / f"studio-{name}.json"
    path.write_text(json.dumps(scene))
    return path


def measure_realtime(bench: Bench) -> str:
    rng = np.random.default_rng(bench.options.seed)
    for frame in range(1, FRAMES + 1):
        write_panel(bench.folder / f"panel_{frame}.png", rng)
    film = ["--frames", f"1:{FRAMES}", "--samples", FILM_SAMPLES]
    cases: dict[str, tuple[Path, list[object]]] = {
        "As it is": (bench.folder / "studio.json", []),
        "With hard shadows": (write_variant(bench, "shadows", {"realtime": {"shadows": True}}), []),
        "All glossy": (write_variant(bench, "glossy", {}, is_glossy=True), []),
        f"{FRAMES} frames at {FILM_SAMPLES} samples": (write_variant(bench, "film", {"texture": "panel_#.png"}), film),
    }
    rows = [["Studio", "Reference, s", "Real time, s", "Faster by"]]
    for name, (scene, options) in cases.items():
        common = [scene, "-o", bench.folder / "studio.pfm", "--threads", bench.options.threads, *bench.level, *options]
        times = [
            [bench.run(bench.program, "render", *common, "--backend", end).seconds for end in ("reference", "realtime")]
            for _ in range(bench.options.repeats)
        ]
        reference, realtime = map(statistics.median, zip(*times, strict=True))
        rows.append([name, figure(reference), figure(realtime), against(reference / realtime, 1)])
    return table(rows)
