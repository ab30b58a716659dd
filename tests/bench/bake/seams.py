"""Prints the widest step across a seam at each mip level, for a floor that is cut into nine shuffled islands."""
import argparse
import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[2] / "support"))
from models import Baked, Model, filtered, quad  # noqa: E402

SIZE = 256
ROOF = quad((-1.35, 0.6, -1.05), (1.35, 0, 0.3), (-0.15, 0, 1.65))


def tiles(gap):
    """Their islands are that many texels apart."""
    random = np.random.default_rng(1)
    places = list(itertools.product(range(3), repeat=2))
    for (x, z), cell in zip(places, random.permutation(places)):
        positions, uvs = quad((x - 1.5, 0, z - 1.5), (1, 0, 0), (0, 0, 1), cell / 3 + gap / SIZE / 2,
                              (cell + 1) / 3 - gap / SIZE / 2)
        yield positions, np.roll(uvs, random.integers(4), 0)


def seam_points(quads):
    """The u and v of points along the seams, on one side and on the other."""
    along = np.linspace(0, 1, 200)[:, None]
    edges = {}
    for (positions, uvs), corner in itertools.product(quads, range(4)):
        ends = sorted([corner, (corner + 1) % 4], key=lambda end: tuple(positions[end]))
        edges.setdefault(positions[ends].tobytes(), []).append(uvs[ends[0]] + along * (uvs[ends[1]] - uvs[ends[0]]))
    return np.concatenate([sides for sides in edges.values() if len(sides) == 2], 1).transpose(0, 2, 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lacquer")
    lacquer = parser.parse_args().lacquer
    for gap in (4, 16, 48):
        quads = list(tiles(gap))
        with tempfile.TemporaryDirectory() as folder:
            source, result = Path(folder, "in.glb"), Path(folder, "out.glb")
            source.write_bytes(Model().put(quads, receives=True).put([ROOF]).glb())
            subprocess.run([lacquer, "bake", source, "-o", result, f"--size={SIZE}", "--distance=100", "--sun=0,1,0"],
                           check=True, stdout=subprocess.DEVNULL)
            planes = Baked(result.read_bytes()).map()
        one, other = seam_points(quads)
        for name, plane in zip(("sky", "sun"), planes):
            steps = (abs(filtered(plane, *one, mip) - filtered(plane, *other, mip)).max() for mip in range(8))
            print(f"{gap:2} texels apart, {name}:", *(f"{step:.2f}" for step in steps))


if __name__ == "__main__":
    main()
