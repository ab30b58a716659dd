"""`lacquer test` neither replaces nor removes a file that it reads, or one that is write-protected."""

import unittest

from common import flat, photo
from suite_test import SHADER, SuiteTest


class Inputs(SuiteTest):
    def setUp(self):
        super().setUp()
        for name in ("input", "mask", "image", "set", "frame", "shown", "unused"):
            self.write(f"suite.baselines/{name}.png", flat(20, 8, 8))
        self.write("image.frag", (SHADER % "texture(image, uv).rgb").replace("source;", "source, image;", 1))
        self.write("image.json", {"images": {"image": {"file": "suite.baselines/image.png"}},
                                  "steps": [{"shader": "image.frag", "inputs": {"image": "image"}}]})
        self.write("views.json", {"views": [{"scene": "suite.baselines/shown.png"}]})
        self.readers = [{"name": "r1", "input": "./suite.baselines/input.png", "mask": "suite.baselines/mask.png"},
                        {"name": "r2", "chain": "image.json", "params": {"image.image": "suite.baselines/set.png"}},
                        {"name": "r3", "chain": "image.json"}, {"name": "r4", "file": "suite.baselines/frame.png"},
                        {"name": "r5", "layout": "views.json"}]
        self.before = self.stamps()

    def test_prune_spares_the_inputs_of_cases_that_did_not_run(self):
        self.suite({"name": "a"}, *self.readers)
        self.check("--update", "--prune", "--case", "a")
        self.assertEqual(set(self.before) - set(self.stamps()), {"unused.png"})

    def test_update_spares_them_too(self):
        names = [name.removesuffix(".png") for name in self.before]
        self.suite(*({"name": name} for name in names), *self.readers)
        self.assertIn("this file is an input", self.check("--update", status=1).stderr)
        self.assertEqual([name for name, stamp in self.before.items() if self.stamps()[name] != stamp], ["unused.png"])

    def test_a_report_does_not_replace_the_suite_or_a_compositor(self):
        self.write("report.json", {"cases": [{"name": "passed", "file": "photo.png"}]})
        before = self.stamps(".")
        self.refused(["test", "report.json", "--report", "."], 2, "this file is no report")
        self.assertEqual(self.stamps("."), before)


class Protected(SuiteTest):
    def setUp(self):
        super().setUp()
        self.suite({"name": "a"}, {"name": "b"})
        self.check("--update")
        self.before = self.stamps()

    def replaced(self):
        return {name for name, stamp in self.before.items() if self.stamps().get(name) != stamp}

    def test_a_protected_picture_or_record_fails_its_case_alone(self):
        self.write("second.frag", SHADER % "c.gbr")
        for name in ("a.png", "a.steps.json"):
            (self.folder / "suite.baselines" / name).chmod(0o444)
            self.refused(["test", "suite.json", "--update"], 1, name, "write-protected")
            self.assertEqual(self.replaced(), {"b.png", "b.steps.json"})
            (self.folder / "suite.baselines" / name).chmod(0o644)

    def test_a_passing_frame_keeps_its_protected_records(self):
        self.write("second.frag", SHADER % "time + c.rgb")
        (self.folder / "suite.baselines/a.steps.json").chmod(0o444)
        self.check("--update")
        self.assertEqual(self.replaced(), {"b.steps.json"})

    def test_prune_removes_nothing_if_one_is_protected(self):
        self.suite({"name": "a"})
        (self.folder / "suite.baselines/b.steps.json").chmod(0o444)
        self.refused(["test", "suite.json", "--prune"], 2, "b.steps.json", "write-protected")
        self.assertEqual(self.replaced(), set())

    def test_a_protected_report_stays_and_the_others_go(self):
        (self.folder / "suite.report/report.html").chmod(0o444)
        self.write("photo.png", photo(8, 8))
        self.refused(["test", "suite.json"], 2, "report.html", "write-protected")
        self.assertEqual(self.files("suite.report"), ["report.html"])


if __name__ == "__main__":
    unittest.main()
