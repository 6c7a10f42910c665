"""Measure one renderer's error against time on one scene."""

import importlib.util
import json
import shutil
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from bench.harness import ROOT, Bench, note
from bench.peers.error import Converged, Point, stall
from bench.peers.worker import Job

OURS = "Lightproof"
PEERS = {"ospray": "OSPRay", "mitsuba": "Mitsuba, scalar", "mitsuba-llvm": "Mitsuba, LLVM", "cycles": "Cycles"}
CONVERGED_SAMPLES = 256  # in each half
MOST_OWN_SAMPLES = 4096


@dataclass
class Curve:
    points: list[Point] = field(default_factory=list)
    overhead: float = 0  # seconds that a process adds to the render: starting, loading, compiling and saving
    excuse: str = ""  # why it has no time to compare


def read_pfm(path: Path) -> np.ndarray:
    _, size, _, body = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(body, "<f4").reshape(height, width, 3).astype(float)


@dataclass
class Case:
    bench: Bench
    scene: Path
    bounces: int

    def render(self, picture: Path, samples: int, seed: int) -> tuple[float, float]:
        """Our seconds of rendering, and of the whole process."""
        options = ["--samples", samples, "--bounces", self.bounces, "--threads", self.bench.options.threads]
        seconds, run = self.bench.render(self.scene, picture, *options, "--seed", seed)
        return seconds, run.seconds

    @cached_property
    def converged(self) -> Converged:
        halves = {seed: self.bench.cached(self.scene, f"{self.bounces}-{seed}.pfm") for seed in (1001, 1002)}
        for seed, path in halves.items():
            if not path.exists():
                note(f"Rendering {path.name}, once")
                self.render(path, CONVERGED_SAMPLES, seed)
        return Converged(*map(read_pfm, halves.values()))

    def own_curve(self, error: float) -> Curve:
        """From one sample until it is past that error, and long enough to plot."""
        curve, overheads, samples = Curve(), [], 1
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "picture.pfm"
            while samples <= 16 or (curve.points[-1].error > error and samples <= MOST_OWN_SAMPLES):
                seconds, whole = self.render(path, samples, 0)
                picture = read_pfm(path)
                curve.points.append(Point(samples, seconds, self.converged.error(picture)))
                overheads.append(whole - seconds)
                samples *= 2
        curve.overhead = statistics.median(overheads)
        curve.excuse = self.converged.disagreement(picture)
        return curve

    def peer_curve(self, peer: str) -> Curve:
        options = self.bench.options
        if not (command := peer_command(peer, options.build / "ospray")):
            return Curve(excuse="it is not installed")
        if peer == "mitsuba" and "ies" in json.loads(self.scene.read_text())["lights"][0]:
            return Curve(excuse="it has no photometric light, and would call one written in Python for every ray")
        curve, converged = Curve(), self.converged
        with tempfile.TemporaryDirectory() as folder:
            limits = options.threads, options.clock, options.budget
            job = Job(str(self.scene), self.bounces, *limits, options.set, folder)
            start = time.monotonic() if options.clock == "wall" else 0
            self.bench.run(*command, job.as_argument())
            times = json.loads((Path(folder) / "times.json").read_text())
            for samples, seconds in times["seconds"]:
                picture = np.load(Path(folder) / f"{samples}.npy")
                curve.points.append(Point(samples, seconds, converged.error(picture)))
        curve.overhead = times["ready"] - start
        curve.excuse = converged.disagreement(picture) or stall(curve.points)
        return curve


def peer_command(peer: str, libraries: Path) -> list[str] | None:
    if peer == "ospray":
        command = ["env", f"LD_LIBRARY_PATH={libraries}/lib", sys.executable, "-m", "bench.peers.with_ospray"]
        return command if (libraries / "lib/libospray.so").exists() else None
    if peer == "cycles":
        start = f"import sys, runpy; sys.path.append({str(ROOT)!r}); "
        script = start + "runpy.run_module('bench.peers.with_cycles', run_name='__main__')"
        command = ["blender", "--background", "--python-exit-code", "1", "--python-expr", script, "--"]
        return command if shutil.which("blender") else None
    variant = "llvm_ad_rgb" if peer == "mitsuba-llvm" else "scalar_rgb"
    return [sys.executable, "-m", "bench.peers.with_mitsuba", variant] if importlib.util.find_spec("mitsuba") else None
