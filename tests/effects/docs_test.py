"""The effect library's pages agree with the library."""

import re
import subprocess
import sys
import unittest

import numpy as np
from tool import ROOT, ToolTest

PAGE = (ROOT / "docs/effect-library.md").read_text(encoding="utf-8")


class DocsTest(ToolTest):
    def test_the_gallery_is_current(self):
        self.assertEqual(subprocess.run([sys.executable, ROOT / "docs/make_gallery.py", "--check"]).returncode, 0)

    def test_the_gallery_has_every_built_in_but_the_demos(self):
        gallery = (ROOT / "docs/effects.md").read_text(encoding="utf-8")
        effects = [path.stem for path in ROOT.glob("compositors/*.json") if '"A demo:' not in path.read_text(encoding="utf-8")]
        self.assertCountEqual(re.findall(r"(?m)^### (\w+)", gallery), effects)

    def test_the_example_mixes_by_alpha(self):
        picture = np.full((1, 5, 4), [0, 255, 0, 0], np.uint8)
        picture[0, 0] = [255, 0, 0, 255]
        shader = self.write("example.frag", re.search(r"```glsl\n(.*?)```", PAGE, re.S)[1])
        self.lacquer("render", shader, "--input", self.write("in.png", picture), "-o", "out.png")
        self.assertPixels(self.pixels("out.png")[0, 2], [255, 0, 0, 128], tolerance=4)

    def test_every_shared_function_is_listed(self):
        for path in (ROOT / "shaders/lacquer").glob("*.glsl"):
            row = re.search(rf"(?m)^\| `{path.name}` .*", PAGE)[0]
            for name in re.findall(r"(?m)^\w+ (\w+)\(", path.read_text(encoding="utf-8")):
                self.assertIn(f"`{name}`", row)


if __name__ == "__main__":
    unittest.main()
