"""Effects that turn a small difference into a large one give the same picture on two of Mesa's drivers."""
import unittest

from tool import ROOT, ToolTest


class Agreement(ToolTest):
    def rendered_on(self, driver, *arguments):
        env = {"GALLIUM_DRIVER": driver, "LACQUER_DEVICE": driver, "LACQUER_GL": ""}
        try:
            self.lacquer("render", *arguments, "-o", "out.png", env=env)
        except AssertionError as failure:
            if "no OpenGL" in str(failure) or "LACQUER_DEVICE is" in str(failure):
                self.skipTest(f"this Mesa has no {driver}")
            raise
        return self.pixels("out.png")

    def test_retro_on_a_picture_that_is_scaled(self):
        # Drivers filter 8-bit textures a level apart, which the dither would make a whole step of 36 levels.
        for size in ("64x36", "96x54", "320x180"):
            arguments = ("retro", "--input", ROOT / "tests/frames/card.png", "--size", size)
            self.assertPixels(self.rendered_on("softpipe", *arguments), self.rendered_on("llvmpipe", *arguments), 2)


if __name__ == "__main__":
    unittest.main()
