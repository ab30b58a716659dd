"""Picture files as other programs write them."""

import io
import struct
import unittest

import numpy as np
from PIL import Image, ImageOps

from common import FrameTest, exr_bytes, photo
from picture_files import encoded, png_bytes


class Pictures(FrameTest):
    picture = Image.fromarray(photo(37, 22))

    def assert_reads(self, name, content, expected, levels=0):
        found = self.compare(np.array(expected), self.write(name, content), "--levels", str(levels), status=0)
        self.assertLessEqual(found["maxLevels"], levels, name)

    def assert_refused(self, name, content, words):
        self.write(name, content)
        self.assertRegex(self.lacquer("compare", name, name, status=1).stderr, f"^{name}: error: .*{words}")

    def test_kinds_and_modes_match_pil(self):
        translucent = self.picture.copy()
        translucent.putalpha(self.picture.getchannel("G"))
        for kind, modes, options, levels in [("PNG", "1 L LA P RGB RGBA", {}, 0), ("BMP", "1 L P RGB", {}, 0),
                                             ("TGA", "L RGB RGBA", {}, 0), ("TGA", "RGBA", {"compression": "tga_rle"}, 0),
                                             ("JPEG", "L RGB CMYK", {}, 1),
                                             ("JPEG", "RGB", {"progressive": True}, 1)]:
            for mode in modes.split():
                content = encoded(translucent.convert(mode), kind, **options)
                self.assert_reads(f"{mode}.{kind}", content, Image.open(io.BytesIO(content)).convert("RGBA"), levels)

    def test_png_takes_its_transparent_colour(self):
        extra = [(b"tRNS", b"\0\x0f")]
        self.assert_reads("a.png", png_bytes((2, 1), 4, 0, [b"\x5f"], extra), [[[85, 85, 85, 255], [255, 255, 255, 0]]])

    def test_png_keeps_sixteen_bits(self):
        files = [self.write(f"{value}.png", png_bytes((1, 1), 16, 0, [struct.pack(">H", value)])) for value in (300, 301)]
        self.assertAlmostEqual(self.compare(*files, status=0)["maxLevels"], 1 / 257, places=5)

    def test_every_exif_orientation(self):
        for orientation in range(1, 9):
            exif = Image.Exif()
            exif[0x112] = orientation
            exif.endian = "<>"[orientation % 2]
            for kind in ("JPEG", "PNG"):
                content = encoded(self.picture.convert("RGB"), kind, exif=exif)
                self.assert_reads(f"{orientation}.{kind}", content, ImageOps.exif_transpose(Image.open(io.BytesIO(content))))

    def test_float_files_are_linear_and_top_first(self):
        grey = np.array([[[4.0]], [[0.25]]])
        expected = np.dstack([grey, grey, grey, np.ones_like(grey)])
        radiance = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 1\n" + bytes([128, 128, 128, 131, 128, 128, 128, 127])
        self.assert_reads("a.hdr", radiance, expected)
        self.assert_reads("half.exr", exr_bytes(expected[..., :3], "RGB", "<f2"), expected)
        self.assert_reads("grey.exr", exr_bytes(grey, "Y"), expected)
        self.assert_reads("veiled.exr", exr_bytes(expected[..., :2] / 8, "YA"), np.dstack([grey / 8] * 4))
        self.assert_reads("depth.exr", exr_bytes(grey, "Z"), expected)
        self.assert_reads("a.png", png_bytes((1, 2), 8, 0, [b"\xff", b"\x89"]), expected.clip(0, 1), 0.5)

    def test_the_content_decides_and_not_the_name(self):
        self.assert_reads("照片 1.jpg", encoded(self.picture, "PNG"), self.picture)

    def test_files_that_are_cut_short(self):
        for kind in ("PNG", "JPEG", "BMP", "TGA"):
            self.assert_refused("cut." + kind, encoded(self.picture.convert("RGB"), kind)[:-60], "cut short")
        self.assert_refused("cut.hdr", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 4 +X 16\n\2\2\0\x10\x90\x80", "cut short")
        self.assert_refused("cut.exr", exr_bytes(np.ones((4, 4, 4)))[:-30], "EXR")

    def test_damaged_headers(self):
        exr = exr_bytes(np.ones((4, 4, 4)))
        self.assert_refused("tiles.exr", exr[:5] + b"\2\0\0tiles\0tiledesc\0\1\0\0\0\0" + exr[8:], "damaged")
        self.assert_refused("layers.exr", exr_bytes(np.ones((1, 1, 2)), ["a.R", "b.R"]), "no channels R, G and B, but a.R, b.R")
        self.assert_refused("a.jpg", encoded(self.picture.convert("RGB"), "JPEG").replace(b"\xff\xc0", b"\xff\xc7"), "damaged")
        self.assert_refused("a.tga", b"\xff" * 40, "damaged")

    def test_corrupt_png_files(self):
        good = png_bytes((1, 1), 8, 0, [b"a"])
        for content in [good.replace(b"\r\n", b"\n", 1), good[:29] + bytes(4) + good[33:], good[:-16] + bytes(4) + good[-12:],
                        good[:33] + good[-12:], png_bytes((1, 1), 8, 1, [b"a"]), png_bytes((1, 1), 3, 2, [b"a"]),
                        png_bytes((1, 1), 8, 3, [b"a"]), png_bytes((1, 2), 8, 0, [b"a"])]:
            self.assert_refused("a.png", content, "damaged")

    def test_other_files_are_named_for_what_they_are(self):
        self.assert_refused("empty.png", b"", "empty")
        self.assert_refused("text.png", b"hello", "no picture")
        self.assert_refused("lfs.png", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull")

    def test_sizes_past_the_limits_are_refused_from_the_header(self):
        self.assert_refused("wide.png", png_bytes((16385, 1), 8, 0, []), "16385x1; the limit")
        self.assert_refused("huge.png", png_bytes((2**31 - 1, 2**31 - 1), 16, 6, []), "the limit")
        self.assert_refused("many.exr", exr_bytes(np.ones((1, 1, 4)), size=(9000, 9000)), "the limit")
        self.assert_refused("many.hdr", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 9000 +X 9000\n", "the limit")
        self.assert_refused("many.tga", struct.pack("<3B9x2H2B", 0, 0, 2, 9000, 9000, 24, 0), "the limit")


if __name__ == "__main__":
    unittest.main()
