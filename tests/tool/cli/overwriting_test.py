"""No command writes over a file that it reads, or one that is write-protected."""
import os
import unittest

from tool import ToolTest, noise


class Overwriting(ToolTest):
    def setUp(self):
        super().setUp()
        self.write("photo.png", noise(4, 4))
        self.write("other.png", noise(4, 4, 1))

    def assertSpared(self, arguments, *texts):
        """The command is refused, and no file changes, comes or goes."""
        before = self.contents()
        self.refused(arguments, 2, *texts)
        self.assertEqual(self.contents(), before)

    def test_a_heat_map_replaces_none_of_the_compared_pictures(self):
        self.write("mask.png", noise(4, 4, 2))
        for name in "photo.png", "./other.png", self.folder / "mask.png":
            self.assertSpared(["compare", "photo.png", "other.png", "--mask", "mask.png", "--heatmap", name], "input")

    def test_a_write_protected_file_stays(self):
        self.write("kept.png", "precious")
        os.chmod(self.folder / "kept.png", 0o444)
        self.assertSpared(["compare", "photo.png", "other.png", "--heatmap", "kept.png"], "write-protected")
        self.assertSpared(["render", "--input", "photo.png", "-o", "kept.png"], "write-protected")


if __name__ == "__main__":
    unittest.main()
