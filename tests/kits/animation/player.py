"""Writes animated glTF files, and plays them as the specification says, with none of the product's code."""
import json
import struct

import numpy as np

TYPES = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}
COMPONENTS = {5121: np.uint8, 5122: np.int16, 5123: np.uint16, 5125: np.uint32, 5126: np.float32}
AT_REST = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}


def turns(vectors):
    """Quaternions from axes times angles."""
    angles = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.concatenate([vectors * np.sinc(angles / 2 / np.pi) / 2, np.cos(angles / 2)], -1)


class Writer:
    def __init__(self, nodes):
        self.json = {"asset": {"version": "2.0"}, "nodes": nodes, "accessors": [], "bufferViews": [], "animations": []}
        self.data = b""

    def accessor(self, kind, numbers, component=5126, bounds=False):
        numbers = np.asarray(numbers, COMPONENTS[component]).reshape(-1, TYPES[kind])
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": numbers.nbytes})
        self.data += numbers.tobytes()
        self.json["accessors"].append({
            "bufferView": len(self.json["bufferViews"]) - 1, "componentType": component, "type": kind,
            "count": len(numbers),
            **({"min": numbers.min(0).tolist(), "max": numbers.max(0).tolist()} if bounds else {})})
        return len(self.json["accessors"]) - 1

    def clip(self, tracks):
        """Each track is a node, a path, times, values, and perhaps an interpolation."""
        clip = {"name": f"clip{len(self.json['animations'])}", "channels": [], "samplers": []}
        for node, path, times, values, *interpolation in tracks:
            clip["channels"].append({"sampler": len(clip["samplers"]), "target": {"node": node, "path": path}})
            kind = {"rotation": "VEC4", "weights": "SCALAR"}.get(path, "VEC3")
            clip["samplers"].append({"input": self.accessor("SCALAR", times, bounds=True),
                                     "output": self.accessor(kind, values),
                                     "interpolation": (*interpolation, "LINEAR")[0]})
        self.json["animations"].append(clip)
        return clip

    def glb(self):
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        return (struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + len(self.data), len(text), b"JSON") + text +
                struct.pack("<I4s", len(self.data), b"BIN\0") + self.data)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def matrices(translation, rotation, scale):
    x, y, z, w = unit(rotation).T
    turn = np.stack([1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y),
                     2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x),
                     2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)], -1).reshape(-1, 3, 3)
    result = np.tile(np.eye(4), (len(turn), 1, 1))
    result[:, :3, :3] = turn * scale[:, None]
    result[:, :3, 3] = translation
    return result


