import unittest

from harness import ViewerTest, until
from models import Model, level


class Baking(ViewerTest):
    def garden(self):
        """A red floor under a blended roof, which casts nothing until it is baked."""
        red = {"pbrMetallicRoughness": {"baseColorFactor": [1, 0.1, 0.1, 1], "metallicFactor": 0}}
        veil = {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.9]}}
        model = Model().put([level(1)], receives=True, material=red).put([level(9, 2)], material=veil)
        self.write("garden.glb", model.glb())
        camera = {"position": [0, 1, 0.1], "lookAt": [0, 0, 0]}
        self.write("layout.json", {"views": [{"scene": "garden.glb", "camera": camera}]})
        viewer = self.view("layout.json", "--size", "32x32")
        viewer.run("bakesize 32")
        viewer.click("Bake")
        return viewer

    def test_the_panel_bakes_what_the_command_does(self):
        viewer = self.garden()
        plain = viewer.screenshot()[16, 16].astype(int)
        viewer.click("bake samples")
        viewer.click("bake samples 32")
        viewer.click("bake start")
        viewer.expect("bake", "Done: 32 samples")
        self.assertLess(viewer.screenshot()[16, 16, 0], plain[0] - 50)
        viewer.click("bake height", 0.2)
        until(lambda: viewer.run("sun") != "auto", "the sun to move")
        viewer.run("sun 1,2,0")
        viewer.expect("bake", "Done: 32 samples")
        viewer.run("bakesamples 50")
        viewer.expect("bake", "Done: 50 samples")
        preview = viewer.screenshot()

        viewer.click("bake save")
        viewer.click("accept")
        until((self.folder / "garden_baked.glb").exists, "the file")
        self.lacquer("bake", "garden.glb", "-o", "direct.glb", "--size", 32, "--samples", 50, "--sun", "1,2,0")
        self.assertEqual((self.folder / "garden_baked.glb").read_bytes(), (self.folder / "direct.glb").read_bytes())
        for taken in ("garden.glb", "direct.glb"):
            self.assertEqual(viewer.attempt(f"bake save {taken}")[0], 1)

        viewer.click("textures")
        viewer.expect("textures", "false")
        red, green, _, _ = viewer.screenshot()[16, 16].astype(int)
        self.assertLess(abs(red - green), 10)
        viewer.run("textures on")
        viewer.click("bake discard")
        viewer.expect("bake", "Not baked")
        self.assertPixels(viewer.screenshot()[16, 16], plain)
        self.write("garden.glb", (self.folder / "direct.glb").read_bytes())
        viewer.run("reload")
        self.assertPixels(viewer.screenshot(), preview, 1)

    def test_a_long_bake_refines_can_be_cancelled_and_follows_its_file(self):
        viewer = self.garden()
        plain = viewer.screenshot()[16, 16, 0]
        viewer.run("bakesize 128")
        viewer.run("bakesamples 65536")
        viewer.run("bake start")
        until(lambda: viewer.screenshot()[16, 16, 0] < plain - 50, "a first picture")
        self.assertIn("of 65536 samples", viewer.run("bake"))
        self.assertEqual(viewer.attempt("bake save")[0], 1)
        viewer.click("bake cancel")
        until(lambda: viewer.run("bake").startswith("Cancelled at"), "the bake to stop")
        self.assertEqual(viewer.run("bake save"), "Saved garden_baked.glb")

        viewer.run("bakesamples 1")
        viewer.run("bake start")
        self.write("garden.glb", Model().put([level(1)], name="Lawn").glb())
        until(lambda: "'Lawn'" in viewer.run("bake"), "the fault")
        viewer.box("bake problem")


if __name__ == "__main__":
    unittest.main()
