"""Particle effects' files, through the tool: errors, limits, the schema, the built-ins and the manual."""
import json
import sys
import unittest

import jsonschema
import numpy as np
from tool import ROOT, ToolTest

sys.path.append(str(ROOT / "tests/docs"))
from pages import blocks, parsed  # noqa: E402

SCHEMA_FILE = ROOT / "docs/particles.schema.json"
SCHEMA = json.loads(SCHEMA_FILE.read_text(encoding="utf-8"))
ELEMENT = SCHEMA["properties"]["elements"]["additionalProperties"]
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
BUILTINS = {name: parsed((ROOT / f"src/kits/particles/files/effects/{name}.json").read_text(encoding="utf-8"))
            for name in ("campfire", "explosion", "fireworks", "magic_circle", "sword_trail")}
MANUAL = ROOT / "docs/particles.md"


def emitter(**keys):
    return {"elements": {"a": {"type": "emitter", "rate": 1, **keys}}}


class Files(ToolTest):
    def frame(self, *arguments, time=0.5):
        self.lacquer("render", *arguments, "--size", "96x54", "--time", time, "--no-specialize", "-o", "frame.png")
        return self.pixels("frame.png").astype(int)

    def test_every_error_is_reported_where_it_is(self):
        self.write("fx.json", """{ "loop": true, "elements": {
  "a": { "type": "emiter", "rate": 1 },
  "b": { "type": "emitter", "rtae": 5, "life": [2, 1], "color": "red", "bursts": [0, 50] },
  "c": { "type": "ribbon", "parent": "bb", "overLife": { "opacity": { "keys": [[0.5, 1], [0.2, 2]] } } },
  "d": { "type": "model", "parent": "d", "on": "death" }
} }""")
        message = self.lacquer("check", "fx.json", status=1).stderr
        for line in ("1:11: error: an effect that loops needs a 'duration'",
                     "2:18: error: 'type' cannot be 'emiter'; did you mean 'emitter'?",
                     "3:29: error: unknown key 'rtae' in an emitter; did you mean 'rate'?",
                     "3:48: error: 'life' must give its lower number first", "3:65: error: 'color' must be a colour",
                     "3:83: error: each burst must be [seconds, count]", "4:38: error: there is no element 'bb'",
                     "4:91: error: each key must be later", "4:96: error: 'opacity' must be at most 1",
                     "5:8: error: a model needs 'file'", "5:37: error: 'd' cannot lie inside itself",
                     "5:48: error: 'on' is for an element whose 'parent' is an emitter"):
            self.assertIn(f"fx.json:{line}", message)
        self.assertEqual(len(message.splitlines()), 12, message)

    def test_what_can_never_show_is_warned_of(self):
        self.write("fx.json", {"duration": 2, "elements": {
            "late": {"type": "billboard", "start": 2},
            "shell": {"type": "emitter", "start": 0.5, "life": 0.5, "bursts": [[0, 1], [1.6, 1]]},
            "rider": {"type": "billboard", "parent": "shell", "start": 0.6},
            "after": {"type": "emitter", "parent": "shell", "on": "death", "start": 3, "bursts": [[1, 1]]},
            "slow": {"type": "emitter", "parent": "shell", "on": "death", "bursts": [[1.1, 1]]}}})
        warnings = [line.split("warning: ")[1] for line in self.lacquer("check", "fx.json").stderr.splitlines()]
        self.assertEqual(warnings, ["'late' never plays, since the effect is over by its 'start'",
                                    "'shell' ends before one of its bursts, which so never comes",
                                    "'rider' never plays, since 'shell' is over by its 'start'",
                                    "'slow' ends before one of its bursts, which so never comes"])

    def test_missing_files_cycles_and_limits_are_refused(self):
        for level in range(12):
            inner = {"type": "effect", "file": f"level{level + 1}.json"}
            self.write(f"level{level}.json", {"elements": {"a": inner, "b": inner} if level < 11 else {}})
        children = {"b": {"type": "ribbon", "parent": "a"}, "a": {"type": "emitter", "rate": 50000}}
        for document, text in ((emitter(texture="smok"), "did you mean 'smoke'?"),
                               ({"elements": {"a": {"type": "model", "file": "rok.gltf"}}}, "mean 'rock.gltf'?"),
                               (emitter(texture="fx.json"), "picture"),
                               ({"elements": {"a": {"type": "effect", "file": "./fx.json"}}}, "inside itself"),
                               ({"elements": {"a": {"type": "effect", "file": "level0.json"}}}, "at most 1024"),
                               (emitter(rate=2000001, life=2), "4000002 particles at once, and the limit is 4000000"),
                               ({"elements": children}, "pieces at once")):
            with self.subTest(text):
                self.refused(["check", self.write("fx.json", document)], 1, text)
        self.refused(["render", "campfire", "--scene", "teapot", "-o", "a.png"], 2, "particle effect")

    def test_a_file_from_windows_draws_what_a_clean_one_does(self):
        dot = np.full((4, 4, 4), 255, np.uint8)
        self.write("dot.png", dot)
        self.write("效果/my art/点.png", dot)
        self.write("clean.json", emitter(rate=50, size=0.5, spread=60, texture="dot.png"))
        text = json.dumps(emitter(rate=50, size=0.5, spread=60, texture="my art\\点.png"), indent=1, ensure_ascii=False)
        self.write("效果/my fx.json", "\ufeff// 注释\r\n" + text.replace("\n", "\r\n"))
        clean = self.frame("--scene", "clean.json")
        self.assertGreater((clean[..., 0] == 255).sum(), 50)
        self.assertPixels(self.frame("--scene", "效果/my fx.json"), clean)

    def test_new_starts_one_and_the_schema_is_the_readers(self):
        self.lacquer("new", "sparks", "--particles")
        self.lacquer("new", "fire", "--from", "campfire")
        self.assertEqual(self.files(), ["fire.json", "particles.schema.json", "sparks.json"])
        self.lacquer("check", "--strict", "sparks.json", "fire.json")
        self.assertEqual((self.folder / "particles.schema.json").read_bytes(), SCHEMA_FILE.read_bytes())
        jsonschema.Draft7Validator.check_schema(SCHEMA)
        for document in (*BUILTINS.values(), json.loads((self.folder / "sparks.json").read_bytes())):
            VALIDATOR.validate(document)

        keys = ELEMENT["allOf"][1]["then"]["properties"]
        documents = [emitter(**{key: value}) for key in keys if key not in ("type", "on")
                     for value in (True, 0.5, -2, [1, 2], [1, 1, 1], {"keys": [[0, 1]]})]
        names = [self.write(f"{number}.json", each) for number, each in enumerate(documents)]
        refused = {line.split(":")[0] for line in self.lacquer("check", *names, status=1).stderr.splitlines()
                   if ": error: " in line}
        for name, document in zip(names, documents):
            self.assertEqual(VALIDATOR.is_valid(document), name not in refused, document)

    def test_the_built_ins_use_every_type_and_move_in_their_first_second(self):
        types = {each["type"] for document in BUILTINS.values() for each in document["elements"].values()}
        self.assertEqual(types, set(ELEMENT["properties"]["type"]["enum"]))
        self.lacquer("check", "--strict", *BUILTINS)
        for name in BUILTINS:
            with self.subTest(name):
                self.lacquer("render", "--scene", name, "--size", "96x54", "--time", 0.4, "--frames", 2, "--fps", 2,
                             "-o", name + "%d.png")
                first, second = (self.pixels(f"{name}{number}.png").astype(int) for number in (0, 1))
                self.assertGreater((np.abs(first - second).max(axis=2) > 30).sum(), 15)

    def test_the_manual_names_every_key_and_its_listings_work(self):
        page = MANUAL.read_text(encoding="utf-8")
        self.assertEqual([key for key in SCHEMA["definitions"] if f"`{key.split('.')[-1]}`" not in page], [])
        effects = []
        for block in blocks(MANUAL):
            if block.file:
                self.write(block.file, block.text)
            if block.language == "jsonc" and "elements" in parsed(block.text):
                VALIDATOR.validate(parsed(block.text))
                effects.append(block.file)
        self.assertEqual(effects, ["rocket.json", "shockwave.json"])
        self.lacquer("check", "--strict", *effects)
        # The shockwave shows only through a chain that draws its target.
        plain = self.frame("--scene", self.write("nothing.json", {"elements": {}}))
        self.assertPixels(self.frame("--scene", "shockwave.json"), plain)
        for chain in ("bend.json", "particles/heat_haze.json"):
            self.assertGreater(np.abs(self.frame("shockwave.json", chain) - plain).max(), 10, chain)


if __name__ == "__main__":
    unittest.main()
