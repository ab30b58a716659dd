"""Measures `lacquer bake` on a tree with 100,000 leaves: against Cycles, or on one thread and on two."""
import argparse
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from tree import tree

from models import Baked

DISTANCE = 10


def bake(arguments, threads=1, finer=1):
    """The lawn's occlusion, and the whole command's processor and wall time."""
    def spent():
        return np.array([sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()])
    start = spent()
    subprocess.run([arguments.lacquer, "bake", "tree.glb", "-o", "baked.glb", f"--distance={DISTANCE}",
                    f"--size={finer * arguments.size}", f"--samples={finer * arguments.samples}"],
                   check=True, stdout=subprocess.DEVNULL, env={**os.environ, "OMP_NUM_THREADS": str(threads)})
    seconds = spent() - start
    return Baked(Path("baked.glb").read_bytes()).map()[0], *seconds


def cycles(arguments):
    """The same from Cycles, with the processor time of its bake alone: Blender's start and import are left out."""
    subprocess.run(["blender", "--background", "--threads", "1", "--python-exit-code", "1", "--python",
                    Path(__file__).resolve().with_name("in_blender.py"), "--", "tree.glb", "cycles.npz",
                    *map(str, (arguments.size, arguments.samples, DISTANCE))], check=True, stdout=subprocess.DEVNULL)
    result = np.load("cycles.npz")
    return result["sky"], float(result["seconds"])


def against_cycles(arguments):
    # Another size has other rays, so the reference shares no noise with what is measured.
    finer = bake(arguments, threads=os.cpu_count(), finer=2)[0]
    reference = finer.reshape(arguments.size, 2, arguments.size, 2).mean((1, 3))
    # The two differ on purpose under the trunk, where nobody looks.
    across = abs((np.arange(arguments.size) + 0.5) / arguments.size - 0.5) * 12
    seen = np.maximum(*np.meshgrid(across, across)) > 0.2 + 12 / arguments.size
    print(f"reference: mean {reference[seen].mean():.4f}")
    for name, (sky, seconds, *_) in (("Cycles", cycles(arguments)), ("Lacquer", bake(arguments))):
        error = np.sqrt(np.mean((sky - reference)[seen] ** 2))
        print(f"{name}: {seconds:.2f} s of processor time, mean {sky[seen].mean():.4f}, RMS error {error:.4f}")


def scaling(arguments):
    one, two = np.min([[bake(arguments, threads)[2] for threads in (1, 2)] for _ in range(2)], 0)
    print(f"one thread {one:.2f} s, two {two:.2f} s: {one / two:.2f} times as fast")


def main():
    measures = {"cycles": against_cycles, "scaling": scaling}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("lacquer", type=lambda path: Path(path).resolve())
    parser.add_argument("--size", type=int, default=256)
    parser.add_argument("--samples", type=int, default=64)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("tree.glb").write_bytes(tree().glb())
        measures[arguments.measure](arguments)


if __name__ == "__main__":
    main()
