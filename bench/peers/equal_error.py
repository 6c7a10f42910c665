"""Time to equal error, against the other renderers."""

import statistics
from dataclasses import dataclass

from bench.harness import Bench, Row, figure, note, summary, table
from bench.peers.curves import OURS, PEERS, Case, Curve
from bench.peers.error import seconds_to_reach

TARGETS = {0: (10, 3), 4: (3, 1.5)}  # by bounces: the geometric mean, and the worst scene


@dataclass
class Race:
    scene: str
    bounces: int
    error: float  # the least that any peer reached
    curves: dict[str, Curve]

    def seconds(self, name: str, whole: bool = False) -> float:
        curve = self.curves[name]
        return seconds_to_reach(curve.points, self.error) + (curve.overhead if whole else 0)

    def ratio(self, whole: bool = False) -> float:
        peers = (name for name, curve in self.curves.items() if name != OURS and not curve.excuse)
        return min(self.seconds(name, whole) for name in peers) / self.seconds(OURS, whole)

    def row(self, whole: bool) -> Row:
        cells = (
            "-"
            if curve.excuse
            else ("~" if curve.points[-1].error > self.error else "") + figure(self.seconds(name, whole))
            for name, curve in self.curves.items()
        )
        return [self.scene, f"{self.error:.2%}", *cells, f"{figure(self.ratio(whole))}x"]


def describe(bounces: int) -> str:
    return f"{bounces} bounces" if bounces else "direct light"


def log(case: Case, name: str, curve: Curve) -> Curve:
    points = (f"{point.samples}: {point.error:.2%} in {point.seconds:.3f} s" for point in curve.points)
    note(f"{case.scene.stem}, {describe(case.bounces)}, {name}  " + "  ".join([*points, curve.excuse]))
    return curve


def run_race(case: Case) -> Race:
    names = {peer: PEERS[peer] for peer in case.bench.options.peer or PEERS}
    curves = {name: log(case, name, case.peer_curve(peer)) for peer, name in names.items()}
    errors = [curve.points[-1].error for curve in curves.values() if not curve.excuse]
    if not errors:
        raise SystemExit(f"no peer rendered {case.scene.stem}")
    ours = log(case, OURS, case.own_curve(min(errors)))
    if ours.excuse:
        raise SystemExit(f"{OURS} disagrees with its own converged picture: {ours.excuse}; delete build/converged")
    return Race(case.scene.stem, case.bounces, min(errors), {OURS: ours} | curves)


def run_races(bench: Bench) -> list[Race]:
    return [
        run_race(Case(bench, bench.folder / f"{scene}.json", bounces))
        for bounces in bench.options.bounces or TARGETS
        for scene in bench.scenes
    ]


def report(races: list[Race]) -> str:
    blocks = []
    for bounces in dict.fromkeys(race.bounces for race in races):
        chosen = [race for race in races if race.bounces == bounces]
        head = ["Error", *chosen[0].curves, "Ratio"]
        whole = statistics.geometric_mean(race.ratio(whole=True) for race in chosen)
        blocks += [
            f"### {describe(bounces).capitalize()}",
            table([["Render, s", *head], *(race.row(whole=False) for race in chosen)]),
            summary([race.ratio() for race in chosen], *TARGETS[bounces]),
            table([["Whole process, s", *head], *(race.row(whole=True) for race in chosen)]),
            f"Geometric mean {figure(whole)}x.",
        ]
        scenes: dict[tuple[str, str], list[str]] = {}
        for race in chosen:
            for name, curve in race.curves.items():
                scenes.setdefault((name, curve.excuse), []).append(race.scene)
        excuses = [f"- {name} is left out of {', '.join(them)}: {why}." for (name, why), them in scenes.items() if why]
        blocks += ["\n".join(excuses)] if excuses else []
    return "\n\n".join(blocks)
