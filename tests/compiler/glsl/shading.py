"""What the tests of GLSL share."""
import numpy as np
from tool import ToolTest


def shader(before, main, version="330 core"):
    """`main` sets the float `v`, which is drawn as a level from 0 to 255. `before` starts on line 2."""
    return (f"#version {version}\n{before}\nout highp vec4 color;\n"
            f"void main() {{ highp float v; {main}\ncolor = vec4(v / 255.0); }}\n")


class GlslTest(ToolTest):
    def assertLevels(self, cases):
        """Each case is a shader's text, and the level that it must draw. They are drawn side by side."""
        steps = [{"shader": self.write(f"{at}.frag", text), "rect": [at / len(cases), 0, 1 / len(cases), 1]}
                 for at, (text, _) in enumerate(cases)]
        self.write("in.png", np.zeros((1, len(cases), 4), np.uint8))
        self.lacquer("render", self.write("all.json", {"space": "srgb", "steps": steps}), "--input", "in.png", "-o",
                     "out.png")
        for (text, level), got in zip(cases, self.pixels("out.png")[0, :, 0]):
            self.assertEqual(got, level, text)

    def assertRefused(self, text, *words):
        with self.subTest(text[:200]):
            self.refused(["check", self.write("bad.frag", text)], 1, *words)
