"""Packs, run by a program that links only the runtime, against the same files in the tool.

Arguments: that program, and the build's type.
"""
import json
import os
import re
import struct
import subprocess
import sys
import unittest

import numpy as np
from PIL import Image
from tool import ToolTest, noise

HOST, BUILD_TYPE = sys.argv[1:]
HOOK = "//!HOOK MAIN\n//!BIND HOOKED\nvec4 hook() { return HOOKED_tex(HOOKED_pos)%s; }\n"
SLANG = """#version 450
layout(std140, set = 0, binding = 0) uniform UBO { mat4 MVP; };
#pragma stage vertex
layout(location = 0) in vec4 Position; layout(location = 1) in vec2 TexCoord; layout(location = 0) out vec2 at;
void main() { gl_Position = MVP * Position; at = TexCoord; }
#pragma stage fragment
layout(location = 0) in vec2 at; layout(location = 0) out vec4 color;
layout(set = 0, binding = 2) uniform sampler2D Source;
void main() { color = texture(Source, at).gbra; }
"""


class Packs(ToolTest):
    def setUp(self):
        super().setUp()
        self.picture = np.array(Image.fromarray(noise(64, 48)).convert("RGBA"))
        Image.fromarray(self.picture).save(self.folder / "in.png")

    def host(self, *words, status=0, gl=""):
        done = subprocess.run([HOST, "game.pack", *words], cwd=self.folder, input=self.picture[::-1].tobytes(),
                              env={**os.environ, "LACQUER_GL": gl}, capture_output=True)
        self.said = done.stderr.decode()
        self.assertEqual(done.returncode, status, self.said)
        return np.frombuffer(done.stdout, np.uint8).reshape(-1, 64, 4)[::-1]

    def assertSame(self, words, arguments, gl=""):
        self.lacquer("render", *arguments, "--input", "in.png", "-o", "tool.png", env={"LACQUER_GL": gl})
        self.assertPixels(self.host(*words, gl=gl), self.pixels("tool.png"))

    def test_built_ins_give_the_tools_bytes_on_both_apis(self):
        self.lacquer("pack", "cinematic", "invert", "grayscale", "-o", "game.pack")
        for gl in ("", "es"):
            self.assertSame(["cinematic", "curve=agx"], ["cinematic", "--set", "cinematic.curve=agx"], gl)
        self.assertSame(["grayscale", "cinematic", "off", "invert"], ["grayscale", "invert"])
        self.assertIn("1 passes", self.said)

    def test_files_presets_pictures_and_layouts_need_nothing_else(self):
        self.write("fx/art.json", json.dumps({
            "params": {"gain": {"type": "float", "default": 1, "constant": True}, "lift": {"type": "float"}},
            "images": {"art": "../in.png", "tint": {"color": "#406080"}},
            "steps": [{"shader": "art.frag", "inputs": {"art": "art", "tint": "tint"}}]}))
        self.write("fx/art.frag", "in vec2 uv; out vec4 c; uniform sampler2D art, tint; uniform float lift;"
                                  "void main() { c = texture(art, uv.yx) * texture(tint, uv) * gain + lift; }")
        self.write("fx/swap.slang", SLANG)
        self.write("fx/a.hook", HOOK % ".bgra")
        self.write("fx/b.hook", HOOK % " * 0.5")
        self.write("fx/layout.json", json.dumps({"views": [{"chain": [
            {"use": "art.json", "params": {"gain": 2.5}}, "a.hook", "b.hook", "swap.slang"]}]}))
        Image.fromarray(noise(8, 8, 1)).save(self.folder / "other.png")
        self.lacquer("pack", "fx/layout.json", "other.png", "-o", "game.pack")
        self.assertSame(["fx/layout.json"], ["fx/layout.json"])
        self.assertSame(["fx/art.json", "art=other.png", "lift=cos(time) / 4"],
                        ["fx/art.json", "--set", "art.art=other.png", "--set", "art.lift=0.25"])

        for words, message in ((["fx/art.json", "gain=3"], "gain (3.0)"), (["fx/b.hook", "fx/a.hook"], "in this order"),
                               (["fx/arts.json"], "did you mean 'fx/art.json'"),
                               (["fx/art.json", "art=x.png"], "x.png")):
            self.host(*words, status=1)
            self.assertIn(message, self.said)

    def test_constants_that_a_use_step_gives_are_packed_for_both_apis(self):
        self.write("add.frag", "#version 330\nin vec2 uv; out vec4 c; uniform sampler2D source;"
                               "void main() { c = texture(source, uv) + float(N) / 100.0; }")
        self.write("add.json",
                   '{"params": {"N": {"type": "int", "constant": true}}, "steps": [{"shader": "add.frag"}]}')
        self.write("rounds.json", '{"steps": [{"use": "add.json", "repeat": 3, "params": {"N": "index + 2"}}]}')
        self.lacquer("pack", "rounds.json", "-o", "game.pack")
        for gl in ("", "es"):
            self.assertSame(["rounds.json"], ["rounds.json"], gl)

    def test_a_damaged_or_newer_pack_is_refused(self):
        self.lacquer("pack", "invert", "-o", "game.pack")
        good = (self.folder / "game.pack").read_bytes()
        flipped = good[:-9] + bytes([good[-9] ^ 1]) + good[-8:]
        for bad, message in ((b"", "no pack"), (good[:20], "damaged"), (good[:-1], "damaged"), (flipped, "damaged"),
                             (good[:12] + struct.pack("<I", 99) + good[16:], "version 99"),
                             (good[:16] + bytes(8) + good[24:], "another release")):
            (self.folder / "game.pack").write_bytes(bad)
            self.host("invert", status=1)
            self.assertRegex(self.said, f"game.pack.*{message}")

    def test_faulty_files_make_no_pack(self):
        self.write("bad.json", '{"steps": [{"shader": "missing.frag"}]}')
        self.refused(["pack", "invert", "bad.json", "-o", "game.pack"], 1, "bad.json:1", "missing.frag")
        self.refused(["pack", "invert", "in.png", "-o", "game.pack"], 1, "in.png", "image")
        self.refused(["pack", "invert", "-o", "bad.json"], 2, ".pack")
        self.assertFalse((self.folder / "game.pack").exists())

    def test_the_host_is_small_and_needs_only_the_systems_libraries(self):
        # The manual's figure is for a release. A strict build has assertions, and is not built for size.
        most_bytes = {"Release": 1_500_000, "Strict": 2_000_000}
        if BUILD_TYPE not in most_bytes:
            self.skipTest("the build is not optimised, or has sanitizers")
        needed = re.findall(r"NEEDED +lib([\w+]+)", subprocess.check_output(["objdump", "-p", HOST], text=True))
        self.assertLessEqual(set(needed), {"EGL", "stdc++", "m", "gcc_s", "c"})
        subprocess.run(["strip", "-o", self.folder / "host", HOST], check=True)
        self.assertLess((self.folder / "host").stat().st_size, most_bytes[BUILD_TYPE])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
