"""What `cmake --install` and the .deb give, used away from the sources."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import PROGRAM, ROOT, ProgramTest

BUILD = Path(PROGRAM).parent
CMAKE = os.environ["CMAKE"]
COMPILER = [os.environ["CC"], *os.environ["CFLAGS"].split()]
# Naming the one component spares the list of files that a real installation left in the build folder.
EVERYTHING = "Unspecified"
LAMP = {"lights": [{"type": "spot", "position": [1, 2.8, 0], "intensity": 100}]}  # 2 m over the example's desk


def run(*command, environment=None, **options):
    environment = os.environ | {name: str(value) for name, value in (environment or {}).items()}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Installation:
    """The tests of any way to install. `install` gives the prefix."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.prefix = cls.install(Path(scratch.name))
        cls.program, cls.data = cls.prefix / "bin/lightproof", cls.prefix / "share/lightproof"
        (cls.library,) = cls.prefix.rglob("liblightproof.so")

    def library_path(self):
        return {"LD_LIBRARY_PATH": f"{self.library.parent}:{os.environ.get('LD_LIBRARY_PATH', '')}"}

    def pkg_config(self, *options):
        environment = {"PKG_CONFIG_PATH": self.library.parent / "pkgconfig"}
        return shlex.split(run("pkg-config", *options, "lightproof", environment=environment))

    def test_the_main_job_runs(self):
        run(self.program, "compare", self.data / "scenes/ies.json", "-o", "out", "--size", "32x24", cwd=self.folder)
        self.assertIn("report.html", os.listdir(self.folder / "out"))

    def test_a_program_links_through_pkg_config(self):
        source = self.data / "examples/measure_desk.c"
        strict = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
        run(*COMPILER, *strict, source, *self.pkg_config("--cflags", "--libs"), cwd=self.folder)
        self.write("lamp.json", LAMP)
        output = run("./a.out", cwd=self.folder, environment=self.library_path())
        self.assertRegex(output, "^25 lux")

    def test_the_manuals_project_links_through_find_package(self):
        page = (ROOT / "docs/library.md").read_text()
        self.write("CMakeLists.txt", re.search(r"```cmake\n(.*?)```", page, re.DOTALL)[1])
        self.write("measure_desk.c", re.search(r"```c\n(.*?)```", page, re.DOTALL)[1])
        self.write("lamp.json", LAMP)
        run(CMAKE, "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}", cwd=self.folder)
        run(CMAKE, "--build", "build", cwd=self.folder)
        self.assertRegex(run("build/measure_desk", cwd=self.folder), "^25 lux")

    def test_the_example_plug_in_builds_and_runs(self):
        source = self.data / "examples/spot_model.c"
        run(*COMPILER, "-shared", "-fPIC", source, *self.pkg_config("--cflags"), "-o", "m.so", "-lm", cwd=self.folder)
        command = self.program, "measure", self.write("lamp.json", LAMP), "--backend", "./m.so"
        row = run(*command, input="1 1.8 0 0 1 0", cwd=self.folder).splitlines()[1]
        self.assertAlmostEqual(float(row.split(",")[9]), 100, delta=0.01)  # at 1 m, where the example is right

    def test_the_program_finds_the_same_modules(self):
        self.assertEqual(run(self.program, "--version"), run(PROGRAM, "--version"))

    def test_the_rest_is_in_place(self):
        self.assertIn("lightproof render", run("man", "-M", self.prefix / "share/man", "lightproof"))
        self.assertEqual((self.data / "scene.schema.json").read_text(), run(self.program, "schema"))
        for pattern in "bash-completion/completions/lightproof", "zsh/*/_lightproof", "fish/*/lightproof.fish":
            self.assertTrue(list(self.prefix.glob(f"share/{pattern}")), pattern)
        docs = self.prefix / "share/doc/lightproof"
        for path in "docs/scene.md", "scenes/README.md", "scenes/../docs/scene.md", "saturn_port/exported.h":
            self.assertTrue((docs / path).is_file(), path)


