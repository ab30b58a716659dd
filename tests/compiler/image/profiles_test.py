"""Photos that say what their colours are, against the formulas of their standards."""

import struct
import unittest
import zlib

import numpy as np
from picture_files import encoded, png_bytes
from PIL import Image
from tool import ToolTest

# Linear light to linear sRGB.
FROM_P3 = np.array([[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0983]])
FROM_2020 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])
FROM_ADOBE = np.array([[1.3984, -0.3984, 0], [0, 1, 0], [0, -0.0429, 1.0429]])
# Red, green and blue as profiles give them: in XYZ, under D50.
P3 = [(0.51512, 0.24120, -0.00105), (0.29198, 0.69225, 0.04189), (0.15710, 0.06657, 0.78407)]
SRGB = [(0.43607, 0.22249, 0.01392), (0.38515, 0.71687, 0.09708), (0.14307, 0.06061, 0.71410)]
D50 = (0.9642, 1, 0.8249)


def decoded(x):
    return np.where(x <= 0.04045, x / 12.92, ((x + 0.055) / 1.055) ** 2.4)


def shown(light):
    x = np.clip(light, 0, 1)
    return 255 * np.where(x <= 0.0031308, 12.92 * x, 1.055 * x ** (1 / 2.4) - 0.055)


def fixed(*numbers):
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)


def profile(channels, tags, kind=b"mntr", connection=b"XYZ "):
    """An ICC profile of version 2."""
    table, body = struct.pack(">I", len(tags)), b""
    start = 132 + 12 * len(tags)
    for name, tag in tags.items():
        table += name + struct.pack(">2I", start + len(body), len(tag))
        body += tag + bytes(-len(tag) % 4)
    head = struct.pack(">I4xI4s4s4s12x4s28x", start + len(body), 0x02100000, kind, channels, connection, b"acsp")
    return (head + fixed(*D50)).ljust(128, b"\0") + table + body


def curve(function):
    levels = 65535 * function(np.linspace(0, 1, 1024))
    return b"curv" + struct.pack(">4xI", len(levels)) + levels.round().astype(">u2").tobytes()


def rgb_profile(primaries):
    tags = {name + b"XYZ": b"XYZ \0\0\0\0" + fixed(*xyz) for name, xyz in zip((b"r", b"g", b"b"), primaries)}
    return profile(b"RGB ", tags | {name + b"TRC": curve(decoded) for name in (b"r", b"g", b"b")})


def ink_profile():
    """Inks that all print grey: cyan takes 20 from L*, magenta 10, yellow none, and black 70."""
    ramp = bytes(range(256))
    corners = bytes(value for inks in np.ndindex(2, 2, 2, 2)
                    for value in (255 - np.dot(inks, (51, 26, 0, 178)), 128, 128))
    table = b"mft1" + struct.pack(">4x3Bx", 4, 3, 2) + fixed(*np.eye(3).flat) + 4 * ramp + corners + 3 * ramp
    return profile(b"CMYK", {b"A2B0": table}, b"prtr", b"Lab ")


def iccp(content):
    return b"iCCP", b"name\0\0" + zlib.compress(content)


def gama(gamma):
    return b"gAMA", struct.pack(">I", round(100000 / gamma))


def chrm(*numbers):
    return b"cHRM", struct.pack(">8I", *(round(100000 * number) for number in (0.3127, 0.329, *numbers)))


