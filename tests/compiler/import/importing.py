"""What the importers' tests share."""
import json
import re

import numpy as np
from tool import ROOT, ToolTest, noise

WIDTH, HEIGHT = 16, 8


def doc_blocks(page):
    return re.findall(r"^```\w*\n(.*?)^```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.S | re.M)


class ImportTest(ToolTest):
    def setUp(self):
        super().setUp()
        self.picture = noise(WIDTH, HEIGHT)
        self.picture[..., 3] = 255
        self.write("in.png", self.picture)

    def render(self, *arguments, **options):
        self.lacquer("render", *arguments, "--input", "in.png", "-o", "frame.png", **options)
        return self.pixels("frame.png")

    def draws(self, *chain):
        """How many passes the chain takes, besides the picture's upload."""
        return len(json.loads(self.lacquer("plan", *chain, "--input", "in.png", "--json").stdout)["passes"]) - 1

    def read(self, name):
        return json.loads((self.folder / name).read_text(encoding="utf-8"))

    def inverted(self):
        return np.concatenate([255 - self.picture[..., :3], self.picture[..., 3:]], -1)
