"""Runs the C and C++ hosts of this folder, each in a new working folder. The argument is where they were built."""
import json
import subprocess
import sys
import unittest
from pathlib import Path

from tool import ToolTest


class Hosts(ToolTest):
    def host(self, name):
        done = subprocess.run([Path(sys.argv[1]).resolve() / name], cwd=self.folder, text=True, capture_output=True,
                              timeout=300)
        self.assertEqual((done.returncode, done.stdout), (0, "passed\n"), done.stderr)

    def test_c99(self):
        self.host("c_tests")
        self.assertLessEqual({"灰色.exr", "wzorce ż/game.exr", "reports/game.html"}, set(self.files()))
        self.assertNotEqual(self.files("cache"), [])
        report = json.loads((self.folder / "reports/game.json").read_text())
        self.assertEqual((report["passed"], [case["name"] for case in report["cases"]]), (False, ["game"]))

    def test_without_exceptions(self):
        self.host("c_host_without_exceptions")

    def test_with_callbacks_that_throw(self):
        self.host("c_host_that_throws")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
