"""`lacquer test`: suite files, approving, and where it may write."""

import json
import os
import re
import shlex
import subprocess
import unittest
import xml.etree.ElementTree as xml

import numpy as np

from common import FrameTest, photo
from tool import LACQUER, ROOT

SHADER = """#version 330
in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform float amount, time;
void main() { vec4 c = texture(source, uv); color = vec4(%s, c.a); }"""


class SuiteTest(FrameTest):
    def setUp(self):
        super().setUp()
        self.write("photo.png", photo(48, 27))
        self.write("first.frag", SHADER % "c.rgb * amount")
        self.write("second.frag", SHADER % "c.rgb + time")
        self.write("fx.json", {"space": "srgb", "params": {"amount": {"type": "float", "default": 0.5}},
                               "steps": [{"shader": "first.frag"}, {"shader": "second.frag"}]})

    def suite(self, *cases):
        self.write("suite.json", {"defaults": {"input": "photo.png", "chain": "fx.json"}, "cases": cases})

    def check(self, *options, **more):
        return self.lacquer("test", "suite.json", *options, **more)

    def cases(self):
        return {case["name"]: case for case in self.read_json("suite.report/report.json")["cases"]}

    def stamps(self, folder="suite.baselines"):
        """Each file with what changes when it is written again."""
        root = self.folder / folder
        return {path.relative_to(root).as_posix(): (path.stat().st_ino, path.stat().st_mtime_ns)
                for path in root.rglob("*") if path.is_file()}

    def baseline(self, name):
        return self.pixels("suite.baselines/" + name)


