"""What the tests of `lacquer compare` and `lacquer test` share."""

import json
import struct

import numpy as np

from tool import ToolTest


def photo(width=96, height=54):
    """RGBA bytes with gradients, hard edges and fine detail, and no symmetry. The top row comes first."""
    y, x = np.mgrid[0:height, 0:width] / height
    rgb = np.stack([0.15 + 0.4 * x, 0.7 - 0.5 * y, 0.5 + 0.2 * np.sin(9 * x + 14 * y * y)], -1)
    random = np.random.default_rng(5)
    for cx, cy, radius in random.uniform((0, 0, 0.04), (width / height, 1, 0.16), (14, 3)):
        rgb[np.hypot(x - cx, y - cy) < radius] = random.uniform(0.05, 0.95, 3)
    return np.dstack([rgb * 255, np.full_like(x, 255)]).round().astype(np.uint8)


def changed(picture, where, value):
    picture = picture.copy()
    picture[where] = value
    return picture


def flat(value, width=96, height=54):
    return np.full((height, width, 4), (value, value, value, 255))


def exr_bytes(pixels, names="RGBA", dtype="<f4", size=None):
    """An uncompressed scan-line OpenEXR file."""
    height, width = pixels.shape[:2]
    order = sorted(range(len(names)), key=lambda index: names[index])
    kind = 2 if dtype == "<f4" else 1
    channels = b"".join(names[i].encode() + b"\0" + struct.pack("<4i", kind, 0, 1, 1) for i in order) + b"\0"
    box = struct.pack("<4i", 0, 0, *(side - 1 for side in size or (width, height)))
    head = b"v/1\x01\x02\0\0\0"
    for name, value in [("channels\0chlist", channels), ("compression\0compression", b"\0"), ("dataWindow\0box2i", box),
                        ("displayWindow\0box2i", box), ("lineOrder\0lineOrder", b"\0"),
                        ("pixelAspectRatio\0float", struct.pack("<f", 1)), ("screenWindowCenter\0v2f", bytes(8)),
                        ("screenWindowWidth\0float", struct.pack("<f", 1))]:
        head += name.encode() + b"\0" + struct.pack("<i", len(value)) + value
    rows = [row.T[order].astype(dtype).tobytes() for row in pixels]
    first = len(head) + 1 + 8 * height
    offsets = b"".join(struct.pack("<Q", first + y * (8 + len(rows[0]))) for y in range(height))
    return head + b"\0" + offsets + b"".join(struct.pack("<2i", y, len(row)) + row for y, row in enumerate(rows))


class FrameTest(ToolTest):
    def write(self, name, content):
        """Also takes floats for an EXR file, and clamps whole numbers."""
        if isinstance(content, np.ndarray):
            content = exr_bytes(content) if name.endswith(".exr") else content.clip(0, 255).astype(np.uint8)
        return super().write(name, content)

    def read_json(self, name):
        return json.loads((self.folder / name).read_bytes())

    def compare(self, reference, test, *options, status=1):
        """Arrays are saved first: floats as EXR, whole numbers as PNG."""
        files = [each if isinstance(each, str) else self.write(stem + (".exr" if each.dtype.kind == "f" else ".png"), each)
                 for stem, each in (("reference", reference), ("test", test))]
        found = json.loads(self.lacquer("compare", *files, "--json", *options, status=status).stdout)
        self.assertEqual(found["passed"], status == 0)
        return found
