"""`lacquer compare`: its measures against formulas, and its verdict against noise and damage."""

import unittest

import numpy as np

import flip_reference
from common import FrameTest, changed, flat, photo


def linear(picture):
    value = picture[..., :3] / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def opaque(rgb):
    return np.dstack([rgb, np.ones(rgb.shape[:2])])


class Measures(FrameTest):
    def assert_flip(self, found, errors):
        self.assertAlmostEqual(found["flip"]["mean"], errors.mean(), delta=2e-5)
        self.assertAlmostEqual(found["flip"]["max"], errors.max(), delta=2e-4)

    def test_flat_frames_score_as_in_nvidias_tool(self):
        self.assertAlmostEqual(self.compare(flat(0), flat(255))["flip"]["mean"], 0.967325, delta=2e-4)
        self.assertAlmostEqual(self.compare(flat(128), flat(129), status=0)["flip"]["mean"], 0.029862, delta=2e-4)

    def test_ldr_flip_across_tiles(self):
        reference = photo(75, 140)
        for test, ppd in [(np.roll(reference, 1, 0), 67.0206), (reference[::-1], 20),
                          (changed(reference, np.s_[13:16, 60:63, :3], 0), 67.0206)]:
            self.assert_flip(self.compare(reference, test, "--ppd", str(ppd)), flip_reference.ldr(linear(reference), linear(test), ppd))

    def test_hdr_flip(self):
        reference = changed(linear(photo(45, 31)), np.s_[5:9, 20:26], (9, 7, 3))
        test = np.roll(reference, 1, 1) * 1.1
        self.assert_flip(self.compare(opaque(reference), opaque(test)), flip_reference.hdr(reference, test))

    def test_exact_differences(self):
        found = self.compare(flat(100), changed(changed(flat(100), np.s_[50, 7, 1], 140), np.s_[0, :5, 0], 101))
        self.assertEqual([found[key] for key in ("differentPixels", "wrongPixels", "maxLevels", "worst")], [6, 1, 40, [7, 3]])
        self.assertAlmostEqual(found["psnr"], 10 * np.log10(255**2 * 96 * 54 * 3 / 1605), places=4)

    def test_equal_frames(self):
        found = self.compare(photo(), photo(), "--levels", "0", status=0)
        self.assertEqual([found["passed"], found["flip"], found["psnr"]], [True, {"mean": 0, "max": 0}, None])

    def test_the_heat_map_shows_colour_and_alpha_damage_where_it_is(self):
        self.compare(flat(255), changed(changed(flat(255), np.s_[4:10, 4:10, :3], 0), np.s_[40, 80, 3], 0), "--heatmap", "heat.png")
        red = self.pixels("heat.png")[..., 0]
        self.assertGreater(min(red[7, 7], red[40, 80]), 200)
        self.assertEqual(red[40, 7], 0)


