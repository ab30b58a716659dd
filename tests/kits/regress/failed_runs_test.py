"""However a run of `lacquer test` fails, it leaves no report that passes."""

import os
import subprocess
import unittest
import xml.etree.ElementTree as xml

from common import photo
from suite_test import SuiteTest
from tool import LACQUER


class FailedRuns(SuiteTest):
    def setUp(self):
        super().setUp()
        self.suite({"name": "a"}, {"name": "b"})
        self.check("--update")

    def assert_reports_fail(self, words, folder="suite.report"):
        self.assertEqual(self.files(folder), ["report.html", "report.json", "report.xml"])
        report = self.read_json(folder + "/report.json")
        self.assertFalse(report["passed"])
        self.assertIn(words, report["problem"])
        self.assertEqual(xml.parse(self.folder / folder / "report.xml").getroot().get("errors"), "1")
        self.assertIn('"passed":false,"problem"', (self.folder / folder / "report.html").read_text())

    def test_options_and_devices_that_stop_the_run(self):
        for options, status, words, env in [
                (["--case", "c"], 1, "no case is named", {}), (["--shard", "3/2"], 2, "--shard", {}),
                (["--levels", "many"], 2, "--levels", {}), (["--updat"], 2, "unknown option", {}),
                (["--flip"], 2, "--flip", {}), (["--driver", "x"], 2, "--driver", {}),
                ([], 2, "no-such-gpu", {"LACQUER_DEVICE": "no-such-gpu"})]:
            self.check()
            self.check(*options, status=status, env=env)
            self.assert_reports_fail(words)

    def test_a_suite_that_is_wrong_or_gone(self):
        self.check("--report", "out")
        self.write("suite.json", "{")
        self.check(status=1)
        self.assert_reports_fail("not valid JSON")
        self.assertTrue(self.read_json("out/report.json")["passed"])
        (self.folder / "suite.json").unlink()
        self.check("--report", "out", status=2)
        self.assert_reports_fail("no such file", "out")

    def test_a_folder_that_lacks_a_frame_or_is_gone(self):
        for name in "ab":
            self.write(f"frames.v2/{name}.png", photo())
        self.lacquer("test", "frames.v2", "--update")
        (self.folder / "frames.v2/a.png").unlink()
        self.lacquer("test", "frames.v2", status=1)
        self.assert_reports_fail("no frame for some", "frames.v2.report")
        self.lacquer("test", "frames.v2", "--prune")
        (self.folder / "frames.v2").rename(self.folder / "moved")
        self.lacquer("test", "frames.v2/", status=2)
        self.assert_reports_fail("no such file", "frames.v2.report")

    def test_a_run_that_is_killed(self):
        self.suite({"name": "a"}, {"name": "endless", "frames": 100000, "size": [4096, 4096]})
        with subprocess.Popen([LACQUER, "test", "suite.json"], cwd=self.folder, stdout=subprocess.PIPE) as run:
            self.assertEqual(run.stdout.readline().strip(), b"a: passed")
            run.kill()
        self.assertEqual(self.files("suite.report"), [])

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs a device that takes nothing")
    def test_a_run_that_cannot_print(self):
        with open("/dev/full", "wb") as full:
            self.check(status=2, stdout=full)
        self.assert_reports_fail("standard output")

    def test_shards_keep_each_others_reports_and_outdate_the_rest(self):
        for shard in ("1/2", "2/2"):
            self.check("--shard", shard)
        self.check("--shard", "2/2", "--case", "c", status=1)
        self.assertEqual({name: self.read_json("suite.report/" + name)["passed"] for name in self.files("suite.report")
                          if name.endswith(".json")}, {"report-1-of-2.json": True, "report-2-of-2.json": False})
        self.check("--case", "c", status=1)
        self.assert_reports_fail("no case is named")

    def test_listing_is_no_run(self):
        before = self.stamps("suite.report")
        self.check("--list")
        self.check("--list", "--case", "c", status=1)
        self.assertEqual(self.stamps("suite.report"), before)


if __name__ == "__main__":
    unittest.main()
