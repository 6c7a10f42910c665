"""Pictures and scenes for the tests of diff and compare, and the metrics by their definitions."""

import math
import struct
import zlib
from itertools import accumulate

# A ball on a floor, under a strong light and a weak one.
YARD = {
    "camera": {"position": [0, 2, 4], "look_at": [0, 0.3, 0]},
    "image": {"width": 40, "height": 30},
    "render": {"samples": 8},
    "shapes": [
        {"type": "box", "min": [-3, -1, -3], "max": [3, 0, 3]},
        {"type": "sphere", "center": [0, 0.5, 0], "radius": 0.5},
    ],
    "lights": [
        {"type": "omni", "name": "weak", "position": [-2, 2, 1], "intensity": 1},
        {"type": "omni", "name": "strong", "position": [1, 3, 1], "intensity": 900, "color": [1, 0.7, 0.4]},
    ],
}


def pfm(width, values):
    rows = [values[start : start + 3 * width] for start in range(0, len(values), 3 * width)]
    body = b"".join(struct.pack(f"<{3 * width}f", *row) for row in reversed(rows))
    return f"PF\n{width} {len(rows)}\n-1.0\n".encode() + body


def png(width, codes, white=None, depth=8):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    layout = f">x{3 * width}{'B' if depth == 8 else 'H'}"
    rows = [struct.pack(layout, *codes[start : start + 3 * width]) for start in range(0, len(codes), 3 * width)]
    chunks = [b"IHDR" + struct.pack(">IIBBxxx", width, len(rows), depth, 2)]
    chunks += [f"tEXtlightproof:white\0{white}".encode()] if white else []
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, [*chunks, b"IDAT" + zlib.compress(b"".join(rows)), b"IEND"]))


def light_of(code):
    share = code / 255
    return share / 12.92 if share < 0.04045 else ((share + 0.055) / 1.055) ** 2.4


def metrics_of(reference, test, peak):
    errors = [(t - r) / peak for r, t in zip(reference, test, strict=True)]
    rmse = math.sqrt(sum(error**2 for error in errors) / len(errors))
    return {
        "rmse": rmse,
        "max_abs": max(map(abs, errors)),
        "bias": sum(errors) / len(errors),
        "rel_mse": sum(e**2 / ((r / peak) ** 2 + 0.01) for e, r in zip(errors, reference, strict=True)) / len(errors),
        "psnr": -20 * math.log10(rmse) if rmse else None,
    }


def read_exr(path):
    """Like read_pfm, for ZIP-packed scanlines of 32-bit B, G and R."""
    data, place, header = path.read_bytes(), 8, {}
    while data[place]:
        name, kind, _ = data[place : place + 512].split(b"\0", 2)
        place += len(name) + len(kind) + 6
        (size,) = struct.unpack_from("<i", data, place - 4)
        header[name], place = data[place : place + size], place + size
    assert header[b"compression"] == b"\3"
    width, height = (last + 1 for last in struct.unpack("<4i", header[b"dataWindow"])[2:])
    values = []
    for start in struct.unpack_from(f"<{math.ceil(height / 16)}Q", data, place + 1):
        top, size = struct.unpack_from("<2i", data, start)
        block = data[start + 8 : start + 8 + size]
        if size < 12 * width * min(16, height - top):
            sums = bytes(accumulate(zlib.decompress(block), lambda total, change: (total + change - 128) % 256))
            block = bytearray(len(sums))
            block[::2], block[1::2] = sums[: len(sums) // 2], sums[len(sums) // 2 :]
        for row in struct.iter_unpack(f"<{3 * width}f", block):
            values += [row[channel * width + x] for x in range(width) for channel in (2, 1, 0)]
    return width, height, values
