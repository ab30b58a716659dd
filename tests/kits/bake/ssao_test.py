"""The ssao effect, against the occlusion that a bake traces."""
import unittest

import numpy as np
from baking import BakeTest
from models import Model, box, filtered, level

RADIUS = 0.6
SIDE = 160


class Ssao(BakeTest):
    def compare(self, position):
        """What ssao leaves of the light, and what the bake does, at each pixel that shows the floor."""
        def unlit(colour):
            return {"pbrMetallicRoughness": {"baseColorFactor": colour}, "extensions": {"KHR_materials_unlit": {}}}
        model = Model().put([level(3)], receives=True, material=unlit([1, 1, 1, 1]))
        crates = box((-1.4, 0, -1.2), (-0.3, 0.9, 0.1)) + box((0.3, 0, -0.9), (1.3, 0.25, 0.6))
        model.put(crates + box((-3, 0, -1.8), (3, 1.5, -1.6)), material=unlit([1, 0, 0, 1]))
        sky, _ = self.bake(model, size=96, distance=RADIUS).map()

        camera = {"position": position, "lookAt": [0, 0, 0], "orthoHeight": 4}
        chain = [{"use": "ssao", "params": {"radius": RADIUS}}]
        pictures = []
        for view in ({}, {"chain": chain}):
            self.write("layout.json", {"views": [{"scene": "out.glb", "camera": camera, **view}]})
            self.lacquer("render", "layout.json", "--size", f"{SIDE}x{SIDE}", "-o", "out.png")
            pictures.append(self.pixels("out.png")[..., 1] / 255)
        on_floor = pictures[0] == 1

        back = position / np.linalg.norm(position)
        right = np.cross([0, 1, 0], back) / np.hypot(back[0], back[2])
        across = ((np.arange(SIDE) + 0.5) / SIDE - 0.5) * 4
        points = across[None, :, None] * right - across[:, None, None] * np.cross(back, right)
        u, _, v = ((points - back * points[..., 1:2] / back[1])[on_floor] / 6 + 0.5).T
        return ((pictures[1][on_floor] + 0.055) / 1.055) ** 2.4, filtered(sky, u, v)

    def test_it_darkens_where_the_bake_does_and_about_as_much(self):
        for position in ([0, 6, 6], [4, 7, 5]):
            ssao, baked = self.compare(position)
            self.assertGreater((baked < 0.9).mean(), 0.2)
            self.assertGreater(np.corrcoef(ssao, baked)[0, 1], 0.82)
            self.assertLess(np.sqrt(np.mean((ssao - baked) ** 2)), 0.11)
            self.assertTrue(1 < (1 - ssao).sum() / (1 - baked).sum() < 1.6, "it errs on the dark side")
            self.assertGreater(ssao[baked == 1].mean(), 0.995, "the open floor has no halo")


if __name__ == "__main__":
    unittest.main()
