"""No command writes over a file that it reads, one that is write-protected, or unasked one that someone edited."""
import json
import os
import shutil
import unittest

import numpy as np
from tool import ToolTest, noise


DIM = '/*{"IMPORTED": {"stamp": {"PATH": "photo.png"}}}*/\nvoid main() { gl_FragColor = IMG_THIS_PIXEL(stamp) * %s; }\n'


class SparingTest(ToolTest):
    def setUp(self):
        super().setUp()
        self.write("photo.png", noise(4, 4))
        self.write("other.png", noise(4, 4, 1))

    def assertSpared(self, arguments, *texts, **options):
        """The command is refused, and no file changes, comes or goes."""
        before = self.contents()
        self.refused(arguments, 2, *texts, **options)
        self.assertEqual(self.contents(), before)


class Inputs(SparingTest):
    def test_a_heat_map_replaces_none_of_the_compared_pictures(self):
        self.write("mask.png", noise(4, 4, 2))
        for name in "photo.png", "./other.png", self.folder / "mask.png":
            self.assertSpared(["compare", "photo.png", "other.png", "--mask", "mask.png", "--heatmap", name], "input")

    def test_a_write_protected_file_stays(self):
        self.write("kept.png", "precious")
        os.chmod(self.folder / "kept.png", 0o444)
        self.assertSpared(["compare", "photo.png", "other.png", "--heatmap", "kept.png"], "write-protected")
        self.assertSpared(["render", "--input", "photo.png", "-o", "kept.png"], "write-protected")
        self.write("out/2.png", "precious")
        os.chmod(self.folder / "out/2.png", 0o444)
        frames = ["render", "--input", "photo.png", "-o", "out/%d.png", "--frames"]
        self.assertSpared([*frames, 3], "out/2.png", "write-protected")
        self.lacquer(*frames, 2)

    @unittest.skipUnless(os.name == "posix", "needs links")
    def test_an_input_is_known_by_any_name(self):
        (self.folder / "soft.png").symlink_to("photo.png")
        (self.folder / "here").symlink_to(".")
        os.link(self.folder / "photo.png", self.folder / "hard.png")
        for name in "photo.png", "./photo.png", self.folder / "photo.png", "soft.png", "hard.png", "here/photo.png":
            self.assertSpared(["render", "--input", "photo.png", "-o", name], "input")
        self.assertSpared(["render", "--input", "soft.png", "-o", "photo.png"], "the input 'soft.png'")
        self.assertSpared(["compare", "photo.png", "other.png", "--heatmap", "new/../photo.png"], "no folder 'new'")

    def test_an_earlier_output_or_a_copy_of_the_input_is_replaced(self):
        shutil.copy2(self.folder / "photo.png", self.folder / "copy.png")
        self.lacquer("render", self.effect("white", "vec4(1.0)"), "--input", "photo.png", "-o", "copy.png")
        self.assertPixels(self.pixels("copy.png"), 255)

    def test_no_frame_of_a_sequence_is_replaced(self):
        for number in (10, 20, 30):
            self.write(f"shot/{number}.png", noise(2, 2, number))
        self.assertSpared(["render", "--input", "shot/%d0.png", "-o", "./shot/%d0.png"], "input")
        self.assertSpared(["render", "--input", "shot/%d0.png", "--frames", 1, "-o", "shot/30.png"], "input")
        for output in "shot/%d0.png", "./shot/#.png":
            self.assertSpared(["render", "--input", "shot/20.png", "--frames", 25, "-o", output], "20.png", "input")
        self.assertSpared(["render", "--input", "shot/%d0.png", "-o", "new/../shot/%d0.png"], "no folder 'new'")

    def test_files_that_other_files_name_are_inputs_too(self):
        self.write("layout.json", {"views": [{"scene": "photo.png"}]})
        self.write("image.json", {"images": {"logo": "photo.png"}, "steps": [{"copy": "logo"}]})
        self.write("open.json", {"images": {"logo": {}}, "steps": [{"copy": "logo"}]})
        self.write("param.json", {"views": [{"chain": [{"use": "open.json", "params": {"logo": "photo.png"}}]}]})
        self.write("dim.fs", DIM % 0.5)
        self.write("model.bin", np.eye(3, dtype=np.float32).tobytes())
        self.write("model.gltf", {
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0}], "images": [{"uri": "photo.png"}],
            "buffers": [{"uri": "model.bin", "byteLength": 36}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}]})
        for arguments in (["layout.json"], ["image.json"], ["open.json", "--set", "open.logo=photo.png"],
                          ["param.json"], ["dim.fs"], ["--scene", "model.gltf"]):
            self.assertSpared(["render", *arguments, "--size", "4x4", "-o", "photo.png"], "input")

    @unittest.skipUnless(os.name == "posix", "needs links")
    def test_a_link_leads_no_picture_into_a_text_file(self):
        self.write("tint.glsl", "const vec4 tint = vec4(1.0);\n")
        self.effect("fx", "tint", '#include "tint.glsl"')
        self.write("layout.json", {"views": [{"chain": ["fx.json"]}]})
        for name in "tint.glsl", "fx.frag", "fx.json", "layout.json":
            (self.folder / f"{name}.png").symlink_to(name)
            self.assertSpared(["render", "layout.json", "--input", "photo.png", "-o", f"{name}.png"], f"input '{name}'")