class Model:
    def __init__(self, glb):
        length, = struct.unpack_from("<I", glb, 12)
        self.json, self.data = json.loads(glb[20:20 + length]), glb[28 + length:]

    def numbers(self, index):
        accessor = self.json["accessors"][index]
        view, width = self.json["bufferViews"][accessor["bufferView"]], TYPES[accessor["type"]]
        kind = np.dtype(COMPONENTS[accessor["componentType"]])
        numbers = np.ndarray((accessor["count"], width), kind, self.data,
                             view.get("byteOffset", 0) + accessor.get("byteOffset", 0),
                             (view.get("byteStride", width * kind.itemsize), kind.itemsize)).astype(float)
        return numbers / np.iinfo(kind).max if accessor.get("normalized") else numbers

    def samplers(self, clip):
        animation = self.json["animations"][clip]
        return [animation["samplers"][channel["sampler"]] for channel in animation["channels"]]

    def times(self, clip):
        """Of each channel's keys."""
        return [self.numbers(sampler["input"])[:, 0] for sampler in self.samplers(clip)]

    def bytes(self, clip):
        accessors = [self.json["accessors"][index] for index in {each[key] for each in self.samplers(clip)
                                                                 for key in ("input", "output")}]
        return sum(each["count"] * TYPES[each["type"]] * COMPONENTS[each["componentType"]]().nbytes
                   for each in accessors)

    def sample(self, sampler, path, at):
        times, kind = self.numbers(sampler["input"])[:, 0], sampler.get("interpolation", "LINEAR")
        values = self.numbers(sampler["output"]).reshape(len(times), 3 if kind == "CUBICSPLINE" else 1, -1)
        later = np.searchsorted(times, at, "right")
        first, second = np.maximum(later - 1, 0), np.minimum(later, len(times) - 1)
        span = (times[second] - times[first])[:, None]
        t = np.where(span > 0, (at - times[first])[:, None] / np.maximum(span, 1e-30), 0)
        a, b = values[first], values[second]
        if kind == "CUBICSPLINE":
            return ((2 * t**3 - 3 * t**2 + 1) * a[:, 1] + span * (t**3 - 2 * t**2 + t) * a[:, 2] +
                    (3 * t**2 - 2 * t**3) * b[:, 1] + span * (t**3 - t**2) * b[:, 0])
        a, b = a[:, 0], b[:, 0]
        if kind == "STEP" or path != "rotation":
            return a if kind == "STEP" else a + (b - a) * t
        cosine = (unit(a) * unit(b)).sum(-1, keepdims=True)
        angle = np.maximum(np.arccos(np.minimum(abs(cosine), 1)), 1e-9)
        return (np.sin((1 - t) * angle) * unit(a) + np.sign(cosine) * np.sin(t * angle) * unit(b)) / np.sin(angle)

    def pose(self, clip, at):
        """Each node's world matrices, and each primitive's vertices, at those times."""
        nodes = self.json["nodes"]
        targets = [channel["target"] for channel in self.json["animations"][clip]["channels"]]
        played = {(target["node"], target["path"]): self.sample(sampler, target["path"], at)
                  for target, sampler in zip(targets, self.samplers(clip))}
        worlds = {}

        def place(index, parent):
            node = nodes[index]
            parts = [played.get((index, path), np.tile(node.get(path, rest), (len(at), 1)))
                     for path, rest in AT_REST.items()]
            worlds[index] = parent @ (np.reshape(node["matrix"], (4, 4)).T if "matrix" in node else matrices(*parts))
            for child in node.get("children", []):
                place(child, worlds[index])

        for root in set(range(len(nodes))) - {child for node in nodes for child in node.get("children", [])}:
            place(root, np.tile(np.eye(4), (len(at), 1, 1)))
        vertices = [self.vertices(primitive, node, worlds[index], worlds, played.get((index, "weights")))
                    for index, node in enumerate(nodes) if "mesh" in node
                    for primitive in self.json["meshes"][node["mesh"]]["primitives"]]
        return np.array([worlds[index] for index in range(len(nodes))]), vertices

    def vertices(self, primitive, node, world, worlds, weights):
        attributes = primitive["attributes"]
        points = self.numbers(attributes["POSITION"])[None]
        for index, target in enumerate(primitive.get("targets", []) if weights is not None else []):
            points = points + weights[:, index, None, None] * self.numbers(target["POSITION"])
        points = np.concatenate([points, np.ones_like(points[..., :1])], -1)
        if "skin" not in node:
            return points @ world.transpose(0, 2, 1)
        skin = self.json["skins"][node["skin"]]
        joints, shares = self.numbers(attributes["JOINTS_0"]), self.numbers(attributes["WEIGHTS_0"])
        return sum((shares * (joints == index)).sum(1)[:, None] *
                   (points @ (worlds[joint] @ bind.reshape(4, 4).T).transpose(0, 2, 1))
                   for index, (joint, bind) in enumerate(zip(skin["joints"],
                                                             self.numbers(skin["inverseBindMatrices"]))))


def worst_millimetres(source, reduced, clip=0, between=7):
    """Over the nodes, points 3 cm from each, and the vertices; at every key of both, and at times between."""
    keys = np.unique(np.concatenate(source.times(clip) + reduced.times(clip)))
    at = np.interp(np.arange((len(keys) - 1) * between + 1) / between, np.arange(len(keys)), keys)
    around = np.concatenate([0.03 * unit(np.random.default_rng(0).normal(size=(3, 40)).T).T, np.zeros((3, 1))], 1)
    worst = 0
    for some in np.array_split(at, len(at) // 1000 + 1):
        (worlds, vertices), (new_worlds, new_vertices) = source.pose(clip, some), reduced.pose(clip, some)
        error = new_worlds - worlds
        moves = error[..., :3, :3] @ np.linalg.inv(worlds[..., :3, :3]) @ around + error[..., :3, 3:]
        worst = max(worst, np.linalg.norm(moves, axis=-2).max(),
                    *(np.linalg.norm(new - old, axis=-1).max() for old, new in zip(vertices, new_vertices)))
    return worst * 1000
