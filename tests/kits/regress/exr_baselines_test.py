"""EXR baselines with alpha: those of the version that stored it straight, those of other renderers, and today's."""

import shutil
import unittest
from pathlib import Path

import numpy as np

from common import FrameTest


class ExrBaselines(FrameTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(Path(__file__).with_name("straight_alpha"), self.folder, dirs_exist_ok=True)

    def break_the_colour(self, factor):
        shader = (self.folder / "veil.frag").read_text()
        self.write("veil.frag", shader.replace("]); }", f"]); color.rgb *= {factor}; }}"))
        return self.lacquer("test", "suite.json", status=1)

    def test_straight_baselines_pass_and_are_left_alone(self):
        before = (self.folder / "suite.baselines/compressed.exr").read_bytes()
        self.assertIn(b"3 passed", self.lacquer("test", "suite.json").stdout)
        self.assertIn(b"0 approved", self.lacquer("test", "suite.json", "--update").stdout)
        self.assertEqual((self.folder / "suite.baselines/compressed.exr").read_bytes(), before)

    def test_they_still_catch_a_wrong_alpha_convention_and_name_its_step(self):
        done = self.break_the_colour("1.0 / max(color.a, 0.25)")
        self.assertIn(b"1 passed, 2 failed", done.stdout)
        self.assertEqual(done.stderr.count("first change: step 'veil.veil'"), 2)

    def test_new_baselines_come_back_exactly_at_any_alpha(self):
        shutil.rmtree(self.folder / "suite.baselines")
        self.write("veil.frag", (self.folder / "veil.frag").read_text().replace("0.25, 0.5", "0.3, 0.7"))
        self.lacquer("test", "suite.json", "--update")
        self.lacquer("test", "suite.json", "--levels", "0")
        self.assertEqual(self.break_the_colour("color.a").stderr.count("changed: the shader veil.frag"), 2)

    def test_another_renderers_file_passes_against_a_copy_of_itself(self):
        frame = np.full((4, 4, 4), (0.1, 0.2, 0.4, 0.5))
        for folder in ("frames", "approved"):
            self.write(folder + "/a.exr", frame)
        self.lacquer("test", "frames", "--baselines", "approved", "--levels", "0")

    def test_a_new_baseline_catches_a_renderer_that_changes_its_convention(self):
        frame = np.full((4, 4, 4), (0.1, 0.2, 0.4, 0.5))
        self.write("frames/a.exr", frame)
        self.lacquer("test", "frames", "--update")
        for factor in (2, 0.5):
            self.write("frames/a.exr", frame * (factor, factor, factor, 1))
            self.lacquer("test", "frames", status=1)


if __name__ == "__main__":
    unittest.main()
