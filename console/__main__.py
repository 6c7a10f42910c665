"""Export a scene, build it for the SH-2, run it in Mednafen, and save the screen."""

import argparse
import sys
from pathlib import Path

from console.cartridge import OBJECTS, ROOT, ConsoleError, export, make
from console.emulator import CYCLES_PER_SECOND, run

PROGRAMS = {"picture": "the ray tracer", "room": "the room of gouraud quads"}
ADVICE = "If that leaves holes, lower saturn.max_edge."


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("./dev saturn", description=__doc__)
    add = parser.add_argument
    add("scene", nargs="?", type=Path, default=ROOT / "console/room.json", help="default: console/room.json")
    add("-o", "--output", type=Path, default=ROOT / "build/saturn", metavar="DIR", help="default: build/saturn")
    add("--only", choices=PROGRAMS, help="the one program to run")
    add("--size", metavar="WxH", help="of the ray-traced picture, up to 320x224")
    add("--samples", metavar="N", help="for each of its pixels (1)")
    return parser.parse_args()


def main() -> None:
    options = read_options()
    folder = OBJECTS / "scene"
    passed_on = [f"--{name}={value}" for name in ("size", "samples") if (value := getattr(options, name))]
    print(export(ROOT / "build/lightproof", options.scene, folder, *passed_on))
    options.output.mkdir(parents=True, exist_ok=True)
    for program in [options.only] if options.only else PROGRAMS:
        print(f"Running {PROGRAMS[program]}", file=sys.stderr, flush=True)
        outcome = run(make(folder / f"{program}.ss"))
        if count := outcome.report.pop("left out", 0):
            print(f"{count} quads reach behind the camera or far off the screen, and are left out. {ADVICE}")
        picture = options.output / f"{program}.png"
        outcome.screen.save(picture)
        lines = [f"{'':44}{'Emulated cycles':>16}{'ms':>12}"]
        lines += [f"{name:44}{n:16,}{1000 * n / CYCLES_PER_SECOND:12,.2f}" for name, n in outcome.report.items()]
        picture.with_suffix(".txt").write_text("\n".join(lines) + "\n")
        print(picture, *lines, "", sep="\n", flush=True)


try:
    main()
except (ConsoleError, OSError) as error:
    sys.exit(f"./dev saturn: {error}")
except KeyboardInterrupt:
    sys.exit(130)
