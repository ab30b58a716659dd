"""A picture can come with a depth map."""
import unittest

import numpy as np

from tool import ToolTest, noise

DISTANCE = """uniform sampler2D depth; uniform mat4 inverseProjectionMatrix; uniform vec2 depthToClip;
float away(vec2 at) {
    vec4 p = inverseProjectionMatrix * vec4(0, 0, texture(depth, at).r * depthToClip.x + depthToClip.y, 1);
    return -p.z / p.w;
}"""


class DepthMap(ToolTest):
    def setUp(self):
        super().setUp()
        self.effect("away", "vec4(vec3(away(uv) / 255.0), 1)", DISTANCE, step={"inputs": {"depth": "scene.depth"}})
        self.write("photo.png", noise(4, 1))

    def distances(self, *arguments):
        self.lacquer("render", *arguments, "-o", "out.png")
        return self.pixels("out.png")[0, :, 0].tolist()

    def test_the_map_beside_a_picture_is_white_where_it_is_near(self):
        self.write("photo_depth.png", np.array([[255, 85, 17, 0]], np.uint8))
        self.assertEqual(self.distances("away.json", "--input", "photo.png"), [1, 3, 15, 100])
        view = {"scene": "photo.png", "camera": {"far": 50, "reversedDepth": True}, "chain": ["away.json"]}
        self.assertEqual(self.distances(self.write("layout.json", {"views": [view]})), [1, 3, 15, 50])

    def test_a_picture_with_no_map_is_told_how_to_get_one(self):
        self.refused(["render", "away.json", "--input", "photo.png", "-o", "out.png"], 1, "scene.depth", "--depth")

    def test_a_map_of_floats_holds_distances(self):
        self.write("z.tif", np.array([[2, 40, 0, 1e10]], np.float32))
        self.assertEqual(self.distances("away.json", "--input", "photo.png", "--depth", "z.tif"), [2, 40, 100, 100])
        told = self.lacquer("render", "--scene", "teapot", "--size", "8x8", "--depth", "z.tif", "-o", "a.png").stderr
        self.assertIn("--depth changes nothing", told)


if __name__ == "__main__":
    unittest.main()
