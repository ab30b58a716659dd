"""`lacquer render`, one frame at a time."""
import os
import unittest

import numpy as np
from picture_files import png16
from tool import ToolTest, noise


class Pictures(ToolTest):
    def test_an_empty_chain_returns_the_picture_on_every_kind_of_context(self):
        (self.folder / "输出").mkdir()
        picture = noise(37, 23)
        self.write("照片 1/in.png", picture)
        for gl in ("", "3.3", "4.1", "es"):
            done = self.lacquer("render", "--input", "照片 1/in.png", "-o", f"输出/{gl}.a.PNG", env={"LACQUER_GL": gl})
            self.assertNotIn("extension", done.stderr)
            self.assertPixels(self.pixels(f"输出/{gl}.a.PNG"), picture)

    def test_sixteen_bits_are_kept(self):
        picture = np.random.default_rng(1).integers(0, 65536, (5, 9, 4), np.uint16)
        self.write("in.png", png16(picture))
        for env in ({}, {"LACQUER_GL": "es"}):
            self.lacquer("render", "--input", "in.png", "-o", "out.png", env=env)
            raw = self.lacquer("render", "--input", "out.png", "--raw", "rgba64le", "-o", "-", env=env).stdout
            self.assertPixels(np.frombuffer(raw, "<u2").reshape(picture.shape), picture)

    def test_exr_is_linear_and_keeps_values_above_one(self):
        self.effect("bright", "vec4(8.0, 2.0, 0.0, 1.0)", space="linear")
        self.effect("dim", "texture(source, uv) * vec4(vec3(1.0 / 16.0), 1.0)", space="linear")
        self.lacquer("render", "bright.json", "--size", "4x3", "-o", "bright.exr")
        self.lacquer("render", "dim.json", "--input", "bright.exr", "-o", "out.png")
        encoded = [255 * (1.055 * value ** (1 / 2.4) - 0.055) for value in (0.5, 0.125)]
        self.assertPixels(self.pixels("out.png"), np.full((3, 4, 4), [*encoded, 0, 255]), 0.6)

    def test_the_size_defaults_to_1280_by_720(self):
        self.lacquer("render", self.effect("flat", "vec4(1.0)"), "-o", "out.png")
        self.assertEqual(self.pixels("out.png").shape, (720, 1280, 4))

    def test_a_view_shows_its_own_scene_or_else_the_input(self):
        self.write("set/own.png", np.full((2, 2, 4), [255, 0, 0, 255], np.uint8))
        self.write("in.png", np.full((4, 8, 4), [0, 0, 255, 255], np.uint8))
        self.write("set/layout.json", {"views": [{}, {"viewport": [0, 0, 0.5, 1], "scene": ".\\own.png"}]})
        self.lacquer("render", "set/layout.json", "--input", "in.png", "-o", "out.png")
        self.assertPixels(self.pixels("out.png")[:, :4], [255, 0, 0, 255])
        self.assertPixels(self.pixels("out.png")[:, 4:], [0, 0, 255, 255])

    def test_an_input_that_no_view_would_show_replaces_their_own(self):
        for name, colour in ("red", [255, 0, 0, 255]), ("green", [0, 255, 0, 255]):
            self.write(f"{name}.png", np.full((2, 2, 4), colour, np.uint8))
        self.write("in.png", np.full((4, 12, 4), [0, 0, 255, 255], np.uint8))
        self.write("show.json", {"images": {"image": {}}, "steps": [{"copy": "image"}]})

        def third(index, **keys):
            return {"viewport": [index / 3, 0, 1 / 3, 1], "scene": "red.png", **keys}
        self.write("look.json", {
            "targets": {name: {"size": [2, 2], "views": [{"scene": scene}]} for name, scene in (("same", "red.png"), ("mask", "green.png"))},
            "views": [third(0), {"active": False}, *(third(index, chain=[{"use": "show.json", "params": {"image": name}}])
                                                     for index, name in ((1, "same"), (2, "mask")))]})
        self.lacquer("render", "look.json", "--input", "in.png", "-o", "out.png")
        self.assertPixels(self.pixels("out.png"), [[[0, 0, 255, 255]] * 8 + [[0, 255, 0, 255]] * 4] * 4)

    def test_a_scene_that_replaces_a_photo_brings_its_camera_and_one_that_replaces_a_scene_does_not(self):
        camera = {"position": [0, 9, 1], "lookAt": [0, 0, 0]}

        def frame(**view):
            self.lacquer("render", self.write("look.json", {"views": [view]}), "--scene", "teapot", "--size", "32x18", "-o", "out.png")
            return self.pixels("out.png")
        self.assertTrue((frame() != frame(camera=camera)).any())
        self.assertPixels(frame(scene="gone.png", camera=camera), frame())
        self.assertPixels(frame(scene="showcase", camera=camera), frame(camera=camera))

    def test_a_layouts_own_picture_keeps_its_size_and_depth(self):
        picture = np.random.default_rng(1).integers(0, 65536, (9, 5, 4), np.uint16)
        self.write("own.png", png16(picture))
        self.lacquer("render", self.write("look.json", {"views": [{"scene": "own.png"}]}), "-o", "out.png")
        raw = self.lacquer("render", "--input", "out.png", "--raw", "rgba64le", "-o", "-").stdout
        self.assertEqual(raw, picture.astype("<u2").tobytes())

    def test_the_demo_has_four_different_views(self):
        self.lacquer("render", "four_views", "--size", "128x72", "-o", "out.png")
        views = [view for half in np.split(self.pixels("out.png").astype(int), 2) for view in np.split(half, 2, 1)]
        for index, view in enumerate(views):
            self.assertGreater(view[..., :3].std(), 10)
            for other in views[:index]:
                self.assertGreater(np.abs(view - other).mean(), 5)


