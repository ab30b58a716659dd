from models import Baked
from tool import ToolTest

HALF_STEP = 0.5 / 255  # What rounding to a byte can add.


class BakeTest(ToolTest):
    def bake(self, model, size=16, samples=64, distance=100, sun="0,1,0", width=0, env=None):
        self.lacquer("bake", self.write("in.glb", model.glb()), "-o", "out.glb", "--size", size, "--samples", samples,
                     "--distance", distance, "--sun", sun, "--sun-width", width, env=env)
        return Baked((self.folder / "out.glb").read_bytes())
