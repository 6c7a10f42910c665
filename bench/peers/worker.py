"""The process in which a peer loads a scene once, and renders it at more and more samples."""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bench.peers.scene import Scene, read_scene

CLOCKS = {"wall": time.monotonic, "cpu": time.process_time}
MOST_SAMPLES = 64  # what the scenes ask for


@dataclass
class Job:
    scene: str  # path
    bounces: int
    threads: int
    clock: str
    budget: float  # seconds that one render may be expected to take
    changes: dict[str, Any]  # to the peer's settings
    folder: str  # for the results

    def now(self) -> float:
        return CLOCKS[self.clock]()

    def pick(self, **by_scene: int) -> int:
        return by_scene[Path(self.scene).stem]

    def as_argument(self) -> str:
        return json.dumps(asdict(self))


# From a sample count to the picture (rows from the bottom, columns, RGB) and the seconds of rendering alone.
Render = Callable[[int], tuple[np.ndarray, float]]


def serve(prepare: Callable[[Job, Scene], Render]) -> None:
    job = Job(**json.loads(sys.argv[-1]))
    render = prepare(job, read_scene(Path(job.scene)))
    samples, seconds, ready = 1, {}, 0.0
    while True:
        picture, seconds[samples] = render(samples)
        np.save(Path(job.folder) / f"{samples}.npy", picture)
        # The clock as it would stand at the end of a process that made one picture in no time.
        ready = ready or job.now() - seconds[samples]
        if samples < MOST_SAMPLES and 4 * seconds[samples] <= job.budget:
            samples *= 4  # the samplers are at their best on powers of four
        elif samples == 1:
            samples = 2  # a curve needs two points
        else:
            break
    (Path(job.folder) / "times.json").write_text(json.dumps({"ready": ready, "seconds": list(seconds.items())}))
