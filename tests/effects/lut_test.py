"""The lut effect against OpenColorIO, and what it says about broken .cube files."""

import struct
import unittest

import numpy as np
import PyOpenColorIO as ocio
from picture_files import dds, encoded, png_bytes
from PIL import Image
from tool import ToolTest


def entries(count, seed=0):
    """Random, so that any other interpolation or order of axes shows."""
    return "".join("%.6f %.6f %.6f\n" % tuple(row) for row in np.random.default_rng(seed).random((count, 3)))


def curve(count):
    x = np.linspace(0, 1, count)
    return "".join("%.7f %.7f %.7f\n" % row for row in zip(x**2, np.sqrt(x + 0.01) * 0.9, 0.5 + 0.5 * np.sin(40 * x)))


def baked(kind, size):
    config = ocio.Config.CreateRaw()
    look = ocio.CDLTransform(slope=[1.1, 0.9, 0.8], offset=[0.02, 0, 0.05], power=[1.2, 1, 0.8], sat=1.3)
    config.addColorSpace(ocio.ColorSpace(name="in"))
    config.addColorSpace(ocio.ColorSpace(name="out", fromReference=look))
    baker = ocio.Baker()
    baker.setConfig(config)
    baker.setFormat(kind)
    baker.setInputSpace("in")
    baker.setTargetSpace("out")
    baker.setCubeSize(size)
    return baker.bake()


def look(size):
    """A table of bytes, indexed by blue, green and red, that treats each channel in its own way."""
    b, g, r = np.mgrid[0:size, 0:size, 0:size] / (size - 1)
    return (255 * np.stack([0.8 * r**2 + 0.2 * g, 0.7 * np.sqrt(g) + 0.3 * b, 0.9 * b + 0.1 * r], -1)).round().astype(np.uint8)


def cube_text(table):
    return f"LUT_3D_SIZE {len(table)}\n" + "".join("%.7f %.7f %.7f\n" % tuple(row) for row in table.reshape(-1, 3) / 255)


def tiled(table, across):
    return np.vstack([np.hstack(table[first:first + across]) for first in range(0, len(table), across)])


