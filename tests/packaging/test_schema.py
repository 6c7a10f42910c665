"""The schema of scenes, in a real validator, against the reader."""

import json
import math
import os
import random
import re
import shutil
import subprocess

from harness import PROGRAM, ROOT, ProgramTest
from jsonschema import Draft7Validator

SCHEMA = json.loads(subprocess.check_output([PROGRAM, "schema"]))
VALIDATOR = Draft7Validator(SCHEMA)
SCENES = sorted((ROOT / "scenes").glob("*.json"))
VALUES = [1, 0, 0.5, -1, True, None, "a", "", "a\tb", [], {}, ["a"], [1, 1], [1, 1, 1], [0, 0, 0], [1] * 4, [[1, 1, 1]]]


def forms(schema=SCHEMA, place=lambda value: value):
    """Each kind of object: its schema, its type as a member, and a function that puts one into a scene."""
    rules = [(rule["then"], {"type": rule["if"]["properties"]["type"]["const"]}) for rule in schema.get("allOf", [])]
    for form, kind in rules or [(schema, {})]:
        yield form, kind, place
        for key, field in form["properties"].items():

            def within(value, key=key, form=form, kind=kind):
                return place(simplest(form, kind, key) | {key: value})

            if "properties" in field:
                yield from forms(field, within)
            elif "properties" in field.get("items", {}):
                yield from forms(field["items"], lambda value, within=within: within([value]))
            elif field.get("additionalProperties"):
                yield from forms(field["additionalProperties"], lambda value, within=within: within({"name": value}))


def bounds(schema):
    for part in [*schema.get("anyOf", []), *([schema["items"]] if "items" in schema else [])]:
        yield from bounds(part)
    for key, outward in ("minimum", -math.inf), ("maximum", math.inf):
        if key in schema:
            yield from (schema[key], math.nextafter(schema[key], outward), schema[key] + math.copysign(1, outward))


def trials(field):
    numbers = sorted(set(bounds(field)))
    lists = [[1, 1, number] for number in numbers] if "array" in json.dumps(field) else []
    return [*field.get("enum", []), *VALUES, *numbers, *lists]


def valid_value(field):
    if "properties" in field:
        return simplest(*next(forms(field))[:2])
    return next(filter(Draft7Validator(field).is_valid, trials(field)))


def simplest(form, kind, *wanted):
    """An object with the wanted keys, and those that must come with them."""
    choices = [choice["required"][0] for choice in form.get("anyOf", [])]
    keys = [*wanted, *form.get("required", []), *([] if set(choices) & set(wanted) else choices[:1])]
    for key in keys:
        keys += [other for other in form["dependencies"].get(key, {}).get("required", []) if other not in keys]
    return kind | {key: valid_value(form["properties"][key]) for key in keys}


def fill_defaults(value, schema):
    for rule in schema.get("allOf", []):
        if Draft7Validator(rule["if"]).is_valid(value):
            fill_defaults(value, rule["then"])
    for item in value if isinstance(value, list) else []:
        fill_defaults(item, schema.get("items", {}))
    if isinstance(value, dict):
        for key, field in schema.get("properties", {}).items():
            needed = schema.get("dependencies", {}).get(key, {}).get("required", [])
            if "default" in field and all(other in value for other in needed):
                value.setdefault(key, field["default"])
        for key, member in value.items():
            fill_defaults(member, schema.get("properties", {}).get(key) or schema.get("additionalProperties") or {})


class SchemaTest(ProgramTest):
    def assert_agree(self, scenes):
        lines = "".join(json.dumps(scene) + "\n" for scene in scenes)
        verdicts = subprocess.check_output([os.environ["CHECK_FORMS"]], input=lines, text=True).split()
        self.assertGreater(min(verdicts.count("0"), verdicts.count("1")), len(scenes) / 10)
        for scene, verdict in zip(scenes, verdicts, strict=True):
            self.assertEqual(VALIDATOR.is_valid(scene), verdict == "1", scene)

    def test_it_is_a_schema_that_describes_every_key(self):
        Draft7Validator.check_schema(SCHEMA)
        for form, kind, _ in forms():
            for key, field in form["properties"].items():
                self.assertTrue(field.get("description"), f"{key} of {kind} needs an `about` in its table")

    def test_the_examples_fit(self):
        pages = [ROOT / "README.md", ROOT / "docs/scene.md"]
        texts = [re.search(r"```json\n(.*?)```", page.read_text(), re.DOTALL)[1] for page in pages]
        for text in texts + [scene.read_text() for scene in SCENES]:
            VALIDATOR.validate(json.loads(text))

    def test_it_takes_the_values_that_the_reader_takes(self):
        scenes = []
        for form, kind, place in forms():
            for key, field in form["properties"].items():
                around = simplest(form, kind, *{key} - {"type"})
                scenes += [place(around | {key: value}) for value in trials(field)]
        self.assert_agree(scenes)

    def test_it_takes_the_sets_of_keys_that_the_reader_takes(self):
        chance, scenes = random.Random(1), []
        for form, kind, place in forms():
            full = {key: valid_value(field) for key, field in form["properties"].items()} | kind
            for _ in range(60):
                members = simplest(form, kind) | dict(chance.sample(list(full.items()), min(2, len(full))))
                members |= {chance.choice(["radius", "angle", "colour"]): 1} if chance.random() < 0.1 else {}
                scenes.append(place({key: value for key, value in members.items() if chance.random() < 0.9}))
        self.assert_agree(scenes)

    def test_a_complaint_names_the_key_alone(self):
        light = {"type": "rect", "position": [0, 1, 0], "width": -1, "height": 1, "luminance": 1}
        places = [list(error.absolute_path) for error in VALIDATOR.iter_errors({"lights": [light]})]
        self.assertEqual(places, [["lights", 0, "width"]])

    def test_writing_out_the_defaults_changes_no_picture(self):
        shutil.copytree(ROOT / "scenes", self.folder, dirs_exist_ok=True)
        for path in SCENES:
            scene, pictures = json.loads(path.read_text()), []
            options = ["--backend", "realtime"] if path.stem == "ies" else []
            for is_filled in False, True:
                if is_filled:
                    for light in scene["lights"] if options else []:
                        light |= {"realtime": {}} if "ies" in light else {}
                    fill_defaults(scene, SCHEMA)
                self.write("s.json", scene)
                self.run_program("render", "s.json", "-o", "a.pfm", "--size", "16x12", "--samples", 2, *options)
                pictures.append((self.folder / "a.pfm").read_bytes())
            self.assertEqual(*pictures, path.name)
