"""A picture's error, whether it is only noise, and the time that a renderer needs to reach a given error."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

BLOCK = 20  # pixels a side
MEAN_TOLERANCE = 0.003  # the slack for ray offsets and the like, as a share of the mean
BLOCK_TOLERANCE = 0.005
SLOWEST_FALL = -0.35  # the error's exponent in the samples: -0.5 or steeper for noise, 0 for bias


@dataclass
class Point:
    samples: float
    seconds: float
    error: float


@dataclass
class Converged:
    """Two independent estimates of the true values. Their noise cancels from the product of a test's differences."""

    first: np.ndarray
    second: np.ndarray

    def residual(self, test: np.ndarray) -> np.ndarray:
        both = (self.first + self.second) / 2
        return np.asarray((test - both) / both.mean())

    def error(self, test: np.ndarray) -> float:
        """RMSE over the mean."""
        resolution = np.mean((self.first - self.second) ** 2) / 100  # below this, the estimate is chance
        square = max(np.mean((test - self.first) * (test - self.second)), resolution)
        return math.sqrt(square) / float(np.mean(self.first + self.second) / 2)

    def disagreement(self, picture: np.ndarray) -> str:
        """Why a picture is not this one plus noise; empty if it is."""
        residual = self.residual(picture).mean(2)
        rows, columns = (size // BLOCK for size in residual.shape)
        blocks = residual[: rows * BLOCK, : columns * BLOCK].reshape(rows, BLOCK, columns, BLOCK).mean((1, 3))
        noise = math.sqrt(np.mean(residual**2))
        if abs(residual.mean()) > MEAN_TOLERANCE + 4 * noise / math.sqrt(residual.size):
            return f"its mean is off by {residual.mean():+.2%}"
        if (block_error := math.sqrt(np.mean(blocks**2))) > BLOCK_TOLERANCE + 1.5 * noise / BLOCK:
            return f"its blocks are off by {block_error:.2%}"
        return ""


def stall(curve: list[Point]) -> str:
    """A complaint, if the error has stopped falling: that shows a bias too fine for blocks, such as another filter."""
    before, last = curve[-2:]
    fall = math.log(last.error / before.error) / math.log(last.samples / before.samples)
    return f"its error stalls at {last.error:.2%}" if fall > SLOWEST_FALL else ""


def seconds_to_reach(curve: list[Point], error: float) -> float:
    """Interpolated on logarithmic axes. A curve whose first point is good enough is charged all of that point's time.

    One that ends too soon is extended at its last slope, or at that of independent samples if that is faster.
    """
    if curve[0].error <= error:
        return curve[0].seconds
    for before, after in pairwise(curve):
        if after.error <= error:
            share = math.log(before.error / error) / math.log(before.error / after.error)
            return before.seconds * math.pow(after.seconds / before.seconds, share)
    before, last = curve[-2:]
    slope = math.log(before.error / last.error) / math.log(last.seconds / before.seconds)
    return last.seconds * math.pow(last.error / error, 1 / min(max(slope, 0.5), 1))
