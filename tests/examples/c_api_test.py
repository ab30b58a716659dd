"""Runs the examples of the C API. Arguments: the name of a class below, and its program or the shared library."""
import os
import subprocess
import sys
import unittest

import numpy as np
from examples_test import displayed, seen
from tool import ROOT, ToolTest

PATH = os.path.abspath(sys.argv[2])
XVFB = ("xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24")
SKY = np.array([0.1, 0.12, 0.18])
TILES = {(1.5, 0, 0): (0.6, 0.1, 0.1), (0, 1.5, 0): (0.1, 0.6, 0.1),
         (-1.5, 0, 0): (0.1, 0.1, 0.6), (0, -1.5, 0): (0.6, 0.6, 0.1)}


class Example(ToolTest):
    def call(self, *command, status=0, **env):
        done = subprocess.run(command, cwd=self.folder, text=True, env={**os.environ, **env},
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def assertTiles(self, name, width, height):
        picture = self.pixels(name)[..., :3].astype(float)
        self.assertEqual(picture.shape, (height, width, 3))

        def at(point):
            return seen(picture, point, eye=(0, 0, 5), aim=(0, 0, 0))
        for point, light in {**TILES, (3.4, 1.9, 0): SKY, (-3.4, -1.9, 0): SKY}.items():
            self.assertPixels(at(point), displayed(np.array(light)), 3)
        self.assertGreater(at((0.25, 0, 0))[0], displayed(SKY)[0] + 30, "the lamp's glow")


class Sdl(Example):
    def test_the_frame(self):
        self.call(*XVFB, PATH, "frame.png", SDL_VIDEODRIVER="x11")
        self.assertTiles("frame.png", 640, 360)


class Qt(Example):
    def test_the_widgets_new_framebuffer_is_filled_after_a_resize_on_a_dense_screen(self):
        self.call(*XVFB, PATH, "frame.png", QT_QPA_PLATFORM="xcb", QT_SCALE_FACTOR="1.5")
        self.assertTiles("frame.png", 960, 540)


class Python(Example):
    def script(self, *arguments, status=0):
        return self.call(sys.executable, ROOT / "examples/c_api/python_ctypes.py", *arguments, status=status,
                         LACQUER_LIBRARY=PATH)

    def test_the_frame_and_the_params(self):
        self.assertIn("exposure: Stops, before the curve\n", self.script("żółw.png", "tonemap", "exposure=-1"))
        bars = np.hsplit(self.pixels("żółw.png")[..., :3], 4)
        for bar, light in zip(bars, [(1, 1, 1), (1, 0.5, 0), (0, 0.5, 1), (0.2, 0.2, 0.2)]):
            self.assertPixels(bar, displayed(np.array(light) / 2), 1)

    def test_a_failure_gives_the_librarys_message(self):
        self.assertIn("did you mean 'exposure'", self.script("frame.png", "tonemap", "exposur=1", status=1))
        self.assertEqual(self.files(), [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:2])