class Imports(SparingTest):
    command = ["import", "dim.fs", "-o", "fx/dim.json"]

    def setUp(self):
        super().setUp()
        self.write("dim.fs", DIM % 0.5)
        self.lacquer(*self.command)
        (self.shader,) = (f"fx/{name}" for name in self.files("fx") if name.endswith(".frag"))

    def edit(self, name):
        self.write(name, (self.folder / name).read_bytes() + b"// Mine.\n")

    def test_an_import_that_nobody_edited_follows_its_source(self):
        for factor in 0.25, 0.75:
            self.write("dim.fs", DIM % factor)
            self.lacquer(*self.command)
            self.assertIn(f"* {factor}", (self.folder / self.shader).read_text())

    def test_edits_stay_unless_forced(self):
        imported = self.contents()
        for name in "fx/dim.json", self.shader, "fx/dim_files/photo.png":
            self.edit(name)
            self.assertSpared(self.command, name, "--force")
            self.lacquer(*self.command, "--force")
            self.assertEqual(self.contents(), imported)

    def test_files_that_no_import_wrote_stay(self):
        self.write("mine.json", {"steps": []})
        self.assertSpared(["import", "dim.fs", "-o", "mine.json"], "mine.json", "--force")
        for name in self.shader, "fx/dim_files/import-checksums.txt":
            mine = self.write(name.replace("fx/", "new/"), "Mine.")
            self.assertSpared(["import", "dim.fs", "-o", "new/dim.json"], mine, "--force")

    def test_force_spares_sources_and_write_protected_files(self):
        self.assertSpared(["import", self.write("isf.json", DIM % 1.0), "-o", "./isf.json", "--force"], "input")
        self.write("mine.json", "const float part = 0.5;\n")
        self.write("uses.fs", (DIM % "part").replace("void", '#include "mine.json"\nvoid'))
        self.assertSpared(["import", "uses.fs", "-o", "mine.json", "--force"], "input")
        self.write("dim.fs", DIM % 0.25)
        os.chmod(self.folder / self.shader, 0o444)
        self.assertSpared([*self.command, "--force"], "write-protected")

    @unittest.skipUnless(os.name == "posix", "needs resource limits")
    def test_a_full_disk_leaves_the_old_import_whole(self):
        import resource
        self.write("dim.fs", (DIM % 0.25).replace("{", '{"DESCRIPTION": "New", ', 1))
        self.write("photo.png", noise(256, 256))
        self.assertSpared(self.command, "cannot write",
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)))
        self.lacquer(*self.command)
        self.assertEqual(json.loads((self.folder / "fx/dim.json").read_text())["description"], "New")


if __name__ == "__main__":
    unittest.main()
