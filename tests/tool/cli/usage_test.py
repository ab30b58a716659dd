"""Arguments, help, completion, the program cache, and the examples in docs/commands.md."""
import os
import re
import shlex
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from tool import LACQUER, ROOT, ToolTest, noise


class Usage(ToolTest):
    def test_version(self):
        version = re.search(r"project\(lacquer VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
        self.assertEqual(self.lacquer("--version").stdout.decode(), f"lacquer {version}\n")

    def test_every_command_has_examples_and_is_in_the_manual(self):
        commands = re.findall(r"^  ([a-z]+) ", self.lacquer("--help").stdout.decode().split("Examples:")[0], re.M)
        self.assertIn("render", commands)
        for command in commands:
            self.assertRegex(self.lacquer(command, "--help").stdout.decode(), rf"Examples:\n.*lacquer {command}")
            self.assertIn(f"`{command}`", (ROOT / "docs/commands.md").read_text("utf-8"))

    def test_mistakes_are_status_2(self):
        self.assertIn("render", self.lacquer(status=2).stderr)
        for arguments, expected in [
                ("rendr", "did you mean 'render'"), ("plan --no-optimise", "did you mean '--no-optimize'"),
                ("render", "--output"), ("check", "FILE"), ("plan --size", "--size"), ("plan --size 0x5", "'0x5'"),
                ("plan --size 12", "'12'"), ("plan --size 3x4x5", "'3x4x5'"), ("plan --fps 0", "--fps"),
                ("plan --time nan", "--time"), ("plan --time inf", "--time"), ("plan --time 1,5", "'1,5'"),
                ("plan --frames 1.5", "whole"), ("plan --frames 99999999999", "--frames"),
                ("plan --compute nevr", "did you mean 'never'"), ("plan --json --dot", "only one of"),
                ("new a b", "unexpected argument 'b'")]:
            self.refused(arguments.split(), 2, expected)

    def test_a_time_may_be_negative(self):
        self.effect("fx", "vec4(-time / 5.0)", "uniform float time;")
        self.lacquer("render", "--time", "-1", "fx.json", "--size", "1x1", "-o", "out.png")
        self.assertPixels(self.pixels("out.png"), 51)

    def test_a_name_that_lacks_its_extension_is_pointed_out(self):
        self.effect("test", "vec4(1.0)")
        for command in ("plan", "check", "list"):
            self.refused([command, "test"], 2, "did you mean 'test.json'")

    @unittest.skipUnless(sys.platform == "linux", "follows XDG")
    def test_programs_are_cached_where_the_user_says(self):
        command = [LACQUER, "render", self.effect("fx", "vec4(1.0)"), "--size", "2x2", "-o", "out.png"]
        base = {name: value for name, value in os.environ.items() if name not in ("LACQUER_CACHE", "LACQUER_GL")}
        base["XDG_CACHE_HOME"] = str(self.folder / "xdg")
        for chosen, folder in [("", None), ("mine", "mine"), (None, "xdg/lacquer")]:
            self.assertEqual(self.files("xdg/lacquer"), [])
            env = base if chosen is None else {**base, "LACQUER_CACHE": chosen}
            subprocess.run(command, cwd=self.folder, env=env, check=True)
            self.assertTrue(folder is None or self.files(folder))

    def test_commands_that_need_no_gl_use_the_cache_too(self):
        for command in "check", "plan", "list":
            self.lacquer(command, self.effect("fx", "vec4(1.0)"), env={"LACQUER_CACHE": command})
            self.assertTrue(self.files(command))

    def test_the_manuals_examples_run(self):
        self.write("photo.png", noise(32, 18))
        for name in "a.tif", "b.webp":
            self.write("photos/" + name, noise(8, 8))
        for number in range(100, 104):
            self.write(f"shot/{number:04}.png", noise(8, 8))
        blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/commands.md").read_text("utf-8"), re.S)
        lines = [line for line in "".join(blocks).splitlines() if re.match(r"lacquer [^|>]*$", line)]
        self.assertGreater(len(lines), 5)
        for line in lines:
            if ".mp4" in line and not shutil.which("ffmpeg"):
                continue
            arguments = [name for word in shlex.split(line, comments=True)[1:] for name in list(self.folder.glob(word)) or [word]]
            self.lacquer(*arguments, *(["--size", "32x18"] if arguments[0] in ("render", "bench") else []))


class Completion(ToolTest):
    def shell(self, *command):
        env = {**os.environ, "PATH": f"{Path(LACQUER).parent}{os.pathsep}{os.environ['PATH']}", "HOME": str(self.folder)}
        return subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True, check=True).stdout

    def check(self, offers):
        self.write("blue sky.json", "")
        self.assertEqual(offers("ren"), ["render"])
        self.assertEqual(offers("render --no-o"), ["--no-optimize"])
        self.assertEqual(offers("plan --compute n"), ["never"])
        self.assertEqual(offers("render --scene tea"), ["teapot"])
        self.assertEqual(sorted(offers("render bloom blu")), ["blue sky.json", "blur"])

    @unittest.skipUnless(shutil.which("bash"), "needs bash")
    def test_bash(self):
        script = ('source <(lacquer completion bash); COMP_WORDS=(lacquer "$@"); COMP_CWORD=$#; _lacquer; '
                  'printf "%s\\n" "${COMPREPLY[@]}"')
        self.check(lambda line: self.shell("bash", "-c", script, "bash", *line.split()).splitlines())

    @unittest.skipUnless(shutil.which("fish"), "needs fish")
    def test_fish(self):
        script = 'lacquer completion fish | source; complete -C "lacquer $argv[1]"'
        self.check(lambda line: [offer.split("\t")[0] for offer in
                                 self.shell("fish", "--no-config", "-c", script, line).splitlines()])

    @unittest.skipUnless(shutil.which("zsh"), "needs zsh")
    def test_zsh_hands_over_the_commands_own_options(self):
        script = ('compdef() {}; _arguments() { print -rl -- "$@" }; source <(lacquer completion zsh); '
                  'words=(lacquer plan ""); CURRENT=3; _lacquer')
        specs = self.shell("zsh", "-f", "-c", script).splitlines()
        self.assertIn("--dot[As a Graphviz graph]", specs)
        self.assertFalse([spec for spec in specs if spec.startswith("--range")])


if __name__ == "__main__":
    unittest.main()
