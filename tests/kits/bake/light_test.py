"""What a bake's texels hold, against formulas."""
import itertools
import unittest

import numpy as np
from baking import HALF_STEP, BakeTest
from models import Model, box, filtered, floor, level, quad, texel_middles

TOLERANCE = 0.002 + HALF_STEP


def hidden_by_rectangle(x, z, half, height):
    """The view factor from a point of the floor to a level square about the y axis."""
    def to_corner(a, b):
        a, b = a / height, b / height
        return (a / np.hypot(1, a) * np.arctan(b / np.hypot(1, a)) +
                b / np.hypot(1, b) * np.arctan(a / np.hypot(1, b))) / (2 * np.pi)
    return sum(to_corner(half + across * x, half + along * z) for across in (-1, 1) for along in (-1, 1))


def share_of_disc_past(offset):
    """Of a unit disc, beyond a line at that distance from its middle."""
    offset = np.clip(offset, -1, 1)
    return (np.arccos(offset) - offset * np.sqrt(1 - offset ** 2)) / np.pi


def with_alpha(model, alpha, mode, texture=None, **sampler):
    pixels = np.dstack([np.full(np.shape(alpha) + (3,), 255), alpha])
    reference = {"index": model.texture(pixels, **sampler), **(texture or {})}
    return {"alphaMode": mode, "pbrMetallicRoughness": {"baseColorTexture": reference}}


def blended(alpha):
    return {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, alpha]}}


def ball(rings):
    """Quads of a unit sphere, laid out by longitude and latitude; and their corners, which are their normals."""
    def point(uv):
        turn, drop = 2 * np.pi * uv[..., 0], np.pi * uv[..., 1]
        return np.stack([np.sin(drop) * np.sin(turn), np.cos(drop), np.sin(drop) * np.cos(turn)], -1)
    cells = [quad((0, 0, 0), 0, 0, np.divide(at, (2 * rings, rings)), np.add(at, 1) / (2 * rings, rings))[1]
             for at in itertools.product(range(2 * rings), range(rings))]
    return [(point(uv), uv) for uv in cells], point(np.concatenate(cells))


class Sky(BakeTest):
    def test_under_a_square(self):
        sky, _ = self.bake(floor(0.5).put([level(1, 1)]), size=8, samples=8192).map()
        self.assertPixels(sky, 1 - hidden_by_rectangle(*texel_middles(8, 0.5), 1, 1), TOLERANCE)

    def test_a_ceiling_counts_within_the_distance(self):
        for distance, expected in ((0.9, 1), (2, 1 / 4), (1.25, 0.64)):
            sky, _ = self.bake(floor().put([level(50, 1)]), size=4, samples=1024, distance=distance).map()
            self.assertPixels(sky, expected, TOLERANCE)

    def test_beside_a_wall(self):
        wall = quad((-1.5, 50, -50), (0, 0, 100), (0, -50, 0))
        sky, _ = self.bake(floor(0.5).put([wall]), size=8, samples=8192, distance=3).map()
        self.assertPixels(sky, 1 - share_of_disc_past((texel_middles(8, 0.5)[0] + 1.5) / 3), TOLERANCE)


class Sun(BakeTest):
    def test_a_penumbra_is_the_share_of_the_disc_that_an_edge_leaves(self):
        roof = quad((-50, 20, -50), (50, 0, 0), (0, 0, 100))
        _, sun = self.bake(floor(0.25).put([roof]), size=32, samples=2048, width=1).map()
        radius = 20 * np.tan(np.radians(0.5))
        within = np.linspace(-0.5, 0.5, 21)[:, None, None] * 0.5 / 32
        expected = share_of_disc_past(-(texel_middles(32, 0.25)[0] + within) / radius).mean(0)
        self.assertPixels(sun.mean(0), expected.mean(0), 0.002)

    def test_a_shadow_falls_away_from_the_sun(self):
        _, sun = self.bake(floor().put([level(0.25, 1)]), sun="-1,2,0.5", samples=4).map()
        x, z = texel_middles(16)
        self.assertPixels(sun, (abs(x - 0.5) > 0.25) | (abs(z + 0.25) > 0.25))

    def test_only_a_double_sided_face_is_lit_from_behind(self):
        for both in (False, True):
            model = Model().put([level(1)], receives=True, material={"doubleSided": both})
            self.assertPixels(self.bake(model, sun="1,-1,0", samples=4).map()[1], both)


