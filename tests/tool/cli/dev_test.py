"""The dev script, run against stand-ins for apt, sudo, CMake and the tool, which only note how they were called."""
import shutil
import subprocess
import unittest

from tool import ROOT, ToolTest


class Dev(ToolTest):
    def program(self, path, body=""):
        self.write(path, f'#!/bin/sh\necho "${{0##*/}} $*" >> "{self.folder}/calls"\n{body}\n')
        (self.folder / path).chmod(0o755)

    def setUp(self):
        super().setUp()
        shutil.copy(ROOT / "dev", self.folder / "dev")
        for name in ("apt-get", "cmake", "ctest"):
            self.program(f"bin/{name}")
        self.program("build/lacquer")
        self.program("bin/id", "echo 1000")
        self.program("bin/uname", "echo Linux")
        self.program("bin/sudo", 'exec "$@"')
        self.program("bin/dpkg-query", 'case "$*" in *libglm-dev|*libgtest-dev) exit 1 ;; esac; echo installed')
        for name in ("bash", "cat", "dirname", "env", "getconf", "grep"):
            (self.folder / "bin" / name).symlink_to(shutil.which(name))

    def dev(self, *arguments, status=0, **env):
        self.write("calls", "")
        done = subprocess.run([self.folder / "dev", *arguments], env={"PATH": str(self.folder / "bin"), **env},
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done, (self.folder / "calls").read_text()

    def test_it_installs_only_what_is_missing_and_says_so(self):
        done, calls = self.dev("build")
        self.assertIn("installing with sudo apt-get: libglm-dev\n", done.stderr)
        self.assertRegex(calls, r"(?m)^sudo .* install .*--no-remove libglm-dev$")
        self.assertRegex(self.dev("test", "-R", "cli")[1], r"(?s) libglm-dev libgtest-dev\n.*\nctest .* -R cli\n$")

    def test_root_needs_no_sudo_and_others_are_told_what_to_run(self):
        (self.folder / "bin/sudo").unlink()
        self.assertIn("apt-get install libglm-dev", self.dev("build", status=2)[0].stderr)
        self.program("bin/id", "echo 0")
        self.assertRegex(self.dev("build")[1], r"(?m)^apt-get .* install .* libglm-dev$")

    def test_a_failed_install_stops_it(self):
        self.program("bin/apt-get", "exit 100")
        self.assertNotIn("\ncmake ", self.dev("build", status=2)[1])

    def test_the_demo_opens_a_window_or_prints_a_path(self):
        self.assertIn("lacquer view four_views\n", self.dev("demo", DISPLAY=":0")[1])
        done, calls = self.dev("demo")
        self.assertIn(f"lacquer render four_views -o {done.stdout}", calls)
        self.assertTrue(done.stdout.endswith("/build/demo.png\n"))


if __name__ == "__main__":
    unittest.main()
