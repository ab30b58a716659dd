"""Builds the program in host/ against the library in each of the three ways, and runs it.

Arguments: cmake, Lacquer's build folder, the library's file, and options for configuring the program.
"""
import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from tool import ROOT, ToolTest

CMAKE, BUILD, LIBRARY, *OPTIONS = sys.argv[1:]
FINDER = """cmake_minimum_required(VERSION 3.22)
project(finder {languages})
find_package(lacquer {arguments})
if(lacquer_FOUND)
    message(STATUS "has package")
endif()
foreach(part lacquer console regress bake runtime)
    if(TARGET lacquer::${{part}})
        message(STATUS "has ${{part}}")
    endif()
endforeach()
"""


class Embedding(ToolTest):
    def call(self, *command, env=None):
        done = subprocess.run(list(map(str, command)), cwd=self.folder, text=True, env={**os.environ, **(env or {})},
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

    def find(self, arguments, *options, languages="CXX", env=None):
        """Configures a project that looks for the installed package, and gives the targets that it got."""
        if not (self.folder / "prefix").exists():
            self.call(CMAKE, "--install", BUILD, "--prefix", self.folder / "prefix")
        self.write("finder/CMakeLists.txt", FINDER.format(languages=languages, arguments=arguments))
        cache = self.folder / languages / "CMakeCache.txt"
        if cache.exists():  # The compiler is still known afterwards, and nothing else.
            cache.write_text("CMAKE_PLATFORM_INFO_INITIALIZED:INTERNAL=1\n")
        output = self.call(CMAKE, "-S", "finder", "-B", languages, *OPTIONS, *options, "--no-warn-unused-cli",
                           f"-DCMAKE_PREFIX_PATH={self.folder / 'prefix'}", env=env)
        return re.findall(r"-- has (\w+)", output)

    def test_a_missing_dependency_makes_the_package_not_found_and_stops_nothing(self):
        self.assertEqual(self.find("QUIET"), ["package", "lacquer", "console", "regress", "runtime"])
        for package in ("Threads", "glm", "glslang", "PNG", "PkgConfig"):
            self.assertEqual(self.find("QUIET", f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON"), [], package)
        self.assertEqual(self.find("QUIET", env={"PKG_CONFIG_LIBDIR": str(self.folder), "PKG_CONFIG_PATH": ""}), [])
        self.assertEqual(self.find("QUIET", languages="NONE"), [])
        self.assertEqual(self.find("QUIET COMPONENTS absent"), [])
        with self.assertRaisesRegex(AssertionError, "glm"):
            self.find("REQUIRED", "-DCMAKE_DISABLE_FIND_PACKAGE_glm=ON")

    def test_the_runtime_alone_needs_no_compiler(self):
        found = self.find("REQUIRED COMPONENTS runtime", "-DCMAKE_DISABLE_FIND_PACKAGE_glslang=ON")
        self.assertEqual(found, ["package", "runtime"])

    def test_bake_comes_only_when_it_is_asked_for(self):
        found = self.find("QUIET COMPONENTS bake")
        self.assertEqual("bake" in found, any(self.folder.rglob("lacquerBakeTargets.cmake")))

    def test_only_regress_asks_for_openmp(self):
        without = "-DCMAKE_DISABLE_FIND_PACKAGE_OpenMP=ON"
        self.assertEqual(self.find("REQUIRED", without)[:3], ["package", "lacquer", "console"])
        self.assertEqual(self.find("REQUIRED COMPONENTS console"), ["package", "lacquer", "console", "runtime"])
        self.assertNotIn("OpenMP", (self.folder / "CXX/CMakeCache.txt").read_text())
        self.assertIn("regress", self.find("REQUIRED COMPONENTS regress"))
        if "OpenMP" in next(self.folder.rglob("lacquerRegressTargets.cmake")).read_text():
            self.assertEqual(self.find("QUIET COMPONENTS regress", without), [])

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
