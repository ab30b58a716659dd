"""Builds the program in host/ against the library in each of the three ways, and runs it.

Arguments: cmake, Lacquer's build folder, the library's file, and options for configuring the program.
"""
import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from tool import ROOT, ToolTest

CMAKE, BUILD, LIBRARY, *OPTIONS = sys.argv[1:]


class Embedding(ToolTest):
    def call(self, *command):
        done = subprocess.run(list(map(str, command)), cwd=self.folder, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout

    def build_and_run(self, *options):
        self.call(CMAKE, "-S", Path(__file__).parent / "host", "-B", "build", *OPTIONS, *options)
        self.call(CMAKE, "--build", "build", "--parallel", os.cpu_count())
        # (1, 0.5, 0.25) squared, on the sRGB curve.
        self.assertEqual(self.call("build/host").splitlines()[-1], "255 137 71")

    def test_an_installed_package_that_was_moved(self):
        self.call(CMAKE, "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "my prefix")
        self.build_and_run(f"-DCMAKE_PREFIX_PATH={prefix}")
        for path in prefix.rglob("*.cmake"):
            self.assertNotIn(str(ROOT), path.read_text(), path)

    def test_the_sources_by_fetch_content_and_by_add_subdirectory(self):
        origin = self.folder / "origin"
        for name in ("assets", "cmake", "compositors", "shaders", "src"):
            shutil.copytree(ROOT / name, origin / name)
        shutil.copy(ROOT / "CMakeLists.txt", origin)
        git = ("git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.com")
        self.call(*git, "init", "--initial-branch=main")
        self.call(*git, "add", ".")
        self.call(*git, "commit", "--no-gpg-sign", "--message=Sources")

        self.build_and_run(f"-DFROM_GIT={origin.as_uri()}", "-DCMAKE_UNITY_BUILD=ON")
        self.build_and_run("-DFROM_GIT=", f"-DFROM_FOLDER={self.folder}/build/_deps/lacquer-src")
        self.assertEqual([path.name for path in (self.folder / "build").rglob("*.a")], ["liblacquer.a"])
        cache = (self.folder / "build/CMakeCache.txt").read_text()
        for package in ("glfw3", "CLI11", "GTest"):
            self.assertNotIn(f"{package}_DIR", cache)
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", cache)

    def test_every_symbol_is_in_the_librarys_own_names(self):
        symbols = [line.split() for line in self.call("nm", "--defined-only", "--extern-only", LIBRARY).splitlines()]
        strong = [symbol[2] for symbol in symbols if len(symbol) == 3 and symbol[1] in "TDBR"]
        self.assertGreater(len(strong), 100)
        self.assertEqual([name for name in strong if "lacquer" not in name], [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
