"""Makes small glTF models, and reads the maps that a bake gives them."""
import copy
import io
import json
import struct

import numpy as np
from PIL import Image

SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float)


def quad(corner, along_u, along_v, low=(0, 0), high=(1, 1)):
    """Positions, and UVs from `low` to `high`. Seen from the front, u runs to the right and v down."""
    positions = np.array(corner, float) + SQUARE[:, :1] * along_u + SQUARE[:, 1:] * along_v
    return positions, low + SQUARE * np.subtract(high, low)


def level(half, height=0.0):
    """A square about the y axis that faces up, with u along x and v along z."""
    return quad((-half, height, -half), (2 * half, 0, 0), (0, 0, 2 * half))


def box(low, high):
    """Six quads that face out, each with a cell of a 3 by 2 layout."""
    x, y, z = np.diag(np.subtract(high, low, dtype=float))
    low = np.array(low, float)
    faces = [(low + y, x, z), (low, z, x), (low + y + z, x, -y), (low + x + y, -x, -y), (low + y, z, -y),
             (low + x + y + z, -z, -y)]
    cells = [np.array([at % 3, at // 3]) for at in range(6)]
    return [quad(*face, (cell + 0.06) / (3, 2), (cell + 0.94) / (3, 2)) for face, cell in zip(faces, cells)]


class Model:
    def __init__(self):
        self.json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}
        self.data = bytearray()

    def add(self, kind, item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data, **keys):
        index = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **keys})
        self.data += data + bytes(-len(data) % 4)
        return index

    def accessor(self, numbers, dtype="<f4", target=34962):
        numbers = np.asarray(numbers, dtype).reshape(len(numbers), -1)
        width = numbers.shape[1]
        return self.add("accessors", {
            "bufferView": self.view(numbers.tobytes(), **({"target": target} if target else {})), "count": len(numbers),
            "componentType": {"<f4": 5126, "<u4": 5125, "u1": 5121}[dtype],
            "type": "SCALAR" if width == 1 else f"VEC{width}",
            "min": numbers.min(0).tolist(), "max": numbers.max(0).tolist()})

    def texture(self, pixels, **sampler):
        file = io.BytesIO()
        Image.fromarray(np.asarray(pixels, np.uint8)).save(file, "PNG")
        image = self.add("images", {"bufferView": self.view(file.getvalue()), "mimeType": "image/png"})
        return self.add("textures", {"source": image, "sampler": self.add("samplers", sampler)})

    def mesh(self, quads, receives=False, name="mesh", material=None, **attributes):
        """The quads' UVs are the first set, and if it `receives`, the second too. `material` is JSON or an index."""
        positions, uvs = (np.concatenate(part) for part in zip(*quads))
        attributes = {"POSITION": positions, "TEXCOORD_0": uvs, **({"TEXCOORD_1": uvs} if receives else {}),
                      **attributes}
        indices = (np.arange(0, len(positions), 4)[:, None] + [0, 2, 1, 0, 3, 2]).ravel()
        primitive = {"attributes": {key: self.accessor(numbers) for key, numbers in attributes.items()},
                     "indices": self.accessor(indices, "<u4", 34963)}
        if material is not None:
            primitive["material"] = self.add("materials", material) if isinstance(material, dict) else material
        return self.add("meshes", {"name": name, "primitives": [primitive]})

    def place(self, mesh, **keys):
        self.json["scenes"][0]["nodes"].append(self.add("nodes", {"mesh": mesh, **keys}))
        return self

    def put(self, *arguments, **keys):
        return self.place(self.mesh(*arguments, **keys))

    def glb(self):
        text = json.dumps({**copy.deepcopy(self.json), "buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def floor(half=1.0):
    """A model whose first node is a level square that receives."""
    return Model().put([level(half)], receives=True, name="floor")


def texel_middles(size, half=1.0):
    """The x and z of each texel of such a floor."""
    across = ((np.arange(size) + 0.5) / size * 2 - 1) * half
    return np.meshgrid(across, across)


class Baked:
    def __init__(self, glb):
        length, = struct.unpack_from("<I", glb, 12)
        self.json = json.loads(glb[20:20 + length])
        self.data = glb[28 + length:]

    def material(self, node):
        mesh = self.json["meshes"][self.json["nodes"][node]["mesh"]]
        return self.json["materials"][mesh["primitives"][0]["material"]]

    def map(self, node=0):
        """The sky's share and the sun's, each from 0 to 1, with v going down the rows."""
        texture = self.json["textures"][self.material(node)["occlusionTexture"]["index"]]
        view = self.json["bufferViews"][self.json["images"][texture["source"]]["bufferView"]]
        with Image.open(io.BytesIO(self.data[view["byteOffset"]:][:view["byteLength"]])) as picture:
            return np.moveaxis(np.asarray(picture)[..., :2] / 255, 2, 0)


def filtered(plane, u, v, mip=0):
    """As a GPU reads that mip level, clamping at the edges."""
    side = len(plane) >> mip
    plane = np.pad(plane.reshape(side, 1 << mip, side, 1 << mip).mean((1, 3)), 1, "edge")
    (x, right), (y, down) = (np.divmod(np.asarray(each) * side + 0.5, 1) for each in (u, v))
    x, y = x.astype(int), y.astype(int)
    return ((plane[y, x] * (1 - right) + plane[y, x + 1] * right) * (1 - down) +
            (plane[y + 1, x] * (1 - right) + plane[y + 1, x + 1] * right) * down)
