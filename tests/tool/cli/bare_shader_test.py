"""The uniforms of a `.frag` file that stands alone are params."""
import unittest

from tool import ToolTest

SHADER = """#version 330 core
uniform float red = 0.1; // 0..1 红色
uniform vec2 rest = vec2(0, 0.25); // 1..2 is no range, as the default lies outside it
uniform float time, tiem;
uniform bool on = true;
uniform mat2 turn = mat2(1);
out vec4 color;
void main() { color = on ? vec4(red + time + tiem, turn * rest, 1) : vec4(0); }
"""


class BareShader(ToolTest):
    def test_uniforms_are_listed_and_set(self):
        self.write("fx.frag", b"\xef\xbb\xbf" + SHADER.replace("\n", "\r\n").encode())
        rows = [" ".join(line.split()) for line in self.lacquer("list", "fx.frag").stdout.decode().splitlines()]
        self.assertEqual([row.split("=")[0] for row in rows if "=" in row], ["red", "rest", "tiem", "on"])
        self.assertIn("red=0.1 float 0 to 1 红色", rows)
        render = ["render", "fx.frag", "--size", "1x1", "-o", "out.png"]
        told = self.lacquer(*render, "--set", "fx.red=1", "--set", "fx.rest=0.2158,0").stderr
        self.assertPixels(self.pixels("out.png"), (255, 128, 0, 255))
        self.assertRegex(told, "fx.frag:4: warning: .*'tiem' has no initialiser.*did you mean 'time'")
        self.refused([*render, "--set", "fx.red=2"], 2, "at most 1")


if __name__ == "__main__":
    unittest.main()