class LutTest(ToolTest):
    def setUp(self):
        super().setUp()
        self.colors = np.random.default_rng(1).integers(0, 256, (32, 32, 3), dtype=np.uint8)
        # Greys, other ties between channels, and the cube's corners.
        self.colors[0] = self.colors[0, :, :1]
        for row in range(3):
            self.colors[1 + row, :, row] = self.colors[1 + row, :, row - 1]
        self.colors[4] = np.where(self.colors[4] > 127, 255, 0)
        self.write("in.png", self.colors)

    def command(self, text, name="table.cube"):
        return ["render", "lut", "--input", "in.png", "--set", "lut.table=" + self.write(name, text), "-o", "out.png"]

    def graded(self, text, name="table.cube"):
        self.lacquer(*self.command(text, name))
        return self.pixels("out.png")[..., :3]

    def test_agrees_with_opencolorio(self):
        files = {
            "smallest": "LUT_3D_SIZE 2\n" + entries(8),
            "3D": 'TITLE "Look #1"\n# A comment\nLUT_3D_SIZE 17\n\n' + entries(17**3),
            "domain": "LUT_3D_SIZE 5\nDOMAIN_MIN -0.25 0.1 0\nDOMAIN_MAX 1 0.8 2\n" + entries(125),
            "1D": "LUT_1D_SIZE 2\n" + entries(2),
            "1D domain": "LUT_1D_SIZE 1024\nDOMAIN_MIN 0.1 0 -1\nDOMAIN_MAX 0.9 2 1\n" + curve(1024),
            "longest 1D": "LUT_1D_SIZE 65536\n" + curve(65536),
            "3D range": "LUT_3D_SIZE 4\nLUT_3D_INPUT_RANGE -0.5 1.5\n" + entries(64),
            "shaper": "LUT_1D_SIZE 4096\nLUT_1D_INPUT_RANGE 0 1.5\nLUT_3D_SIZE 3\nLUT_3D_INPUT_RANGE 0.1 0.9\n"
            + curve(4096)
            + entries(27),
            "baked for Adobe": baked("iridas_cube", 33),
            "baked for Resolve": baked("resolve_cube", 9),
        }
        for name, text in files.items():
            with self.subTest(name):
                got = self.graded(text, name + ".cube")
                table = ocio.FileTransform(str(self.folder / (name + ".cube")), interpolation=ocio.INTERP_BEST)
                expected = self.colors.astype(np.float32) / 255
                ocio.Config.CreateRaw().getProcessor(table).getDefaultCPUProcessor().applyRGB(expected)
                self.assertLess(np.abs(got - 255 * expected.clip(0, 1)).max(), 0.65)

    def test_video_levels(self):
        video = (64 + 876 * (self.colors / 255)) / 1023
        half = "".join(f"{r / 2} {g / 2} {b / 2}\n" for b, g, r in np.ndindex(2, 2, 2))
        both = "LUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\n"
        files = {
            "LUT_IN_VIDEO_RANGE\nLUT_3D_SIZE 2\n" + half: video / 2,
            "LUT_OUT_VIDEO_RANGE\nLUT_3D_SIZE 2\n" + half: (1023 * (self.colors / 510) - 64) / 876,
            both + "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\n0 0 0\n1 1 1\n": (1023 * video / 2 - 64) / 876,
            both + "LUT_1D_SIZE 2\nLUT_3D_SIZE 2\n1 1 1\n0 0 0\n" + half: (1023 * (1 - video) / 2 - 64) / 876,
        }
        for text, expected in files.items():
            with self.subTest(text[:60]):
                self.assertPixels(self.graded(text), 255 * expected.clip(0, 1), 0.65)

    def test_a_picture_or_a_volume_grades_as_the_same_table_in_a_cube_file(self):
        for table in (look(16), 255 - look(16), np.random.default_rng(2).integers(0, 256, (16, 16, 16, 3), np.uint8)):
            opaque = np.concatenate([table, np.full((16, 16, 16, 1), 255, np.uint8)], -1)
            strip = tiled(table, 16)
            files = {
                "strip.png": strip,
                "column.png": tiled(table, 1),
                "hald.png": table.reshape(64, 64, 3),
                "strip.tga": encoded(Image.fromarray(strip), "TGA"),
                "deep.png": png_bytes((256, 16), 16, 2, [row.repeat(2, -1).tobytes() for row in strip],
                                      [(b"gAMA", struct.pack(">I", 100000))]),
                "volume.dds": dds(16, 16, opaque.tobytes(), depth=16),
                "floats.dds": dds(16, 16, (opaque / 255).astype("<f4").tobytes(), depth=16, code=b"t"),
            }
            expected = self.graded(cube_text(table))
            for name, content in files.items():
                self.assertPixels(self.graded(content, name), expected, 1)

    def test_layouts_of_one_size_are_told_apart(self):
        expected = self.graded(cube_text(look(16)))
        self.assertPixels(self.graded(tiled(look(16), 4), "grid.png"), expected, 1)
        self.assertPixels(self.graded(tiled(look(16), 16)[::-1].copy(), "unity.png"), expected, 1)

    def test_a_picture_of_another_shape_is_no_table(self):
        self.refused(self.command(np.zeros((16, 255, 3), np.uint8), "a.png"), 1, "a.png", "255x16 is no colour table")
        self.refused(self.command(dds(2, 4, bytes(256), depth=8), "a.dds"), 1, "2x4x8 is no colour table")

    def test_reads_files_as_tools_save_them(self):
        clean = "LUT_3D_SIZE 2\n0 0 0.25\n" + entries(7)
        expected = self.graded(clean)
        windows = "\ufeff" + 'TITLE "胶片"\r\n' + clean.replace("\n", " \r\n")
        windows = windows.replace("0 0 0.25", "+0\t-0.0  2.5E-1 # black")
        np.testing.assert_array_equal(self.graded(windows, "我的 look.CUBE"), expected)
        old_mac = b"# \xa9 1999\r" + clean.lower().strip().replace("\n", "\r").encode()
        np.testing.assert_array_equal(self.graded(old_mac), expected)

    def test_names_what_is_wrong(self):
        two = "LUT_1D_SIZE 2\n0 0 0\n"
        faults = {
            two: "table.cube: error: the file ends after 1 of its 2 entries",
            two + "1 1 1\n1 1 1\n": "table.cube:4:1: error: the file goes on after",
            two + "1 0,5 1\n": "table.cube:3:3: error: '0,5' is not a finite number; use decimal points",
            two + "1 nan 1\n": "'nan' is not a finite number",
            two + "1 1\n": "table.cube:3:4: error: the line ends",
            two + "1 1 1 1\n": "one word too many",
            "LUT_3D_SIZE 257\n": "from 2 to 256",
            "LUT3D_SIZE 2\n": "did you mean 'LUT_3D_SIZE'?",
            "LUT_1D_SIZE 2\n" + two: "given twice",
            "0 0 0\n": "must come before the entries",
            "DOMAIN_MAX 1 0 1\n" + two + "1 1 1\n": "must end above its start",
            "DOMAIN_MAX 2 2 2\nLUT_1D_INPUT_RANGE 0 1\n" + two + "1 1 1\n": "disagree",
            "": "neither LUT_1D_SIZE nor LUT_3D_SIZE",
        }
        for text, message in faults.items():
            with self.subTest(message):
                self.refused(self.command(text), 1, message)
                self.assertFalse((self.folder / "out.png").exists())


if __name__ == "__main__":
    unittest.main()
