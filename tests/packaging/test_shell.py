"""The man page and the completion, against what --help says."""

import os
import re
import subprocess
from pathlib import Path

from harness import PROGRAM, ROOT, ProgramTest

# Does what bash does at a Tab at the end of the line, which it has split into words at each equals sign too.
PRESS_TAB = """
source /usr/share/bash-completion/bash_completion
source "$1"
COMP_LINE=$2 COMP_POINT=${#2} COMP_WORDS=("${@:3}") COMP_CWORD=$(($# - 3))
_lightproof 2>/dev/null
printf '%s\\n' "${COMPREPLY[@]}"
"""


class ShellTest(ProgramTest):
    def helps(self):
        """The --help of each command, or of each of its actions."""
        names = re.findall(r"^  (\w+) ", self.run_program("--help").stdout, re.MULTILINE)
        self.assertIn("render", names)
        for name in names:
            text = self.run_program(*name.split(), "--help").stdout
            actions = re.match(rf"usage: lightproof {name} (\w+\|[\w|]+)", text)
            if actions:
                names += [f"{name} {action}" for action in actions[1].split("|")]
            else:
                yield name, text

    def press_tab(self, line):
        words = [word for part in line.split(" ") for word in re.findall("=|[^=]+", part) or [""]]
        command = ["bash", "-c", PRESS_TAB, "bash", ROOT / "packaging/completion/lightproof.bash", line, *words]
        environment = os.environ | {"PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"}
        return sorted(subprocess.check_output(command, cwd=self.folder, env=environment, text=True).split())

    def test_the_man_page_shows_every_line_of_help_as_it_is(self):
        page = self.write("lightproof.1", self.run_program("--manual").stdout)
        command = ["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n", page]
        shown = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=True)
        self.assertEqual(shown.stderr, "")
        manual = " ".join(shown.stdout.split())
        for _, text in self.helps():
            for line in re.sub("^(usage|options|examples):", "", text, flags=re.MULTILINE).splitlines():
                self.assertTrue(" ".join(line.split()) in manual, line)

    def test_bash_completes_every_command_and_option(self):
        for name, text in self.helps():
            self.assertIn(name.split()[-1], self.press_tab(f"lightproof {name[:-1]}"))
            options = re.findall(r"^  (?:-\w,|   ) (--[\w-]+)", text, re.MULTILINE)
            self.assertEqual(self.press_tab(f"lightproof {name} --"), sorted(options))

    def test_bash_completes_values_and_files(self):
        self.write("room.json", {})
        (self.folder / "report").mkdir()
        for line, expected in {
            "render r": ["report", "room.json"],
            "render --gouraud ro": ["room.json"],
            "render --backend s": ["saturn"],
            "render --backend ./ro": ["./room.json"],
            "render --quantity=i": ["illuminance"],
            "render --quantity=": ["illuminance", "luminance"],
            "render --view-file=ro": ["room.json"],
            "render --samples ": [],
            "render --samples 4 ro": ["room.json"],
            "compare room.json -o r": ["report"],
            "diff --fail-above f": ["flip="],
            "diff --fail-above flip=": [],
            "ies bake --map s": ["spherical"],
            "cal -f ro": ["room.json"],
            "cal -- -": [],
            "help me": ["measure"],
            "--v": ["--version"],
            "nothing ": [],
        }.items():
            self.assertEqual(self.press_tab(f"lightproof {line}"), expected, line)
