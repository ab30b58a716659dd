"""glTF files as the tool shows them."""
import base64
import struct
import unittest

import numpy as np
from PIL import Image
from tool import ToolTest, noise

FAR = [500_000, 0, 5_000_000]


def square(picture, translation):
    """An unlit square from -1 to 1, which faces +z and shows the picture."""
    data = struct.pack("<20f", -1, -1, 0, 0, 1, 1, -1, 0, 1, 1, -1, 1, 0, 0, 0, 1, 1, 0, 1, 0)
    floats = {"bufferView": 0, "componentType": 5126, "count": 4}
    return {"asset": {"version": "2.0"}, "nodes": [{"mesh": 0, "translation": translation}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
                           "extensions": {"KHR_materials_unlit": {}}}],
            "textures": [{"source": 0, "sampler": 0}], "samplers": [{"magFilter": 9728, "minFilter": 9728}],
            "images": [{"uri": picture}],
            "buffers": [{"byteLength": 80,
                         "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}],
            "bufferViews": [{"buffer": 0, "byteLength": 80, "byteStride": 20}],
            "accessors": [{**floats, "type": "VEC3"}, {**floats, "type": "VEC2", "byteOffset": 12}]}


class Gltf(ToolTest):
    picture = noise(4, 4)[..., :3]

    def seen(self, name, place):
        """The square, through a layout's camera that it just fills."""
        self.write("model.gltf", square(name, place))
        camera = {"position": np.add(place, [0, 0, 2]).tolist(), "lookAt": place, "orthoHeight": 2}
        self.lacquer("render", self.write("layout.json", {"views": [{"scene": "model.gltf", "camera": camera}]}),
                     "--size", "4x4", "-o", "out.png")
        return self.pixels("out.png")[..., :3]

    def test_a_texture_is_not_turned_by_its_exif(self):
        exif = Image.Exif()
        exif[0x0112] = 6
        Image.fromarray(self.picture).save(self.folder / "turned.png", exif=exif)
        self.assertPixels(self.seen("turned.png", [0, 0, 0]), self.picture, 1)

    def test_a_layout_s_camera_finds_a_model_at_map_coordinates(self):
        self.assertPixels(self.seen(self.write("plain.png", self.picture), FAR), self.picture, 1)


if __name__ == "__main__":
    unittest.main()
