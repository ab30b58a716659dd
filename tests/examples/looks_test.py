"""The effects of examples/looks."""
import unittest

import numpy as np
from tool import ROOT, ToolTest, noise

LOOKS = ROOT / "examples/looks"


class Looks(ToolTest):
    def render(self, *arguments):
        self.lacquer("render", *arguments, "-o", "out.png")
        return self.pixels("out.png")[..., :3].astype(int)

    def test_they_have_no_warnings(self):
        self.lacquer("check", "--strict", *LOOKS.glob("*.json"))

    def test_the_shockwave_is_a_ring_that_is_gone_after_a_second(self):
        picture = noise(100, 100)
        wave = [LOOKS / "shockwave.json", "--input", self.write("in.png", picture), "--time"]
        rows, columns = np.nonzero(np.abs(self.render(*wave, 0.35) - picture[..., :3]).max(2) > 1)
        reach = np.hypot(rows - 49.5, columns - 49.5) / 100
        # The keys give a radius of 0.5 and a thickness of 0.1025.
        self.assertPixels(np.array([reach.min(), reach.max()]), (0.3975, 0.6025), 0.01)
        self.assertPixels(self.render(*wave, 1), picture[..., :3])

    def test_the_outline_inks_what_is_near_the_object(self):
        scene = ["--scene", "teapot", "--size", "96x54"]
        inside = self.render(self.write("ids.json", {"steps": [{"copy": "scene.ids"}]}), *scene)[..., 0] > 0
        self.effect("black", "vec4(0, 0, 0, 1)")
        sets = [f"--set=picked_outline.{each}" for each in ("object=1", "ink=#ffffff", "fill=0", "thickness=0.04")]
        inked = self.render("black.json", LOOKS / "picked_outline.json", *scene, *sets)[..., 0]
        distance = np.linalg.norm(np.argwhere(inked >= 0)[:, None] - np.argwhere(inside), axis=2).min(1)
        self.assertGreater(inside.sum(), 100)
        self.assertPixels(inked.ravel(), 255 * np.clip(0.04 * 54 + 1 - distance, 0, 1) * (distance > 0), 1)

    def test_coral_grows_only_from_where_it_is_painted(self):
        dish = [LOOKS / "reaction.json", "--input", self.write("in.png", np.zeros((64, 64, 3), np.uint8)),
                "--set", "reaction.cells=64", "--set", "reaction.brush=0.1", "--frames"]
        self.assertPixels(self.render(*dish, 2), 0)
        painted = [self.render(*dish, count, "--pointer", "0.25,0.75") for count in (2, 40)]
        early, late = (np.argwhere(frame[..., 0] > 40) for frame in painted)
        self.assertPixels(early.mean(0), 16, 3)
        self.assertGreater(len(late), 1.5 * len(early))
        self.assertLess(late.max(), 40)

    def test_rain_runs_down(self):
        self.write("in.png", np.full((120, 120, 3), 128, np.uint8))
        rain = [LOOKS / "rain.json", "--input", "in.png", "--set", "rain.size=0.06"]
        self.assertPixels(self.render(*rain, "--set", "rain.amount=0"), 128)
        before, after = (self.render(*rain, "--time", time)[..., 0] for time in (5, 5.2))
        still = before == after
        before, after = (np.where(still, 0, each - 128) for each in (before, after))
        likeness = {shift: (np.roll(before, shift, 0) * after).sum() for shift in range(-15, 16) if abs(shift) > 1}
        self.assertGreater(max(likeness, key=likeness.get), 0)


if __name__ == "__main__":
    unittest.main()
