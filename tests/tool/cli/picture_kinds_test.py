"""The tool reads TIFF and WebP, and writes JPEG. Pillow is the other side of each."""
import io
import struct
import unittest

import numpy as np
from PIL import Image

from tool import ToolTest, noise


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def tiled_planes(pixels):
    """A big-endian TIFF of 16-bit RGB, with one tile for each channel."""
    height, width, _ = pixels.shape
    tile = np.zeros((3, 16, 16), ">u2")
    tile[:, :height, :width] = pixels.transpose(2, 0, 1)
    lists = 8 + tile.nbytes
    tags = [(256, 1, width), (257, 1, height), (258, 1, 16), (262, 1, 2), (277, 1, 3), (284, 1, 2), (322, 1, 16),
            (323, 1, 16), (324, 3, lists), (325, 3, lists + 12)]
    return (b"MM\0*" + struct.pack(">I", lists + 24) + tile.tobytes()
            + struct.pack(">6IH", 8, 520, 1032, *[512] * 3, len(tags))
            + b"".join(struct.pack(">HHII", tag, 4, count, value) for tag, count, value in tags) + bytes(4))


class PictureKinds(ToolTest):
    def test_tiff_and_webp_are_read(self):
        pixels = noise(7, 5)
        picture = Image.fromarray(pixels)
        turned = Image.Exif()
        turned[0x112] = 6
        files = {mode: (saved(picture.convert("RGB").convert(mode), "TIFF", compression="tiff_lzw"),
                        np.asarray(picture.convert("RGB").convert(mode).convert("RGBA")))
                 for mode in ("L", "P", "1", "CMYK")}
        files["alpha"] = saved(picture, "TIFF"), pixels
        files["turned"] = saved(picture, "TIFF", exif=turned), np.rot90(pixels, -1)
        files["webp"] = saved(picture, "WEBP", lossless=True, exact=True, exif=turned.tobytes()), np.rot90(pixels, -1)
        opaque = np.asarray(picture.convert("RGB").convert("RGBA"))
        files["tiles"] = tiled_planes(pixels[..., :3].astype(int) * 257), opaque
        files["floats"] = saved(Image.fromarray(np.full((2, 2), 0.2158, np.float32)), "TIFF"), (128, 128, 128, 255)
        for name, (content, _) in files.items():
            self.write(f"in/{name}.{'webp' if name == 'webp' else 'tif'}", content)
        self.lacquer("render", "--input", "in", "-o", "{name}.png")
        for name, (_, expected) in files.items():
            with self.subTest(name):
                self.assertPixels(self.pixels(f"{name}.png"), expected)
        self.assertEqual((self.folder / "tiles.png").read_bytes()[24], 16)

    def test_one_that_is_cut_short_is_refused(self):
        for kind in "TIFF", "WEBP":
            content = saved(Image.fromarray(noise(32, 32)), kind)
            name = self.write(f"cut.{kind}", content[:len(content) // 2])
            self.refused(["compare", name, name], 1, name, "damaged")

    def test_jpeg_is_written_over_black_with_sharp_colour(self):
        pixels = noise(400, 300)  # Larger than the encoder's first buffer.
        pixels[:16] = (255, 0, 0, 255)
        pixels[:16, ::2] = (0, 0, 255, 255)
        pixels[16:32] = (200, 100, 0, 128)
        self.lacquer("render", "--input", self.write("in.png", pixels), "-o", "out.JPG")
        written = self.pixels("out.JPG")
        self.assertPixels(written[:16], pixels[:16], 8)
        self.assertPixels(written[16:32], (100, 50, 0, 255), 2)
        self.assertLess(np.abs(written[..., :3] - pixels[..., :3] * (pixels[..., 3:] / 255)).mean(), 8)


if __name__ == "__main__":
    unittest.main()
