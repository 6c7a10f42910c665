"""The plot of error against time."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from bench.peers.curves import OURS, PEERS
from bench.peers.equal_error import Race, describe

COLORS = dict(zip((OURS, *PEERS.values()), ("#d55e00", "#0072b2", "#56b4e9", "#009e73", "#555555"), strict=True))


def plot(races: list[Race], path: Path) -> None:
    rows = len({race.bounces for race in races})
    figure = Figure(figsize=(13, 3.3 * rows + 0.4), layout="constrained")
    lines = {}
    for axes, race in zip(figure.subplots(rows, len(races) // rows, squeeze=False).flat, races, strict=True):
        for name, curve in race.curves.items():
            if not curve.excuse:
                seconds, errors = zip(*((point.seconds, 100 * point.error) for point in curve.points), strict=True)
                width = 2.4 if name == OURS else 1.2
                (lines[name],) = axes.loglog(seconds, errors, "o-", color=COLORS[name], linewidth=width, markersize=3)
        lines["The error compared at"] = axes.axhline(100 * race.error, color="black", linestyle=":", linewidth=1)
        axes.set_title(f"{race.scene}, {describe(race.bounces)}", fontsize=11)
        for axis, unit in ((axes.xaxis, " s"), (axes.yaxis, "%")):
            axis.set_major_locator(LogLocator(subs=(1, 3)))
            axis.set_major_formatter("{x:g}" + unit)
            axis.set_minor_formatter(NullFormatter())
        axes.grid(color="#e8e8e8")
    names = sorted(lines, key=lambda name: name not in COLORS)
    figure.legend([lines[name] for name in names], names, loc="outside upper center", ncols=len(names), frameon=False)
    figure.supxlabel("Render time", fontsize=11)
    figure.supylabel("RMSE over the mean", fontsize=11)
    figure.savefig(path, dpi=100)
