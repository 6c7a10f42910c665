"""The port as SH-2 code, against the host. `./dev console` runs these, and each check is also shown a fault."""

import csv
import json
import re
import subprocess
import unittest

from PIL import Image

from console.cartridge import OBJECTS, ROOT, ConsoleError, export, make
from console.emulator import SCREEN, run

LIGHTPROOF = ROOT / "build/lightproof"
FOLDER = OBJECTS / "tests"
ROOM, LIGHTS = ROOT / "console/room.json", ROOT / "console/lights.json"
CORNER_SAMPLES = 32
SECONDS = 600  # only so that a program that hangs ends
FIRST_TABLE = (3 + 13104 + 1) * 16  # in words, after the VDP1's commands


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def export_scene(scene, *options):
    return export(LIGHTPROOF, scene, FOLDER, f"--corner-samples={CORNER_SAMPLES}", *options)


def build(scene, target, *options):
    export_scene(scene, *options)
    return make(FOLDER / target)


def write(name, text):
    FOLDER.mkdir(parents=True, exist_ok=True)
    (FOLDER / name).write_text(text)
    return FOLDER / name


def altered_room(**changes):
    scene = json.loads(ROOM.read_text())
    scene["lights"][0] |= changes
    return write("altered.json", json.dumps(scene))


def levels(screen):
    return [code >> 3 for code in screen.tobytes()]


