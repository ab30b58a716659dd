"""`lacquer plan` and `lacquer bench`."""
import json
import shutil
import subprocess
import unittest
from xml.etree import ElementTree

from tool import ToolTest, noise


class Plans(ToolTest):
    def setUp(self):
        super().setUp()
        self.write("in.png", noise(40, 30))
        self.effect("half", "texture(source, uv) * 0.5")
        self.effect("shift", "texture(source, uv + 0.1)")
        self.chain = ["half.json", "half.json", "shift.json", "--input", "in.png"]

    def json(self, *arguments, **options):
        return json.loads(self.lacquer(*arguments, "--json", **options).stdout)

    def test_what_needs_more_than_the_oldest_gl_is_planned_for_this_machines(self):
        self.write("gather.frag", "#version 400\nuniform sampler2D source; in vec2 uv; out vec4 color;\n"
                                  "void main() { color = textureGather(source, uv, 1); }")
        command = ["plan", "gather.frag", "--input", "in.png"]
        done = self.lacquer(*command, env={"LACQUER_GL": ""})
        self.assertIn("the plan is for this machine's GL", done.stderr)
        self.assertEqual(done.stdout, self.lacquer(*command, "--device", env={"LACQUER_GL": ""}).stdout)
        self.refused(command, 1, "cannot run on this device", env={"LACQUER_GL": "3.3"})

    def test_steps_fuse_up_to_a_neighbour_read(self):
        plan = self.json("plan", *self.chain)
        self.assertEqual([each["kind"] for each in plan["passes"]], ["upload", "draw", "draw"])
        self.assertEqual(plan["passes"][1]["steps"].count("half.half"), 2)
        self.assertEqual(plan["passes"][2]["inputs"][0]["producer"], 1)
        self.assertEqual(plan["bytes"], 40 * 30 * 8)
        self.assertGreater(len(self.json("plan", *self.chain, "--no-optimize")["passes"]), 3)
        self.assertIn("not fused: " + plan["passes"][1]["boundary"], self.lacquer("plan", *self.chain).stdout.decode())

    def test_passes_are_one_list_across_views(self):
        view = {"chain": ["half.json", "shift.json"]}
        self.write("two.json", {"views": [{**view, "viewport": [left, 0, 0.5, 1]} for left in (0, 0.5)]})
        plan = self.json("plan", "two.json", "--scene", "teapot", "--size", "100x50")
        self.assertEqual([each["view"] for each in plan["passes"]], [0, 0, 0, 1, 1, 1])
        self.assertEqual(plan["passes"][5]["inputs"][0]["producer"], 4)
        self.assertEqual(plan["views"][1]["viewport"], [50, 0, 50, 50])

    def test_it_plans_for_the_time_of_the_last_frame(self):
        self.effect("late", "vec4(1.0)", step={"repeat": "time - 1"})
        self.assertNotIn(b"late.late", self.lacquer("plan", "late.json", "--time", 1).stdout)
        self.assertIn(b"late.late", self.lacquer("plan", "late.json", "--time", 1, "--frames", 61).stdout)

    def test_the_first_picture_stands_for_a_sequence(self):
        self.write("shot/07.png", noise(6, 4))
        self.assertEqual(self.json("plan", "--input", "shot/%02d.png")["views"][0]["viewport"], [0, 0, 6, 4])

    def test_the_device_and_the_compute_policy(self):
        def kinds(policy):
            plan = self.json("plan", *self.chain, "--device", "--compute", policy, env={"LACQUER_GL": ""})
            self.assertNotIn("plain", plan["device"])
            return [each["kind"] for each in plan["passes"]]
        self.assertIn("dispatch", kinds("always"))
        self.assertNotIn("dispatch", kinds("never"))

    @unittest.skipUnless(shutil.which("dot"), "needs Graphviz")
    def test_names_stay_text_in_graphviz(self):
        name = '"]; x -> y [a="<b>&lt;\\N\\n {|} 名\\'
        self.effect("odd", "texture(source, uv + 0.1)", step={"name": name})
        self.write("layout.json", {"views": [{"name": name, "chain": ["odd.json"]}]})
        graph = self.lacquer("plan", "layout.json", "--input", "in.png", "--dot").stdout
        svg = ElementTree.fromstring(subprocess.run(["dot", "-Tsvg"], input=graph, capture_output=True, check=True).stdout)
        texts = [each.text for each in svg.findall(".//{*}text")]
        self.assertIn("odd." + name, texts)
        self.assertIn(f"View {name}: 40x30 at 0,0", texts)
        passes = self.json("plan", "layout.json", "--input", "in.png")["passes"]
        self.assertEqual(len(svg.findall(".//{*}g[@class='edge']")), sum(len(each["inputs"]) for each in passes))

    def test_bench_reports_the_passes_of_both_plans(self):
        result = self.json("bench", *self.chain, "--frames", 3)
        for key, flags in (("optimized", []), ("unoptimized", ["--no-optimize"])):
            planned = self.json("plan", *self.chain, "--device", *flags)["passes"]
            self.assertEqual([each["steps"] for each in result[key]["passes"]], [each["steps"] for each in planned])
            self.assertEqual("milliseconds" in result[key]["passes"][-1], "OpenGL ES" not in result["device"])
        self.assertAlmostEqual(result["speedup"], result["unoptimized"]["milliseconds"] / result["optimized"]["milliseconds"])
        table = self.lacquer("bench", *self.chain, "--frames", 1).stdout.decode()
        self.assertRegex(table, r"(?s)Optimised: [\d.]+ ms a frame, 3 passes.*shift\.shift.*Not optimised")


if __name__ == "__main__":
    unittest.main()
