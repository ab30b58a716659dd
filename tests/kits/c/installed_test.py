"""Installs the C API alone, moves it, and builds the listings of docs/c-api.md against it, as strict C99.

Arguments: cmake, Lacquer's build folder, and the C compiler.
"""
import os
import re
import shlex
import subprocess
import sys
import unittest

from tool import ROOT, ToolTest

CMAKE, BUILD, COMPILER = sys.argv[1:]
PAGE = (ROOT / "docs/c-api.md").read_text(encoding="utf-8")
STRICT = ["-std=c99", "-pedantic-errors", "-Wall", "-Wextra", "-Wstrict-prototypes", "-Werror"]
# The first listing is the page's functions. The others run in turn, among the names that the page takes for granted.
PROGRAM = """
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

#define glfwGetProcAddress eglGetProcAddress

static void drawWorld(void* world, const float* view, const float* projection) {
    glClearColor(*(float*)world, view[0], projection[15], 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

%s

int main(void) {
    const int width = 16, height = 16;
    const double now = 0;
    float world = 0.5F;
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config;
    EGLint count;
    eglInitialize(display, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    eglChooseConfig(display, wanted, &config, 1, &count);
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, version));
%s
    return 0;
}
"""


def listings(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


class Installed(ToolTest):
    def call(self, *command, status=0, **env):
        done = subprocess.run(list(map(str, command)), cwd=self.folder, text=True, env={**os.environ, **env},
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def install(self):
        self.call(CMAKE, "--install", BUILD, "--component", "c", "--prefix", self.folder / "first")
        return (self.folder / "first").rename(self.folder / "my prefix")

    def test_the_manuals_listings_run_with_pkg_config(self):
        files = next(self.install().rglob("lacquer.pc")).parent
        flags = shlex.split(self.call("pkg-config", "--cflags", "--libs", "lacquer", PKG_CONFIG_PATH=str(files)))
        functions, *statements = listings("c")
        self.write("game.c", PROGRAM % (functions, "".join(statements)))
        self.call(COMPILER, *STRICT, "game.c", *flags, "-lEGL", "-l:libGL.so.1", "-o", "game")

        found = {"LD_LIBRARY_PATH": str(files.parent)}
        self.assertIn("LACQUER_UPDATE=1", self.call("./game", status=1, **found))
        self.call("./game", LACQUER_UPDATE="1", **found)
        self.assertIn("intensity: The share of light that is scattered\n", self.call("./game", **found))
        # Bloom leaves one flat colour as it is: (0.5, 1, 0), on the sRGB curve.
        self.assertPixels(self.pixels("tests/baselines/game.png"), (188, 255, 0, 255), 1)

    def test_a_cmake_project_needs_neither_cpp_nor_other_packages(self):
        prefix = self.install()
        self.write("game.c", "#include <lacquer/lacquer.h>\n#include <stdio.h>\n"
                             "int main(void) { return puts(lacquer_version()) < 0; }\n")
        self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.22)\nproject(game C)\n"
                                     "add_executable(game game.c)\n" + listings("cmake")[0])
        self.call(CMAKE, "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_C_COMPILER={COMPILER}")
        self.call(CMAKE, "--build", "build")
        self.assertIn(f"Version: {self.call('build/game')}", next(prefix.rglob("lacquer.pc")).read_text())

    @unittest.skipUnless(sys.maxsize > 2**32, "the structs are laid out for 64-bit pointers")
    def test_each_header_stands_alone_and_no_struct_has_padding(self):
        include = ROOT / "src/kits/c/include"
        headers = sorted(include.rglob("*.h"))
        self.assertGreater(len(headers), 5)
        sources = [self.write(f"{header.stem}.c", f'#include "{header}"\n') for header in headers]
        self.call(COMPILER, *STRICT, "-Wpadded", "-fsyntax-only", f"-I{include}", *sources)

    def test_the_qt_recipe_is_the_examples_own_code(self):
        example = iter(line.strip() for line in (ROOT / "examples/c_api/qt_widget.cpp").read_text().splitlines())
        recipe = [line.strip() for line in listings("cpp")[0].splitlines() if line]
        self.assertGreater(len(recipe), 10)
        self.assertEqual([line for line in recipe if line not in example], [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
