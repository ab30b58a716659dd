"""A tree with alpha-tested leaves on a lawn. Run it with a file's name to write the model."""
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "support"))
from models import Model, box, level, quad  # noqa: E402


def leaf_picture(side=128):
    v, u = np.mgrid[-1:1:side * 1j, -1:1:side * 1j]
    edge = 0.62 * (1 - v ** 2) * (1 + 0.12 * np.sin(28 * v)) - abs(u)
    return np.dstack([np.broadcast_to([70, 130, 40], (side, side, 3)), 255 * np.clip(edge * side / 2 + 0.5, 0, 1)])


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def tree(leaves=100_000):
    """The lawn is the first node, and the only one that receives."""
    def matte(*colour):
        return {"pbrMetallicRoughness": {"baseColorFactor": [*colour, 1], "metallicFactor": 0}}
    random = np.random.default_rng(0)
    model = Model().put([level(6)], receives=True, name="Lawn", material=matte(0.45, 0.5, 0.25))

    fork = np.array([0, 2, 0])
    tips = unit(random.normal(size=(60, 3))) * random.uniform(0.5, 1, (60, 1)) * [3.2, 1.6, 3.2] + [0, 4, 0]
    wood = box((-0.2, 0, -0.2), (0.2, 2.2, 0.2))
    for tip in tips:
        side = 0.05 * unit(np.cross(tip - fork, [0, 1, 0]))
        frame = np.array([np.cross(unit(tip - fork), side), tip - fork, side])
        wood += [(positions @ frame + fork, uvs) for positions, uvs in box((-0.5, 0, -0.5), (0.5, 1, 0.5))]
    model.put(wood, name="Wood", material=matte(0.2, 0.12, 0.06))

    places = tips[random.integers(len(tips), size=leaves)] + random.normal(0, 0.35, (leaves, 3))
    along = unit(random.normal(size=(leaves, 3)))
    across = unit(np.cross(along, random.normal(size=(leaves, 3))))
    foliage = {"alphaMode": "MASK", "doubleSided": True, "pbrMetallicRoughness": {
        "baseColorTexture": {"index": model.texture(leaf_picture())}, "metallicFactor": 0}}
    return model.put(list(map(quad, places, 0.07 * across, 0.07 * along)), name="Leaves", material=foliage)


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(tree().glb())
