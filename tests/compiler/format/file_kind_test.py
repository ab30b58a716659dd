"""A file of the wrong kind is named for what it is, wherever it is given."""
import shutil
import unittest

from tool import ToolTest, noise

SHADER = "#version 330\nout vec4 c;\nvoid main() { c = vec4(1); }\n"
FILES = {
    "a.png": (noise(2, 2), "a PNG picture"),
    "a.gif": (noise(2, 2)[..., 0], "a GIF picture"),
    "a.gltf": ({"asset": {"version": "2.0"}, "nodes": []}, "a glTF model"),
    "a.glb": (b"glTF\x02\0\0\0" + bytes(20), "a glTF model"),
    "a.mp4": (b"\0\0\0\x18ftypisom" + bytes(20), "a video"),
    "a.glsl": (SHADER, "a GLSL shader"),
    "a.vert": ("#version 330\nin vec4 position;\nvoid main() { gl_Position = position; }", "a vertex shader"),
    "a.hlsl": ("float4 main() : SV_Target { return 1; }", "an HLSL or Cg shader"),
    "isf.txt": ('/*{"ISFVSN": "2"}*/\nvoid main() { gl_FragColor = vec4(TIME); }', "an ISF file"),
    "a.compositor": ("compositor A { technique { target_output {} } }", "an OGRE script"),
    "a.cube": ("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n", "a colour table"),
    "suite.json": ({"cases": [{"chain": ["invert"]}]}, "a suite"),
    "fx.json": ('// Mine.\n{"steps": [{"copy": "input"}]}', "a compositor"),
    "layout.json": ({"views": [{}]}, "a layout"),
    "page.json": ("<!DOCTYPE html>\n<html></html>", "a web page"),
    "lfs.bin": ("version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"),
    "empty.json": ("", "an empty file"),
}


class FileKind(ToolTest):
    def setUp(self):
        super().setUp()
        for name, (content, _) in FILES.items():
            self.write(name, content)

    def assertNamed(self, arguments, *right):
        """`arguments` gives the command for a file. Those in `right` are of the kind that it wants."""
        for name, (_, kind) in FILES.items():
            if name not in right:
                with self.subTest(name):
                    self.refused(arguments(name), 1, "this is " + kind)

    def using(self, **keys):
        return ["check", self.write("user.json", {"steps": [], **keys})]

    def test_as_a_compositor(self):
        self.assertNamed(lambda name: ["check", name], "fx.json", "layout.json", "a.compositor")
        self.assertNamed(lambda name: self.using(steps=[{"use": name}]), "fx.json", "a.compositor")

    def test_as_a_shader(self):
        self.assertNamed(lambda name: self.using(steps=[{"shader": name}]), "a.glsl")
        self.refused(self.using(steps=[{"shader": self.write("a.fs", FILES["isf.txt"][0])}]), 1, "this is an ISF file")

    def test_as_a_picture(self):
        self.assertNamed(lambda name: self.using(images={"a": name}), "a.png", "a.cube")

    def test_as_a_suite(self):
        self.assertNamed(lambda name: ["test", name], "suite.json")

    def test_as_a_model(self):
        def as_model(name):
            shutil.copy(self.folder / name, self.folder / "model.gltf")
            return ["plan", "--scene", "model.gltf"]
        self.assertNamed(as_model, "a.gltf", "a.glb", "a.vert", "a.hlsl", "a.compositor")

    def test_to_be_imported(self):
        self.assertNamed(lambda name: ["import", name, "-o", "new.json"], "isf.txt", "a.compositor")

    def test_folders_binaries_and_utf16(self):
        self.write("folder.d/a", "")
        self.write("a.bin", bytes(range(256)))
        for keys in (lambda name: {"steps": [{"use": name}]}, lambda name: {"steps": [{"shader": name}]}):
            self.refused(self.using(**keys("folder.d")), 1, "this is a folder")
            self.refused(self.using(**keys("a.bin")), 1, "this is a binary file")
            for encoding in ("utf-16", "utf-16-le", "utf-16-be"):
                self.refused(self.using(**keys(self.write("wide.txt", SHADER.encode(encoding)))), 1, "is UTF-16")

    def test_a_damaged_file_of_the_right_kind_gets_its_own_error(self):
        self.refused(["check", self.write("bad.json", '{"description": "void main", "steps": [}')], 1, "not valid JSON")
        self.refused(["check", self.write("bad.json", {"stpes": []})], 1, "did you mean 'steps'")
        self.refused(["check", self.write("bad.frag", SHADER.replace("(1)", "(nope)"))], 1, "bad.frag:3:")


if __name__ == "__main__":
    unittest.main()
