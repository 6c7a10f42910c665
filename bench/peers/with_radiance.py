"""`measure` against Radiance's `rtrace -I`: a grid of sensors on the studio's floor, under its panel."""

import importlib.util
import io
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bench.harness import Bench, Run, against, figure, note, table
from bench.peers.error import Converged, Point, seconds_to_reach
from bench.peers.scene import Panel, read_mesh, read_scene

TARGET = 10
ERROR = 0.001  # the precision that `measure` aims for by default
GRID = 32  # sensors a side
BY_RAYS = ["--estimator", "plain", "--samples", 2**18, "--precision", 1e-6]  # for each half of the converged readings
MOST_CUTS = 8  # along each side of a light polygon, by rtrace itself
# At equal error, jitter (-dj) and guessed shadows (-dt) both take longer than testing the middle of every piece.
RTRACE = "rtrace -h -I -ab 0 -dr 0 -dj 0 -dt 0 -dc 1"

Sensors = Callable[[Path], Run]  # reads those in a file


def write_sensors(path: Path, side: int) -> Path:
    shares = (np.arange(side) + 0.5) / side
    path.write_text("".join(f"{8 * x - 4} 0.01 {5 * z - 3} 0 1 0\n" for z in shares for x in shares))
    return path


def polygon(material: str, corners: np.ndarray) -> str:
    return f"{material} polygon p 0 0 {corners.size} {' '.join(map(str, corners.ravel().tolist()))}\n"


def describe_panel(panel: Panel, cuts: int) -> str:
    """As light polygons: each texel is cut that many times along each side."""
    lines = []
    for cell in replace(panel, luminance=panel.luminance.repeat(cuts, 0).repeat(cuts, 1)).cells():
        steps = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * [cell.width / 2, cell.height / 2]
        lines.append(f"void light lamp 0 0 3 {' '.join(map(str, cell.luminance.ravel()))}\n")
        lines.append(polygon("lamp", cell.centre + steps @ cell.axes[:2]))
    return "".join(lines)


def read_lux(output: str) -> np.ndarray:
    if output.startswith("x,"):
        return np.loadtxt(io.StringIO(output), delimiter=",", skiprows=1, usecols=(6, 7, 8))
    return np.loadtxt(io.StringIO(output))


@dataclass
class Trial:
    bench: Bench
    scene: Path

    def __post_init__(self) -> None:
        self.sensors = write_sensors(self.bench.folder / "sensors.txt", GRID)
        self.one_sensor = self.bench.folder / "sensor.txt"
        self.one_sensor.write_text("0 0.01 0 0 -1 0\n")  # facing away from the light, so that it is no work
        halves = {seed: self.bench.cached(self.scene, f"{GRID}-{seed}.csv") for seed in (1001, 1002)}
        for seed, path in halves.items():
            if not path.exists():
                note(f"Measuring {path.name}, once")
                path.write_text(self.ours(*BY_RAYS, "--seed", seed)(self.sensors).output)
        self.converged = Converged(*(read_lux(path.read_text()) for path in halves.values()))

    def ours(self, *settings: object) -> Sensors:
        options = [*settings, "--threads", self.bench.options.threads, *self.bench.level]
        return lambda sensors: self.bench.run(self.bench.program, "measure", self.scene, *options, source=sensors)

    def rtrace(self, pieces: int) -> Sensors:
        """With that many pieces along each side of a texel."""
        (panel,) = read_scene(self.scene).lights
        assert isinstance(panel, Panel)
        folder = self.bench.folder
        cuts, size = (pieces // MOST_CUTS, 0.001) if pieces >= MOST_CUTS else (pieces, 0)
        (folder / "panel.rad").write_text(describe_panel(panel, cuts))
        radiance(self.bench, "oconv -f -i studio.oct panel.rad >lit.oct")
        command = f"{RTRACE} -n {self.bench.options.threads} -ds {size} lit.oct"
        return lambda sensors: radiance(self.bench, command, sensors)

    def time(self, label: str, effort: int, program: Sensors) -> Point:
        """The time for one sensor stands for loading, and is taken off. Short runs are repeated for their best time."""
        loading = min(program(self.one_sensor).seconds for _ in range(self.bench.options.repeats))
        runs = [program(self.sensors)]
        runs += [program(self.sensors) for _ in range(self.bench.options.repeats - 1) if runs[0].seconds < 2]
        seconds = max(min(run.seconds for run in runs) - loading, loading / 20)  # any less is lost in loading's jitter
        point = Point(effort, seconds, self.converged.error(read_lux(runs[0].output)))
        note(f"{self.scene.stem}, {label} {effort or ''}: {point.error:.3%} in {point.seconds:.3f} s")
        return point

    def race_rtrace(self) -> float:
        curve = []
        for pieces in (2**power for power in range(2, 8)):
            curve.append(self.time("rtrace", pieces, self.rtrace(pieces)))
            if curve[-1].error <= ERROR:
                return seconds_to_reach(curve, ERROR)
        sys.exit(f"{self.scene.stem}: rtrace never came within {ERROR:.1%} of the converged readings")


def radiance(bench: Bench, command: str, source: Path | None = None) -> Run:
    """Run a shell command among the scenes, with the programs that pyradiance ships."""
    package = importlib.util.find_spec("pyradiance")
    assert package and package.origin
    script = f'cd "$1" && PATH="$2/bin" RAYPATH="$2/lib" {command}'
    return bench.run("sh", "-c", script, "sh", bench.folder, Path(package.origin).parent, source=source)


def measure_sensors(bench: Bench) -> str:
    vertices, triangles = read_mesh(bench.folder / "studio.ply")
    polygons = "".join(polygon("wall", corners) for corners in vertices[triangles])  # faster than Radiance's mesh
    (bench.folder / "studio.rad").write_text("void plastic wall 0 0 5 .6 .6 .6 0 0\n" + polygons)
    radiance(bench, "oconv -f studio.rad >studio.oct")
    studio = json.loads((bench.folder / "studio.json").read_text())
    (textured,) = studio["lights"]
    lights = {"plain": {key: value for key, value in textured.items() if key != "texture"}, "textured": textured}
    rows = [["Panel", "Lightproof, s", "Its error", "rtrace, s", "Ratio"]]
    for name, light in lights.items():
        scene = bench.folder / f"{name}.json"
        scene.write_text(json.dumps(studio | {"lights": [light]}))
        trial = Trial(bench, scene)
        ours = trial.time("defaults", 0, trial.ours())
        if ours.error > ERROR:
            sys.exit(f"{name}: the default settings are {ours.error:.3%} from the converged readings")
        theirs = trial.race_rtrace()
        ratio = against(theirs / ours.seconds, TARGET)
        rows.append([name, figure(ours.seconds), f"{ours.error:.3%}", figure(theirs), ratio])
    return table(rows)
