"""What `export` writes is compiled for the host here. tests/console/ runs it on the SH-2."""

import os
import re
import subprocess

from harness import ROOT, ProgramTest, read_png

DRAW = r"""
#include <stdio.h>
#include "saturn_port/exported.h"
int main(void) {
    const sp_scene *scene = &sp_exported.scene;
    for (int i = 0; i < scene->camera.width * scene->camera.height; i++) {
        const unsigned color = sp_draw_pixel(scene, &sp_exported.screen, i % scene->camera.width,
                                             i / scene->camera.width, &(sp_overflows){{0}});
        printf("%u %u %u ", color & 31, color >> 5 & 31, color >> 10 & 31);
    }
    printf("\n%s", scene->light_count ? sp_exported.light_names[0] : "");
}
"""
FLOOR = {"type": "box", "min": [-1, -0.1, -1], "max": [1, 0, 1]}
CAMERA = {"position": [0, 2, 3], "look_at": [0, 0, 0]}
LAMP = {"type": "omni", "position": [0, 1, 0], "intensity": 10}


class ExportTest(ProgramTest):
    def draw(self, scene, *options):
        """The levels that the exported data gives, and the name of its first light."""
        self.run_program("export", scene, "-o", "data", "--corner-samples", 1, *options)
        sources = [self.write("draw.c", DRAW), *(self.folder / "data").glob("*.c"), os.environ["SATURN_PORT"]]
        flags = ["-std=c11", "-pedantic", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}", *os.environ["CFLAGS"].split()]
        subprocess.run([os.environ["CC"], *flags, *sources, "-o", "draw"], cwd=self.folder, check=True)
        levels, name = subprocess.check_output(self.folder / "draw").split(b"\n", 1)
        return [int(level) for level in levels.split()], name.decode()

    def test_the_data_draws_what_the_back_end_does(self):
        for name, samples in ("ies", 1), ("rect", 3), ("sky", 1), ("sun", 1), ("cutoff", 1), ("jo_point", 2):
            with self.subTest(name):
                scene, options = ROOT / f"scenes/{name}.json", ("--size", "40x28", "--samples", samples, "--seed", 7)
                self.run_program("render", scene, "-o", "host.png", "--backend", "saturn", *options)
                expected = [code >> 3 for code in read_png(self.folder / "host.png")[2]]
                self.assertGreater(len(set(expected)), 8)
                self.assertEqual(self.draw(scene, *options)[0], expected)

    def test_names_stay_text(self):
        name = '"}; */ ??/ \\ %s #error é7'
        scene = {"camera": CAMERA, "materials": {name: {"type": "diffuse"}}, "lights": [LAMP | {"name": name}]}
        scene["shapes"] = [FLOOR | {"material": name}]
        self.assertEqual(self.draw(self.write("a.json", scene), "--size", "2x2")[1], name)

    def test_a_scene_may_lack_lights(self):
        scene = self.write("a.json", {"camera": CAMERA, "shapes": [FLOOR]})
        self.assertEqual(self.draw(scene, "--size", "1x1")[0], [0] * 3)

    def test_the_help_states_the_samples_that_a_corner_takes(self):
        stated = int(re.search(r"--corner-samples[^(]*\((\d+)\)", self.run_program("export", "--help").stdout)[1])
        scene = {"camera": CAMERA, "image": {"white": 1}, "saturn": {"max_edge": 1}, "shapes": [FLOOR]}
        scene["shapes"] += [{"type": "sphere", "center": [0, 0.5, 0], "radius": 0.4}]
        self.write("a.json", scene | {"lights": [{"type": "sky", "luminance": 1.9}]})
        levels = []
        for options in (), ("--corner-samples", stated), ("--corner-samples", stated // 2):
            self.run_program("export", "a.json", "-o", "data", "--size", "1x1", *options)
            levels.append((self.folder / "data/level.c").read_text())
        self.assertEqual([level == levels[0] for level in levels], [True, True, False])

    def test_the_picture_shrinks_to_the_screen(self):
        scene = {"camera": CAMERA, "shapes": [FLOOR], "lights": [LAMP], "image": {"width": 1280, "height": 720}}
        self.write("a.json", scene)
        self.assertIn(": 320x180, 1 sample, 6 quads\n", self.run_program("export", "a.json", "-o", "data").stdout)
        self.assert_refused("the Saturn's screen is 320x224", "export", "a.json", "-o", "data", "--size", "321x10")

    def test_a_scene_that_does_not_fit_is_refused_with_the_numbers(self):
        self.write("big.pfm", b"PF\n512 512\n-1\n" + b"\0\0\0\x3f" * 3 * 512 * 512)
        scene = {"camera": CAMERA, "materials": {"m": {"type": "diffuse", "texture": "big.pfm"}}, "lights": [LAMP]}
        self.write("a.json", scene | {"shapes": [FLOOR | {"material": "m"}]})
        message = self.run_program("export", "a.json", "-o", "data", status=2).stderr
        numbers = re.search(r"needs over (\d+) bytes .* has (\d+) .*; (\d+) of them are for the textures", message)
        needed, available, textures = map(int, numbers.groups())
        self.assertEqual((available, textures), (896 * 1024, 512 * 512 * 6 + 12))
        self.assertGreater(needed, textures)
        self.assertEqual(self.files(), ["a.json", "big.pfm"])

    def test_a_level_that_is_cut_too_finely_is_refused_with_the_numbers(self):
        floor = {"type": "polygon", "points": [[0, 0, 0], [0, 0, 1], [1, 0, 1], [1, 0, 0]]}
        for side, message in (
            (128, "16384 quads need 655488 bytes of the VDP1's RAM, which has 524288"),
            (112, "work RAM"),
        ):
            self.write(
                "a.json", {"camera": CAMERA, "shapes": [floor], "lights": [LAMP], "saturn": {"max_edge": 1.001 / side}}
            )
            self.assert_refused(message, "export", "a.json", "-o", "data")
