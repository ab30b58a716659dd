"""The viewer loses no edit and no file, and what it saves is what `render` would."""
import json
import signal
import unittest

from harness import PATIENCE_SECONDS, ViewerTest, until


class Unsaved(ViewerTest):
    def setUp(self):
        super().setUp()
        self.write_effects()
        self.write("other.json", {"views": [{"chain": ["lift.json"]}]})

    def edited(self):
        viewer = self.view("gain.json", "--input", "grey.png")
        viewer.run("set gain.amount 0.5")
        return viewer

    def saved_amount(self, name):
        return json.loads((self.folder / name).read_text())["views"][0]["chain"][0]["params"]["amount"]

    def assertMarked(self, viewer, marked):
        self.assertEqual(viewer.run("unsaved"), str(marked).lower())
        until(lambda: viewer.shows("unsaved") == marked, "the mark on the button")
        until(lambda: viewer.xdotool("getwindowname", viewer.id).startswith("*") == marked, "the mark in the title")

    def assertEnds(self, viewer):
        self.assertEqual(viewer.process.wait(PATIENCE_SECONDS), 0)

    def test_the_mark_follows_edits_saves_and_undoing(self):
        viewer = self.view("gain.json", "--input", "grey.png", "--set", "gain.amount=2")
        for line, marked in [("time 3", False), ("set gain.amount 2", False), ("set gain.amount 0.5", True),
                             ("undo", False), ("redo", True), ("save look.json", False), ("add lift.json", True),
                             ("save", False), ("undo", True), ("redo", False), ("add other.json", False)]:
            viewer.run(line)
            self.assertMarked(viewer, marked)
        self.write("other.json", {"views": [{"chain": ["gain.json"]}]})
        viewer.expect("chain", "1: gain")
        self.assertMarked(viewer, False)
        viewer.run("set gain.amount 0.5")
        self.write("other.json", {"views": [{"chain": ["gain.json", "lift.json"]}]})
        viewer.expect("chain", "1: gain, lift")
        self.assertMarked(viewer, True)

    def test_with_nothing_unsaved_it_closes_at_once(self):
        self.effect("late", "oops")
        viewer = self.view("late.json", "--input", "grey.png")
        self.effect("late", "vec4(1.0)")
        viewer.expect("chain", "1: late")
        self.display.ask_to_close(int(viewer.id))
        self.assertEnds(viewer)
        self.assertEqual(list(self.folder.glob("*unsaved*")), [])

    def test_closing_asks_and_can_be_cancelled_or_discard(self):
        viewer = self.edited()
        viewer.key("ctrl+q")
        viewer.click("answer cancel")
        until(lambda: not viewer.shows("answer cancel"), "the question to go")
        self.display.ask_to_close(int(viewer.id))
        viewer.box("answer save")
        viewer.key("Return")
        viewer.box("path")
        viewer.key("Escape")
        until(lambda: not viewer.shows("path"), "the dialog to go")
        self.assertMarked(viewer, True)

        before = self.files()
        viewer.key("ctrl+o")
        viewer.box("path")
        self.display.ask_to_close(int(viewer.id))
        viewer.box("answer discard")
        viewer.key("d")
        self.assertEnds(viewer)
        self.assertEqual(self.files(), [name for name in before if (self.folder / name).exists()])

    def test_closing_saves_first_and_only_once_that_has_worked(self):
        viewer = self.edited()
        viewer.key("ctrl+q")
        viewer.click("answer save")
        viewer.box("path")
        viewer.enter("other.json")  # Written by hand, and so refused.
        viewer.box("failure")
        viewer.click("path")
        viewer.key("ctrl+a")
        viewer.enter("look.json")
        self.assertEnds(viewer)
        self.assertEqual(self.saved_amount("look.json"), 0.5)

    def test_a_layout_asks_however_it_is_opened(self):
        viewer = self.edited()
        viewer.run("save look.json")
        viewer.run("set gain.amount 0.25")

        def from_the_dialog():
            viewer.key("ctrl+o")
            viewer.box("path")
            viewer.enter("other.json")

        def once_it_is_mended():
            self.write("late.json", "{ broken")
            self.assertEqual(viewer.attempt("add late.json")[0], 1)
            self.write("late.json", {"views": [{}]})

        for way in from_the_dialog, once_it_is_mended:
            way()
            viewer.box("answer cancel")
            viewer.key("Escape")
            until(lambda: not viewer.shows("answer cancel"), "the question to go")
            self.assertEqual(viewer.run("gain.amount"), "0.25")
        self.display.drop(int(viewer.id), self.folder / "other.json")
        viewer.click("answer save")
        viewer.expect("chain", "1: lift")
        self.assertEqual(self.saved_amount("look.json"), 0.25)

    def test_where_nobody_can_be_asked_the_changes_go_to_a_new_layout(self):
        for end in (lambda viewer: viewer.run("quit"), lambda viewer: viewer.process.send_signal(signal.SIGINT),
                    lambda viewer: viewer.process.terminate(),
                    lambda viewer: (viewer.run("add other.json"), viewer.run("quit"))):
            viewer = self.edited()
            end(viewer)
            self.assertEnds(viewer)
            self.assertIn("gain_unsaved.json", viewer.log())
            self.assertEqual(self.saved_amount("gain_unsaved.json"), 0.5)
            (self.folder / "gain_unsaved.json").unlink()
        viewer = self.edited()
        viewer.run("quit discard")
        self.assertEnds(viewer)
        self.assertEqual(list(self.folder.glob("*unsaved*")), [])