class Approving(SuiteTest):
    def test_the_round_from_missing_to_approved(self):
        self.suite({"name": "it's a"}, {"name": "b"}, {"name": "same", "chain": []})
        self.assertIn("no baseline", self.check(status=1).stderr)
        self.assertEqual(self.stamps(), {})
        self.check("--update")
        self.assertLessEqual(abs(self.baseline("b.png")[..., :3] - photo(48, 27)[..., :3] / 2).max(), 0.6)
        before = self.stamps()
        self.check("--levels", "0")
        self.check("--update")
        self.assertEqual(self.stamps(), before)

        self.write("second.frag", SHADER % "c.gbr")
        self.assertRegex(self.check(status=1).stderr, r"first change: step 'fx.second' \(target 'output', fx.json:\d+\)")
        self.assertEqual(self.stamps(), before)
        self.lacquer(*shlex.split(self.cases()["it's a"]["approve"])[1:])
        self.assertEqual({name for name, stamp in self.stamps().items() if stamp != before[name]}, {"it's a.png", "it's a.steps.json"})
        self.check(status=1)
        self.check("--update", "--filter", "b")
        self.check()

    def test_time_frames_size_params_and_hdr_reach_the_frame(self):
        self.suite({"name": "late", "time": 0.1, "frames": 3, "fps": 20, "size": [5, 4], "params": {"fx.amount": 0}},
                   {"name": "bright", "hdr": True, "time": 2, "size": [5, 4], "params": {"fx.amount": 0}})
        self.check("--update")
        np.testing.assert_array_equal(self.baseline("late.png"), np.full((4, 5, 4), (51, 51, 51, 255)))
        value = (2.055 / 1.055) ** 2.4
        self.assertTrue(self.compare(np.full((4, 5, 4), (value, value, value, 1)), "suite.baselines/bright.exr", status=0)["passed"])

    def test_errors_fail_their_case_alone_even_when_updating(self):
        self.suite({"name": "lost", "chain": "lost.json"}, {"name": "typo", "params": {"fx.amout": 1}}, {"name": "fine"})
        self.assertRegex(self.check("--update", status=1).stderr, r"suite.json:\d+:\d+: error: .*did you mean 'amount'")
        self.assertEqual({name: case["status"] for name, case in self.cases().items()},
                         {"lost": "broken", "typo": "broken", "fine": "approved"})

    def test_the_first_nan_is_named_and_never_approved(self):
        self.suite({"name": "a"})
        self.check("--update")
        before = self.stamps()
        self.write("first.frag", SHADER % "uv.x < 0.25 ? vec3(intBitsToFloat(0x7FC00000 + int(time))) : c.rgb * amount")
        self.assertRegex(self.check(status=1).stderr, "first NaN: step 'fx.first'.* in 324 pixels")
        self.assertIn("cannot approve", self.check("--update", status=1).stderr)
        self.assertEqual(self.stamps(), before)

    def test_damage_of_a_few_pixels_is_blamed_on_its_step(self):
        self.suite({"name": "a", "size": [640, 360]})
        self.check("--update")
        self.write("first.frag", SHADER % "c.rgb * amount + (distance(gl_FragCoord.xy, vec2(300.5, 90.5)) < 1.5 ? 0.1 : 0.0)")
        self.assertIn("first change: step 'fx.first'", self.check(status=1).stderr)

    def test_a_frame_that_shows_nothing_says_so(self):
        self.suite({"name": "a"})
        self.assertNotIn(b"no colour is checked", self.check("--update").stdout)
        self.write("photo.png", photo(48, 27) * (1, 1, 1, 0))
        self.assertIn(b"no colour is checked", self.check("--update").stdout)

    def test_a_renamed_step_is_not_blamed(self):
        self.suite({"name": "a"})
        self.check("--update")
        self.write("fx.json", (self.folder / "fx.json").read_text().replace('"shader": "first', '"name": "dim", "shader": "first'))
        self.write("second.frag", SHADER % "c.gbr")
        self.assertIn("first change: step 'fx.second'", self.check(status=1).stderr)

    def test_masks_and_tolerances_belong_to_their_case(self):
        self.suite({"name": "masked", "mask": [[0, 0, 12, 9]]}, {"name": "loose", "tolerance": {"pixels": 108}},
                   {"name": "elsewhere", "mask": [[0, 18, 12, 9]]})
        self.check("--update")
        self.write("second.frag", SHADER % "gl_FragCoord.x < 12.0 && gl_FragCoord.y < 9.0 ? vec3(1) : c.rgb")
        self.check(status=1)
        self.assertEqual([name for name, case in self.cases().items() if case["status"] != "passed"], ["elsewhere"])

    def test_damaged_baselines_are_reported_and_mended(self):
        self.suite({"name": "a"}, {"name": "b"})
        self.check("--update")
        self.write("suite.baselines/a.png", "<<<<<<< HEAD")
        self.write("suite.baselines/b.steps.json", "<<<<<<< HEAD")
        self.assertIn("a.png: error", self.check(status=1).stderr)
        picture = self.stamps()["b.png"]
        self.check("--update")
        self.check()
        self.assertEqual(self.stamps()["b.png"], picture)
        self.assertEqual(self.read_json("suite.baselines/b.steps.json")["steps"][-1]["step"], "fx.second")

    def test_unused_baselines_are_listed_and_removed_on_request(self):
        self.suite({"name": "kept"}, {"name": "other"}, {"name": "gone"})
        self.check("--update")
        self.write("suite.baselines/notes.txt", "mine")
        self.suite({"name": "kept"}, {"name": "other"})
        self.assertIn("gone.png: no case uses it", self.check("--update").stdout.decode())
        self.assertIn("gone.png", self.stamps())
        self.check("--prune", "--case", "kept")
        self.assertEqual(set(self.stamps()), {"kept.png", "kept.steps.json", "other.png", "other.steps.json", "notes.txt"})
        self.check("--prune", "--baselines", ".", status=2)

    def test_a_case_that_becomes_hdr_leaves_its_png_unused(self):
        self.suite({"name": "a"})
        self.check("--update")
        self.suite({"name": "a", "hdr": True})
        self.check("--prune", status=1)
        self.assertIn("a.png", self.stamps())
        self.check("--update", "--prune")
        self.assertEqual(set(self.stamps()), {"a.exr", "a.steps.json"})

    def test_a_case_that_draws_is_not_the_defaults_file(self):
        self.write("suite.json", {"defaults": {"file": "photo.png"}, "cases": [{}, {"chain": "fx.json", "input": "photo.png"}]})
        self.check("--update")
        self.assertPixels(self.baseline("photo.png"), photo(48, 27))
        self.assertPixels(self.baseline("fx.png")[..., :3], photo(48, 27)[..., :3] / 2, 0.6)

    def test_records_hold_one_step_a_line(self):
        self.suite({"name": "a"})
        self.check("--update")
        lines = (self.folder / "suite.baselines/a.steps.json").read_text().splitlines()
        self.assertEqual([json.loads(line.rstrip(","))["step"] for line in lines[1:-1]], ["scene", "fx.first", "fx.second"])

    def test_an_override_serves_its_driver_alone(self):
        self.suite({"name": "a"})
        self.check("--update")
        shared = self.stamps()["a.png"]
        word = re.search(r"\w+", self.read_json("suite.report/report.json")["device"])[0]
        self.write("second.frag", SHADER % "c.gbr")
        self.check("--update", "--driver", "no-such-gpu", status=1)
        self.check("--update", "--driver", word.upper())
        self.check("--prune")
        self.assertEqual(self.stamps()["a.png"], shared)
        (self.folder / "suite.baselines" / f"@{word.lower()}").rename(self.folder / "suite.baselines/@no-such-gpu")
        self.check(status=1)

    def test_a_folder_of_frames_needs_no_gl(self):
        def check(*options, status=0):
            return self.lacquer("test", "frames/", *options, status=status, env={"LACQUER_DEVICE": "no-such-gpu"})

        self.write("frames/level 1/a.png", photo())
        self.write("frames/sky.exr", photo() / 255.0)
        self.write("frames/.thumbnails/b.png", photo())
        self.write("frames/old.png/notes.txt", "")
        check(status=1)
        check("--update")
        self.assertEqual(set(self.stamps("frames.baselines")), {"level 1/a.png", "sky.exr"})
        check()
        self.write("frames/sky.exr", photo() / 200.0)
        self.assertIn("FAILED sky", check(status=1).stderr)
        (self.folder / "frames/sky.exr").unlink()
        self.assertIn("no frame", check(status=1).stderr)


