"""Input past a limit is refused by name, under a cap of 2 GB, and the old output stays."""
import resource
import unittest

from tool import ToolTest, noise

ADD = {"copy": "input", "blend": "add"}
N = {"n": {"type": "float", "default": 1}}


def cap():
    # Unlike RLIMIT_AS, this leaves out the address space that a driver only reserves.
    resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9, 2 * 10**9))


def sampled(**target):
    return {"params": N, "targets": {"t": target},
            "steps": [{"shader": "uv.frag", "target": "t"}, {"shader": "wide.frag"}]}


class Limits(ToolTest):
    def setUp(self):
        super().setUp()
        self.write("in.png", noise(8, 8))
        self.write("out.png", "the old one")
        self.effect("uv", "uv.xyxy")
        self.effect("wide", "texture(source, uv + 0.1)")

    def assertRefused(self, content, text, *arguments, status=1):
        """`content` is a compositor or a layout, or the name of one."""
        name = content if isinstance(content, str) else self.write("fx.json", content)
        with self.subTest(text):
            self.refused(["render", name, "--input", "in.png", "-o", "out.png", *arguments], status, text,
                         preexec_fn=cap, env={"LP_NUM_THREADS": "2"})
            self.assertEqual((self.folder / "out.png").read_text(), "the old one")

    def test_files_are_refused_by_their_size_alone(self):
        with open(self.folder / "vast", "wb") as sparse:
            sparse.truncate(3 << 30)
        self.assertRefused("./vast", "the limit is 16777216")
        self.assertRefused({"steps": [{"shader": "vast"}]}, "the limit is 16777216")
        self.assertRefused({"images": {"a": "./vast"}, "steps": []}, "the limit is 536870912")

    def test_a_param_or_the_time_passes_a_limit(self):
        self.assertRefused({"params": N, "steps": [{**ADD, "repeat": "n"}]}, "limit is 1024", "--set", "fx.n=1e9")
        self.assertRefused({"steps": [{**ADD, "repeat": "1 + time * 1e9"}]}, "limit is 1024", "--frames", 2)
        self.assertRefused({"params": N, "steps": [{"repeat": "n", "steps": [{**ADD, "repeat": "n"}]}]},
                           "16384 steps", "--set", "fx.n=1000")
        self.assertRefused(sampled(scale="n"), "at most 16384", "--set", "fx.n=3000")
        self.assertRefused(sampled(levels="n"), "limit is 16", "--set", "fx.n=17")
        self.assertRefused({"params": N, "targets": {"t": {"layers": "n"}}, "steps": [{**ADD, "target": "t[0]"}]},
                           "limit is 256", "--set", "fx.n=257")
        self.assertRefused(sampled(size=["n", "n"], format="rgba32f", samples=4), "4096 MiB", "--set", "fx.n=16384")

    def test_a_view_past_the_largest_side(self):
        self.assertRefused({"views": [{"viewport": [0, 0, 1e6, 1e6], "chain": ["blur"]}]}, "at most 16384")

    def test_a_process_that_runs_out_of_memory(self):
        with open(self.folder / "vast.png", "wb") as sparse:
            sparse.truncate(500 << 20)
        self.refused(["compare", "vast.png", "in.png"], 2, "out of memory",
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20)))

    def test_a_device_that_runs_out_of_memory(self):
        if "llvmpipe" not in self.lacquer("bench", "--size", "8x8", "--frames", 1, "--json").stdout.decode():
            self.skipTest("the cap holds only for a software device")
        self.assertRefused(sampled(size=[11500, 11500], format="rgba32f"), "no memory for 'fx.t'", status=2)

    def test_a_long_key_is_not_copied_for_every_item(self):
        self.assertRefused({"steps": [], "k" * 10**6: [0] * 10**5}, "more than 512 bytes")

    def test_a_file_that_is_wrong_throughout(self):
        self.assertRefused({"steps": [{f"k{i}": 0 for i in range(1000)}]}, "too many errors")
        self.assertRefused({"let": {f"a{i}": f"b{i} + 1" for i in range(1000)}, "steps": []}, "too many errors")
        self.assertRefused({"steps": [{"shader": f"{i}.frag"} for i in range(1000)]}, "too many errors")
        self.assertRefused({"steps": [{"copy": f"t{i}"} for i in range(1000)]}, "too many errors")

    def test_texture_targets_that_add_up_past_the_pool(self):
        targets = {f"t{i}": {"size": [8192, 8192], "views": [{}]} for i in range(9)}
        self.assertRefused({"targets": targets, "views": [{"inputs": list(targets)}]}, "the limit is 4096 MiB")

    def test_a_short_shader_that_stands_for_a_vast_one(self):
        self.assertRefused(self.effect("array", "vec4(a[int(uv.x)])", "float a[1000000000];"), "1000000 elements")
        calls = "".join(f"float f{i + 1}(float x) {{ return f{i}(x) + f{i}(x + 1.0); }}\n" for i in range(40))
        self.assertRefused(self.effect("calls", "vec4(f40(uv.x))", "float f0(float x) { return x * x; }\n" + calls),
                           "4000000 instructions")


if __name__ == "__main__":
    unittest.main()
