"""The file that a bake writes, and how Lacquer's scenes show it."""
import os
import subprocess
import unittest

import numpy as np
from baking import BakeTest
from models import Baked, Model, floor, level, quad
from tool import LACQUER

MATTE = {"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0}}


class Files(BakeTest):
    def test_any_number_of_threads_gives_the_same_bytes(self):
        random = np.random.default_rng(2)
        veils = [quad(*random.uniform(-1, 1, (3, 3))) for _ in range(3000)]
        model = floor().put(veils, material={"alphaMode": "BLEND"}, COLOR_0=random.uniform(0, 0.02, (12000, 4)))
        one, five = (self.bake(model, 64, 8, env={"OMP_NUM_THREADS": count}) for count in "15")
        self.assertGreater(one.map().std(), 0.05)
        self.assertEqual((one.json, one.data), (five.json, five.data))

    def test_all_else_is_kept(self):
        material = {"name": "Stone", "extras": [1], "extensions": {"ACME_shine": {"amount": 2}}, **MATTE}
        model = Model().put([level(1)], receives=True, material=material).put([level(0.5, 1)], material=0)
        model.json.update(extras={"by": "我"}, extensionsUsed=["ACME_shine"])
        model.json["meshes"][0]["extras"] = "note"
        baked = self.bake(model)
        for key in ("extras", "extensionsUsed", "nodes", "accessors", "scenes"):
            self.assertEqual(baked.json[key], model.json[key])
        self.assertEqual(baked.data[:len(model.data)], model.data)
        self.assertEqual(baked.json["meshes"][0]["extras"], "note")
        self.assertEqual(baked.material(1), material, "it only casts")
        occlusion = {"index": 0, "texCoord": 1, "extras": {"lacquerSun": [0, 1, 0]}}
        self.assertEqual(baked.material(0), {**material, "occlusionTexture": occlusion})

    def test_each_variant_gets_the_map(self):
        model = floor()
        mappings = [{"material": model.add("materials", {"name": "Winter"}), "variants": [0]}]
        model.json["meshes"][0]["primitives"][0]["extensions"] = {"KHR_materials_variants": {"mappings": mappings}}
        self.assertIn("occlusionTexture", self.bake(model).json["materials"][0])

    def test_baking_again_replaces_the_maps(self):
        model = floor().place(0, translation=[0, 1, 0])
        fresh = self.bake(model, sun="1,1,0")
        self.bake(model, size=64)
        again = self.lacquer("bake", "out.glb", "-o", "again.glb", "--size", 16, "--samples", 64, "--distance", 100,
                             "--sun", "1,1,0", "--sun-width", 0)
        self.assertEqual(again.stderr, "")
        baked = Baked((self.folder / "again.glb").read_bytes())
        self.assertEqual((baked.json, baked.data), (fresh.json, fresh.data))

    def test_a_damaged_earlier_map_is_named(self):
        model = Model()
        texture = {"index": model.texture([[0]]), "extras": {"lacquerSun": [0, 1, 0]}}
        model.put([level(1)], True, material={"occlusionTexture": texture}).json["bufferViews"][0] = 3
        self.refused(["bake", self.write("in.glb", model.glb()), "-o", "out.glb", "--size", 4], 1, "images[0]")

    def test_it_says_when_it_replaces_an_occlusion_texture(self):
        model = Model()
        model.put([level(1)], True, material={"name": "Stone", "occlusionTexture": {"index": model.texture([[0]])}})
        done = self.lacquer("bake", self.write("in.glb", model.glb()), "-o", "out.glb", "--size", 4)
        self.assertRegex(done.stderr, "warning: .*'Stone'")
        self.assertPixels(Baked((self.folder / "out.glb").read_bytes()).map(), 1)

    def test_the_sun_is_the_file_s_directional_light(self):
        model = floor()
        model.json["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "directional"}]}}
        light = {"rotation": [-0.5, 0, 0, 0.75 ** 0.5], "extensions": {"KHR_lights_punctual": {"light": 0}}}
        model.json["scenes"][0]["nodes"].append(model.add("nodes", light))
        self.lacquer("bake", self.write("in.glb", model.glb()), "-o", "out.glb", "--size", 4)
        texture = Baked((self.folder / "out.glb").read_bytes()).material(0)["occlusionTexture"]
        np.testing.assert_allclose(texture["extras"]["lacquerSun"], [0, 0.75 ** 0.5, 0.5], atol=1e-6)

    def test_wrong_requests_change_nothing(self):
        self.write("in.glb", floor().glb())
        before = self.contents()
        for arguments, text in ((["-o", "./in.glb"], "in.glb"), (["-o", "out.png"], ".glb"),
                                (["-o", "out.glb", "--sun", "0,0,0"], "--sun"),
                                (["-o", "out.glb", "--sun", "1,up,0"], "--sun"),
                                (["-o", "out.glb", "--distance", "0"], "distance"),
                                (["-o", "out.glb", "--samples", "0"], "--samples")):
            self.refused(["bake", "in.glb", "--size", 4, *arguments], 2, text)
        self.assertEqual(self.contents(), before)

    @unittest.skipUnless(hasattr(os, "openpty"), "needs a terminal")
    def test_a_terminal_is_shown_the_progress(self):
        screen, line = os.openpty()
        with os.fdopen(screen, "rb", 0) as shown, os.fdopen(line, "wb") as stderr:
            subprocess.run([LACQUER, "bake", self.write("in.glb", floor().glb()), "-o", "out.glb", "--size", "32"],
                           cwd=self.folder, stdout=subprocess.DEVNULL, stderr=stderr, check=True,
                           env={**os.environ, "OMP_NUM_THREADS": "1"})
            stderr.write(b"\n")
            stderr.flush()
            self.assertRegex(shown.read(999), rb"\d+%, \d+:\d\d left")


class Shown(BakeTest):
    def test_a_scene_takes_its_sun_and_its_shadow_from_the_bake(self):
        """The veil is blended, so it casts nothing in a shadow map. It is out of the camera's sight."""
        veil = {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.5]}}
        camera = {"position": [0, 1, 0], "lookAt": [0, 0, 0], "up": [0, 0, -1], "orthoHeight": 2}
        self.write("layout.json", {"views": [{"scene": "out.glb", "camera": camera}]})
        model = Model().put([level(1)], receives=True, material=MATTE)
        model.put([quad((-1, 5, -1), (2, 0, 0), (0, 0, 1))], material=veil)

        def seen(sun, distance=1):
            self.bake(model, sun=sun, distance=distance)
            self.lacquer("render", "layout.json", "--size", "16x16", "-o", "out.png")
            return ((self.pixels("out.png")[[3, 12], 8, 1] / 255 + 0.055) / 1.055) ** 2.4
        night, noon = seen("0,-1,0"), seen("0,1,0")
        veiled, sunlit = noon - night
        self.assertGreater(sunlit, 0.3)
        self.assertAlmostEqual(veiled / sunlit, 0.5, delta=0.02)
        model.put([level(1000, 2)], material=veil)
        np.testing.assert_allclose(seen("0,-1,0", 1e4) / night, 0.5, atol=0.02)


if __name__ == "__main__":
    unittest.main()