class Choosing(SuiteTest):
    def names(self, *options):
        return self.check("--list", *options).stdout.decode().splitlines()

    def test_matrices(self):
        self.write("suite.json", {"defaults": {"matrix": {"time": [0, 1.5]}}, "cases": [
            {"chain": ["sub\\fx.json", "invert"], "time": 1, "matrix": {"fx.amount": [0.1, 1], "size": [[4, 3], [8, 6]]}},
            {"matrix": {"chain": ["a", ["b", "c"]]}}, {"name": "alone", "defaults": False}]})
        self.assertEqual(self.names(), [
            "fx+invert,amount=0.1,size=4x3", "fx+invert,amount=0.1,size=8x6", "fx+invert,amount=1,size=4x3",
            "fx+invert,amount=1,size=8x6", "a,time=0", "b+c,time=0", "a,time=1.5", "b+c,time=1.5", "alone"])

    def test_filters_and_shards(self):
        self.suite(*({"name": name} for name in ("bloom", "bloom-wide", "blur", "fog", "taa")))
        self.assertEqual(self.names("--filter", "b*w", "--case", "fog"), ["bloom-wide", "fog"])
        self.assertEqual([self.names("--shard", f"{i}/3") for i in (1, 2, 3)], [["bloom", "fog"], ["bloom-wide", "taa"], ["blur"]])
        self.assertIn("did you mean 'bloom'", self.check("--update", "--filter", "blom", status=1).stderr)
        self.check("--case", "blo", status=1)
        self.check("--update", "--filter", "", status=2)
        for shard in ("0/2", "3/2", "1", "1/0", "1/2x", "-1/2"):
            self.check("--shard=" + shard, status=2)
        self.check("--shard", "2/3", status=1)
        self.assertEqual(len(self.read_json("suite.report/report-2-of-3.json")["cases"]), 2)

    def test_no_option_or_key_is_ignored_in_silence(self):
        self.write("views.json", {"views": [{"scene": "photo.png"}]})
        self.suite({"name": "a"}, {"name": "b", "file": "photo.png", "size": [4, 4]},
                   {"name": "c", "layout": "views.json", "scene": "teapot", "size": [4, 4]}, {"name": "d", "layout": "views.json"})
        done = self.check("--update")
        self.assertRegex(done.stderr, r"suite.json:\d+:\d+: warning: 'size' does nothing")
        self.assertEqual(re.findall("no view shows '(.*?)'", done.stdout.decode()), ["teapot"])
        for options in (["--update"], ["--prune"], ["--driver", "x"]):
            self.refused(["test", "suite.json", "--list", *options], 2, options[0])
        for option in ("--baselines", "--report", "--levels", "--pixels", "--flip"):
            self.assertIn(option + " does nothing with --list", self.check("--list", option, "1").stderr)
        self.assertIn("must be a word from the device's name", self.check("--update", "--driver", "no-such-gpu", status=1).stderr)
        self.write("frames/a.png", photo())
        self.refused(["test", "frames", "--update", "--driver", "x"], 2, "--driver needs cases that are drawn")

    def test_every_fault_in_a_suite_is_placed(self):
        self.write("suite.json", '{"cases": [\n{"name": "a", "fraems": 2},\n{"name": "A", "size": [0, 1]},\n'
                                 '{"name": "b", "time": 1, "time": 2, "matrix": {"frames": ["x"]}}]}')
        errors = self.check(status=1).stderr
        for expected in (r"2:15: error: .*did you mean 'frames'", r"3:1: error: .*taken by the case on line 2",
                         r"3:24: error: 'size' must be at least 1", r"4:26: error: .*repeated", r"4:59: error: 'frames' must be a number"):
            self.assertRegex(errors, "suite.json:" + expected)

    def test_suites_that_cannot_be_checked(self):
        self.check(status=2)
        self.suite()
        self.assertIn("no case", self.check(status=1).stderr)
        self.suite({"matrix": {f"fx.p{axis}": list(range(10)) for axis in range(30)}})
        self.assertIn("more than 10000 cases", self.check(status=1).stderr)
        self.suite({"size": [16384, 16384]})
        self.assertIn("more than the limit", self.check("--list", status=1).stderr)
        self.suite({})
        self.check(status=2, env={"LACQUER_DEVICE": "no-such-gpu"})

    def test_paths_are_relative_to_a_suite_as_windows_saves_it(self):
        self.write("测试 1/s.json", '\ufeff// note\r\n{"cases": [{"chain": "..\\\\fx.json", "input": "..\\\\photo.png"}]}\r\n')
        self.lacquer("test", "测试 1/s.json", "--update")
        self.assertIn("fx.png", self.stamps("测试 1/s.baselines"))

    @unittest.skipUnless(hasattr(os, "openpty"), "needs a pseudo-terminal")
    def test_progress_on_a_terminal(self):
        self.suite({"name": "a"}, {"name": "b"})
        self.assertNotIn("\r", self.check("--update").stdout.decode())
        ours, theirs = os.openpty()
        with open(ours, "rb", 0) as terminal, open(theirs, "wb") as screen:
            subprocess.run([LACQUER, "test", "suite.json"], cwd=self.folder, stdout=screen, check=True)
            shown = b""
            while b"failed" not in shown:
                shown += terminal.read(999)
        self.assertIn(b"[1/2] a\r\x1b[K[2/2] b\r\x1b[K2 passed", shown)

    def test_the_manuals_suite_runs(self):
        self.write("suite.json", re.search(r"```jsonc\n(.*?)```", (ROOT / "docs/regression.md").read_text(), re.S)[1])
        self.check("--update", "--shard", "1/2")
        self.check("--update", "--shard", "2/2")

    def test_the_cmake_function(self):
        self.suite({"name": "a"}, {"name": "b"})
        self.write("CMakeLists.txt", f"cmake_minimum_required(VERSION 3.22)\nproject(host NONE)\nenable_testing()\n"
                                     f'include("{ROOT}/cmake/LacquerSuite.cmake")\nlacquer_add_suite(frames suite.json SHARDS 2)')
        commands = [["cmake", "-GNinja", "-B", "out", "-DLACQUER_TOOL=" + LACQUER], ["ctest", "--test-dir", "out"],
                    ["cmake", "--build", "out", "--target", "frames_update"], ["ctest", "--test-dir", "out"]]
        done = [subprocess.run(command, cwd=self.folder, capture_output=True) for command in commands]
        self.assertEqual([each.returncode == 0 for each in done], [True, False, True, True], done)
        self.assertIn("report-2-of-2.html", self.stamps("out/frames.report"))


