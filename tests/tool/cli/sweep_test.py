"""`render --sweep` makes a labelled contact sheet."""
import unittest

import numpy as np

from tool import ToolTest, noise

WIDTH, HEIGHT, GAP, LINE = 120, 10, 4, 20


class Sweep(ToolTest):
    def setUp(self):
        super().setUp()
        uniforms = "uniform float red, free; uniform int mode;"
        self.effect("fx", "vec4(red, float(mode) * 0.4, free, 1)", uniforms, params={
            "red": {"type": "float", "min": 0, "max": 0.8}, "free": {"type": "float"},
            "mode": {"type": "enum", "values": ["a", "b"]}})
        self.render = ["render", "fx.json", "--input", self.write("in.png", noise(WIDTH, HEIGHT)), "-o", "sheet.png"]

    def cells(self, *sweeps, **options):
        """Each cell's red and green, by rows; and its label."""
        self.lacquer(*self.render, *(f"--sweep={sweep}" for sweep in sweeps), **options)
        sheet = self.pixels("sheet.png")
        tops = range(GAP, len(sheet), HEIGHT + LINE * len(sweeps) + GAP)
        lefts = range(GAP, sheet.shape[1], WIDTH + GAP)
        return ([[tuple(sheet[top, left, :2]) for left in lefts] for top in tops],
                [sheet[top + HEIGHT:top + HEIGHT + LINE, left:left + WIDTH, 0] for top in tops for left in lefts])

    def test_a_range_a_list_and_the_params_own_range(self):
        self.assertEqual(self.cells("fx.red=0.2..0.6:3")[0], [[(51, 0), (102, 0), (153, 0)]])
        self.assertEqual(self.cells("fx.red")[0], [[(0, 0), (51, 0), (102, 0)], [(153, 0), (204, 0), (26, 26)]])
        self.assertEqual(self.cells("fx.red=0.4,0.2", "fx.mode")[0], [[(102, 0), (51, 0)], [(102, 102), (51, 102)]])

    def test_each_cell_is_labelled_with_or_without_fonts(self):
        for env in {}, {"FONTCONFIG_FILE": str(self.folder / self.write("none.conf", "<fontconfig/>"))}:
            one, other, same = self.cells("fx.red=0.2,0.4,0.2", env=env)[1]
            self.assertGreater((one > 128).sum(), 40)
            self.assertTrue(np.array_equal(one, same))
            self.assertFalse(np.array_equal(one, other))

    def test_wrong_sweeps_are_refused(self):
        for sweep, text in (("fx.free", "no range"), ("fx.red=0..1", "0.8"), ("fx.red=0..x", "0..1:9"),
                            ("fx.rod", "'red'")):
            self.refused([*self.render, "--sweep", sweep], 2, text)
        self.assertNotIn("sheet.png", self.files())


if __name__ == "__main__":
    unittest.main()
