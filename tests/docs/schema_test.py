"""Holds assets/lacquer.schema.json and the parser to each other, at every place in a file that the schema describes."""
import json
import re
import unittest

import jsonschema
from pages import parsed
from tool import ROOT, ToolTest

SCHEMA = json.loads((ROOT / "assets/lacquer.schema.json").read_text(encoding="utf-8"))
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
STRANGE = "zzqqzzqq"
# The least that each required key needs.
REQUIRED = {"steps": [], "views": [], "type": "float", "size": [1, 1], "use": "simple_bloom", "color": ["one", "one"],
            "keys": [[0, 0]]}


def resolved(node):
    return SCHEMA["definitions"][node["$ref"].split("/")[-1]] if "$ref" in node else node


def example(node):
    node = resolved(node)
    if "anyOf" in node:
        return example(node["anyOf"][0])
    return node["enum"][0] if "enum" in node else "a" if node["type"] == "string" else 1


def places(node, put, path, entered=(), whole=True):
    """Yields (path, schema, put, whole): `put` makes a file with a value there, and `whole` is false for one of several forms."""
    if "$ref" in node:
        if node["$ref"] in entered:
            return
        node, entered = resolved(node), (*entered, node["$ref"])
    yield path, node, put, whole
    for form in node.get("anyOf", []):
        yield from places(form, put, path, entered, False)
    for key, child in node.get("properties", {}).items():
        yield from places(child, lambda value, key=key: put(filled(node, key, value)), f"{path}.{key}", entered)
    if isinstance(node.get("additionalProperties"), dict):
        yield from places(node["additionalProperties"], lambda value: put({"source": value}), f"{path}.*", entered)
    items = node.get("items", [])
    if isinstance(items, dict):
        yield from places(items, lambda value: put([value] * node.get("minItems", 1)), f"{path}[]", entered)
    else:
        for at, item in enumerate(items):
            def put_item(value, at=at):
                return put([value if other == at else example(each) for other, each in enumerate(items)])
            yield from places(item, put_item, f"{path}[{at}]", entered)


def filled(node, key, value):
    needed = ["steps"] if "oneOf" in node and key != "techniques" else node.get("required", [])
    return {**{name: REQUIRED[name] for name in needed}, key: value}


PLACES = [place for root in ("compositor", "layout")
          for place in places({"$ref": f"#/definitions/{root}"}, lambda value: value, root)]


class Schema(ToolTest):
    def messages(self, documents):
        """What `lacquer check` says of each."""
        names = [self.write(f"{number}.json", json.dumps(each)) for number, each in enumerate(documents)]
        lines = self.lacquer("check", *names, status=1).stderr.splitlines()
        return ["\n".join(line for line in lines if line.startswith(f"{name}:")) for name in names]

    def assertListed(self, cases, introduction):
        self.assertGreater(len(cases), 15)
        for (path, names, _), message in zip(cases, self.messages([case[2] for case in cases])):
            with self.subTest(path):
                listed = re.search(f"{introduction} (.*?)(, not .*)?$", message, re.MULTILINE)
                self.assertIsNotNone(listed, message)
                self.assertEqual(set(re.findall(r"[\w$]+(?:\.\w+)?", listed[1])) - {"and", "or"}, set(names))

    def test_it_is_a_schema_with_help_for_every_key(self):
        jsonschema.Draft7Validator.check_schema(SCHEMA)
        for path, node, _, _ in PLACES:
            for key, child in node.get("properties", {}).items():
                self.assertTrue(child.get("description"), f"{path}.{key}")

    def test_objects_have_the_same_keys(self):
        self.assertListed([(path, node["properties"], put(filled(node, STRANGE, 1)))
                           for path, node, put, _ in PLACES if node.get("additionalProperties") is False], "its keys are")

    def test_choices_have_the_same_values(self):
        # The parser lists every format, and refuses those of depth and integers for a texture target afterwards.
        self.assertListed([(path, node["enum"], put(STRANGE)) for path, node, put, _ in PLACES
                           if "enum" in node and path != "layout.targets.*.format"], "must be one of")

    def test_both_take_the_same_kinds_of_value(self):
        cases = [(path, value, put(value)) for path, _, put, whole in PLACES if whole and "." in path
                 for value in (None, True, 1, [], [1, 1, 1, 1, 1], {STRANGE: None})]
        for (path, value, document), message in zip(cases, self.messages([case[2] for case in cases])):
            with self.subTest(path, value=value):
                misshapen = re.search(r"must be .*, not |unknown key", message) is not None
                self.assertEqual(VALIDATOR.is_valid(document), not misshapen, message)

    def test_the_projects_own_files_fit(self):
        files = [*ROOT.glob("compositors/*.json"), *ROOT.glob("examples/**/*.json")]
        self.assertGreater(len(files), 5)
        for path in files:
            with self.subTest(path.name):
                document = parsed(path.read_text(encoding="utf-8"))
                if "elements" not in document:  # Particle effects have a schema of their own.
                    VALIDATOR.validate(document)


if __name__ == "__main__":
    unittest.main()