class Strangers(SuiteTest):
    def test_names_stay_inside_the_folders_and_stay_text(self):
        names = ["../out", "a/../../out", str(self.folder / "out"), "..\\out", "C:\\out", "..", ".", "a//b", "@x/a", "nul", "%2E.",
                 "长" * 300, "长" * 301, '<b x="&">]]>\'', "tab\there\n", "\x1b[2J\x00\uffff"]
        self.suite(*({"name": name, "chain": []} for name in names))
        before = set(self.stamps("."))
        self.assertNotIn("\x1b", self.check(status=1).stderr)
        junit = xml.parse(self.folder / "suite.report/report.xml").getroot()
        self.assertEqual([case.get("name") for case in junit.iter("testcase")], names[:-1] + ["\ufffd[2J\ufffd\ufffd"])
        self.assertEqual((junit.get("tests"), junit.get("failures"), len(list(junit.iter("failure")))), ("16", "16", 16))
        self.assertEqual(list(self.cases()), names)
        self.check("--update")
        self.check("--prune")
        self.assertEqual(sum(name.endswith(".png") for name in self.stamps()), len(names))
        self.assertEqual({name.split("/")[0] for name in set(self.stamps(".")) - before}, {"suite.baselines", "suite.report"})

    def test_a_name_in_an_error_does_not_steer_the_terminal(self):
        self.suite({"name": "\x1b[2J"}, {"name": "\x1b[2J"})
        self.assertIn("the name '?[2J' is taken", self.check(status=1).stderr)

    def test_links_are_not_written_through(self):
        self.write("mine/a.png", photo())
        before = self.stamps("mine")
        self.suite({"name": "sub/a"})
        for link, target in [("suite.baselines", "mine"), ("suite.report", "mine"), ("suite.baselines/sub", "mine"),
                             ("suite.baselines/sub/a.png", "mine/a.png"), ("suite.report/report.html", "mine/a.png")]:
            (self.folder / link).parent.mkdir(exist_ok=True)
            os.symlink(self.folder / target, self.folder / link)
            self.assertIn("link", self.check("--update", "--prune", status=2).stderr)
            self.assertEqual(self.stamps("mine"), before)
            (self.folder / link).unlink()


if __name__ == "__main__":
    unittest.main()
