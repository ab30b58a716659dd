import subprocess
import unittest

import numpy as np

from display import Display
from harness import ViewerTest, shader, until


class Window(ViewerTest):
    def test_frames_ends_on_the_frame_that_render_gives(self):
        options = ["simple_bloom", "--scene", "teapot", "--size", "96x64", "--frames", "3", "--time", "2"]
        self.lacquer("view", *options, "-o", "viewed.png")
        self.lacquer("render", *options, "-o", "rendered.png")
        np.testing.assert_array_equal(self.pixels("viewed.png"), self.pixels("rendered.png"))

    def test_the_oldest_contexts_show_the_same_window(self):
        self.write_effects()
        windows = []
        for gl, device in ("3.3", "3.3 (Core"), ("4.1", "4.1 (Core"), ("es", "OpenGL ES 3.0"):
            self.environment["LACQUER_GL"] = gl
            viewer = self.view("lift.json", "--input", "grey.png")
            self.assertIn(device, viewer.stat("device"))
            viewer.key("3")
            viewer.expect_colour((151, 151, 151), widget="thumbnail lift.lift:output")
            viewer.expect_colour((151, 151, 151))
            windows.append(viewer.window(viewer.box("Inspect")))
            viewer.close()  # Which fails if there was a GL error.
        self.assertGreater(windows[0].max(), 200)
        for window in windows[1:]:
            self.assertPixels(window, windows[0], tolerance=1)

    def test_a_device_that_has_only_opengl_es_gets_a_window(self):
        self.write_effects()
        self.environment.update(LACQUER_GL="", MESA_GL_VERSION_OVERRIDE="3.1")  # As on a Raspberry Pi.
        viewer = self.view("lift.json", "--input", "grey.png")
        self.assertIn("OpenGL ES 3", viewer.stat("device"))
        viewer.expect_colour((151, 151, 151))

    def test_failures_have_their_statuses(self):
        self.write("bad.json", '{"stpes": []}')
        result = self.lacquer("view", "bad.json", "--frames", "1", status=1)
        self.assertEqual(result.stderr.count("bad.json:1:2: error"), 1)
        self.lacquer("view", "absent.json", status=2)
        self.lacquer("view", "simple_bloom", "--set", "simple_bloom.absent=1", status=2)
        self.assertIn("limit", self.lacquer("view", "--size", "16384x8192", status=2).stderr)
        self.environment["DISPLAY"] = ""
        self.assertIn("last.bmp", self.lacquer("view", "-o", "last.bmp", status=2).stderr)
        self.assertIn("cannot open a window", self.lacquer("view", status=2).stderr)

    def test_the_picture_follows_the_window_and_tab_hides_the_panels(self):
        self.write("stripes.frag", shader("color = vec4(vec3(int(gl_FragCoord.x) & 1), 1.0);"))
        viewer = self.view("stripes.frag", "--scene", "teapot")
        viewer.xdotool("windowsize", viewer.id, 801, 443)
        viewer.expect("size", "451x400")
        viewer.key("Tab")
        viewer.expect("size", "801x443")
        self.assertFalse(viewer.shows("Chain"))
        stripes = np.arange(801) % 2 * 255
        until(lambda: (viewer.window((0, 0, 801, 443))[..., 0] == stripes).all(), "one pixel to a pixel")

    def test_a_small_window_has_every_tool_and_esc_closes_lists(self):
        viewer = self.view("--input", "grey.png", "--size", "32x18")
        viewer.xdotool("windowsize", viewer.id, 480, 300)
        viewer.box("more")
        viewer.click("add")
        viewer.box("search")
        viewer.xdotool("type", "r_vi")
        until(lambda: viewer.widgets("add ") == [], "no layout to be listed")
        viewer.key("Escape")
        until(lambda: not viewer.shows("search"), "the library to close")
        viewer.click("more")
        for widget in "more", "scopes", "size", "screenshot", "add test", "save", "redo", "Bake":
            left, top, right, bottom = viewer.box(widget)
            self.assertTrue(0 <= left < right <= 480 and 0 <= top < bottom <= 300, widget)
        viewer.click("size")
        viewer.box("largest size")
        viewer.key("Escape")
        until(lambda: not viewer.shows("largest size"), "the list to close")

    def test_twenty_one_passes_show_at_once(self):
        self.effect("shift", "texture(source, uv.yx * uv)", step={"repeat": 21})
        viewer = self.view("shift.json", "--input", "grey.png", "--size", "8x8")
        viewer.xdotool("windowsize", viewer.id, 960, 540)
        viewer.run("optimize off")
        viewer.click("Plan")
        until(lambda: len(viewer.widgets("pass shift.shift")) == 21, "the passes")
        rows = [viewer.box("pass " + name) for name in viewer.widgets("pass ")]
        self.assertLess(max(row[3] for row in rows), viewer.box("pause")[1] - 10)
        self.assertGreaterEqual(min(row[3] - row[1] for row in rows), 15)

    def test_a_dense_monitor_gets_larger_widgets_and_all_its_pixels(self):
        self.display = Display("2000x1200")
        self.addCleanup(self.display.close)
        self.display.set_dpi(144)
        self.environment["DISPLAY"] = self.display.name
        viewer = self.view("--input", "grey.png")
        viewer.run("size window")
        viewer.expect("size", "1395x1075")
        _, top, _, bottom = viewer.box("add")
        self.assertEqual(bottom - top, 35)

    def test_time_plays_pauses_and_scrubs_and_an_idle_viewer_draws_nothing(self):
        self.write("clock.frag", shader("color = vec4(vec3(time > 15.0), 1.0);", "uniform float time;"))
        viewer = self.view("clock.frag", "--input", "grey.png")
        viewer.key("space")
        until(lambda: float(viewer.run("time")) > 0, "time to pass")
        viewer.drag(viewer.point("time", 0.1), viewer.point("time", 1.05))
        viewer.expect("time", "20")
        viewer.expect_colour((255, 255, 255))
        self.assertEqual(viewer.run("paused"), "true")
        drawn = viewer.stat("frames drawn")
        viewer.click("Views")
        viewer.box("active")
        self.assertEqual(viewer.stat("frames drawn"), drawn)
        viewer.key("F12")
        until((self.folder / "clock.png").exists, "the screenshot")
        viewer.key("Home")
        viewer.expect_colour((0, 0, 0))

    def test_a_drag_is_the_pointer_of_an_effect_that_reads_it(self):
        self.write("toy.frag", "void mainImage(out vec4 c, vec2 p) { c = step(0.5, iMouse.xyzw / iResolution.xyxy); }")
        viewer = self.view("toy.frag", "--input", "grey.png", "--size", "200x200")
        viewer.expect_colour((0, 0, 0))
        viewer.drag(viewer.point("picture", 0.8, 0.8), viewer.point("picture", 0.2, 0.2))
        viewer.expect_colour((0, 255, 0))

    def test_going_home_while_playing_clears_history(self):
        self.effect("first", "historyValid ? texture(source, uv) : vec4(vec3(level), 1.0)",
                    "uniform float level;\nuniform bool historyValid;", step={"inputs": {"source": "output"}},
                    targets={"output": {"history": True}}, params={"level": {"type": "float", "default": 0}})
        # At this rate, the clock has moved on before any frame can be drawn.
        viewer = self.view("first.json", "--input", "grey.png", "--fps", "1000000")
        viewer.run("step")
        viewer.run("first.level 1")
        viewer.run("paused off")
        viewer.expect_colour((0, 0, 0))
        viewer.key("Home")
        viewer.expect_colour((255, 255, 255))

    def test_shortcuts_follow_the_keyboards_layout(self):
        self.write_effects()
        self.addCleanup(subprocess.run, ["setxkbmap", "us"], env=self.environment, check=True)
        subprocess.run(["setxkbmap", "fr"], env=self.environment, check=True)
        viewer = self.view("gain.json", "--input", "grey.png")
        viewer.run("set gain.amount 2")
        # By their key codes, these are Ctrl+Q and Ctrl+W on a US keyboard, and Ctrl+A and Ctrl+Z on this one.
        viewer.key("37+24", "37+25")
        viewer.expect("gain.amount", "1")

    def test_chinese_is_shown_and_typed(self):
        for name in "一", "漆":
            self.write(name + ".frag", shader("color = texture(source, uv);"))
        viewer = self.view("一.frag", "--input", "grey.png")
        viewer.key("ctrl+o")
        viewer.box("path")
        self.display.give_key("漆")
        viewer.enter("漆.frag")
        viewer.expect("chain", "1: 一, 漆")

        def rows_of_ink(name):
            return (viewer.window(viewer.box("use " + name)).min(axis=2) > 110).any(axis=1).sum()

        # One stroke across, and a character that fills its square. Stand-ins would be alike.
        until(lambda: 1 <= rows_of_ink("一") <= 3 and rows_of_ink("漆") >= 10, "the glyphs")