class CMakeInstallTest(Installation, ProgramTest):
    @staticmethod
    def install(scratch):
        run(CMAKE, "--install", BUILD, "--component", EVERYTHING, "--prefix", scratch / "first place")
        return (scratch / "first place").rename(scratch / "moved")

    def symbols(self, which):
        return set(re.findall(r" [A-Zw] (\w+)", run("nm", "--dynamic", which, self.library)))

    def test_the_library_exports_its_header_and_no_more(self):
        declared = re.findall(r"\b(lightproof_\w+)\(", (ROOT / "include/lightproof/lightproof.h").read_text())
        exported = {name for name in self.symbols("--defined-only") if not name.startswith("LIGHTPROOF_")}
        self.assertEqual(exported, set(declared))

    def test_the_library_has_no_way_to_print_or_exit(self):
        used = self.symbols("--undefined-only")
        self.assertIn("calloc", used)
        rude = r"(__)?(std(out|err)|v?printf|puts|putchar|perror|_?exit|abort|signal|sigaction|setlocale)(_chk)?|MPI_.*"
        self.assertEqual([name for name in used if re.fullmatch(rude, name)], [])

    def test_the_library_writes_the_programs_bytes(self):
        page = (ROOT / "docs/library.md").read_text()
        source = self.write("check_frame.c", re.findall(r"```c\n(.*?)```", page, re.DOTALL)[1])
        run(*COMPILER, source, *self.pkg_config("--cflags", "--libs"), cwd=self.folder)
        camera = {"position": [1, 1, 4], "look_at": [1, 0, 0]}
        floor = {"type": "box", "min": [-5, -1, -5], "max": [5, 0, 5]}
        scene = LAMP | {"camera": camera, "shapes": [floor], "image": {"white": 3, "tone_map": "filmic"}}
        self.write("room.json", scene | {"render": {"samples": 2}})
        self.run_program("render", "room.json", "-o", "frame.png", "--size", "48x32", "--bounces", 0)
        output = run("./a.out", cwd=self.folder, environment=self.library_path())
        self.assertRegex(output, "^flip 0,")
        self.assertEqual((self.folder / "reference.png").read_bytes(), (self.folder / "frame.png").read_bytes())


@unittest.skipIf(os.environ["CFLAGS"], "a sanitized build is not packaged")
@unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "this is not Debian or Ubuntu")
@unittest.skipUnless(re.search(r"=> (/usr)?/lib/\S*embree", run("ldd", PROGRAM)), "this Embree is not the system's")
class DebTest(Installation, ProgramTest):
    @classmethod
    def install(cls, scratch):
        projects = f"CPACK_INSTALL_CMAKE_PROJECTS={BUILD};lightproof;{EVERYTHING};/"
        # Given Ninja's name, CPack does not build again while other tests are running.
        options = "-D", projects, "-D", "CPACK_CMAKE_GENERATOR=Ninja"
        run(os.environ["CPACK"], "--config", BUILD / "CPackConfig.cmake", *options, cwd=scratch)
        (cls.package,) = scratch.glob("lightproof_*.deb")
        run("dpkg-deb", "--extract", cls.package, scratch / "root")
        return scratch / "root/usr"

    def test_it_depends_on_the_package_of_each_library(self):
        depends = re.findall(r"(?:^|, )([^ ,\n]+)", run("dpkg-deb", "--field", self.package, "Depends"))
        needed = set(re.findall(r"NEEDED +(\S+)", run("objdump", "-p", self.program, self.library)))
        self.assertTrue(any("embree" in name for name in needed))
        for name in needed:
            owners = re.findall(r"^[^:]+", run("dpkg-query", "--search", f"*/{name}"), re.MULTILINE)
            self.assertTrue(set(owners) & set(depends), name)

    def test_nothing_points_into_the_build(self):
        self.assertNotRegex(run("objdump", "-p", self.program, self.library), "RPATH|RUNPATH")
        for path in (self.library.parent / "pkgconfig/lightproof.pc", *self.prefix.rglob("*.cmake")):
            self.assertNotIn(str(ROOT), path.read_text())