def host_screen(scene, *options):
    """What `--backend saturn` renders, in the middle of a black screen."""
    output_of(LIGHTPROOF, "render", scene, "-o", FOLDER / "host.png", "--backend", "saturn", *options)
    picture, screen = Image.open(FOLDER / "host.png"), Image.new("RGB", SCREEN)
    screen.paste(picture, ((SCREEN[0] - picture.width) // 2, (SCREEN[1] - picture.height) // 2))
    return levels(screen)


def count_differences(first, second):
    return sum(a != b for a, b in zip(first, second, strict=True))


class PictureTest(unittest.TestCase):
    def check(self, scene, size="80x56", samples=1):
        options = f"--size={size}", f"--samples={samples}"
        shown = levels(run(build(scene, "picture.ss", *options), SECONDS).screen)
        self.assertGreater(len(set(shown)), 8)
        self.assertEqual(count_differences(shown, host_screen(scene, *options)), 0)
        return shown

    def test_each_light_model_and_material(self):
        for name in "sun", "sky", "omni", "spot", "ies", "rect", "jo_point", "cutoff", "gates":
            with self.subTest(name):
                self.check(ROOT / f"scenes/{name}.json")

    def test_all_lights_at_once_with_several_samples(self):
        self.check(LIGHTS, "33x21", samples=3)

    def test_a_whole_screen(self):
        self.check(ROOT / "scenes/rect.json", "320x224")

    def test_a_lamp_that_is_slightly_dim_is_noticed(self):
        shown = self.check(ROOM, "40x28")
        dim = host_screen(altered_room(intensity=254), "--size=40x28", "--samples=1")
        self.assertGreater(count_differences(shown, dim), 0)


def host_entries(scene):
    options = "--gouraud", "--backend=saturn", f"--samples={CORNER_SAMPLES}"
    rows = csv.DictReader(output_of(LIGHTPROOF, "measure", scene, *options).splitlines())
    return [0x8000 | int(row["b"]) << 10 | int(row["g"]) << 5 | int(row["r"]) for row in rows]


class RoomTest(unittest.TestCase):
    def check(self, scene):
        outcome, expected = run(build(scene, "room.ss"), SECONDS), host_entries(scene)
        entries = outcome.vdp1_ram[FIRST_TABLE : FIRST_TABLE + len(expected)]
        self.assertGreater(len(set(entries)), 20)
        self.assertEqual(count_differences(entries, expected), 0)
        exported = (FOLDER / "level.c").read_text().partition(" tables[] = ")[2].partition(";")[0]
        self.assertEqual([int(entry) for entry in re.findall(r"\d+", exported)], expected)
        return entries, levels(outcome.screen)

    def test_lamps_that_flicker_and_move(self):
        entries, shown = self.check(ROOM)
        self.assertGreater(count_differences(entries, host_entries(altered_room(intensity=254))), 0)
        # The VDP1 rounds corners to pixels, and steps its own way between them.
        near = [abs(a - b) <= 1 for a, b in zip(shown, host_screen(ROOM, "--gouraud"), strict=True)]
        self.assertGreater(sum(near) / len(near), 0.9)

    def test_spheres_and_baked_light(self):
        self.check(LIGHTS)

    def test_a_level_without_lamps(self):
        self.check(ROOT / "scenes/omni.json")


def checksums(*command):
    return {name: int(sum, 16) for name, sum in (line.split("\t") for line in output_of(*command).splitlines())}


class ArithmeticTest(unittest.TestCase):
    def test_a_million_inputs_under_qemu(self):
        expected = checksums(build(LIGHTS, "arithmetic.host"))
        self.assertGreater(len(set(expected.values())), 40)
        self.assertEqual(checksums("qemu-sh4eb", make(FOLDER / "arithmetic.qemu")), expected)

    def test_fewer_on_the_saturn_with_its_divider(self):
        expected = checksums(build(LIGHTS, "arithmetic.few"))
        self.assertEqual(run(make(FOLDER / "arithmetic.ss"), SECONDS).report, expected)

    def test_one_wrong_bit_in_one_result_is_noticed(self):
        expected, faulty = checksums(build(LIGHTS, "arithmetic.few")), checksums(make(FOLDER / "arithmetic.faulty"))
        self.assertEqual([name for name in expected if expected[name] != faulty[name]], ["sp_atan2"])


def find_flaws(file):
    """The assembler marks an object with the least chip that has its instructions, and the linker keeps the most."""
    header = output_of("sh-elf-readelf", "--file-header", file)
    chip = re.search(r"Flags: +\w+, (\S+)", header)[1]
    flaws = [] if chip in ("sh", "sh1", "sh2") and "big endian" in header else [chip]
    return flaws + re.findall(r" (___\w*[sd]f\w*)$", output_of("sh-elf-nm", file), re.MULTILINE)


class ObjectTest(unittest.TestCase):
    def test_only_sh2_instructions_and_no_floats(self):
        programs = [build(ROOM, "picture.elf"), make(FOLDER / "room.elf"), make(FOLDER / "costs.elf")]
        objects = [OBJECTS / f"saturn_port/{source.stem}.o" for source in ROOT.glob("saturn_port/*.c")]
        self.assertGreater(len(objects), 15)
        for file in programs + objects:
            self.assertEqual(find_flaws(file), [], file)

    def test_a_float_and_a_later_chips_instruction_are_noticed(self):
        write("float.c", "float half(float x) { return x / 3; }\n")
        self.assertEqual(find_flaws(make(FOLDER / "float.data.o")), ["___divsf3"])
        output_of("sh-elf-as", "--big", write("shift.s", "shad r1,r0\n"), "-o", FOLDER / "shift.o")
        self.assertTrue(find_flaws(FOLDER / "shift.o"))

    def test_export_states_the_true_size(self):
        for scene in LIGHTS, ROOT / "scenes/gates.json", ROOT / "scenes/sky.json":
            stated = int(re.search(r"work RAM +(\d+)", export_scene(scene))[1])
            sizes = output_of("sh-elf-size", "--totals", make(FOLDER / "scene.data.o"), make(FOLDER / "level.data.o"))
            self.assertAlmostEqual(int(sizes.split()[-3]), stated, delta=32)  # the padding between arrays varies

    def test_a_crash_is_reported(self):
        write("crash.c", 'void run_program(void) { __asm__(".word 0xFFFF"); }\n')
        with self.assertRaisesRegex(ConsoleError, "crashed"):
            run(make(FOLDER / "crash.ss"), SECONDS)
