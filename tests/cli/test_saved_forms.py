"""Files as other editors, systems and locales save them give the known answer, or a message that names the cause."""

import json
import os
import subprocess

from harness import ProgramTest

# 100 cd from 2.5 m gives 16 lux. An OBJ shades the second point, and a Radiance polygon the third.
SCENE = {
    "up": "z",
    "include": ["shade.rad"],
    "shapes": [{"type": "mesh", "file": "shade.obj"}],
    "lights": [
        {"type": "omni", "position": [0, 0, 2.5], "ies": "lamp.ies", "scale": 0.25},
        {"type": "omni", "position": [0, 0, 2.5], "ies": "lamp.ldt", "scale": 0.75},
    ],
}
EULUMDAT = ["Café", 1, 1, 1, 0, 2, 90, *[""] * 16, 0.5, 0, 1, 1, "LED", 1000, 0, 0, 0, *[0] * 10, 0, 0, 90, 200, 200]
FILES = {
    "scene.json": json.dumps(SCENE, indent=1),
    "lamp.ies": "IESNA:LM-63-2002\n[MANUFAC] Café\nTILT=NONE\n1 -1 0.5 2 1 1 2 0 0 0\n1 1 10\n0 90\n0\n200 200\n",
    "lamp.ldt": "".join(f"{field}\n" for field in EULUMDAT),
    "shade.obj": "mtllib shade.mtl\nusemtl grey\nv 0.5 -1 1\nv 0.5 1 1\nv 9 0 1\nf 1 2 3\n",
    "shade.mtl": "# Café\nnewmtl grey\nKd 0.5 0.5 0.5\n",
    "shade.rad": "# Café\nvoid brightfunc a 2 half shade.cal 0 0\na plastic b 0 0 5 .5 .5 .5 0 0\n"
    "b polygon c 0 0 9\n-.5 -1 1\n-.5 1 1\n-9 0 1\n",
    "shade.cal": "{ Café }\nhalf = 0.5;\n",
    "points.csv": "x,y,z,dx,dy,dz\n0,0,0,0,0,1\n2.5,0,0,0,0,1\n-2.5,0,0,0,0,1\n",
}


class SavedFormsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.save(FILES)

    def save(self, files, encoding="utf-8", line_end="\n"):
        for name, text in files.items():
            self.write(name, text.replace("\n", line_end).encode(encoding))

    def assert_known_answer(self, scene="scene.json", points="points.csv", **options):
        lines = self.run_program("measure", scene, points, "--bounces", 0, **options).stdout.splitlines()
        rows = [[float(cell) for cell in line.split(",")] for line in lines[1:]]
        self.assertEqual([(row[0], round(row[9], 3)) for row in rows], [(0, 16), (2.5, 0), (-2.5, 0)])

    def test_byte_order_marks_code_pages_and_line_ends(self):
        for encoding in ("utf-8", "utf-8-sig", "cp1252"):
            for line_end in ("\n", "\r\n", "\r"):
                self.save(FILES, encoding, line_end)
                self.assert_known_answer()

    def test_utf16_is_named(self):
        for name, text in FILES.items():
            for encoding in ("utf-16", "utf-16-be"):
                self.save({name: text}, encoding)
                message = self.run_program("measure", "scene.json", "points.csv", status=2).stderr
                self.assertRegex(message, f"{name}: .*UTF-16")
            self.save({name: text})

    def test_a_no_break_space_is_named(self):
        for name, words in (
            ("scene.json", '"up": '),
            ("shade.obj", "f "),
            ("shade.mtl", "Kd "),
            ("shade.rad", "b polygon "),
            ("shade.rad", "-9 "),
        ):
            self.save(FILES | {name: FILES[name].replace(words, words[:-1] + "\N{NO-BREAK SPACE}")})
            message = self.run_program("measure", "scene.json", "points.csv", status=2).stderr
            self.assertRegex(message, f"{name}.*(no-break|special) space")

    def test_an_empty_radiance_file_is_named(self):
        self.write("shade.rad", "")
        self.assertIn("shade.rad: the file is empty", self.run_program("measure", "scene.json", "points.csv").stderr)

    def test_accents_and_spaces_in_paths(self):
        (self.folder / "Salle à manger/größe 1").mkdir(parents=True)
        self.save({f"Salle à manger/größe 1/{name}": text for name, text in FILES.items()})
        for is_escaped in (False, True):
            for slash in ("/", "\\\\"):
                folder = json.dumps("größe 1", ensure_ascii=is_escaped)[:-1] + slash
                scene = FILES["scene.json"].replace('"shade.', f"{folder}shade.").replace('"lamp.', f"{folder}lamp.")
                self.write("Salle à manger/été.json", scene)
                self.assert_known_answer("Salle à manger/été.json", "Salle à manger/größe 1/points.csv")

    def test_a_path_in_another_code_page_is_named(self):
        self.save({"café.ies": FILES["lamp.ies"]})
        self.save({"scene.json": FILES["scene.json"].replace("lamp.ies", "café.ies")}, "cp1252")
        self.assert_refused("save it as UTF-8", "measure", "scene.json", "points.csv")

    def test_semicolons_and_decimal_commas(self):
        semicolons = FILES["points.csv"].replace(",", ";")
        self.save({name: FILES[name].replace("0.5", "0,5") for name in ("lamp.ldt", "shade.obj", "shade.mtl")})
        for points in (semicolons, semicolons.replace(".", ",")):
            self.save({"points.csv": points})
            self.assert_known_answer()

    def test_a_decimal_comma_is_refused_where_the_format_has_none(self):
        for name, number in (
            ("scene.json", "0.25"),
            ("scene.json", "2.5"),
            ("lamp.ies", "0.5"),
            ("shade.rad", ".5"),
            ("shade.cal", "0.5"),
        ):
            with self.subTest(name=name, number=number):
                self.save(FILES | {name: FILES[name].replace(number, number.replace(".", ","))})
                self.assertRegex(
                    self.run_program("measure", "scene.json", "points.csv", status=2).stderr, f"{name}.*decimal"
                )

    def test_a_locale_with_decimal_commas(self):
        self.write("letters", "<code_set_name> ANSI_X3.4-1968\nCHARMAP\n<U0000>..<U007F> \\x00\nEND CHARMAP\n")
        self.write("numbers", 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n')
        # It complains of all that this locale leaves out.
        command = ["localedef", "-c", "-f", "./letters", "-i", "./numbers", "./comma"]
        subprocess.run(command, cwd=self.folder, capture_output=True, check=False)
        locale = os.environ | {"LOCPATH": str(self.folder), "LANG": "C", "LC_ALL": "", "LC_NUMERIC": "comma"}
        self.assertEqual(subprocess.check_output(["printf", "%.1f", "1"], env=locale), b"1,0")
        self.assert_known_answer(env=locale)
        self.assertEqual(self.run_program("cal", "--", "0.5 / 2", env=locale).stdout, "0.25\n")