class Set(ToolTest):
    def setUp(self):
        super().setUp()
        self.write("black.png", np.zeros((2, 2, 4), np.uint8))
        self.effect("add.v2", "texture(source, uv) + amount", "uniform vec4 amount;",
                    params={"amount": {"type": "vec4", "max": 1}})

    def test_it_reaches_every_use_of_the_name(self):
        self.lacquer("render", "--set", "add.v2.amount=0.2,0.4,0,0.5", "add.v2.json", "add.v2.json",
                     "--input", "black.png", "-o", "out.png")
        self.assertPixels(self.pixels("out.png"), [102, 204, 0, 255], 1)

    def test_an_image_is_relative_to_the_current_folder(self):
        picture = noise(2, 2)
        self.write("logo=1.png", picture)
        self.effect("fx/show", "texture(logo, uv)", "uniform sampler2D logo;", {"inputs": {"logo": "logo"}},
                    images={"logo": {}})
        self.write("fx/layout.json", {"views": [{"chain": [{"use": "show.json", "name": "mark"}]}]})
        self.lacquer("render", "fx/layout.json", "--set", "mark.logo=logo=1.png", "--size", "2x2", "-o", "out.png")
        self.assertPixels(self.pixels("out.png"), picture)
        self.refused(["render", "fx/show.json", "--set", "show.logo=gone.png", "-o", "no.png"], 2, "gone.png")

    def test_mistakes_are_named_and_write_nothing(self):
        for text, expected in [("ad.v2.amount=1", "did you mean 'add.v2'"), ("add.v2.amont=1", "did you mean 'amount'"),
                               ("add.v2.amount=1,2", "amount"), ("add.v2.amount=2,0,0,0", "amount"),
                               ("amount=1", "NAME.PARAM=VALUE"), ("add.amount", "NAME.PARAM=VALUE")]:
            self.refused(["render", "add.v2.json", "--input", "black.png", "--set", text, "-o", "no.png"], 2, expected)
        self.assertNotIn("no.png", self.files())


class Failures(ToolTest):
    def test_what_is_missing_on_the_command_line_is_status_2(self):
        self.write("folder.png/file", "")
        for arguments, expected in [(["gone.json"], "gone.json: error: no such file"), (["blom"], "did you mean 'bloom'"),
                                    (["--input", "gone.png"], "gone.png"), (["--input", "folder.png"], "folder"),
                                    (["--scene", "tepot"], "did you mean 'teapot'"), (["--scene", "gone.glb"], "gone.glb"),
                                    (["four_views", "bloom"], "layout"), (["--input", ""], "--input"),
                                    (["photo.JPG"], "with --input"), (["a.tga"], "with --input"), (["teapot"], "with --scene"),
                                    (["--scene", "teapot", "--input", "a.png"], "not both")]:
            self.refused(["render", *arguments, "-o", "no.png"], 2, expected)

    def test_the_faults_of_all_files_are_status_1(self):
        self.write("a.json", {"stepz": []})
        self.write("b.json", {"steps": [{"shader": "gone.frag"}]})
        self.write("layout.json", {"views": [{"scene": "gone.png"}]})
        self.refused(["render", "a.json", "b.json", "-o", "no.png"], 1, "a.json:2:", "b.json:4:")
        self.refused(["render", "layout.json", "-o", "no.png"], 1, "layout.json:4:", "gone.png")
        self.refused(["render", "--input", self.write("bad.png", "no picture"), "-o", "no.png"], 1, "bad.png")

    def test_no_gl_is_status_2_but_check_and_plan_need_none(self):
        none = {"__EGL_VENDOR_LIBRARY_FILENAMES": str(self.folder / "none.json")}
        self.refused(["render", "-o", "no.png"], 2, "no OpenGL", env=none)
        self.refused(["plan", "--device"], 2, "no OpenGL", env=none)
        self.lacquer("check", "four_views", env=none)
        self.lacquer("plan", "four_views", env=none)
        self.refused(["render", "-o", "no.png"], 2, "LACQUER_GL", env={"LACQUER_GL": "2.1"})
        self.refused(["render", "-o", "no.png"], 2, "LACQUER_DEVICE", "0 is ", env={"LACQUER_DEVICE": "abacus"})

    def test_limits_and_unknown_kinds_of_file_are_refused_before_any_work(self):
        none = {"LACQUER_GL": "never reached"}
        self.refused(["render", "--size", "16384x16384", "-o", "no.png"], 2, "limit", env=none)
        self.refused(["render", "--size", "16385x1", "-o", "no.png"], 2, "16384", env=none)
        self.refused(["render", "-o", "no.tga"], 2, ".png, .jpg or .exr", env=none)
        self.refused(["render", "-o", "nowhere/no.png"], 2, "no folder 'nowhere'", env=none)

    @unittest.skipUnless(os.name == "posix", "needs resource limits")
    def test_a_full_disk_leaves_the_old_file(self):
        import resource
        self.write("in.png", noise(256, 256))
        self.write("out.png", "the old one")
        self.refused(["render", "--input", "in.png", "-o", "out.png"], 2, "out.png: error: cannot write",
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
                     env={"MESA_SHADER_CACHE_DISABLE": "true"})
        self.assertEqual((self.folder / "out.png").read_text(), "the old one")
        self.assertEqual(self.files(), ["in.png", "out.png"])


if __name__ == "__main__":
    unittest.main()
