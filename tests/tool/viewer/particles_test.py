"""The particle editor, with real clicks and keys."""
import json
import unittest

import numpy as np
from harness import ViewerTest, until

COMMENTED = """\ufeff// 火花, as its author saved it
{
\t"elements": {
\t\t/* the first */
\t\t"火花": { "type": "emitter", "rate": 30, // a second
\t\t\t"life": [1, /* at most */ 2] },
\t\t"mark": { "type": "decal" } // the last
\t}
}
""".replace("\n", "\r\n")


def type_into(viewer, field, text):
    viewer.xdotool("mousemove", *viewer.point(field), "keydown", "ctrl", "click", 1, "keyup", "ctrl")
    viewer.key("ctrl+a")
    viewer.enter(text)


def add(viewer, kind):
    viewer.click("Add")
    viewer.click(f"add {kind}")
    viewer.expect("element", kind)


class Particles(ViewerTest):
    def saved(self, viewer, name="fx.json"):
        """Presses Ctrl+S, and gives the file's text."""
        viewer.expect("unsaved", "true")
        viewer.box("Save effect")
        viewer.key("ctrl+s")
        viewer.expect("unsaved", "false")
        return (self.folder / name).read_bytes().decode()

    def test_an_effect_is_built_saved_and_rendered_again_without_a_window(self):
        self.write("fx.json", '{"elements": {}}')
        viewer = self.view("fx.json", "bloom", "--size", "320x180", "--time", "1.5")
        empty = viewer.screenshot()
        add(viewer, "group")
        add(viewer, "emitter")
        for group in ("Element", "Pose", "Particle", "Look"):
            viewer.click(f"group {group}")
        type_into(viewer, "rate", "90")
        viewer.click("shape")
        viewer.click("choice disc")
        viewer.click("group Emission")
        viewer.click("key overLife.color")
        viewer.click("curve overLife.color stop 2")
        viewer.click("curve overLife.color colour", 0.3)
        viewer.key("ctrl+a")
        viewer.enter("#ff2000")
        viewer.click("key overLife.opacity")
        viewer.drag(viewer.point("handle 2"), viewer.point("curve overLife.opacity", 0.99, 0.99))

        viewer.click("Duplicate")
        viewer.expect("element", "emitter_2")
        viewer.drag(viewer.point("element emitter_2"), viewer.point("whole effect"))
        x, y = viewer.point("arrow x")
        viewer.drag((x, y), (x + 40, y + 9))
        x, y = viewer.point("bar emitter_2")
        viewer.drag((x, y), (x + 60, y))
        viewer.drag(viewer.point("bar emitter_2", 0.995), viewer.point("ruler", 0.6))
        viewer.click("Duplicate")
        viewer.expect("element", "emitter_2_2")
        viewer.key("ctrl+z")
        until(lambda: not viewer.shows("element emitter_2_2"), "the undo")

        elements = json.loads(self.saved(viewer))["elements"]
        self.assertEqual(list(elements), ["group", "emitter", "emitter_2"])
        first, second = elements["emitter"], elements["emitter_2"]
        self.assertEqual((first["parent"], first["rate"], first["shape"]), ("group", 90, "disc"))
        self.assertEqual(first["overLife"]["color"], {"keys": [[0, "#ffffff"], [1, "#ff2000"]]})
        self.assertLess(first["overLife"]["opacity"]["keys"][1][1], 0.6)
        self.assertNotIn("parent", second)
        # The camera stands at (0, 2, 6), looks at (0, 1, 0), and sees 45 degrees over 180 pixels.
        ahead = np.dot([0, -2, -6], [0, -1, -6]) / np.hypot(1, 6)
        self.assertPixels(np.array(second["position"]), [40 * 2 * ahead * np.tan(np.radians(22.5)) / 180, 0, 0], 0.05)
        # The ruler runs from -0.2 to 4.4 seconds.
        left, _, right, _ = viewer.box("ruler")
        self.assertAlmostEqual(second["start"], 60 / (right - left) * 4.6, delta=0.02)
        self.assertAlmostEqual(second["start"] + second["duration"], -0.2 + 0.6 * 4.6, delta=0.02)

        shown = viewer.screenshot()
        self.assertGreater(np.abs(shown.astype(int) - empty).max(), 100)
        self.lacquer("render", "fx.json", "bloom", "--size", "320x180", "--time", "1.5", "--no-specialize",
                     "-o", "again.png")
        self.assertPixels(self.pixels("again.png"), shown)

    def test_saving_changes_only_what_was_edited_and_no_edit_is_lost(self):
        self.write("fx.json", COMMENTED.replace("emitter", "emiter"))
        viewer = self.view("--scene", "fx.json", "--size", "64x36")
        until(lambda: "did you mean 'emitter'?" in viewer.log(), "the error")
        self.write("fx.json", COMMENTED)
        viewer.click("element 火花")
        for group in ("Element", "Pose"):
            viewer.click(f"group {group}")
        type_into(viewer, "rate", "45")
        type_into(viewer, "spread", "10")
        viewer.drag(viewer.point("element mark"), viewer.point("element 火花"))
        edited = (COMMENTED.replace("30", "45").replace("2] }", '2], "spread": 10 }')
                  .replace('"decal" }', '"decal", "parent": "火花" }'))
        self.assertEqual(self.saved(viewer), edited)

        viewer.drag(viewer.point("element 火花"), viewer.point("element mark"))
        until(lambda: "cannot lie inside itself" in viewer.log(), "the refusal")
        viewer.click("element mark")
        viewer.expect("element", "mark")
        viewer.key("Delete")
        viewer.expect("unsaved", "true")
        # What an editor saves wins, and undoing brings the viewer's own edit back.
        self.write("fx.json", COMMENTED.replace("mark", "spot"))
        viewer.box("element spot")
        viewer.key("ctrl+z")
        until(lambda: not viewer.shows("element spot"), "the undo")

        self.write("fx.json", "{ half typed")
        self.assertIn("something else has changed this file", viewer.attempt("saveparticles fx.json")[1])
        viewer.key("ctrl+q")
        viewer.click("answer cancel")
        self.assertIn("fx_unsaved.json", viewer.run("quit"))
        self.assertEqual((self.folder / "fx.json").read_text(), "{ half typed")
        self.assertEqual((self.folder / "fx_unsaved.json").read_bytes().decode(),
                         edited.replace("10 },", "10 }").replace('"mark": { "type": "decal", "parent": "火花" } ', ""))

    def test_the_arrows_move_an_element_with_its_children_and_comments(self):
        self.write("fx.json", """{ "elements": {
            "back": { "type": "group" }, // far
            "red": { "type": "billboard", "parent": "back" },
            "front": { "type": "group" },
            "other": { "type": "group" },
            "blue": { "type": "billboard", "parent": "front" } // near
        } }""")
        viewer = self.view("--scene", "fx.json", "--size", "64x36")
        viewer.click("element back")
        viewer.expect("element", "back")
        viewer.click("later")
        self.assertEqual(self.saved(viewer), """{ "elements": {
            "front": { "type": "group" },
            "blue": { "type": "billboard", "parent": "front" }, // near
            "back": { "type": "group" }, // far
            "other": { "type": "group" },
            "red": { "type": "billboard", "parent": "back" }
        } }""")

    def test_a_texture_may_come_late_and_its_loss_does_not_stop_a_save(self):
        self.write("fx.json", {"elements": {}})
        viewer = self.view("--scene", "fx.json", "--size", "64x36")
        viewer.box("whole effect")
        self.write("fx.json", {"elements": {"card": {"type": "billboard", "texture": "dot.png"}}})
        until(lambda: "there is no file 'dot.png'" in viewer.log(), "the error")
        (self.folder / "grey.png").rename(self.folder / "dot.png")
        viewer.click("element card")
        type_into(viewer, "start", "2")
        viewer.expect("unsaved", "true")
        (self.folder / "dot.png").unlink()
        self.assertEqual(json.loads(self.saved(viewer))["elements"]["card"]["start"], 2)


if __name__ == "__main__":
    unittest.main()
