"""`lacquer check`, `list` and `new`."""
import json
import unittest

from tool import ROOT, ToolTest, noise


class Check(ToolTest):
    def test_warnings_fail_only_when_strict(self):
        self.effect("fx", "vec4(1.0)", params={"spare": {"type": "float"}})
        self.assertRegex(self.lacquer("check", "fx.json").stderr, r"fx\.json:\d+:\d+: warning: .*spare")
        self.lacquer("check", "fx.json", "--strict", status=1)

    def test_every_file_is_checked_and_the_worst_status_wins(self):
        self.effect("good", "vec4(1.0)")
        self.effect("bad", "undeclared")
        self.assertEqual(self.lacquer("check", "good.json", "good.frag").stderr, "")
        self.refused(["check", "bad.json", "good.json"], 1, "bad.frag:6:")
        self.refused(["check", "gone.json", "bad.json"], 2, "gone.json", "bad.frag:6:")

    def test_a_shared_fault_is_printed_once(self):
        self.effect("bad", "undeclared")
        self.write("other.json", {"steps": [{"shader": "bad.frag"}]})
        self.assertEqual(self.lacquer("check", "bad.json", "other.json", status=1).stderr,
                         self.lacquer("check", "bad.json", status=1).stderr)


class List(ToolTest):
    def test_it_names_every_builtin_and_scene(self):
        lines = self.lacquer("list", "--brief").stdout.decode().splitlines()
        names = sorted(path.stem for path in (ROOT / "compositors").glob("*.json"))
        self.assertEqual([line.split()[0] for line in lines if line], [*names, "Scenes:"])

    def test_params_read_as_set_takes_them(self):
        self.effect("fx", "vec4(1.0)", description="Mine", params={
            "gain": {"type": "float", "default": 0.5, "min": 0, "max": 4, "description": "How much"},
            "mode": {"type": "enum", "values": ["soft", "hard"], "default": "hard"},
            "at": {"type": "vec2", "default": [1, 0.25]}, "on": {"type": "bool"}})
        lines = [" ".join(line.split()) for line in self.lacquer("list", "fx.json").stdout.decode().splitlines()]
        self.assertEqual(lines, ["fx.json Mine", "gain=0.5 float 0 to 4 How much", "mode=hard soft|hard",
                                 "at=1,0.25 vec2", "on=false bool"])


class New(ToolTest):
    def test_the_starter_is_clean_and_does_something(self):
        self.lacquer("new", "效果/my glow")
        self.assertEqual(self.files("效果"), ["lacquer.schema.json", "my glow.frag", "my glow.json"])
        self.assertEqual(json.loads((self.folder / "效果/my glow.json").read_bytes())["$schema"], "lacquer.schema.json")
        self.lacquer("check", "--strict", "效果/my glow.json")
        picture = noise(9, 9)
        self.lacquer("render", "效果/my glow.json", "--input", self.write("in.png", picture), "-o", "out.png")
        self.assertPixels(self.pixels("out.png")[4, 4], picture[4, 4], 1)
        self.assertLess(self.pixels("out.png")[0, :, 2].mean(), 0.8 * picture[0, :, 2].mean())

    def test_a_copy_of_any_builtin_is_clean(self):
        names = [path.stem for path in (ROOT / "compositors").glob("*.json")]
        for name in names:
            self.lacquer("new", f"my_{name}", "--from", name)
            self.assertEqual((self.folder / f"my_{name}.json").read_text("utf-8").count('"$schema"'), 1)
        self.lacquer("check", "--strict", *[f"my_{name}.json" for name in names])

    def test_a_copy_draws_the_same_from_shaders_of_its_own(self):
        self.lacquer("new", "mine.json", "--from", "simple_bloom")
        self.write("in.png", noise(16, 16))
        self.lacquer("render", "mine.json", "--input", "in.png", "-o", "copy.png")
        self.lacquer("render", "simple_bloom", "--input", "in.png", "-o", "original.png")
        self.assertPixels(self.pixels("copy.png"), self.pixels("original.png"))
        self.write("mine/demo/add.frag", "broken")
        self.refused(["check", "mine.json"], 1, "mine/demo/add.frag")

    def test_nothing_is_overwritten(self):
        self.write("glow.frag", "mine")
        self.write("lacquer.schema.json", "mine")
        self.refused(["new", "glow"], 2, "glow.frag")
        self.assertEqual(self.files(), ["glow.frag", "lacquer.schema.json"])
        self.lacquer("new", "other")
        for name in ("glow.frag", "lacquer.schema.json"):
            self.assertEqual((self.folder / name).read_text(), "mine")

    def test_bad_names(self):
        self.refused(["new", "glow", "--from", "blom"], 2, "did you mean 'bloom'")
        for name in ("folder/", "..", ".json", "lacquer.schema"):
            self.refused(["new", name], 2, "cannot be the name")
        self.assertEqual(self.files(), [])


if __name__ == "__main__":
    unittest.main()
