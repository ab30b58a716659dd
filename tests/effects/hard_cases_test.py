"""The built-ins after a long time, under an infinite sun, and on the least device that they claim."""

import unittest

import numpy as np
from tool import ROOT, ToolTest

BUILT_INS = sorted(path.stem for path in ROOT.glob("compositors/*.json"))
YEAR = 365 * 86400


class HardCases(ToolTest):
    def test_patterns_change_at_their_rate_after_years(self):
        self.write("grey.png", np.full((32, 32, 3), 128, np.uint8))
        for name, rate, setting in (("grain", 24, "grain.size=0.02"), ("old_film", 18, "old_film.grain=0")):
            for start in (0, YEAR, 30 * YEAR):
                with self.subTest(name, start=start):
                    done = self.lacquer("render", name, "--set", setting, "--input", "grey.png", "--time", start,
                                        "--fps", 2 * rate, "--frames", 12, "-o", "-")
                    frames = np.frombuffer(done.stdout, np.uint8).reshape(12, -1)
                    self.assertEqual(np.diff(frames, axis=0).any(axis=1).tolist(), [False, True] * 5 + [False])

    def test_the_demos_show_an_infinite_sun_as_white(self):
        self.write("dot.png", np.pad(np.full((16, 16), 255, np.uint8), 24, constant_values=100))
        sun = self.effect("sun", "vec4(vec3(texture(source, uv).r > 0.9 ? uintBitsToFloat(0x7f800000u) : 0.4), 1.0)")
        self.lacquer("render", sun, "--input", "dot.png", "-o", "sun.exr")
        for name in ("simple_bloom", "cross_blur"):
            with self.subTest(name):
                self.lacquer("render", name, "--input", "sun.exr", "-o", "out.png")
                self.assertPixels(self.pixels("out.png")[24:40, 24:40], 255)
                self.assertGreaterEqual(self.pixels("out.png").min(), 101)

    def test_every_built_in_runs_on_es_that_neither_filters_nor_blends_floats(self):
        lacking = {"LACQUER_GL": "es", "MESA_EXTENSION_OVERRIDE": "-GL_OES_texture_float_linear -GL_EXT_float_blend"}
        for name in BUILT_INS:
            with self.subTest(name):
                command = "render", name, "--scene", "teapot", "--size", "64x36", "--frames", 2, "-o", "-"
                got, expected = (np.frombuffer(self.lacquer(*command, env=env).stdout, np.uint8).astype(int)
                                 for env in (lacking, {"LACQUER_GL": "es"}))
                self.assertLessEqual(np.abs(got - expected).max(), 1)


if __name__ == "__main__":
    unittest.main()
