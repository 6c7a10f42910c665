#!/usr/bin/env python3
"""Runs each command of docs/findings.md, and remakes the picture and the table that follow it. Needs Pillow."""

import argparse
import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs/findings.md"
GAP = 4
# A command, and all that follows it up to the next heading.
FINDING = re.compile(r"^    lightproof (compare scenes/findings/(\w+)\.json .*)\n(?:(?!#).*\n)*", re.MULTILINE)


def draw(folder: Path, target: Path) -> None:
    panels = [Image.open(folder / f"{name}.png") for name in ("reference", "test", "diff")]
    strip = Image.new("RGB", (sum(panel.width + GAP for panel in panels) - GAP, panels[-1].height), "#18181b")
    left = 0
    for panel in panels:
        strip.paste(panel, (left, 0))
        left += panel.width + GAP
    strip.save(target, optimize=True)


def describe(error: dict[str, Any]) -> str:
    if error["within_noise"]:
        return "within noise"
    return f"{100 * error['relative']:.3g}%" if error["relative"] >= 1e-5 else "under 0.001%"


def tabulate(report: dict[str, Any]) -> str:
    unit = "steps" if "gouraud" in report else "× white"
    lines = ["| Light | Shadowed | Unshadowed | Worst | Reference's noise |", "|---" * 5 + "|"]
    for light in report["lights"]:
        errors = [describe(light[key]) for key in ("shadowed", "unshadowed")]
        noise = f"{light['noise']:.2g} {unit}" if light["noise"] else "none"
        lines.append(
            f"| {' | '.join([light['name'], *errors])} | {light['shadowed']['max_abs']:.3g} {unit} | {noise} |"
        )
    return "\n".join(lines)


def remake(program: Path, finding: re.Match[str]) -> str:
    command, name = finding.groups()
    picture = f"images/findings/{name}.png"
    with tempfile.TemporaryDirectory() as folder:
        words = [folder if word == "report" else word for word in command.split()]
        report = json.loads(subprocess.check_output([program, *words, "--json"], cwd=ROOT))
        draw(Path(folder), PAGE.parent / picture)
    caption = "The reference, the real-time model and their difference"
    return f"    lightproof {command}\n\n![{caption}]({picture})\n\n{tabulate(report)}\n\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="such as build/lightproof")
    program = parser.parse_args().program.resolve()
    (PAGE.parent / "images/findings").mkdir(exist_ok=True)
    page = FINDING.sub(lambda finding: remake(program, finding), PAGE.read_text(encoding="utf-8"))
    PAGE.write_text(page.rstrip() + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
