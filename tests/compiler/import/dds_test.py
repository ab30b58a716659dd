import struct
import unittest

import numpy as np
from importing import ImportTest
from picture_files import dds
from PIL import Image
from tool import noise


class Dds(ImportTest):
    def decoded(self, content):
        self.lacquer("render", "--input", self.write("picture.dds", content), "-o", "frame.png")
        return self.pixels("frame.png")

    def test_masks_and_the_extended_header(self):
        picture = noise(5, 3)
        bgra = picture[..., [2, 1, 0, 3]].tobytes()
        self.assertPixels(self.decoded(dds(5, 3, bgra, masks=(0xff0000, 0xff00, 0xff, 0xff000000))), picture)
        self.assertPixels(self.decoded(dds(5, 3, struct.pack("<5I", 87, 3, 0, 1, 0) + bgra, code=b"DX10")), picture)
        grey = dds(1, 1, [77], bits=8, masks=(0xff, 0, 0, 0), flags=0x20000)
        self.assertPixels(self.decoded(grey), [77, 77, 77, 255])

    def test_half_floats_are_linear(self):
        pixel = np.array([0.2158, 0, 1, 1], np.float16).tobytes()
        self.assertPixels(self.decoded(dds(1, 1, pixel, code=b"q")), [128, 0, 255, 255])

    def test_compressed_blocks_decode_as_in_pillow(self):
        for code, size in ((b"DXT1", 8), (b"DXT3", 16), (b"DXT5", 16), (b"ATI2", 16)):
            with self.subTest(code):
                got = self.decoded(dds(14, 10, np.random.default_rng(1).bytes(4 * 3 * size), code=code))
                with Image.open(self.folder / "picture.dds") as expected:
                    self.assertPixels(got, np.asarray(expected.convert("RGBA")), 1)

    def test_premultiplied_colour_is_divided(self):
        header = struct.pack("<5I", 28, 3, 0, 1, 2)
        self.assertPixels(self.decoded(dds(1, 1, header + bytes([51, 17, 0, 51]), code=b"DX10")), [255, 85, 0, 51])

    def test_a_volume_keeps_its_slices_upright(self):
        slices = np.stack([noise(16, 8, seed) for seed in range(2)])
        self.write("volume.dds", dds(16, 8, slices.tobytes(), depth=2))
        effect = self.effect("slice", "texture(volume, vec3(uv, 0.75))", "uniform sampler3D volume;",
                             {"inputs": {"volume": "volume"}}, images={"volume": "volume.dds"})
        self.assertPixels(self.render(effect), slices[1])

    def test_bad_files_are_refused(self):
        for content, text in ((dds(4, 4, bytes(63)), "cut short"), (b"DDS 1", "cut short"),
                              (dds(4, 4, bytes(64), code=b"ETC1"), "is not read"),
                              (dds(4096, 4096, b"", depth=4096), "limit")):
            self.refused(["render", "--input", self.write("bad.dds", content), "-o", "frame.png"], 1, "bad.dds", text)


unittest.main()
