"""Runs a cartridge in Mednafen with no display."""

import gzip
import io
import os
import shutil
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from console.cartridge import OBJECTS, ConsoleError

CYCLES_PER_SECOND = 26_874_100  # of an NTSC Saturn, 320 pixels wide
SCREEN = 320, 224
SCREEN_IN_FRAME = 22, 0, 662, 448  # Mednafen films it doubled, between borders
PNG_START, PNG_END = b"\x89PNG\r\n", b"IEND\xae\x42\x60\x82"
SETTINGS = {
    "sound": 0,
    "video.driver": "softfb",
    "nothrottle": 1,
    "autosave": 1,  # saves the machine's state on leaving, and resumes from it
    "ss.region_default": "jp",
    "ss.dbg_exe_cem": "full",  # emulate the cache for instructions too, which decides most timings
    "ss.smpc.autortc": 0,
    "ss.correct_aspect": 0,
    "ss.h_overscan": 0,
    "ss.slstart": 8,
    "ss.slend": 231,
    "ss.xscale": 1,
    "ss.yscale": 1,
    "qtrecord.vcodec": "png",
    "qtrecord.w_double_threshold": 0,
    "qtrecord.h_double_threshold": 0,
}


@dataclass
class Outcome:
    report: dict[str, int]  # what the program gave to report()
    screen: Image.Image  # as the emulator put it out
    vdp1_ram: list[int]  # in words


def run_until(is_done: Callable[[], bool], cartridge: Path, home: Path, deadline: float, *options: str) -> None:
    program = shutil.which("mednafen") or "/usr/games/mednafen"
    settings = SETTINGS | {"ss.bios_jp": OBJECTS / "boot.rom"}
    words = [word for name, value in settings.items() for word in (f"-{name}", str(value))]
    environment = os.environ | {"MEDNAFEN_HOME": str(home), "SDL_VIDEODRIVER": "dummy"}
    with (home / "log").open("w") as log:
        command = [program, *words, *options, str(cartridge)]
        process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            while not is_done():
                if process.poll() is not None:
                    raise ConsoleError(f"Mednafen stopped:\n{(home / 'log').read_text()[-2000:]}")
                if time.monotonic() > deadline:
                    raise ConsoleError(f"{cartridge} did not finish in time")
                time.sleep(0.05)
        finally:
            process.terminate()
            process.wait()


def read_report(home: Path) -> list[str]:
    """Mednafen saves backup RAM three emulated seconds after the last write to it."""
    saved = b"".join(file.read_bytes()[256:] for file in home.glob("sav/*.bkr"))
    return saved.partition(b"\0")[0].decode(errors="replace").splitlines()


def read_frames(movie: Path) -> list[bytes]:
    pieces = movie.read_bytes().split(PNG_START)[1:] if movie.exists() else []
    return [PNG_START + piece.partition(PNG_END)[0] + PNG_END for piece in pieces if PNG_END in piece]


def read_vdp1_ram(home: Path) -> list[int]:
    """A saved state lists each variable as the length of its name, the name, its size and its bytes."""
    state = gzip.decompress(next(home.glob("mcs/*.mca")).read_bytes())
    size = 512 * 1024
    label = b"\x04VRAM" + struct.pack("<I", size)
    start = state.index(label, state.index(b"VDP1".ljust(32, b"\0"))) + len(label)
    return list(struct.unpack_from(f"<{size // 2}H", state, start))


def run(cartridge: Path, seconds: float = float("inf")) -> Outcome:
    """Runs the program to its end, then resumes the machine to film a few frames."""
    deadline = time.monotonic() + seconds
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        run_until(lambda: read_report(home)[-1:] in (["finished"], ["crashed"]), cartridge, home, deadline)
        *lines, ending = read_report(home)
        if ending == "crashed":
            raise ConsoleError(f"{cartridge} crashed: the SH-2 took an exception")
        movie = home / "screen.mov"
        run_until(lambda: len(read_frames(movie)) > 2, cartridge, home, deadline, "-qtrecord", str(movie))
        report = {name: int(value, 16) for name, _, value in (line.rpartition("\t") for line in lines)}
        frame = Image.open(io.BytesIO(read_frames(movie)[-1])).convert("RGB")
        return Outcome(report, frame.resize(SCREEN, Image.Resampling.NEAREST, SCREEN_IN_FRAME), read_vdp1_ram(home))