class Verdict(FrameTest):
    random = np.random.default_rng(1)
    stairs = flat(30) + (np.tri(54, 96, 10, dtype=int) * 190)[..., None] * (1, 1, 1, 0)

    def problem(self, one, other, *options, status):
        """It is the same whichever frame comes first."""
        problem = self.compare(one, other, *options, status=status)["problem"]
        self.assertEqual(self.compare(other, one, *options, status=status)["problem"], problem)
        return problem

    def assert_passes(self, *arguments):
        self.assertEqual(self.problem(*arguments, status=0), "")

    def assert_fails(self, *arguments):
        self.assertTrue(self.problem(*arguments, status=1))

    def stars(self, frame, count, by):
        """Lone pixels, none of which touch, get lighter."""
        height, width = frame.shape[:2]
        y, x = np.unravel_index(self.random.choice((height // 3) * (width // 3), count, replace=False), (height // 3, width // 3))
        return changed(frame, (3 * y + 1, 3 * x + 1), frame[3 * y + 1, 3 * x + 1] + np.multiply(by, (1, 1, 1, 0)))

    def test_rounding_passes_and_a_small_patch_fails_at_1080p(self):
        frame = photo(480, 270).repeat(4, 0).repeat(4, 1).astype(int)
        reference = self.write("large.png", frame)
        noisy = frame + self.random.integers(-2, 3, frame.shape) * (1, 1, 1, 0)
        self.assert_passes(reference, noisy)
        found = self.compare(reference, changed(frame, np.s_[500:503, 900:903, 0], frame[501, 901, 0] ^ 32))
        self.assertIn("patch at (900, 577)", found["problem"])
        self.assertLess(found["flip"]["mean"], 1e-4)

    def test_a_patch_fails_anywhere(self):
        busy = self.random.integers(0, 256, (54, 96, 4)) | (0, 0, 0, 255)
        for frame, by in [(photo().astype(int), 16), (self.stairs, 16), (busy, 32), (flat(0), 8)]:
            for y, x in [(0, 0), (51, 93), (15, 25), (31, 63)]:
                where = np.s_[y:y + 3, x:x + 3, :3]
                self.assert_fails(frame, changed(frame, where, frame[where] ^ by))

    def test_lone_pixels_pass_only_on_edges(self):
        self.assert_passes(self.stairs, changed(self.stairs, ([3, 20, 41], [14, 31, 52]), (220, 220, 220, 255)))
        self.assert_fails(self.stairs, changed(self.stairs, np.s_[3, 60], (220, 220, 220, 255)))
        self.assert_fails(self.stairs, changed(self.stairs, (range(0, 54, 2), range(11, 65, 2)), (220, 220, 220, 255)))

    def test_one_lost_detail_fails(self):
        for ground, ink in [(255, 0), (0, 255), (128, 150)]:
            for where in [np.s_[9, 9], np.s_[9:11, 9:11], np.s_[9, 9:14], np.s_[0, 0], np.s_[53, 40], ([9, 10, 11], [9, 10, 11])]:
                self.assert_fails(changed(flat(ground), where, (ink, ink, ink, 255)), flat(ground))
        stem = changed(flat(255), np.s_[20:30, 9, :3], 0)
        self.assert_fails(changed(stem, np.s_[18, 9, :3], 0), stem)  # The dot of an i.
        self.assert_fails(changed(flat(100), np.s_[9:11, 9:11, :3], 110), flat(100))
        self.assert_fails(changed(flat(0) * 0, np.s_[9, 9], (0, 0, 0, 255)), flat(0) * 0)
        night = opaque(np.full((54, 96, 3), 0.01))
        self.assert_fails(changed(night, np.s_[9, 9, :3], 50), night)

    def test_stars_that_vanish_or_move_fail_however_large_the_sky(self):
        sky = flat(10, 1280, 720) + (np.arange(720) // 8)[:, None, None] * (0, 0, 1, 0)
        grainy = sky + self.random.integers(0, 25, sky.shape) * (1, 1, 1, 0)
        self.assert_fails(self.stars(sky, 30, 8), sky)
        self.assert_fails(self.stars(grainy, 30, 30), grainy)
        self.assert_fails(starry := self.stars(sky, 20, 200), np.roll(starry, 1, 1))
        self.assert_fails(self.stars(photo(640, 360).astype(int), 10, 60), photo(640, 360))

    def test_a_few_faint_specks_and_a_sliver_on_an_edge_pass(self):
        self.assert_passes(self.stars(flat(100), 3, 8), flat(100))
        self.assert_fails(self.stars(flat(100), 4, 8), flat(100))
        self.assert_passes(self.stairs, changed(self.stairs, np.s_[20, 31, :3], 0))

    def test_colour_counts_as_much_as_its_alpha_shows_it(self):
        def veil(colour, alpha, frame=photo()):
            return changed(frame, np.s_[10:30, 10:30], (colour, colour, colour, alpha))

        found = self.compare(veil(0, 0), veil(255, 0), "--levels", "0", "--flip", "0", status=0)
        self.assertEqual((found["differentPixels"], found["flip"]["max"], found["psnr"]), (0, 0, None))
        self.assert_passes(veil(0, 0), veil(255, 1))
        self.assert_fails(veil(0, 8), veil(255, 8))
        self.assertAlmostEqual(self.compare(veil(100, 51), veil(200, 51))["maxLevels"], 20, places=3)
        hdr = opaque(linear(photo()))
        self.assert_passes(veil(0, 0, hdr), veil(np.inf, 0, hdr), "--levels", "0", "--flip", "0")
        self.assert_fails(veil(1, 0.01, hdr), veil(100, 0.01, hdr))
        self.assert_fails(veil(0, 0, hdr), veil(np.nan, 0, hdr))

    def test_hidden_colour_excuses_nothing(self):
        clear = changed(self.random.integers(0, 256, (54, 96, 4)), np.s_[..., 3], 0)
        self.assert_fails(changed(clear, np.s_[9, 9], 255), clear)

    def test_a_flip_limit_holds_whichever_hdr_frame_comes_first(self):
        dim = opaque(np.full((54, 96, 3), 0.2))
        lit = changed(dim, np.s_[20:24, 20:24, :3], 900)
        means = sorted(self.compare(*pair)["flip"]["mean"] for pair in ((dim, lit), (lit, dim)))
        self.assertGreater(means[1], means[0] * 1.01)
        self.assert_fails(dim, lit, "--pixels", "16", "--flip", str(np.mean(means)))
        self.assert_passes(dim, lit, "--pixels", "16", "--flip", str(means[1] * 1.01))

    def test_allowed_pixels_are_not_used_up_by_edges(self):
        frame = changed(self.stairs, ([3, 20, 41, 3], [14, 31, 52, 60]), (220, 220, 220, 255))
        self.assert_passes(self.stairs, frame, "--pixels", "1")
        self.assert_fails(self.stairs, changed(frame, np.s_[3, 80], 255), "--pixels", "1")

    def test_a_small_shape_that_moves_one_pixel_fails(self):
        frame = changed(flat(0, 640, 360), np.s_[100:110, 100:110], 255)
        self.assert_fails(frame, np.roll(frame, 1, 1))

    def test_a_slight_cast_everywhere_fails(self):
        self.assert_passes(flat(128), flat(130))
        self.assert_fails(flat(128), flat(131))

    def test_alpha_and_size(self):
        self.assert_fails(photo(), changed(photo(), np.s_[..., 3], 250))
        self.assert_fails(photo(), changed(photo(), np.s_[9, 9, 3], 200))
        self.assertIn("96x53 instead of 96x54", self.compare(photo(), photo()[1:])["problem"])

    def test_hdr_passes_half_floats_and_fails_nan_and_highlights(self):
        frame = opaque(linear(photo()) * np.geomspace(1e-3, 6e4, 96)[:, None])
        self.assert_passes(frame, frame.astype(np.float16).astype(float))
        self.assert_fails(frame, changed(frame, np.s_[20:23, 90:93, :3], frame[20:23, 90:93, :3] * 1.5))
        self.assert_fails(frame, changed(frame, np.s_[9, 90, 0], np.inf))
        self.assert_fails(opaque(np.zeros((9, 9, 3))), changed(opaque(np.zeros((9, 9, 3))), np.s_[4, 4, 0], -0.5))
        broken = changed(frame, np.s_[0, 0, 2], np.nan)
        for pair in [(frame, broken), (broken, frame), (broken, broken)]:
            self.assertEqual(self.compare(*pair)["problem"], "NaN in 1 pixel")

    def test_damage_in_a_mostly_black_hdr_frame(self):
        black = opaque(np.zeros((54, 96, 3)))
        for frame in (black, changed(black, np.s_[:4, :4, :3], 500)):
            found = self.compare(frame, changed(frame, np.s_[30:33, 50:53, :3], 0.05))
            self.assertFalse(found["passed"])
            self.assertGreater(found["flip"]["mean"], 0)

    def test_tolerances_and_masks(self):
        patched = changed(flat(128), np.s_[2:5, 2:5], 0)
        self.assert_fails(flat(128), changed(flat(128), np.s_[0, 0, 0], 129), "--levels", "0")
        self.assert_passes(flat(128), flat(133), "--levels", "5")
        self.assert_fails(flat(128), flat(129), "--flip", "0.01")
        self.assert_passes(flat(128), patched, "--pixels", "9")
        self.assert_fails(flat(128), patched, "--pixels", "8")
        mask = changed(flat(0, 16, 9), np.s_[0, 0], 255)
        self.assert_passes(flat(128), patched, "--mask", self.write("mask.png", mask))
        self.assert_fails(flat(128), patched, "--mask", self.write("mask.png", mask[::-1]))

    def test_a_mask_that_hides_nothing_is_pointed_out(self):
        self.write("a.png", flat(0))
        self.assertIn("warning: the mask leaves nothing out", self.lacquer("compare", "a.png", "a.png", "--mask", "a.png").stderr)

    def test_a_missing_file_cannot_run(self):
        self.assertIn("lost.png", self.lacquer("compare", self.write("a.png", flat(0)), "lost.png", status=2).stderr)

    def test_a_heat_map_that_cannot_be_made(self):
        files = [self.write("a.png", flat(0)), self.write("b.png", flat(0, 8, 8))]
        self.assertIn("heat.png: warning: not written", self.lacquer("compare", *files, "--heatmap", "heat.png", status=1).stderr)
        self.assertEqual(self.lacquer("compare", *files, "--heatmap", "heat.gif", status=2).stdout, b"")


if __name__ == "__main__":
    unittest.main()
