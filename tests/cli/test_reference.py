"""Holds the renderer and the port to the pictures in reference/."""

import json
import math
import statistics

from harness import ROOT, ProgramTest, read_pfm

SCENES = sorted((ROOT / "scenes").glob("*.json"))
WIDTH, HEIGHT, BLOCK_WIDTH, BLOCK_HEIGHT = 64, 44, 16, 11
SIZE = ("--size", f"{WIDTH}x{HEIGHT}")
SEEDS, SAMPLES, REFERENCE_SAMPLES = 16, 16, 16384
# Student's t with 15 degrees of freedom passes this once in 240,000 tries, and there are 612.
MOST_DEVIATIONS = 7
ROUNDING = 1e-4


def block_sums(path):
    """Of each channel, over each block and then over the whole picture."""
    blocks, whole = {}, [0.0] * 3
    for place, value in enumerate(read_pfm(path)[2]):
        pixel, channel = divmod(place, 3)
        key = (pixel // WIDTH // BLOCK_HEIGHT, pixel % WIDTH // BLOCK_WIDTH, channel)
        blocks[key] = blocks.get(key, 0) + value
        whole[channel] += value
    return [*blocks.values(), *whole]


def worst_deviation(renders, expected):
    """In standard errors. The reference's own noise is at most a render's, scaled to its samples."""
    deviations = []
    for values, truth in zip(zip(*renders, strict=True), expected, strict=True):
        error = statistics.stdev(values) * math.sqrt(1 / SEEDS + SAMPLES / REFERENCE_SAMPLES)
        deviations.append(abs(statistics.fmean(values) - truth) / (error + ROUNDING * truth + 1e-30))
    return max(deviations)


class ReferenceTest(ProgramTest):
    def test_the_renderer_agrees_within_its_noise(self):
        self.assertGreater(len(SCENES), 8)
        for scene in SCENES:
            with self.subTest(scene.stem):
                renders = []
                for seed in range(1, SEEDS + 1):
                    self.run_program("render", scene, "-o", "a.pfm", *SIZE, "--samples", SAMPLES, "--seed", seed)
                    renders.append(block_sums(self.folder / "a.pfm"))
                expected = block_sums(ROOT / "reference" / f"{scene.stem}.pfm")
                self.assertLess(worst_deviation(renders, expected), MOST_DEVIATIONS)
                self.assertGreater(worst_deviation(renders, [1.02 * value for value in expected]), MOST_DEVIATIONS)

    def test_the_port_agrees_within_its_stated_error(self):
        references = sorted((ROOT / "reference").glob("*.direct.pfm"))
        self.assertGreater(len(references), 7)
        for reference in references:
            with self.subTest(reference.name):
                scene = ROOT / "scenes" / reference.name.replace(".direct.pfm", ".json")
                white = json.loads(scene.read_text())["image"]["white"]
                done = self.run_program("render", scene, "-o", "a.pfm", *SIZE, "--samples", 64, "--backend", "saturn")
                self.assertNotIn("warning", done.stderr)
                self.run_program(
                    "diff", reference, "a.pfm", "--white", white, "--fail-above", f"rmse={10 ** (-55 / 20)}"
                )
