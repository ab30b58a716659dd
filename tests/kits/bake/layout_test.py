"""Second UV sets: their islands, seams and faults."""
import unittest

import numpy as np
from baking import BakeTest
from models import Baked, Model, filtered, floor, level, quad

# The two halves of a floor, which meet along x = 0. The second is turned and scaled in the map.
LEFT = quad((-1, 0, -1), (1, 0, 0), (0, 0, 2), (0.03, 0.06), (0.33, 0.61))
RIGHT = quad((0, 0, -1), (1, 0, 0), (0, 0, 2))[0], np.array([[0.62, 0.9], [0.79, 0.96], [0.95, 0.5], [0.78, 0.44]])
ALONG = np.linspace(0.02, 0.98, 200)[:, None]
LEFT_EDGE = (LEFT[1][1] + ALONG * (LEFT[1][2] - LEFT[1][1])).T
RIGHT_EDGE = (RIGHT[1][0] + ALONG * (RIGHT[1][3] - RIGHT[1][0])).T


class Islands(BakeTest):
    def under_roof(self, right, size, width):
        roof = quad((-0.9, 0.4, -0.7), (0.9, 0, 0.2), (-0.1, 0, 1.1))
        return self.bake(Model().put([LEFT, right], receives=True).put([roof]), size=size, width=width).map()

    def test_both_sides_of_a_seam_agree_at_each_mip_level(self):
        for size, width, limits in ((128, 60, [0.01, 0.01, 0.02, 0.03, 0.05, 0.07]), (256, 5, [0.02, 0.06, 0.1, 0.11]),
                                    (100, 60, [0.01, 0.02, 0.04])):
            planes = self.under_roof(RIGHT, size, width)
            for mip, limit in enumerate(limits):
                for plane in planes:
                    self.assertPixels(filtered(plane, *LEFT_EDGE, mip), filtered(plane, *RIGHT_EDGE, mip), limit)

    def test_vertices_that_differ_by_rounding_still_make_a_seam(self):
        self.assertPixels(*(self.under_roof((RIGHT[0] + [gap, 0, 0], RIGHT[1]), 64, 60) for gap in (0, 1e-16)))

    def test_closing_a_seam_leaves_the_other_edges_as_they_were(self):
        joined, apart = (self.under_roof((RIGHT[0] + [gap, 0, 0], RIGHT[1]), 128, 60) for gap in (0, 1e-5))
        far_edge = (LEFT[1][0] + ALONG * (LEFT[1][3] - LEFT[1][0])).T
        self.assertGreater(abs(joined - apart).max(), 0.1)
        for mip in range(4):
            self.assertPixels(*(filtered(each[0], *far_edge, mip) for each in (joined, apart)), 0.002)

    def test_mipmaps_mix_no_background_into_an_island(self):
        veil = {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.6]}}
        model = Model().put([LEFT, RIGHT], receives=True).put([level(1e4, 0.01)], material=veil)
        self.assertPixels(self.bake(model, size=64, samples=4, distance=1e5).map(), 0.4, 1e-9)

    def test_a_wall_along_a_seam_keeps_its_sides_apart(self):
        wall = quad((0, 9, -9), (0, 0, 18), (0, -9, 0))
        _, sun = self.bake(Model().put([LEFT, RIGHT], receives=True).put([wall]), 128, 4, sun="1,1,0").map()
        for mip in range(4):
            self.assertPixels(filtered(sun, *LEFT_EDGE, mip), 0, 1e-9)
            self.assertPixels(filtered(sun, *RIGHT_EDGE, mip), 1, 1e-9)

    def test_an_island_smaller_than_a_texel_is_baked(self):
        speck = quad((5, 0, 0), (1, 0, 0), (0, 0, 1), (0.88, 0.88), (0.89, 0.89))
        _, sun = self.bake(Model().put([LEFT, speck], receives=True).put([level(2, 1)])).map()
        self.assertPixels(filtered(sun, [0.885, 0.2], [0.885, 0.2]), [1, 0], 1e-9)

    def test_instances_get_texels_of_their_own(self):
        baked = self.bake(floor().place(0, translation=[9, 0, 0]).put([level(2, 1)]))
        self.assertPixels(baked.map(0)[1], 0)
        self.assertPixels(baked.map(1)[1], 1)

    def test_meshes_that_are_packed_together_share_a_map(self):
        baked = self.bake(Model().put([LEFT], receives=True).put([RIGHT], receives=True))
        self.assertEqual(len(baked.json["images"]), 1)

    def test_many_instances_get_smaller_maps_by_default(self):
        model = Model().put([quad((0, 0, 0), (1, 0, 0), (0, 0, 1), high=(0.1, 0.1))], receives=True)
        for copy in range(1, 40):
            model.place(0, translation=[2 * copy, 0, 0])
        self.lacquer("bake", self.write("in.glb", model.glb()), "-o", "out.glb", "--samples", 1)
        self.assertEqual(Baked((self.folder / "out.glb").read_bytes()).map(39).shape, (2, 128, 128))
        self.refused(["bake", "in.glb", "-o", "out.glb", "--size", 2048], 2, "limit", "smaller size")


class Faults(BakeTest):
    def expect(self, model, *texts):
        self.refused(["bake", self.write("in.glb", model.glb()), "-o", "out.glb"], 1, "in.glb", *texts)
        self.assertEqual(self.files(), ["in.glb"])

    def test_no_second_set(self):
        model = Model().put([level(1)], name="草地").put([level(1, 1)], name="Roof")
        self.expect(model, "second UV set", "'草地'", "'Roof'")

    def test_overlaps(self):
        stacked = [quad((at, 0, 0), (1, 0, 0), (0, 0, 1), (0.5, 0.5), (0.5001, 0.5001)) for at in range(2)]
        mirrored = [LEFT, (RIGHT[0], LEFT[1][::-1])]
        corner = [LEFT, quad((0, 0, -1), (1, 0, 0), (0, 0, 2), (0.31, 0.58), (0.9, 0.9))]
        for quads in (stacked, mirrored, corner):
            self.expect(floor().put(quads, receives=True, name="Bench"), "'Bench' (meshes[1]) overlaps itself")

    def test_a_set_that_is_tiled_or_empty(self):
        self.expect(floor().put([level(1, 1)], name="Roof", TEXCOORD_1=4 * level(1)[1]), "'Roof'", "outside 0 to 1")
        self.expect(floor().put([level(1, 1)], name="Roof", TEXCOORD_1=np.zeros((4, 2))), "'Roof'", "no area")


if __name__ == "__main__":
    unittest.main()