class Alpha(BakeTest):
    alpha = np.random.default_rng(1).integers(0, 256, (4, 4))

    def shadow(self, *arguments, size=16, samples=16, uvs=lambda uv: uv, **keys):
        model = floor()
        positions, square = level(1, 1)
        model.put([(positions, uvs(square))], material=with_alpha(model, self.alpha, *arguments, **keys))
        return self.bake(model, size, samples).map()[1]

    def test_a_mask_casts_its_own_texels(self):
        self.assertPixels(self.shadow("MASK", magFilter=9728), np.kron(self.alpha < 127.5, np.ones((4, 4))))

    def test_a_mask_is_filtered_before_it_is_cut(self):
        u, v = np.add(texel_middles(1024), 1) / 2
        expected = (filtered(self.alpha, u, v) < 127.5).reshape(16, 64, 16, 64).mean((1, 3))
        self.assertPixels(self.shadow("MASK", samples=2048, wrapS=33071, wrapT=33071), expected, 0.02)

    def test_wrapping_and_a_transform_place_the_picture(self):
        clear = self.alpha < 127.5
        for wrap, mode in ((10497, "wrap"), (33648, "symmetric"), (33071, "edge")):
            got = self.shadow("MASK", magFilter=9728, wrapS=wrap, wrapT=wrap, uvs=lambda uv: 4 * uv - 2)
            self.assertPixels(got, np.pad(clear, (8, 4), mode))
        turned = {"extensions": {"KHR_texture_transform": {"rotation": np.pi / 2, "offset": [0, 1]}}}
        self.assertPixels(self.shadow("MASK", turned, magFilter=9728, size=4), np.rot90(clear, -1))

    def test_a_mirrored_instance_casts_a_mirrored_shadow(self):
        model = floor()
        model.place(model.mesh([level(1, 1)], material=with_alpha(model, self.alpha, "MASK", magFilter=9728)),
                    scale=[-1, 1, 1])
        self.assertPixels(self.bake(model, size=4).map()[1], self.alpha[:, ::-1] < 127.5)

    def test_an_opaque_material_s_alpha_is_ignored(self):
        self.assertPixels(self.shadow("OPAQUE"), 0)

    def test_blended_layers_multiply(self):
        self.assertPixels(self.shadow("BLEND", magFilter=9728, size=4), 1 - self.alpha / 255, 1e-9)
        model = floor().put([level(1000, 0.1)], material=blended(0.25))
        model.put([level(1000, 0.2)], material=blended(0.8), COLOR_0=[[1, 1, 1, 0.5]] * 4)
        self.assertPixels(self.bake(model, distance=2000).map(), 0.75 * 0.6, HALF_STEP)


class Blemishes(BakeTest):
    def test_a_lone_slope_has_no_acne_at_any_scale_or_place(self):
        slope = quad((0.1, 0.7, 0.3), (0.9, 0.31, 0.1), (-0.1, -0.43, 0.8))
        for scale, place in ((1e-4, 0), (1, 0), (3e4, 0), (1, 5e6)):
            model = Model()
            model.place(model.mesh([slope], receives=True), scale=[scale] * 3, translation=[place] * 3)
            self.assertPixels(self.bake(model, sun="0.9,0.32,0.1", distance=100 * scale).map(), 1)

    def test_a_smooth_ball_does_not_show_its_facets(self):
        quads, normals = ball(6)
        sky, sun = self.bake(Model().put(quads, receives=True, NORMAL=normals), size=32, samples=16, sun="1,0,0").map()
        self.assertPixels(sky, 1)
        self.assertPixels(sun[5:-5, 1:15], 1)
        self.assertPixels(sun[5:-5, 17:31], 0)

    def test_a_mirrored_instance_keeps_its_front(self):
        model = Model()
        model.place(model.mesh([level(1)], receives=True), scale=[-1, 1, 1])
        self.assertPixels(self.bake(model).map(), 1)

    def test_no_light_gets_under_a_crate_and_no_darkness_out(self):
        sky, sun = self.bake(floor().put(box((-0.41, 0, -0.47), (0.45, 0.5, 0.52))), size=32).map()
        x, z = texel_middles(32)
        self.assertPixels(np.array([sky, sun])[:, (abs(x) < 0.3) & (abs(z) < 0.35)], 0)
        along = np.linspace(-0.3, 0.3, 20)
        for x, z in ((-0.411, along), (0.451, along), (along, -0.471), (along, 0.521)):
            u, v = np.broadcast_arrays((x + 1) / 2, (z + 1) / 2)
            self.assertPixels(filtered(sun, u, v), 1)
            self.assertGreater(filtered(sky, u, v).min(), 0.45)

    def test_a_thin_mat_on_a_wide_floor_shades_it(self):
        self.assertPixels(self.bake(floor(1000).put([level(500, 0.001)])).map()[:, 5:11, 5:11], 0)

    def test_a_lone_wall_keeps_the_sun_on_its_own_side(self):
        wall = quad((0.03, 9, -9), (0, 0, 18), (0, -9, 0))
        for side in (-1, 1):
            _, sun = self.bake(floor().put([wall]), sun=f"{side},1,0").map()
            self.assertPixels(sun, side * (texel_middles(16)[0] - 0.03) > 0)


class Poses(BakeTest):
    def expect_shadow_at_the_right(self, model):
        x, z = texel_middles(16)
        self.assertPixels(self.bake(model, samples=4).map()[1], (abs(x - 0.5) > 0.25) | (abs(z) > 0.25))

    def test_a_morph_target_has_its_default_weight(self):
        model = floor().put([level(0.25, 1)])
        model.json["meshes"][1]["primitives"][0]["targets"] = [{"POSITION": model.accessor([[1, 0, 0]] * 4)}]
        model.json["meshes"][1]["weights"] = [0.5]
        self.expect_shadow_at_the_right(model)

    def test_a_skin_follows_its_joints_and_not_its_node(self):
        model = floor()
        model.place(model.mesh([level(0.25, 1)], WEIGHTS_0=[[1, 0, 0, 0]] * 4), skin=0, translation=[0, 0, 9])
        model.json["meshes"][1]["primitives"][0]["attributes"]["JOINTS_0"] = model.accessor(np.zeros((4, 4)), "u1")
        model.add("skins", {"joints": [model.add("nodes", {"translation": [0.5, 0, 0]})]})
        self.expect_shadow_at_the_right(model)

    def test_gpu_instances_cast(self):
        model = floor()
        copies = {"attributes": {"TRANSLATION": model.accessor([[9, 0, 0], [0.5, 0, 0]], target=None)}}
        model.place(model.mesh([level(0.25, 1)]), extensions={"EXT_mesh_gpu_instancing": copies})
        self.expect_shadow_at_the_right(model)


if __name__ == "__main__":
    unittest.main()
