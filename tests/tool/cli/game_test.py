"""A game's chain on the command line: stand-ins for what only the game has, and the members of its structs."""
import json
import unittest

from tool import ROOT, ToolTest

SMALL = ("--scene", "teapot", "--size", "64x36")


class Game(ToolTest):
    def frame(self, *arguments):
        self.said = self.lacquer("render", *arguments, *SMALL, "-o", "out.png").stderr
        return self.pixels("out.png")

    def test_the_scene_fills_a_g_buffer(self):
        self.write("surfaces.json", json.dumps({
            "targets": {"albedo": {}, "n": {"supplies": "scene.normals"},
                        "z": {"supplies": "scene.depth", "format": "depth24"}},
            "steps": [{"callback": "surfaces", "target": ["albedo", "n"], "depth": "z"}, {"copy": "albedo"}]}))
        self.write("normals.json", '{"steps": [{"copy": "scene.normals"}]}')
        self.write("unlit.json", '{"steps": [{"callback": "scene", "args": {"scheme": "unlit"}}]}')
        self.assertPixels(self.frame("surfaces.json"), self.frame("unlit.json"))
        own = self.frame("normals.json")
        self.assertPixels(self.frame("surfaces.json", "normals.json"), own)
        self.assertIn("warning: only a game has the callback 'surfaces'", self.said)

    def test_a_hud_a_camera_and_a_buffer_each_get_a_warning(self):
        self.write("look.frag", """#version 330
            layout(std140) uniform Look { vec4 tint; }; uniform vec3 sun; out vec4 color;
            void main() { color = tint + vec4(0, sun.y > 0.0, 0, 1); }""")
        self.write("game.json", json.dumps({"buffers": {"look": {}}, "steps": [
            {"shader": "look.frag", "inputs": {"Look": "look"}, "uniforms": {"sun": "sun.cameraPosition"}},
            {"callback": "hud", "depth": False, "blend": "alpha"}]}))
        self.assertPixels(self.frame("game.json"), (0, 255, 0, 255))
        for said in (self.said, self.lacquer("plan", "game.json").stderr):
            self.assertRegex(said, "(?s)callback 'hud'.*camera 'sun'.*buffer 'look'")

    def test_the_example_is_planned_with_no_game(self):
        plan = json.loads(self.lacquer("plan", ROOT / "examples/game/effects/players.json", "--json").stdout)
        steps = [step for each in plan["passes"] if each["kind"] == "callback" for step in each["steps"]]
        self.assertEqual(sorted(steps), 2 * ["hud.hud"] + ["lighting.shadows"] + 2 * ["surfaces.surfaces"])

    def test_set_names_a_member(self):
        lamp = {"type": "struct", "members": {"power": {"type": "float"}}}
        self.write("lit.frag", """#version 330
            struct Lamp { float power; }; uniform Lamp sun, lamps[2]; out vec4 color;
            void main() { color = vec4(sun.power, lamps[0].power, lamps[1].power, 1); }""")
        self.write("my.lit.json", json.dumps({"params": {"sun": lamp, "lamps": {**lamp, "length": 2}},
                                              "steps": [{"shader": "lit.frag"}]}))
        picture = self.frame("my.lit.json", "--set", "my.lit.sun.power=1", "--set", "my.lit.lamps[1].power=1")
        self.assertPixels(picture, (255, 0, 255, 255))
        self.assertEqual(self.said, "")


if __name__ == "__main__":
    unittest.main()
