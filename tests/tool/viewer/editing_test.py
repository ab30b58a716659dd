import json
import math
import shutil
import subprocess
import unittest

import numpy as np

from harness import ViewerTest, grey, shader, until
from tool import LACQUER, noise


class Editing(ViewerTest):
    def test_a_chain_is_tuned_reordered_and_undone_with_the_pointer(self):
        self.write_effects()
        viewer = self.view("gain.json", "lift.json", "--input", "grey.png")
        viewer.drag(viewer.point("gain.amount"), viewer.point("gain.amount", 1.1))
        viewer.expect("gain.amount", "2")
        viewer.expect_colour((251, 251, 251))
        viewer.key("ctrl+z")
        viewer.expect("gain.amount", "1")
        viewer.click("redo")
        viewer.expect("gain.amount", "2")
        viewer.click("reset gain.amount")
        viewer.expect("gain.amount", "1")

        viewer.run("set gain.amount 0.5")
        viewer.expect_colour((101, 101, 101))
        viewer.drag(viewer.point("use lift"), viewer.point("use gain"))
        viewer.expect("chain", "1: lift, gain")
        viewer.expect_colour((75, 75, 75))
        viewer.click("down lift")
        viewer.expect("chain", "1: gain, lift")
        viewer.click("enable lift")
        viewer.expect_colour((50, 50, 50))
        viewer.click("remove gain")
        viewer.expect_colour((100, 100, 100))
        viewer.click("undo")
        viewer.expect_colour((50, 50, 50))

        viewer.click("add")
        viewer.box("search")
        viewer.key("Escape")
        until(lambda: not viewer.shows("search"), "the library to close")
        viewer.click("add")
        viewer.box("search")
        viewer.enter("cross_b")
        viewer.expect("chain", "1: gain, lift (off), cross_blur")
        viewer.run("add cross_blur")
        self.assertEqual(viewer.run("chain"), "1: gain, lift (off), cross_blur, cross_blur_2")

    def test_many_params_are_grouped_searched_and_stepped(self):
        params = {f"p{at}": {"type": "float", "min": 0.1, "max": 2.1, "step": 0.5, "label": f"Knob number {at}",
                             "group": f"Row {at // 10}"} for at in range(40)}
        self.effect("many", "vec4(p12, p37, 0, 1)", "uniform float p12, p37;", params=params)
        viewer = self.view("many.json", "--input", "grey.png")
        viewer.box("group many.Row 3")
        self.assertEqual(viewer.widgets("many."), [])
        viewer.click("group many.Row 1")
        viewer.click("many.p12", 0.3)
        viewer.expect("many.p12", "0.6")
        self.assertFalse(viewer.shows("many.p2"))
        viewer.click("search many")
        viewer.enter("37 KNOB")
        until(lambda: viewer.widgets("many.") == ["p37"], "the search")
        viewer.click("many.p37", 0.7)
        viewer.expect("many.p37", "1.6")

    def test_a_distance_is_dragged_finely_near_zero_and_fast_far_from_it(self):
        self.effect("far", "vec4(reach)", "uniform float reach;", params={"reach": {"type": "float", "min": 0, "max": 10000}})
        viewer = self.view("far.json", "--input", "grey.png")
        for at, (start, least, most) in enumerate([(0, 0.1, 1), (1000, 1500, 4000), (9000, 10000, 10000)]):
            viewer.run(f"set far.reach {start}")
            x, y = viewer.point("far.reach", 0.1 + 0.1 * at)  # Two presses in one place would be a double click.
            viewer.drag((x, y), (x + 60, y))
            until(lambda: least <= float(viewer.run("far.reach")) <= most, f"the drag from {start}")

    def test_a_saved_layout_renders_the_same_frame_without_a_window(self):
        self.write_effects()
        self.write("trail.frag", shader("color = mix(texture(source, uv), texture(last, uv), 0.5 + 0.3 * sin(time));",
                                        "uniform sampler2D last;\nuniform float time;"))
        self.write("trail.json", '{"targets": {"output": {"history": true}},'
                                 ' "steps": [{"shader": "trail.frag", "inputs": {"last": "output"}}]}')
        viewer = self.view("gain.json", "--scene", "teapot", "--size", "320x200")
        viewer.click("Views")
        viewer.click("split columns")
        viewer.expect("chain", "1: gain\n2: gain")
        first = viewer.run("camera")
        viewer.drag(viewer.point("picture", 0.6), viewer.point("picture", 0.9, 0.7))
        viewer.expect("view", "2")
        viewer.key("1")
        viewer.click("gain.amount", 0.8)
        until(lambda: viewer.run("2/gain.amount") != "1", "the slider")
        self.assertEqual(viewer.run("1/gain.amount"), "1")
        start, end = ([float(x) for x in place.split(",")] for place in (first, viewer.run("camera")))
        self.assertGreater(math.dist(start, end), 1)
        viewer.run("view 1")
        self.assertEqual(viewer.run("camera"), first)
        viewer.run("add trail.json")
        viewer.run("time 1.5")
        viewer.key("Right")
        viewer.click("step")
        viewer.expect("time", repr(1.5 + 2 / 60))

        viewer.key("ctrl+s")
        viewer.box("path")
        viewer.enter("saved/my $HOME (1).json")
        until(lambda: "lacquer render" in viewer.log(), "the save")
        command = next(line for line in viewer.log().splitlines() if line.startswith("lacquer render"))
        subprocess.run(["sh", "-c", command.replace("lacquer", '"$0"', 1), LACQUER], cwd=self.folder, check=True)
        shot = viewer.screenshot()
        self.assertGreater(len(np.unique(shot)), 100)
        np.testing.assert_array_equal(self.pixels("frame.png"), shot)
        self.assertNotIn("history", viewer.log())

        viewer.run("set gain.amount 0.5")
        self.assertIn("will differ there", viewer.run("save edited"))
        viewer.run("time 1")
        viewer.run("step 2")
        self.assertNotIn("history", viewer.run("save stepped"))

    def test_a_saved_chain_is_an_effect_that_draws_the_same(self):
        self.write_effects()
        self.effect("lay", "texture(source, uv) * texture(sheet, uv) * tint", "uniform sampler2D sheet; uniform vec4 tint;",
                    step={"inputs": {"sheet": "sheet"}}, space="linear", images={"sheet": {"color": [0, 0, 0]}},
                    params={"tint": {"type": "color", "default": "#ffff80"}})
        self.write("纸.png", grey(230))
        viewer = self.view("lay.json", "tonemap", "gain.json", "--input", "grey.png", "--size", "8x8", "--time", "1",
                           "--set", "lay.sheet=纸.png", "--set", "tonemap.curve=reinhard", "--set", "gain.amount=0:1 2:2")
        for line in "add gain.json", "gain_2.amount 1.25", "add lift.json", "disable lift", "saveeffect fx/look":
            viewer.run(line)
        self.assertIn("already", viewer.attempt("saveeffect gain.json")[1])
        self.lacquer("check", "--strict", "fx/look.json")
        render = ["render", "fx/look.json", "--input", "grey.png", "--size", "8x8", "-o", "out.png"]
        self.lacquer(*render, "--time", 1)
        self.assertPixels(self.pixels("out.png"), viewer.screenshot(), 1)
        self.lacquer(*render, "--set", "look.gain_amount=1.5")
        self.assertPixels(self.pixels("out.png"), viewer.screenshot(), 1)

    def test_a_video_plays(self):
        if not shutil.which("ffmpeg"):
            self.skipTest("needs ffmpeg")
        self.effect("ramp", "vec4(vec3(time * 2.0), 1)", "uniform float time;")
        self.lacquer("render", "ramp.json", "--input", "grey.png", "--size", "32x32", "--frames", 4, "--fps", 10, "-o", "in.gif")
        viewer = self.view("--input", "in.gif")
        for line, level in ("step 2", 102), ("step 1", 153), ("step 2", 51), ("time 0", 0):
            viewer.run(line)
            self.assertPixels(viewer.screenshot()[..., :3], level)

    def test_each_drag_of_the_camera_is_undone_by_itself(self):
        viewer = self.view("--scene", "teapot", "--size", "200x200")
        places = [viewer.run("camera")]
        for panel, widget in ("2", "active"), ("1", "add"):
            viewer.drag(viewer.point("picture"), viewer.point("picture", 0.8))
            viewer.key(panel)  # Once it shows, the drag is over.
            viewer.box(widget)
            places.append(viewer.run("camera"))
        viewer.click("picture", button=4)
        viewer.xdotool("click", 4, "key", "2")
        viewer.box("active")
        self.assertEqual(len({*places, viewer.run("camera")}), 4)
        for place in reversed(places):
            viewer.run("undo")
            self.assertEqual(viewer.run("camera"), place)

    def test_an_animated_camera_moves_on_after_an_undo(self):
        # Two keys, at 0 and 4 seconds, whose values are also the corners of a triangle.
        self.write("moving.bin", np.array([0, 4, 0, 0, 5, 8, 0, 5, 0, 1, 0], np.float32).tobytes())
        self.write("moving.gltf", {
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}], "nodes": [{"camera": 0}, {"mesh": 0}],
            "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 2}}]}],
            "buffers": [{"uri": "moving.bin", "byteLength": 44}], "bufferViews": [{"buffer": 0, "byteLength": 44}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "byteOffset": offset, "count": count, "type": kind}
                          for offset, count, kind in ((0, 2, "SCALAR"), (8, 2, "VEC3"), (8, 3, "VEC3"))],
            "animations": [{"samplers": [{"input": 0, "output": 1}],
                            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]})
        viewer = self.view("vignette", "--scene", "moving.gltf", "--size", "32x32", "--time", "1")
        viewer.expect("camera", "2,0,5")
        viewer.run("disable vignette")
        viewer.run("time 2")
        viewer.expect("camera", "4,0,5")
        viewer.run("undo")
        viewer.run("time 3")
        viewer.expect("camera", "6,0,5")

    def test_saving_spares_what_was_written_by_hand(self):
        self.write_effects()
        mine = '// Mine.\n{"views": [{"chain": ["gain.json"]}]}'
        self.write("mine.json", mine)
        viewer = self.view("mine.json", "--input", "grey.png")
        for name in "mine.json", "gain.json", "gain.frag", "grey.png":
            before = (self.folder / name).read_bytes()
            self.assertEqual(viewer.attempt(f"save {name}")[0], 1)
            self.assertEqual((self.folder / name).read_bytes(), before)
        self.assertIn("ends in .json", viewer.attempt("save new.frag")[1])
        self.assertFalse((self.folder / "new.frag").exists())

        saved = self.folder / "mine-2.json"
        viewer.run("save")
        viewer.run("set gain.amount 0.25")
        viewer.run("save")
        self.assertEqual(json.loads(saved.read_text())["views"][0]["chain"][0]["params"], {"amount": 0.25})
        edited = saved.read_text().replace("0.25", "0.75")
        self.write(saved.name, edited)
        viewer.expect("gain.amount", "0.75")
        self.assertEqual(viewer.attempt("save mine-2.json")[0], 1)
        self.assertEqual((saved.read_text(), (self.folder / "mine.json").read_text()), (edited, mine))

    def test_images_and_scenes_are_chosen_in_the_dialog(self):
        self.write("绿色.png", np.full((40, 40, 3), (10, 200, 30), np.uint8))
        self.write("show.json", '{"space": "srgb", "images": {"photo": {"color": [1, 0, 0]}}, "steps": [{"copy": "photo"}]}')
        viewer = self.view("show.json", "--input", "grey.png")
        viewer.expect_colour((255, 0, 0))
        viewer.click("show.photo")
        viewer.click("file 绿色.png")
        viewer.click("accept")
        viewer.expect_colour((10, 200, 30))
        viewer.click("reset show.photo")
        viewer.expect_colour((255, 0, 0))

        viewer.run("disable show")
        viewer.click("Views")
        viewer.click("scene")
        viewer.click("scene teapot")
        viewer.expect("scene", "teapot")
        viewer.run("add 绿色.png")
        viewer.expect_colour((10, 200, 30))

    def test_dropped_files_are_opened(self):
        self.write_effects()
        self.effect("我的 fx/half", "oops")
        viewer = self.view("--input", "grey.png")
        self.display.drop(int(viewer.id), self.folder / "lift.json")
        viewer.expect_colour((151, 151, 151))
        self.display.drop(int(viewer.id), self.folder / "我的 fx/half.frag")
        viewer.box("problems")
        self.effect("我的 fx/half", "vec4(texture(source, uv).r, 0, 0, 1)")
        viewer.expect_colour((151, 0, 0))

        self.write("two.json", {"targets": {"unused": {"size": [8, 8], "views": [{}]}},
                                "views": [{"viewport": [0, 0, 0.5, 1]}, {"viewport": [0.5, 0, 0.5, 1], "chain": ["lift.json"]}]})
        self.display.drop(int(viewer.id), self.folder / "two.json")
        viewer.click("answer discard")
        viewer.expect("chain", "1: (empty)\n2: lift")
        self.effect("lift", "oops")
        self.assertEqual(viewer.attempt("undo")[0], 1)
        viewer.expect_colour((151, 151, 151), x=0.75)
        self.write_effects()
        viewer.run("reload")
        viewer.run("undo")
        viewer.expect_colour((151, 0, 0))

    def test_a_dropped_picture_keeps_its_own_size_unless_one_is_given(self):
        self.write("tall.png", noise(30, 50))
        viewer = self.view("--input", "grey.png")
        self.display.drop(int(viewer.id), self.folder / "tall.png")
        viewer.expect("size", "30x50")
        self.assertPixels(viewer.screenshot(), noise(30, 50))
        viewer.run("undo")
        self.assertEqual(viewer.run("size"), "400x400")
        viewer.run("scene teapot")
        self.assertEqual(viewer.run("size"), "930x717")
        viewer.run("add tall.png")
        self.assertEqual(viewer.run("size"), "30x50")
        viewer.run("size 64x32")
        viewer.run("add grey.png")
        self.assertEqual(viewer.run("size"), "64x32")

    def test_the_input_replaces_a_looks_own_picture_but_not_that_of_one_opened_later(self):
        self.write("other.png", np.full((8, 6, 3), 200, np.uint8))
        self.write("look.json", {"views": [{"scene": "grey.png"}]})
        viewer = self.view("look.json", "--input", "other.png")
        self.assertPixels(viewer.screenshot(), np.full((8, 6, 4), [200, 200, 200, 255]))
        viewer.run("add look.json")
        self.assertPixels(viewer.screenshot(), np.full((400, 400, 4), [100, 100, 100, 255]))

    def test_the_frame_joins_a_suite_that_then_guards_it(self):
        self.write_effects()
        viewer = self.view("gain.json", "--input", "grey.png", "--size", "32x32")
        viewer.run("set gain.amount 1.5")
        viewer.click("add test")
        viewer.click("accept")
        until(lambda: "Added and approved" in viewer.log(), "the test")
        self.assertEqual(viewer.attempt("addtest suite.json gain")[0], 1)
        self.assertEqual([path.name for path in self.folder.glob("*_layout*")], ["gain_layout.json"])
        (baseline,) = self.folder.glob("*/**/gain.png")
        self.assertEqual(self.pixels(baseline)[5, 5].tolist(), [150, 150, 150, 255])
        self.lacquer("test", "suite.json")
        self.write("gain.frag", shader("color = vec4(amount);", "uniform float amount;"))
        self.lacquer("test", "suite.json", status=1)


if __name__ == "__main__":
    unittest.main()
