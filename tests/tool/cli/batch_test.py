"""`render` with a folder or several files as its input."""
import unittest

from tool import ToolTest, noise


class Batch(ToolTest):
    def setUp(self):
        super().setUp()
        self.pictures = {"a": noise(8, 6, 1), "照片 1": noise(5, 7, 2), "take##": noise(8, 6, 3)}
        for name, pixels in self.pictures.items():
            self.write(f"in/{name}.png", pixels)
        self.swap = self.effect("swap", "texture(source, uv).bgra")

    def test_each_picture_of_a_folder_keeps_its_name_and_size(self):
        for other in "in/notes.txt", "in/.hidden.png", "in/deeper/b.png":
            self.write(other, "not a picture")
        self.write("in/a_depth.png", noise(8, 6))
        told = self.lacquer("render", self.swap, "--input", "in", "-o", "out/{name}.png").stderr
        self.assertIn("left out: .txt\n", told)
        self.assertEqual(self.files("out"), sorted(f"{name}.png" for name in self.pictures))
        for name, pixels in self.pictures.items():
            self.assertPixels(self.pixels(f"out/{name}.png"), pixels[..., [2, 1, 0, 3]])

    def test_a_bad_file_does_not_stop_the_rest(self):
        self.write("in/bad.png", "not a picture")
        self.refused(["render", "--input", "in/bad.png", "in/a.png", self.swap, "--input", "in/take##.png",
                      "-o", "out/{name}.jpg"], 1, "in/bad.png: error", "TIFF, WebP", "1 of 3 files failed")
        self.assertEqual(self.files("out"), ["a.jpg", "take##.jpg"])

    def test_no_picture_sees_the_history_of_another(self):
        for scope in "local", "global":
            sum_of_frames = self.write("sum.json", {
                "space": "srgb", "targets": {"sum": {"history": True, "scope": scope, "size": [8, 6]}},
                "steps": [{"copy": "input", "target": "sum", "blend": "add"}, {"copy": "sum"}]})
            self.lacquer("render", sum_of_frames, "--input", "in", "-o", "out/{name}.png")
            self.assertPixels(self.pixels("out/take##.png"), self.pictures["take##"])

    def test_what_would_spoil_the_whole_batch_is_refused_before_it(self):
        self.write("other/A.png", noise(2, 2))
        self.write("broken.json", "{")
        before = self.contents()
        for arguments, status, text in (
                (["-o", "out.png"], 2, "{name}"), (["-o", "in/{name}.png"], 2, "is an input"),
                (["--input", "other", "-o", "out/{name}.png"], 2, "would be written to"),
                (["-o", "out/{name}.tga"], 2, ".jpg"), (["broken.json", "-o", "out/{name}.png"], 1, "broken.json"),
                (["blur", "--set", "blur.radios=1", "-o", "out/{name}.png"], 2, "radius")):
            message = self.lacquer("render", "--input", "in", *arguments, status=status).stderr
            self.assertIn(text, message)
            self.assertEqual(message.count("error:"), 1, message)
        self.assertEqual(self.contents(), before)


if __name__ == "__main__":
    unittest.main()