class Inspection(ViewerTest):
    def test_a_target_that_was_fused_away_can_be_seen_and_read(self):
        self.write("fill.frag", shader("color = vec4(0.25, 4.0, uv.x < 0.25 ? uintBitsToFloat(bits) : 0.0, 1.0);",
                                       "uniform uint bits = 0x7fc00000u;"))
        self.write("red.frag", shader("color = vec4(texture(source, uv).r * 4.0, 0.0, 0.0, 1.0);"))
        self.write("two.json", '{"targets": {"middle": {}}, "steps": [{"shader": "fill.frag", "target": "middle"},'
                               ' {"shader": "red.frag"}]}')
        viewer = self.view("two.json", "--input", "grey.png")
        viewer.expect_colour((255, 0, 0))
        self.assertEqual(viewer.stat("passes"), "1")

        viewer.click("Inspect")
        viewer.click("two.fill:middle")
        viewer.expect("pixel 399 0", "0.25,4,0,1")
        self.assertIn("nan", viewer.run("pixel 0 0"))
        viewer.expect_colour((137, 255, 0))
        viewer.expect_colour((255, 0, 255), x=0.1)
        viewer.click("channels R")
        viewer.expect_colour((137, 137, 137))
        viewer.drag(viewer.point("exposure"), viewer.point("exposure", -0.05))
        viewer.expect_colour((1, 1, 1))
        viewer.click("exposure", button=3)
        viewer.click("channels RGB")

        left, _, right, _ = viewer.box("picture")
        viewer.click("picture", button=4)
        until(lambda: abs(np.diff(viewer.box("picture")[::2]) - 1.25 * (right - left)) < 2, "the zoom")
        viewer.key("f", "Escape", "w")
        viewer.box("wipe line")
        viewer.expect_colour((100, 100, 100), x=0.4, y=0.3)
        viewer.expect_colour((255, 0, 0), x=0.6, y=0.3)
        viewer.drag(viewer.point("wipe line"), viewer.point("picture", 0.8))
        viewer.expect_colour((100, 100, 100), x=0.6, y=0.3)

        viewer.key("w", "4")
        until(lambda: viewer.stat("passes") == "1", "the optimised plan")
        viewer.click("optimize")
        until(lambda: int(viewer.stat("passes")) > 1, "the plain plan")
        viewer.expect_colour((255, 0, 0))

    def test_thumbnails_show_each_step_and_the_pointer_reads_a_pixel(self):
        self.effect("grid", "vec4(floor(gl_FragCoord.xy) / 4.0, 0.0, 1.0)")
        self.effect("spot", "vec4(0.0, 0.0, gl_FragCoord.x + gl_FragCoord.y < 1.5 ? uintBitsToFloat(bits) : 1.0, 1.0)",
                    "uniform uint bits = 0x7f800000u;", targets={"output": {"format": "rgba16f"}})
        viewer = self.view("grid.json", "spot.json", "--input", "grey.png", "--size", "4x4")
        viewer.click("Inspect")
        # A square picture takes the middle five eighths of a thumbnail's frame.
        viewer.expect_colour((0, 191, 0), 0.25, 0.1, widget="thumbnail grid.grid:output")
        viewer.expect_colour((191, 0, 0), 0.75, 0.9, widget="thumbnail grid.grid:output")
        viewer.expect_colour((0, 255, 255), 0.25, 0.9, widget="thumbnail spot.spot:output")
        viewer.expect_colour((0, 0, 255), 0.75, 0.9, widget="thumbnail spot.spot:output")

        viewer.run("inspect grid.grid:output")
        viewer.expect_colour((191, 0, 0), 0.9, 0.9)
        for place, readout in ((0.3, 0.1), "1,3 R 0.25 G 0.75 B 0 A 1"), ((0.6, 0.9), "2,0 R 0.5 G 0 B 0 A 1"):
            viewer.xdotool("mousemove", *viewer.point("picture", *place))
            until(lambda: viewer.widgets("readout ") == [readout], readout)

    def test_the_graph_joins_each_pass_to_those_that_it_reads(self):
        self.write_effects()
        self.effect("shift", "texture(source, uv + 0.01)")
        viewer = self.view("gain.json", "lift.json", "shift.json", "--input", "grey.png")
        viewer.click("Plan")
        viewer.click("details")
        viewer.box("details")
        left, _, _, bottom = viewer.box("pass gain.gain+lift.lift")
        (rest,) = viewer.widgets("pass shift.shift")
        top = viewer.box("pass shift.shift" + rest)[1]
        self.assertLess(bottom, top)
        until(lambda: (viewer.window((left - 15, bottom, left, top)).max(axis=(1, 2)) > 100).all(), "the line")
        viewer.click("optimize")
        until(lambda: {"gain.gain", "lift.lift"} <= set(viewer.widgets("pass ")), "the plain passes")

    def test_depth_and_whole_numbers_can_be_read(self):
        self.write("id.frag", "#version 330 core\nout uvec4 id;\nvoid main() { id = uvec4(70000u); }\n")
        self.write("ids.json", '{"targets": {"ids": {"format": "r32ui"}}, "steps": [{"shader": "id.frag", "target": "ids"}]}')
        viewer = self.view("ids.json", "--scene", "teapot", "--size", "64x64")
        viewer.run("inspect ids.id:ids")
        self.assertEqual(viewer.run("pixel 3 3"), "70000,0,0,1")
        viewer.run("inspect scene:scene.depth")
        corner, middle = (float(viewer.run("pixel " + place).split(",")[0]) for place in ("0 63", "32 32"))
        self.assertEqual(corner, 1)
        self.assertTrue(0.5 < middle < 1, middle)
        viewer.expect_colour((255, 255, 255), x=0.02, y=0.02)
        left, top = viewer.point("picture")
        self.assertLess(viewer.window()[top, left, 0], 128)


if __name__ == "__main__":
    unittest.main()
