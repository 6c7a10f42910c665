"""From a scene to a cartridge."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
OBJECTS = ROOT / "build/console"  # as in the Makefile


class ConsoleError(Exception):
    pass


def export(lightproof: Path, scene: Path, folder: Path, *options: str) -> str:
    """Returns what it printed."""
    command = [str(lightproof), "export", "-o", str(folder), *options, "--", str(scene)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise ConsoleError(done.stderr.strip())
    return done.stderr + done.stdout


def make(target: Path) -> Path:
    """Builds a file under OBJECTS. It is named from the root, since make cannot take a space in a path."""
    command = ["make", "--silent", f"--jobs={os.cpu_count()}", "-f", "console/Makefile", str(target.relative_to(ROOT))]
    if subprocess.run(command, cwd=ROOT, check=False).returncode:
        raise ConsoleError(f"{target} did not build")
    return target
