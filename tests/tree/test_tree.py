"""The sources keep to docs/architecture.md, and the manual to the program."""

import re
import subprocess
import unittest

from harness import PROGRAM, ROOT

PAGES = [*ROOT.glob("*.md"), *(page for name in ("docs", "scenes", "reference") for page in (ROOT / name).glob("*.md"))]


def read(path):
    return path.read_text(encoding="utf-8")


def includes_under(folder):
    """Each file's path and the name of each header that it includes."""
    for path in (ROOT / folder).rglob("*.[ch]"):
        for header in re.findall(r'^#\s*include ["<](.+?)[">]', read(path), re.MULTILINE):
            yield path.relative_to(ROOT / folder), header


def prose_of(page):
    return re.sub(r"```.*?```", "", read(page), flags=re.DOTALL)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def read_commands():
    """The options of each command, from the man page."""
    manual = subprocess.check_output([PROGRAM, "--manual"], text=True).replace("\\-", "-")
    parts = manual.split(".SH EXIT STATUS")[0].split(".SS lightproof ")[1:]
    return {re.match(r"[a-z ]+", part)[0].strip(): set(re.findall(r"\\fB(-[\w-]+)", part)) for part in parts}


class LayoutTest(unittest.TestCase):
    def test_each_folder_includes_only_those_before_it(self):
        layout = read(ROOT / "docs/architecture.md").split("| Folder | Job |")[1].split("\n\n")[0]
        folders = re.findall(r"`(\w+)/`", " ".join(re.findall(r"^\|(.*?)\|", layout, re.MULTILINE)))
        self.assertCountEqual(folders, [path.name for path in (ROOT / "src").iterdir() if path.is_dir()])
        for path, header in includes_under("src"):
            later = folders[folders.index(path.parts[0]) + 1 :]
            self.assertNotIn(header.split("/")[0], [*later, ".."], f"{path} includes {header}")

    def test_embree_and_mpi_keep_to_their_places(self):
        includes = list(includes_under("src"))
        self.assertEqual({path.parts[0] for path, header in includes if header.startswith("embree")}, {"trace"})
        self.assertEqual([str(path) for path, header in includes if header == "mpi.h"], ["cluster/mpi.c"])


class ManualTest(unittest.TestCase):
    def test_links_lead_somewhere(self):
        for page in PAGES:
            for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
                target = page.parent / name if name else page
                with self.subTest(page=page.name, link=name, anchor=anchor):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))

    def test_the_readme_leads_to_every_page(self):
        for page in (ROOT / "docs").glob("*.md"):
            self.assertTrue(f"(docs/{page.name})" in read(ROOT / "README.md"), page.name)

    def test_the_list_of_commands_is_whole(self):
        listed = re.findall(r"^\| \[`([a-z ]+)`\]", read(ROOT / "docs/commands.md"), re.MULTILINE)
        self.assertCountEqual(listed, read_commands())

    def test_examples_use_their_commands_options(self):
        commands = read_commands()
        examples = re.findall(rf"lightproof ({'|'.join(commands)}) ([^`|\n]*)", "\n".join(map(read, PAGES)))
        self.assertTrue(examples)
        for name, rest in examples:
            used = set(re.findall(r"(?<!\S)--?[a-z][\w-]*", re.sub(r"'.*?'", "", rest)))
            self.assertLessEqual(used, commands[name], f"lightproof {name} {rest}")

    def test_every_option_is_in_the_manual(self):
        named = set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", "\n".join(map(read, PAGES))))
        long_forms_of_letters = {"--output", "--file", "--define", "-h"}
        self.assertLessEqual(set().union(*read_commands().values()) - long_forms_of_letters, named)
