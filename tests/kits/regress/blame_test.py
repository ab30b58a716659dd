"""A failure names the file, param or setting that has changed since the approval."""

import os
import shutil
import unittest

import numpy as np

from common import flat, photo
from suite_test import SHADER, SuiteTest


class Blame(SuiteTest):
    def setUp(self):
        super().setUp()
        self.write("lib/gain.glsl", '#include "deep.glsl"\nconst float gain = deep;')
        self.write("lib/deep.glsl", "const float deep = 1.0;")
        self.write("second.frag", SHADER % "c.rgb * gain + time")
        self.edit("second.frag", "void main", '  # include "lib/gain.glsl"\nvoid main')
        self.write("parts/veil.png", flat(200, 2, 2))
        self.write("parts/veil.frag", (SHADER % "c.rgb * texture(veil, uv).rgb").replace("source;", "source, veil;", 1))
        self.write("parts/veil.json", {"space": "srgb", "images": {"veil": {"file": "veil.png"}},
                                       "steps": [{"shader": "veil.frag", "inputs": {"veil": "veil"}}]})
        self.write("outer.json", {"space": "srgb", "steps": [{"use": "parts/veil.json"}]})
        self.approve(chain=["fx.json", "outer.json"])

    def approve(self, **case):
        self.case = {"name": "a", **case}
        self.suite(self.case)
        self.check("--update")

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        self.write(name, text.replace(old, new))

    def assert_changed(self, *expected, **case):
        """The message's lines about changes are these."""
        self.suite({**self.case, **case})
        lines = [line.strip() for line in self.check(status=1).stderr.splitlines()]
        self.assertEqual([line for line in lines if line.startswith("changed")], list(expected), lines)

    def test_a_shader(self):
        self.edit("first.frag", "* amount", "* amount * 0.5")
        self.assert_changed("changed: the shader first.frag")
        change, = self.cases()["a"]["changes"]
        self.assertEqual((change["kind"], change["name"], change["suspect"]), ("shader", "first.frag", True))

    def test_an_include_of_an_include(self):
        self.edit("lib/deep.glsl", "1.0", "0.5")
        self.assert_changed("changed: the include lib/deep.glsl")

    def test_a_param(self):
        self.assert_changed("changed: the param fx.amount, from 0.5 to 0.25", params={"fx.amount": 0.25})

    def test_an_enum_of_a_built_in(self):
        self.approve(chain="tonemap", params={"tonemap.curve": "aces"})
        self.assert_changed("changed: the param tonemap.curve, from aces to reinhard",
                            params={"tonemap.curve": "reinhard"})

    def test_the_json(self):
        self.edit("fx.json", '"shader": "first.frag"', '"shader": "first.frag", "uniforms": {"amount": 0.1}')
        self.assert_changed("changed: the JSON fx.json")

    def test_a_shader_and_a_picture_of_a_nested_compositor(self):
        self.write("parts/veil.png", flat(100, 2, 2))
        self.assert_changed("changed: the picture parts/veil.png")
        self.check("--update")
        self.edit("parts/veil.frag", "c.rgb *", "c.bgr *")
        self.assert_changed("changed: the shader parts/veil.frag")

    def test_an_image_that_is_given_another_picture(self):
        self.approve(chain="parts/veil.json")
        self.write("dark.png", flat(50, 2, 2))
        self.assert_changed("changed: the param veil.veil, from 'veil.png' to 'dark.png'; "
                            "the picture dark.png, which is new", params={"veil.veil": "dark.png"})

    def test_the_input(self):
        self.write("photo.png", np.flipud(photo(48, 27)))
        self.assert_changed("changed: the picture photo.png")

    def test_the_cases_own_settings(self):
        self.assert_changed("changed: the setting time, from 0 to 0.25", time=0.25)
        self.assert_changed("changed: the setting chain, from [fx, outer] to [fx]", chain="fx.json")

    def test_a_layout(self):
        self.write("views.json", {"views": [{"viewport": [0, 0, 0.5, 1], "chain": ["fx.json"]}]})
        self.approve(layout="views.json")
        self.edit("views.json", "0.5", "0.75")
        self.assert_changed("changed: the JSON views.json")

    def test_an_isf_file(self):
        self.write("Tint.fs", '/*{"INPUTS": []}*/\nvoid main() { gl_FragColor = vec4(0.25, 0, 0, 1); }')
        self.approve(chain="Tint.fs")
        self.edit("Tint.fs", "0.25", "0.75")
        self.assert_changed("changed: the shader Tint.fs")

    def test_a_change_in_another_step_is_no_suspect(self):
        self.edit("first.frag", "void main", "// A remark.\nvoid main")
        self.edit("lib/gain.glsl", "= deep", "= deep / 2.0")
        self.assert_changed("changed: the include lib/gain.glsl", "changed in other steps: the shader first.frag")

    def test_line_ends_and_the_suites_place_are_no_change(self):
        self.edit("first.frag", "\n", "\r\n")
        self.edit("lib/deep.glsl", "1.0", "0.5")
        shutil.copytree(self.folder, self.folder / "elsewhere", ignore=shutil.ignore_patterns("elsewhere"))
        self.lacquer("test", self.folder / "elsewhere/suite.json", status=1)
        changes = self.read_json("elsewhere/suite.report/report.json")["cases"][0]["changes"]
        self.assertEqual([os.path.basename(change["name"]) for change in changes], ["deep.glsl"])
        self.assertNotIn(self.folder.name, (self.folder / "suite.baselines/a.steps.json").read_text())

    def test_update_takes_in_an_edit_that_left_the_frame_alone(self):
        self.edit("first.frag", "void main", "// A remark.\nvoid main")
        picture = self.stamps()["a.png"]
        self.check("--update")
        self.assertEqual(self.stamps()["a.png"], picture)
        self.assert_changed("changed: the setting time, from 0 to 0.25", time=0.25)

    def test_records_without_a_recipe_name_the_step_and_its_files(self):
        records = self.read_json("suite.baselines/a.steps.json")
        del records["recipe"]
        self.write("suite.baselines/a.steps.json", records)
        self.edit("lib/deep.glsl", "1.0", "0.5")
        message = self.check(status=1).stderr
        self.assertIn("first change: step 'fx.second'", message)
        self.assertIn("fx.json, second.frag, lib/gain.glsl, lib/deep.glsl", message)


if __name__ == "__main__":
    unittest.main()
