"""The suite beside this file guards every built-in, and each of its cases can fail."""

import json
import math
import shutil
import unittest

from tool import ROOT, ToolTest

FRAMES = ROOT / "tests/frames"
SUITE = json.loads((FRAMES / "builtins.json").read_text())


def guarded(case):
    """The built-ins that a case names. Each of the suite's chains is one name."""
    return {case.get("chain"), case.get("layout"), *case.get("matrix", {}).get("chain", [])} - {None}


class Coverage(ToolTest):
    def test_every_built_in_has_a_case(self):
        self.assertEqual(set().union(*map(guarded, SUITE["cases"])), {path.stem for path in ROOT.glob("compositors/*.json")})

    def test_every_case_fails_without_its_effect(self):
        shutil.copytree(FRAMES, self.folder, dirs_exist_ok=True)
        names = iter(self.lacquer("test", "builtins.json", "--list").stdout.decode().splitlines())
        idle = []
        for case in SUITE["cases"]:
            setting = {key: value for key, value in case.items() if key not in ("chain", "layout", "params", "matrix")}
            variants = [{**setting, "name": next(names)} for _ in range(math.prod(map(len, case.get("matrix", {}).values())))]
            idle += variants if guarded(case) else []
        self.lacquer("test", self.write("builtins.json", {**SUITE, "cases": idle}), status=1)
        report = json.loads((self.folder / "builtins.report/report.json").read_text())
        self.assertEqual([case["name"] for case in report["cases"] if case["status"] != "differs"], [])


if __name__ == "__main__":
    unittest.main()
