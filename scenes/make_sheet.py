#!/usr/bin/env python3
"""Renders the small scenes onto one labelled contact sheet. Needs Pillow."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

SCENES = Path(__file__).resolve().parent
NAMES = ("sun", "sky", "omni", "spot", "ies", "rect", "jo_point", "cutoff", "materials")
COLUMNS, WIDTH, HEIGHT, GAP, CAPTION = 3, 320, 224, 8, 26


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="such as build/lightproof")
    parser.add_argument("output", help="the PNG to write")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="passed on to the render command")
    arguments = parser.parse_args()

    cell_width, cell_height = WIDTH + GAP, HEIGHT + CAPTION
    sheet = Image.new("RGB", (GAP + COLUMNS * cell_width, GAP + len(NAMES) // COLUMNS * cell_height), "#18181b")
    with tempfile.TemporaryDirectory() as folder:
        for index, name in enumerate(NAMES):
            picture = Path(folder, f"{name}.png")
            command = [arguments.program, "render", SCENES / f"{name}.json", "-o", picture]
            subprocess.run([*command, "--size", f"{WIDTH}x{HEIGHT}", *arguments.options], check=True)
            left, top = GAP + index % COLUMNS * cell_width, GAP + index // COLUMNS * cell_height
            sheet.paste(Image.open(picture), (left, top))
            ImageDraw.Draw(sheet).text((left, top + HEIGHT + 3), f"{name}.json", "#d4d4d8", ImageFont.load_default(14))
    sheet.save(arguments.output, optimize=True)


if __name__ == "__main__":
    main()
