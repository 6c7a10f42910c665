"""Fit linearly transformed cosines to the GGX lobe, and write ltc_table.h beside this file. `./dev ltc` runs it.

Each cell minimises the share of the lobe's light that the fit puts in the wrong directions (their total variation
distance), which bounds the error under any even light. ltc.c describes the table's axes and columns.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]

SIDE = 24
LEAST_ROUGHNESS = 0.03
LEAST_COSINE = 1e-4
STEPS, FIRST_RATE, LAST_RATE, NUDGE = 200, 0.1, 0.002, 0.01


@dataclass
class Lobes:
    """Weighted directions from the lobes of one roughness. A row is one view; x, y and z are in its mirror frame."""

    alpha: float
    cosine: Array  # of the view
    x: Array
    y: Array
    z: Array
    value: Array  # 1/sr: D V cos
    weight: Array  # sums to the albedo
    grazing: Array  # (1 - v.h)^5


def sample_lobes(alpha: float, count: int) -> Lobes:
    """Reflect off the facets that the viewer sees, which lie evenly on a spherical cap once they are stretched."""
    place = np.linspace(0, 1, SIDE)[:, None] ** 2
    cosine = np.maximum(place / np.hypot(place, 1 - place), LEAST_COSINE)
    sine = np.sqrt(1 - cosine**2)
    view_root = np.hypot(alpha * sine, cosine)
    number = np.arange(count) + 0.5
    height = 1 - number / count * (1 + cosine / view_root)
    turn = np.pi * (number * (np.sqrt(5) - 1) / 2 % 1)  # the other half turn mirrors this one
    ring = np.sqrt(1 - height**2)
    across = alpha * (ring * np.cos(turn) + alpha * sine / view_root), alpha * ring * np.sin(turn)
    facet = np.stack([*across, height + cosine / view_root])
    facet /= np.linalg.norm(facet, axis=0)
    facing = sine * facet[0] + cosine * facet[2]
    x, y, z = 2 * facing * facet[0] - sine, 2 * facing * facet[1], 2 * facing * facet[2] - cosine

    facets = (alpha / (alpha**2 + (1 - alpha**2) * (facet[0] ** 2 + facet[1] ** 2))) ** 2 / np.pi
    above = np.maximum(z, 0)
    unmasked = 0.5 * above / (above * view_root + cosine * np.sqrt(alpha**2 + (1 - alpha**2) * z**2))
    weight = unmasked * 2 * (cosine + view_root) / count
    columns = cosine, cosine * x + sine * z, y, cosine * z - sine * x, facets * unmasked, weight, (1 - facing) ** 5
    return Lobes(alpha, *(column.astype(np.float32) for column in columns))


def misplaced(lobes: Lobes, shape: Array) -> Array:
    """For each view, the total variation distance from the lobe to the cosine that `shape` transforms."""
    log_along, log_across, shift, tilt = shape[..., None]
    along, across = np.exp(log_along) / lobes.alpha, np.exp(log_across) / (lobes.alpha * (lobes.cosine + lobes.alpha))
    x, y, z = along * lobes.x + shift * lobes.z, across * lobes.y, lobes.z + tilt * lobes.x
    fit = np.maximum(z, 0) / (x * x + y * y + z * z) ** 2 * (across * np.abs(along - shift * tilt) / np.pi)
    albedo = lobes.weight.sum(axis=1, keepdims=True)
    covered = np.minimum(fit * albedo / (lobes.value + 1e-30), 1)
    return np.asarray(1 - (covered * lobes.weight / albedo).sum(axis=1))


def fit(lobes: Lobes, shape: Array) -> Array:
    """Adam's descent, on central differences."""
    nudges = NUDGE * np.eye(4, dtype=np.float32)[..., None]
    mean, square = np.zeros_like(shape), np.zeros_like(shape)
    for step, rate in enumerate(np.geomspace(FIRST_RATE, LAST_RATE, STEPS).tolist(), 1):
        slope = np.stack([misplaced(lobes, shape + nudge) - misplaced(lobes, shape - nudge) for nudge in nudges])
        mean, square = 0.8 * mean + 0.2 * slope, 0.99 * square + 0.01 * slope**2
        shape = shape - rate * mean / (1 - 0.8**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
    shape[:, -1] = [shape[0, -1], shape[0, -1] + np.log(1 + lobes.alpha), 0, 0]  # head on, the lobe is round
    return shape


def main() -> None:
    lines = [
        "/* Written by fit_ltc.py; `./dev ltc` makes it again. */",
        "#pragma once\n",
        f"#define LP_LTC_SIDE {SIDE}",
        f"#define LP_LTC_LEAST_ROUGHNESS {LEAST_ROUGHNESS}F\n",
        "// clang-format off",
        "static const float LP_LTC_TABLE[LP_LTC_SIDE * LP_LTC_SIDE * 6] = {",
    ]
    shape: Array = np.tile(np.array([[np.log(0.5)], [np.log(0.5)], [0], [0]], np.float32), SIDE)
    for roughness in (np.linspace(np.sqrt(LEAST_ROUGHNESS), 1, SIDE) ** 2).tolist():
        shape = fit(sample_lobes(roughness**2, 4096), shape)  # from the last row, so that neighbours blend well
        fine = sample_lobes(roughness**2, 1 << 16)
        albedo = fine.weight.sum(axis=1)
        cells = np.stack([*np.exp(shape[:2]), *shape[2:], albedo, (fine.weight * fine.grazing).sum(axis=1) / albedo], 1)
        texts = ["".join(f"{value:.4f}F," for value in cell) for cell in cells]
        lines += [f"/* roughness {roughness:.3f} */", *map(" ".join, zip(texts[::2], texts[1::2], strict=True))]
        error = misplaced(fine, shape)
        print(f"roughness {roughness:.3f}: misplaced {np.median(error):.1%} at the median, {error.max():.1%} at worst")
    Path(__file__).with_name("ltc_table.h").write_text("\n".join([*lines, "};", "// clang-format on", ""]))


main()
