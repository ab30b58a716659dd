#!/usr/bin/env python3
"""Writes the glTF models of the built-in particle effects. They have no normals, so their faces are flat."""

import base64
import json
import math
import random
import struct
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "src/kits/particles/files/effects"

Point = tuple[float, float, float]
Ring = list[Point]


class Model:
    def __init__(self) -> None:
        self.buffer = b""
        self.lists: dict[str, list[object]] = {name: [] for name in ("bufferViews", "accessors", "materials")}
        self.primitives: list[object] = []

    def accessor(self, data: bytes, **keys: object) -> int:
        self.lists["bufferViews"].append({"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data)})
        self.buffer += data + bytes(-len(data) % 4)
        keys["bufferView"] = len(self.lists["accessors"])
        self.lists["accessors"].append(keys)
        return len(self.lists["accessors"]) - 1

    def add(self, tubes: list[list[Ring]], color: Point, glow: Point = (0, 0, 0)) -> None:
        """Each tube is a skin over its rings, which have the same number of points."""
        points: list[Point] = []
        corners: list[int] = []
        for rings in tubes:
            sides = len(rings[0])
            for first in range(len(points), len(points) + sides * (len(rings) - 1), sides):
                for side in range(sides):
                    left, right = first + side, first + (side + 1) % sides
                    corners += [left, left + sides, right, right, left + sides, right + sides]
            points += [(round(x, 4), round(y, 4), round(z, 4)) for ring in rings for x, y, z in ring]
        positions = self.accessor(b"".join(struct.pack("<3f", *point) for point in points), componentType=5126,
                                  count=len(points), type="VEC3", min=[min(axis) for axis in zip(*points)],
                                  max=[max(axis) for axis in zip(*points)])
        indices = self.accessor(struct.pack(f"<{len(corners)}H", *corners), componentType=5123, count=len(corners),
                                type="SCALAR")
        self.primitives.append({"attributes": {"POSITION": positions}, "indices": indices,
                                "material": len(self.lists["materials"])})
        self.lists["materials"].append({"pbrMetallicRoughness": {"baseColorFactor": [*color, 1], "metallicFactor": 0},
                                        "emissiveFactor": glow})

    def save(self, name: str) -> None:
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.buffer).decode()
        document = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                    "meshes": [{"primitives": self.primitives}], **self.lists,
                    "buffers": [{"byteLength": len(self.buffer), "uri": uri}]}
        (FOLDER / name).write_text(json.dumps(document, separators=(",", ":")) + "\n", encoding="utf-8")


def turned(outline: list[tuple[float, float]], sides: int, depth: float = 1) -> list[Ring]:
    """An outline of (radius, height) about y, squeezed along z to that depth."""
    angles = [2 * math.pi * side / sides for side in range(sides)]
    return [[(radius * math.cos(a), y, radius * depth * math.sin(a)) for a in angles] for radius, y in outline]


def placed(rings: list[Ring], lean: float, offset: Point, bearing: float) -> list[Ring]:
    """Leans them about z, moves them, and turns them about y."""
    def place(point: Point) -> Point:
        x = point[0] * math.cos(lean) - point[1] * math.sin(lean) + offset[0]
        y = point[0] * math.sin(lean) + point[1] * math.cos(lean) + offset[1]
        z = point[2] + offset[2]
        return x * math.cos(bearing) + z * math.sin(bearing), y, z * math.cos(bearing) - x * math.sin(bearing)
    return [[place(point) for point in ring] for ring in rings]


def stone(dice: random.Random, size: float) -> list[Ring]:
    rings = turned([(0, -0.4), (0.38, -0.3), (0.52, 0.02), (0.34, 0.3), (0, 0.38)], 6, 0.85)
    for ring in rings[1:-1]:
        ring[:] = [(x * dice.uniform(0.75, 1.2), y + dice.uniform(-0.08, 0.08), z * dice.uniform(0.75, 1.2))
                   for x, y, z in ring]
    return [[(size * x, size * y, size * z) for x, y, z in ring] for ring in rings]


def main() -> None:
    dice = random.Random(3)
    rock = Model()
    rock.add([stone(dice, 1)], (0.16, 0.14, 0.13))
    rock.save("rock.gltf")

    firewood = Model()
    log = turned([(0, 0), (0.075, 0.005), (0.07, 0.4), (0.05, 0.8), (0, 0.82)], 7)
    firewood.add([placed(log, dice.uniform(0.85, 1.05), (0.58, 0.03, 0.05), i * 1.047 + 0.3) for i in range(6)],
                 (0.06, 0.032, 0.02), (0.012, 0.002, 0))
    firewood.add([placed(stone(dice, dice.uniform(0.26, 0.36)), dice.uniform(-0.4, 0.4), (0.8, 0.07, 0), i * 0.419)
                  for i in range(15)], (0.1, 0.095, 0.09))
    firewood.save("firewood.gltf")

    sword = Model()
    sword.add([turned([(0.05, 0.14), (0.058, 0.25), (0.048, 1.12), (0, 1.3)], 4, 0.25)], (0.75, 0.8, 0.88),
              (0.1, 0.16, 0.25))
    guard = turned([(0, -0.2), (0.035, -0.17), (0.018, -0.1), (0.04, 0), (0.018, 0.1), (0.035, 0.17), (0, 0.2)], 6)
    sword.add([placed(guard, math.pi / 2, (0, 0.13, 0), 0), turned([(0, -0.22), (0.042, -0.17), (0, -0.12)], 6)],
              (0.9, 0.58, 0.16))
    sword.add([turned([(0.02, -0.15), (0.027, 0), (0.02, 0.12)], 6)], (0.12, 0.04, 0.02))
    sword.save("sword.gltf")


if __name__ == "__main__":
    main()
