"""The port's cycles on an emulated Saturn. They are the same on any host."""

from bench.harness import ROOT, Bench, Row, table
from console.cartridge import OBJECTS, export, make
from console.emulator import CYCLES_PER_SECOND, run

TARGETS = {
    "Moving a point light": 200,
    "Changing its intensity by an eighth": 40,
    "Changing it between none and full": 40,
}


def judge(name: str, cycles: int) -> str:
    if name not in TARGETS:
        return f"{cycles:,}"
    return f"**{cycles:,}** (target {TARGETS[name]}: {'met' if cycles <= TARGETS[name] else 'not met'})"


def measure_console(bench: Bench) -> str:
    folder = OBJECTS / "bench"
    export(bench.program, ROOT / "console/lights.json", folder, "--size", "80x56")
    groups: dict[str, dict[str, int]] = {}
    for line, cycles in run(make(folder / "costs.ss")).report.items():
        group, name = line.split(": ", 1)
        groups.setdefault(group, {})[name] = cycles
    gouraud: list[Row] = [["Gouraud library", "Cycles a quad's corner", "Cycles a shared point"]]
    gouraud += [
        [name, judge(name, cycles), judge(name, groups["point"][name])] for name, cycles in groups["corner"].items()
    ]
    lights: list[Row] = [["Ray-traced light", "Cycles a sample", "With its shadow ray"]]
    lights += [[name, f"{cycles:,}", f"{groups['shadowed'][name]:,}"] for name, cycles in groups["unshadowed"].items()]
    routines: list[Row] = [["Routine", "Cycles a call, with the loop"]]
    routines += [[name, f"{cycles:,}"] for name, cycles in groups["arithmetic"].items()]
    clock = f"*Emulated cycles, in Mednafen. A Saturn has {CYCLES_PER_SECOND // 60:,} in a frame, on each CPU.*"
    return "\n\n".join([table(gouraud), table(lights), table(routines), clock])
