"""What the pointer does in the picture, and the tools for grading."""
import unittest

import numpy as np
from harness import ViewerTest, until
from tool import ROOT

LOOKS = ROOT / "examples/looks"


def numbers(viewer, variable):
    return [float(number) for number in viewer.run(variable).split(",")]


class Pointing(ViewerTest):
    def test_a_point_is_dragged_by_its_handle_and_fired_by_a_click(self):
        viewer = self.view(LOOKS / "shockwave.json", "--input", "grey.png", "--time", "30")
        viewer.drag(viewer.point("handle shockwave.center"), viewer.point("picture", 0.25, 0.25))
        viewer.expect("shockwave.center", "0.25,0.75")
        self.assertEqual(viewer.run("paused"), "true")
        self.assertPixels(viewer.screenshot()[..., :3], 100)

        viewer.click("picture", 0.75, 0.5)
        viewer.expect("shockwave.center", "0.75,0.5")
        viewer.expect("paused", "false")
        viewer.run("paused on")
        viewer.run("time 30.05")
        row = viewer.screenshot()[200, :, 2]
        # The key there gives the ring a radius of 0.12.
        self.assertAlmostEqual(row[:300].argmax(), 300 - 0.12 * 400, delta=3)
        viewer.run("undo")
        self.assertEqual(viewer.run("shockwave.center"), "0.25,0.75")
        self.assertPixels(viewer.screenshot()[..., :3], 100)

    def test_a_click_picks_an_object_and_a_drag_does_not(self):
        viewer = self.view(LOOKS / "picked_outline.json", "--scene", "teapot", "--size", "160x90")
        camera = viewer.run("camera")
        viewer.click("picture")
        viewer.expect("picked_outline.object", "1")
        self.assertEqual(viewer.run("camera"), camera)
        viewer.drag(viewer.point("picture", 0.05, 0.05), viewer.point("picture", 0.2, 0.05))
        until(lambda: viewer.run("camera") != camera, "the orbit")
        self.assertEqual(viewer.run("picked_outline.object"), "1")
        viewer.run("click 0.02 0.98")
        self.assertEqual(viewer.run("picked_outline.object"), "0")

    def test_a_wheel_tints_and_keeps_the_mean(self):
        self.effect("tint", "vec4(gain, 1)", "uniform vec3 gain;",
                    params={"gain": {"type": "vec3", "default": [1, 1, 1], "min": 0, "max": 2, "widget": "wheel"}})
        viewer = self.view("tint.json", "--input", "grey.png")
        viewer.drag(viewer.point("wheel tint.gain"), viewer.point("wheel tint.gain", 0.4, 0.1))
        until(lambda: numbers(viewer, "tint.gain")[0] > 1.18, "a red tint")
        viewer.box("wheel tint.gain")
        tinted = np.array(numbers(viewer, "tint.gain"))
        self.assertAlmostEqual(tinted.mean(), 1, delta=0.001)
        self.assertAlmostEqual(tinted[1], tinted[2], delta=0.02)
        viewer.click("mean tint.gain", 0.25)
        until(lambda: numbers(viewer, "tint.gain")[0] < 0.9, "a lower mean")
        self.assertLess(np.ptp(tinted - numbers(viewer, "tint.gain")), 0.001)

    def test_the_scopes_show_where_the_levels_lie(self):
        picture = np.zeros((64, 64, 3), np.uint8)
        picture[:, :32], picture[:, 32:] = (40, 100, 100), (220, 100, 100)
        self.write("halves.png", picture)
        viewer = self.view("--input", "halves.png")
        viewer.key("s")
        for level, height, colour in (40, 0.4, (204, 0, 0)), (40, 0.6, 0), (100, 0.9, (0, 204, 204)), (160, 0.1, 0):
            viewer.expect_colour(colour, level / 256, 1 - height, "histogram")
        for across, level, colour in (0.2, 40, (255, 0, 0)), (0.8, 40, 0), (0.8, 220, (255, 0, 0)):
            viewer.expect_colour(colour, across, 1 - (level + 2) / 256, "waveform")


if __name__ == "__main__":
    unittest.main()
