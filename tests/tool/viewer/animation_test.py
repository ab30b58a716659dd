"""Keys, the timeline, recording, and a model beside its reduction."""
import json
import sys
import unittest

import numpy as np
from harness import ViewerTest, until
from tool import ROOT

sys.path.append(str(ROOT / "tests/kits/animation"))
from player import Writer  # noqa: E402


def keys(viewer):
    """Those of gain.amount, as times and values."""
    return [tuple(map(float, word.split(":"))) for word in viewer.run("gain.amount").split() if ":" in word]


class Animation(ViewerTest):
    def gain(self):
        self.write_effects()
        return self.view("gain.json", "--input", "grey.png")

    def test_keys_are_set_moved_and_removed_with_the_pointer(self):
        viewer = self.gain()
        viewer.click("key gain.amount")
        viewer.expect("gain.amount", "smooth 0:1")
        viewer.run("time 2")
        viewer.drag(viewer.point("gain.amount"), viewer.point("gain.amount", 1.1))
        viewer.expect("gain.amount", "smooth 0:1 2:2")
        viewer.click("interpolation")
        viewer.expect("gain.amount", "step 0:1 2:2")
        viewer.click("interpolation")
        viewer.expect("gain.amount", "linear 0:1 2:2")

        (x0, y0), (x1, y1) = viewer.point("handle 1"), viewer.point("handle 2")
        middle = (x0 + x1) // 2, (y0 + y1) // 2
        viewer.xdotool("mousemove", middle[0], viewer.point("ruler")[1], "click", 1)
        viewer.expect_colour((150, 150, 150))
        viewer.drag((x1, y1), middle)
        until(lambda: np.allclose(keys(viewer), [(0, 1), (1, 1.5)], atol=0.03), "the key to move")
        viewer.box("handle 2")
        viewer.key("ctrl+z")
        viewer.expect("gain.amount", "linear 0:1 2:2")

        viewer.run("save keyed.json")
        saved = json.loads((self.folder / "keyed.json").read_text())["views"][0]["chain"][0]["params"]
        self.assertEqual(saved, {"amount": {"keys": [[0, 1], [2, 2]]}})
        viewer.click("handle 2", button=3)
        viewer.expect("gain.amount", "linear 0:1")
        viewer.click("expression")
        viewer.box("expression")
        viewer.key("ctrl+a")
        viewer.enter("0.25 + time")
        viewer.expect("gain.amount", "0.25 + time")
        viewer.click("fire")
        viewer.expect_colour((25, 25, 25))

    def test_the_timeline_follows_a_late_key_and_a_fired_effect(self):
        viewer = self.gain()
        viewer.run("time 100")
        viewer.key("space")
        viewer.expect("paused", "false")
        viewer.click("key gain.amount")
        viewer.expect("paused", "true")
        place = viewer.box("handle 1")
        viewer.run("restart gain")
        self.assertPixels(np.array(viewer.box("handle 1")), place, 1)

    def test_the_ruler_zooms_and_marks_a_loop(self):
        viewer = self.gain()
        viewer.key("t")
        viewer.drag(viewer.point("ruler", 0.4), viewer.point("ruler", 0.5), button=3)
        left, _, right, _ = viewer.box("loop range")
        start, end = map(float, viewer.run("loop").split(","))
        viewer.xdotool("mousemove", *viewer.point("ruler", 0.45), "click", 4)
        until(lambda: viewer.box("loop range")[2] - viewer.box("loop range")[0] > 1.2 * (right - left), "the zoom")
        viewer.run("time 9")
        viewer.key("space")
        until(lambda: start <= float(viewer.run("time")) < end, "the loop")
        viewer.click("ruler", button=3)
        viewer.expect("loop", "off")

    def test_a_drag_is_recorded_as_a_few_keys(self):
        viewer = self.gain()
        viewer.run("record on")
        viewer.xdotool("mousemove", *viewer.point("gain.amount", 0.8), "mousedown", 1)
        for x, value in (1.1, "2"), (-0.1, "0"):
            viewer.xdotool("mousemove", *viewer.point("gain.amount", x))
            viewer.expect("gain.amount", value)
            then = float(viewer.run("time"))
            until(lambda: float(viewer.run("time")) > then + 0.3, "time to pass")
        viewer.xdotool("mouseup", 1)
        viewer.expect("paused", "true")
        values = [value for _, value in keys(viewer)]
        self.assertEqual(values[-4:], [2, 2, 0, 0])
        self.assertLessEqual(len(values), 6)
        viewer.run("undo")
        self.assertEqual(viewer.run("gain.amount"), "1")

    def test_a_model_is_shown_beside_its_reduction(self):
        model = Writer([{"mesh": 0}])
        corners = model.accessor("VEC3", [[-0.1, 0, 0], [0.1, 0, 0], [0, 0.2, 0]], bounds=True)
        model.json["meshes"] = [{"primitives": [{"attributes": {"POSITION": corners}}]}]
        model.clip([(0, "translation", [0, 1, 2], [[0, 0, 0], [0, 0.1, 0], [0, 0, 0]])])
        self.write("hop.glb", model.glb())
        viewer = self.view("--scene", "hop.glb", "--size", "128x64", "--time", "1")

        def halves_differ():
            picture = viewer.screenshot().astype(int)
            return np.abs(picture[:, :64] - picture[:, 64:]).max() > 40

        self.assertIn("3 -> 3 keys", viewer.run("reduce 1"))
        self.assertFalse(halves_differ())
        viewer.click("Views")
        viewer.drag(viewer.point("tolerance"), viewer.point("tolerance", 1.1))
        until(halves_differ, "the hop to be dropped")
        self.assertIn("worst error 100 mm", viewer.run("reduce 300 flat.glb"))
        self.lacquer("reduce", "hop.glb", "-o", "same.glb", "--tolerance", 300)
        self.assertEqual(*[(self.folder / name).read_bytes() for name in ("flat.glb", "same.glb")])
        for taken in ("hop.glb", "same.glb"):
            self.assertNotEqual(viewer.attempt(f"reduce 1 {taken}")[0], 0)
        self.assertIn("Saved flat.glb", viewer.run("reduce 200 flat.glb"))
        self.assertEqual(viewer.run("unsaved"), "false")
        viewer.click("compare")
        until(lambda: not viewer.shows("reduced"), "the comparison to end")


if __name__ == "__main__":
    unittest.main()
