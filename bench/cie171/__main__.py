"""Run the cases of CIE 171:2006, and write the table in docs/validation.md. Exits with 1 if an error is past 0.1%.

A run with any option only prints the table.
"""

import argparse
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from bench.cie171 import with_lightproof, with_mitsuba, with_radiance
from bench.cie171.cases import CASES, Case, Result
from bench.harness import ROOT, Row, note, table, write_part

PEERS = {"Radiance": with_radiance.run_case, "Mitsuba": with_mitsuba.run_case}


def worst(case: Case, results: list[Result], standards: list[float]) -> tuple[int, str]:
    """The reading that is furthest from its standard, and by how much."""
    scales = [case.scale(reading) for reading in case.readings]
    gaps = [
        (result.value - standard) / scale for result, standard, scale in zip(results, standards, scales, strict=True)
    ]
    index = max(range(len(gaps)), key=lambda i: abs(gaps[i]))
    return index, f"{100 * gaps[index]:+.3f} ± {100 * results[index].noise / scales[index]:.3f}"


def run_case(case: Case, options: argparse.Namespace, folder: Path) -> tuple[Row, bool]:
    note(case.name)
    ours = with_lightproof.run_case(options.program, case, folder, options.seed)
    passes = with_lightproof.is_within_limit(case, ours)
    index, error = worst(case, ours, [reading.exact for reading in case.readings])
    values = [f"{value:,.3f} {case.unit}" for value in (case.readings[index].exact, ours[index].value)]
    row = [case.name, str(len(ours)), *values, f"**{error}**" + ("" if passes else ", past the limit")]
    standards = [result.value for result in ours]
    return row + [worst(case, PEERS[name](case, folder), standards)[1] for name in options.peer or PEERS], passes


def main() -> None:
    parser = argparse.ArgumentParser("./dev validate", description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/lightproof")
    parser.add_argument("--only", default="", help="the cases whose names hold this")
    parser.add_argument("--peer", action="append", choices=PEERS, help="only this; repeatable")
    parser.add_argument("--seed", type=int, default=0, help="Lightproof's")
    options = parser.parse_args()
    cases = [case for case in CASES if options.only in case.name]
    if not cases:
        parser.error(f"no case's name holds {options.only!r}")
    with tempfile.TemporaryDirectory() as folder:
        rows, passes = zip(*(run_case(case, options, Path(folder)) for case in cases), strict=True)
    head = ["Case", "Readings", "Closed form", "Lightproof", "Error, %"]
    head += [f"{name} against it, %" for name in options.peer or PEERS]
    text = (
        f"{table([head, *rows])}\n\n*Radiance from pyradiance {version('pyradiance')}; Mitsuba {version('mitsuba')}.*"
    )
    print(text)
    if len(sys.argv) == 1:
        write_part(ROOT / "docs/validation.md", "cie171", text)
    sys.exit(0 if all(passes) else 1)


main()
