"""Runs the programs of examples/, in the folder given, under Xvfb. Their pixels are worked out from their scenes."""
import os
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
from tool import ToolTest

SKY = np.array([0.05, 0.08, 0.14])
FLOOR = np.full(3, 0.2 * (0.25 + 0.75 * 4 / np.sqrt(29)))
# Mesa answers a request for an old version with its newest, unless it is held to the old one.
HELD = {"3.3": {"MESA_GL_VERSION_OVERRIDE": "3.3FC"}, "4.1": {"MESA_GL_VERSION_OVERRIDE": "4.1FC"},
        "es": {"MESA_GLES_VERSION_OVERRIDE": "3.0"}}.get(os.environ.get("LACQUER_GL"), {})
EYE, AIM = (0, 2.5, 7), (0, 1, 0)


def unit(vector):
    return vector / np.linalg.norm(vector)


def seen(picture, point, eye=EYE, aim=AIM, fov=45):
    """The pixel that shows a point of the world."""
    ahead = unit(np.subtract(aim, eye))
    right = unit(np.cross(ahead, (0, 1, 0)))
    x, y, z = np.array([right, np.cross(right, ahead), ahead]) @ np.subtract(point, eye)
    height, width, _ = picture.shape
    scale = height / 2 / np.tan(np.radians(fov / 2)) / z
    return picture[int(height / 2 - y * scale), int(width / 2 + x * scale)]


def displayed(light):
    """Khronos's PBR Neutral curve below its knee, then the sRGB curve."""
    least = light.min()
    toned = light - (least - 6.25 * least**2 if least < 0.08 else 0.04)
    return 255 * np.where(toned < 0.0031308, 12.92 * toned, 1.055 * toned ** (1 / 2.4) - 0.055)


class Examples(ToolTest):
    def example(self, name, *arguments, status=0, display=("xvfb-run", "--auto-servernum")):
        """Checks the exit status, and gives what the program said."""
        done = subprocess.run([*display, Path(sys.argv[1]).resolve() / name, *arguments], cwd=self.folder, text=True,
                              env={**os.environ, **HELD}, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def frame(self, name):
        self.example(name, "frame.png")
        return self.pixels("frame.png")[..., :3].astype(float)

    def test_what_cannot_be_done_gets_a_message(self):
        for arguments in (["--help"], ["frame.png", "soon"]):
            self.assertIn("usage: ", self.example("minimal", *arguments, status=1, display=()))
        self.assertIn("no display", self.example("minimal", status=1, display=("env", "-uDISPLAY", "-uWAYLAND_DISPLAY")))
        self.assertIn("frame.gif", self.example("minimal", "frame.gif", status=1))

    def test_minimal(self):
        picture = self.frame("minimal")
        self.assertPixels(seen(picture, (-3, 0, 2)), displayed(FLOOR), 2)
        above_the_lamp, far_from_it = seen(picture, (1.2, 2.25, 1.3)), seen(picture, (-1.2, 2.25, 1.3))
        self.assertGreater(above_the_lamp[0], far_from_it[0] + 50)

    def test_game_frame(self):
        picture = self.frame("game_frame")
        height, width, _ = picture.shape
        for left in (0, width // 2):
            # The HUD's lines are one pixel wide, whatever the scale.
            self.assertPixels(picture[height - 1 - height // 2, left + width // 4 - 5:left + width // 4 + 6], (255, 255, 255))
            self.assertLess(picture[height - 2 - height // 2, left + width // 4 + 3].min(), 200)
            self.assertPixels(picture[height - 14:height - 8, left + 8:left + 83], (51, 255, 102))
        if not HELD:  # Without compute shaders, the exposure is metered in another way.
            self.example("game_frame", "--check", Path(__file__).parent / "baselines")

    def test_own_loop(self):
        picture = self.frame("own_loop")
        haze = ((np.array([0xc8, 0xb4, 0xa0]) / 255 + 0.055) / 1.055) ** 2.4
        for point in ((-2, 0, 2), (-7, 0, -8)):
            clear = np.exp(-(0.06 * np.linalg.norm(np.subtract(point, EYE))) ** 2)
            self.assertPixels(seen(picture, point), displayed(FLOOR * clear + haze * (1 - clear)), 2)
        self.assertPixels(picture[20:36, 20:220], (51, 255, 102))

    def test_split_screen(self):
        left, right = np.hsplit(self.frame("split_screen"), 2)
        for red_block in ((-2, 0.5, 0), (-2, 0.5, -6)):  # Itself, and as far behind the mirror.
            red, green, blue = seen(left, red_block, (-3.5, 3.5, 6), (0, 1, -1), 60)
            self.assertGreater(red, 2 * max(green, blue))
        self.assertLessEqual(np.ptp(right, axis=2).max(), 1)
        self.assertGreater(right.std(), 10)

    def test_deferred(self):
        picture = self.frame("deferred")
        for point in ((0, 0, 1), (-1.2, 0, 3.2)):
            light = np.full(3, 0.06)
            for i in range(12):
                to_light = np.subtract((3.8 * np.cos(i * np.pi / 6), 0.45, 2.4 * np.sin(i * np.pi / 6)), point)
                hue = 0.5 + 0.5 * np.cos(np.radians(90 * i + np.array([0, 120, 240])))
                light += hue * unit(to_light)[1] / (to_light @ to_light)
            self.assertPixels(seen(picture, point, (0, 4.5, 7), (0, 0, 0)), displayed(0.2 * light), 3)

    def test_particles(self):
        self.example("particles", "frame.png", "1.5")
        picture = self.pixels("frame.png")[..., :3].astype(float)
        red, _, blue = seen(picture, (-2.4, 0.4, 2))
        self.assertGreater(red, max(200, blue + 20), "the fire")
        red, _, blue = seen(picture, (2.5 * np.sin(1.4), 2, 1.5 * np.cos(1.4)))
        self.assertGreater(blue, max(200, red + 20), "the trail, where the lamp was 0.6 seconds ago")

    def test_transparency(self):
        picture = self.frame("transparency")
        magenta, yellow, cyan = np.array([(1, 0, 0.8), (1, 0.8, 0), (0, 0.8, 1)])
        self.assertPixels(seen(picture, (0, 2.6, 1)), displayed(0.4 * magenta + 0.6 * SKY), 2)
        # Where the three panes cross, in front of the green block, their weights are equal.
        block = np.array([0.06, 0.6, 0.1]) * (0.25 + 0.75 * unit([2, 4, 3]) @ (-np.sin(0.4), 0, np.cos(0.4)))
        self.assertPixels(seen(picture, (0, 0.66, 1)),
                          displayed((1 - 0.6**3) * (magenta + yellow + cyan) / 3 + 0.6**3 * block), 2)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