class Profiles(ToolTest):
    stored = np.random.default_rng(3).integers(0, 256, (8, 32, 4), np.uint8)
    signal = stored[..., :3] / 255

    def read(self, content, *chain):
        self.lacquer("render", *chain, "--input", self.write("picture", content), "-o", "out.png")
        return self.pixels("out.png")

    def png(self, *chunks, depth=8):
        return png_bytes((32, 8), depth, 6, [row.repeat(depth // 8, -1).tobytes() for row in self.stored], chunks)

    def assert_png(self, chunks, light, tolerance=1.5):
        for depth in (8, 16):
            got = self.read(self.png(*chunks, depth=depth))
            self.assertPixels(got[..., :3], shown(light), tolerance)
            self.assertPixels(got[..., 3], self.stored[..., 3])

    def jpeg(self, mode, color, **options):
        return encoded(Image.new(mode, (8, 8), color), "JPEG", quality=100, **options)

    def test_each_way_to_say_display_p3(self):
        light = decoded(self.signal) @ FROM_P3.T
        self.assert_png([iccp(rgb_profile(P3))], light, 2)
        self.assert_png([(b"cICP", bytes([12, 13, 0, 1]))], light)
        self.assert_png([chrm(0.68, 0.32, 0.265, 0.69, 0.15, 0.06)], light)
        # Past 64 KiB, a JPEG file holds its profile in pieces.
        for padding in (0, 70000):
            got = self.read(self.jpeg("RGB", (200, 100, 60), icc_profile=rgb_profile(P3) + bytes(padding)))
            self.assertPixels(got[..., :3], shown(FROM_P3 @ decoded(np.array([200, 100, 60]) / 255)), 2)

    def test_gamma(self):
        self.assert_png([gama(1)], self.signal)
        self.assert_png([gama(2.2), chrm(0.64, 0.33, 0.21, 0.71, 0.15, 0.06)], self.signal**2.2 @ FROM_ADOBE.T)

    def test_what_says_srgb_changes_nothing(self):
        for chunks in ([iccp(rgb_profile(SRGB))], [gama(2.2)], [gama(2.2), chrm(0.64, 0.33, 0.3, 0.6, 0.15, 0.06)],
                       [(b"sRGB", b"\0"), gama(1)], [(b"cICP", bytes([1, 13, 0, 1])), iccp(rgb_profile(P3))],
                       [iccp(rgb_profile(SRGB)), gama(1)], [(b"cICP", bytes([2, 2, 0, 1]))], [iccp(ink_profile())]):
            self.assertPixels(self.read(self.png(*chunks)), self.stored)

    def test_video_levels(self):
        self.assertPixels(self.read(self.png((b"cICP", bytes([1, 13, 0, 0]))))[..., :3],
                          255 * ((255 * self.signal - 16) / 219).clip(0, 1), 0.6)

    def test_hdr_video_is_light_with_paper_at_1(self):
        dimmed = self.effect("dim", "vec4(texture(source, uv).rgb / 8.0, 1.0)", space="linear")
        # ITU-R BT.2408: paper, at 203 cd/m², is 58% in PQ and 75% in HLG. 1000 cd/m² is 75% and 100%.
        for transfer, signals in ((16, (0.5807, 0.7518)), (18, (0.75, 1))):
            row = b"".join(struct.pack(">3H", *[round(65535 * signal)] * 3) for signal in signals)
            got = self.read(png_bytes((2, 1), 16, 2, [row], [(b"cICP", bytes([9, transfer, 0, 1]))]), dimmed)
            self.assertPixels(got[0, :, 1], shown(np.array([1, 1000 / 203]) / 8), 1)
        self.assert_png([(b"cICP", bytes([9, 8, 0, 1]))], self.signal @ FROM_2020.T)

    def test_grey(self):
        squared = profile(b"GRAY", {b"kTRC": curve(np.square)})
        got = self.read(png_bytes((256, 1), 8, 0, [bytes(range(256))], [iccp(squared)]))
        self.assertPixels(got[0, :, :3], shown(np.linspace(0, 1, 256)[:, None] ** 2), 1)
        self.assertPixels(self.read(self.jpeg("L", 100, icc_profile=squared)), [*[shown((100 / 255) ** 2)] * 3, 255], 1)

    def test_inks(self):
        for inks, lightness in (((0, 0, 255, 0), 100), ((255, 0, 0, 0), 80), ((0, 0, 0, 255), 30.2)):
            got = self.read(self.jpeg("CMYK", inks, icc_profile=ink_profile()))
            self.assertPixels(got, [*[shown(((lightness + 16) / 116) ** 3)] * 3, 255], 2)

    def test_a_camera_marks_adobe_rgb_in_exif(self):
        def directory(tag, kind, count, value):
            return struct.pack("<3HI4sI", 1, tag, kind, count, value, 0)
        exif = (b"Exif\0\0II*\0\x08\0\0\0" + directory(0x8769, 4, 1, bytes([26])) +
                directory(0xA005, 4, 1, bytes([44])) + directory(1, 2, 4, b"R03"))
        got = self.read(self.jpeg("RGB", (200, 100, 60), exif=exif))
        self.assertPixels(got[..., :3], shown(FROM_ADOBE @ (np.array([200, 100, 60]) / 255) ** 2.2), 2)
        got = self.read(self.jpeg("RGB", (200, 100, 60), exif=exif.replace(b"R03", b"R98")))
        self.assertPixels(got, [200, 100, 60, 255], 1)

    def test_a_damaged_profile_is_named(self):
        for content in (self.png(iccp(rgb_profile(P3)[:300])), self.png((b"iCCP", b"name\0\0not zlib")),
                        self.jpeg("RGB", 0, icc_profile=b"no profile")):
            self.write("bad", content)
            self.refused(["render", "--input", "bad", "-o", "out.png"], 1, "colour profile is damaged")

    def test_data_keeps_its_numbers(self):
        self.write("map.png", self.png(iccp(rgb_profile(P3))))
        show = self.effect("show", "texture(map, uv)", "uniform sampler2D map;", {"inputs": {"map": "map"}},
                           images={"map": {"file": "map.png", "space": "data"}})
        self.assertPixels(self.read(self.png(), show), self.stored)


if __name__ == "__main__":
    unittest.main()
