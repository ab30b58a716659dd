"""Runs the libretro front end with the core of stripes_core.c. Both are named on the command line."""
import os
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
from examples_test import HELD
from tool import ToolTest

PLAYER, CORE = (Path(path).resolve() for path in sys.argv[1:3])
# Dims the core's frame by its number over the core's rate.
SHADER = """#version 450
layout(push_constant) uniform Push { mat4 MVP; uint FrameCount; float OriginalFPS; } params;
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 at;
void main() { gl_Position = params.MVP * Position; at = TexCoord; }
#pragma stage fragment
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 color;
layout(set = 0, binding = 1) uniform sampler2D Source;
void main() { color = texture(Source, at) * float(params.FrameCount) / params.OriginalFPS; }
"""


class Player(ToolTest):
    def play(self, game, preset, status=0):
        command = [PLAYER, CORE, self.write("game", game), preset, "out.png", "0.61"]
        done = subprocess.run(["xvfb-run", "--auto-servernum", *command],
                              cwd=self.folder, env={**os.environ, **HELD}, text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, timeout=300)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def test_frames_of_each_pixel_format_go_through_the_preset(self):
        self.write("dim.slangp", "shaders = 1\nshader0 = " + self.write("dim.slang", SHADER))
        frame = 30  # The core has 50 a second.
        stripes = np.eye(3)[:, None].repeat(4, 1)
        stripes[:, frame % 4] = 1
        wanted = np.zeros((540, 960, 3))
        wanted[:, 210:750] = stripes.repeat(180, 0).repeat(135, 1) * 255 * frame / 50  # The core asks for a square.
        for pixel_format in "012":
            self.play(pixel_format, "dim.slangp")
            self.assertPixels(self.pixels("out.png")[..., :3], wanted, 1)

    def test_what_cannot_be_loaded_gets_a_message(self):
        self.assertIn("cannot load game", self.play("too long", "dim.slangp", 1))
        self.assertIn("none.slangp", self.play("1", "none.slangp", 1))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
