import unittest

from harness import ViewerTest, grey, shader, until


class Reload(ViewerTest):
    def test_a_shader_is_edited_broken_and_mended(self):
        self.write_effects()
        viewer = self.view("gain.json", "--input", "grey.png", "--time", "3")
        viewer.run("set gain.amount 2")
        viewer.expect_colour((200, 200, 200))

        self.write("tint.glsl", "const vec3 tint = vec3(1, 0, 0);\n")
        tinted = shader("color = vec4(texture(source, uv).rgb * amount * tint, 1.0);",
                        'uniform float amount;\n#include "tint.glsl"')
        self.write("gain.frag", "\ufeff" + tinted.replace("\n", "\r\n"))
        viewer.expect_colour((200, 0, 0))

        self.write("tint.glsl", "\nconst vec3 tint = vec3(0, 1, oops);\n")
        left, top, right, bottom = viewer.box("problems")

        def reddish_pixels():  # By hue, as a thin font covers few pixels wholly.
            pixels = viewer.window((left + 6, top + 6, right - 6, bottom - 6))  # Inside the red border.
            return (pixels[..., 0] - pixels[..., 1:].max(axis=2) > 50).sum()

        until(lambda: reddish_pixels() > 100, "red text")
        status, message = viewer.attempt("reload")
        self.assertEqual(status, 1)
        self.assertRegex(message, r"tint\.glsl:2.*oops")
        viewer.run("set gain.amount 1.5")
        viewer.expect_colour((150, 0, 0))

        self.write("lift.frag", "a file that nothing uses")
        self.write("tint.glsl", "const vec3 tint = vec3(0, 1, 0);\n")
        viewer.expect_colour((0, 150, 0))
        until(lambda: not viewer.shows("problems"), "the error to go")
        self.assertEqual(viewer.run("time"), "3")

        self.write("grey.png", grey(40))
        viewer.expect_colour((0, 60, 0))

    def test_an_error_stays_while_other_files_are_saved_and_edits_go_on(self):
        self.write_effects()
        viewer = self.view("gain.json", "lift.json", "--input", "grey.png")
        viewer.expect_colour((151, 151, 151))
        self.write("gain.json", "{ broken")
        viewer.box("problems")
        self.write("lift.frag", shader("color = texture(source, uv) + vec4(0.4, 0.0, 0.0, 0.0);"))
        viewer.expect_colour((202, 100, 100))
        self.assertIn("gain.json:1", viewer.attempt("reload")[1])
        viewer.run("set gain.amount 0.5")
        viewer.expect_colour((152, 50, 50))
        viewer.run("undo")
        viewer.expect_colour((202, 100, 100))

    def test_a_file_that_starts_broken_opens_once_it_is_mended(self):
        self.write("new.json", '{"space": "srgb", "steps": [{"shader": "later.frag"}]}')
        viewer = self.view("new.json", "--input", "grey.png")
        viewer.box("problems")
        viewer.expect_colour((100, 100, 100))
        self.write("later.frag", shader("color = vec4(0, 0, 1, 1);"))
        viewer.expect_colour((0, 0, 255))
        self.assertEqual(viewer.attempt("reload"), (0, ""))

    def test_an_effect_that_needs_depth_opens_once_the_view_has_it(self):
        self.write("deep.json", {"steps": [{"copy": "scene.depth"}]})
        viewer = self.view("--input", "grey.png", "--size", "32x18")
        self.assertIn("scene.depth", viewer.attempt("add deep.json")[1])
        viewer.box("problems")
        viewer.run("scene teapot")
        viewer.expect("chain", "1: deep")
        until(lambda: not viewer.shows("problems"), "the error to go")

    def test_broken_files_go_on_waiting_while_others_are_added(self):
        self.write_effects()
        self.effect("red", "oops")
        self.effect("green", "oops")
        viewer = self.view("red.json", "--input", "grey.png")
        self.assertEqual(viewer.attempt("add green.json")[0], 1)
        viewer.run("add lift.json")
        self.assertRegex(viewer.attempt("reload")[1], r"(?s)green\.frag.*red\.frag")
        self.effect("red", "vec4(1, 0, 0, 1)")
        viewer.expect("chain", "1: lift, red")
        self.effect("green", "vec4(0, 1, 0, 1)")
        viewer.expect("chain", "1: lift, red, green")
        self.effect("blue", "oops")
        self.assertEqual(viewer.attempt("add blue.json")[0], 1)
        viewer.run("giveup")
        viewer.run("reload")

    def test_a_layouts_new_scene_brings_its_camera_and_the_quality_stays(self):
        self.effect("fine", "vec4(0, 1, 0, 1)")
        self.effect("plain", "vec4(1, 0, 0, 1)")
        self.write("both.json", {"techniques": [{"quality": "high", "steps": [{"shader": "fine.frag"}]},
                                                {"steps": [{"shader": "plain.frag"}]}]})
        self.write("mine.json", {"views": [{"chain": ["both.json"]}]})
        viewer = self.view("mine.json", "--input", "grey.png", "--size", "64x64", "--quality", "high")
        viewer.run("scene teapot")
        teapots = viewer.run("camera")
        viewer.run("undo")
        self.assertNotEqual(viewer.run("camera"), teapots)
        self.write("mine.json", {"views": [{"scene": "teapot", "chain": ["both.json"]}]})
        viewer.expect("scene", "teapot")
        self.assertEqual(viewer.run("camera"), teapots)
        self.assertPixels(viewer.screenshot(), (0, 255, 0, 255))

    def test_a_param_that_does_nothing_is_pointed_out(self):
        self.write_effects()
        viewer = self.view("gain.json", "--input", "grey.png")
        viewer.expect_colour((100, 100, 100))
        self.assertNotIn("warning", viewer.log())
        self.write("gain.frag", shader("color = texture(source, uv);"))
        until(lambda: "warning" in viewer.log(), "the warning")
        self.assertRegex(viewer.log(), r"gain\.json:\d+:\d+: warning: .*'amount'")

    def test_an_isf_file_reloads(self):
        isf = '/*{"ISFVSN": "2", "INPUTS": []}*/\nvoid main() { gl_FragColor = vec4(%s, 1.0); }\n'
        self.write("flat.fs", isf % "1.0, 0.0, 1.0")
        viewer = self.view("flat.fs", "--input", "grey.png")
        viewer.expect_colour((255, 0, 255))
        self.write("flat.fs", isf % "oops")
        self.assertIn("flat.fs:2", viewer.attempt("reload")[1])
        self.write("flat.fs", isf % "0.0, 1.0, 1.0")
        viewer.expect_colour((0, 255, 255))

    def test_a_layout_changes_only_what_its_author_changed(self):
        self.write_effects()

        def layout(*chain):
            self.write("views/mine.json", {"views": [{"scene": "teapot", "chain": chain}]})

        layout("../gain.json")
        viewer = self.view("views/mine.json", "--size", "200x200", "--scene", "teapot")
        viewer.run("set gain.amount 0.5")
        before = viewer.run("camera")
        viewer.drag(viewer.point("picture"), viewer.point("picture", 0.8))
        until(lambda: viewer.run("camera") != before, "the orbit")
        viewer.key("2")
        viewer.box("active")
        camera = viewer.run("camera")

        layout("../lift.json", "../gain.json")
        viewer.expect("chain", "1: lift, gain")
        self.assertEqual((viewer.run("gain.amount"), viewer.run("camera")), ("0.5", camera))

        layout("../lift.json", {"use": "../gain.json", "params": {"amuont": 2}})
        self.assertRegex(viewer.attempt("reload")[1], r"mine\.json:\d+:\d+.*amuont")
        layout("../lift.json", {"use": "../gain.json", "params": {"amount": 2}})
        viewer.expect("gain.amount", "2")
        layout("../gain.json")
        viewer.expect("chain", "1: gain")
        self.assertEqual((viewer.run("gain.amount"), viewer.run("camera")), ("1", camera))


if __name__ == "__main__":
    unittest.main()