class Pictures(ViewerTest):
    def setUp(self):
        super().setUp()
        # Red counts the frames, and so passes 1.
        self.effect("count", "vec4(texture(last, uv).r + 1.0, 0.25, 1e-3, 1.0)", "uniform sampler2D last;",
                    {"inputs": {"last": "output"}}, space="linear", targets={"output": {"history": True}})

    def assertSameFile(self, one, other):
        self.assertEqual((self.folder / one).read_bytes(), (self.folder / other).read_bytes())

    def test_the_output_holds_what_render_would(self):
        for source in ["--input", "grey.png"], ["--scene", "teapot"]:
            for command in "render", "view":
                self.lacquer(command, "count.json", *source, "--frames", 3, "-o", f"{command}.exr")
            self.assertSameFile("view.exr", "render.exr")

    def test_the_window_still_shows_srgb_while_it_draws_for_an_exr_file(self):
        self.view("count.json", "--input", "grey.png", "-o", "last.exr").expect_colour((255, 137, 3))

    def test_a_screenshot_holds_what_render_would(self):
        viewer = self.view("count.json", "--input", "grey.png")
        viewer.run("step 2")
        self.assertEqual(viewer.run("screenshot shot.exr"), "Saved shot.exr")
        self.lacquer("render", "count.json", "--input", "grey.png", "--frames", 3, "-o", "render.exr")
        self.assertSameFile("shot.exr", "render.exr")
        viewer.expect_colour((255, 137, 3))

    def test_no_picture_replaces_an_input_or_a_write_protected_file(self):
        for name in "1.png", "2.png", "kept.png":
            self.write(name, (self.folder / "grey.png").read_bytes())
        (self.folder / "kept.png").chmod(0o444)
        for source, output, text in [("grey.png", "./grey", "input"), ("%d.png", "2.png", "input"),
                                     ("grey.png", "kept.png", "protected")]:
            self.refused(["view", "count.json", "--input", source, "--frames", 1, "-o", output], 2, text)
        viewer = self.view("count.json", "--input", "grey.png")
        viewer.run("add 1.png")
        for name in "grey.png", "1.png", "kept.png":
            self.assertEqual(viewer.attempt(f"screenshot {name}")[0], 1)
        for name in "grey.png", "1.png", "2.png", "kept.png":
            self.assertPixels(self.pixels(name), (100, 100, 100, 255))

    def test_options_that_change_nothing_are_pointed_out(self):
        for name in "1.png", "2.png":
            self.write(name, (self.folder / "grey.png").read_bytes())
        log = self.lacquer("view", "--input", "%d.png", "--frames", 1, "--paused", "--quality", "high").stderr
        for text in "first picture", "--paused", "--quality":
            self.assertRegex(log, f"warning: .*{text}")


if __name__ == "__main__":
    unittest.main()
