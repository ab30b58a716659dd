import os
import pty
import re
import select
import subprocess
import sys
import unittest

from harness import ViewerTest, until
from tool import LACQUER, ROOT


class Console(ViewerTest):
    def test_one_command_gives_its_status(self):
        self.assertIn("no program has a console open", self.lacquer("console", "-c", "help", status=2).stderr)
        viewer = self.view("simple_bloom", "--scene", "teapot", "--size", "64x64")
        self.assertEqual(self.lacquer("console", "--list").stdout, b"view\n")
        self.lacquer("console", "-c", "set simple_bloom.threshold 0.25")
        self.assertEqual(self.lacquer("console", "view", "-c", "get simple_bloom.threshold").stdout, b"0.25\n")
        self.lacquer("console", "-c", "set simple_bloom.threshold soft", status=1)
        self.assertIn("simple_bloom", self.lacquer("console", "-c", "disable simple_blom", status=2).stderr)

        plain = viewer.screenshot()
        for on, off in ("lighting off", "lighting on"), ("showbox true", "showbox false"), \
                       ("disable simple_bloom", "enable simple_bloom"):
            viewer.run(on)
            self.assertTrue((viewer.screenshot() != plain).any(), on)
            viewer.run(off)
            self.assertTrue((viewer.screenshot() == plain).all(), off)

        self.lacquer("console", "-c", "quit")
        self.assertEqual(viewer.process.wait(), 0)
        self.assertEqual(list(self.folder.glob("*/*.sock")), [])

    def test_it_is_off_until_asked_for(self):
        self.lacquer("view", "--input", "grey.png", "--frames", "1")
        self.assertEqual(list(self.folder.glob("lacquer-console*")), [])

    def test_the_manual_runs_and_names_every_command(self):
        manual = (ROOT / "docs/console.md").read_text(encoding="utf-8")
        viewer = self.view("simple_bloom", "--scene", "teapot", "--size", "64x64")
        script = re.findall(r"^view> (.*)", manual, re.MULTILINE)
        result = self.lacquer("console", input=("\ufeff" + "\r\n".join(script)).encode())
        self.assertEqual(result.stderr, "")
        self.assertIn(b"Attach with", result.stdout)
        self.assertTrue((self.folder / "flat.png").exists())
        for name in re.findall(r"^([a-z]+) ", viewer.run("help"), re.MULTILINE):
            self.assertRegex(manual, rf"`{name}[ `]")

    def test_the_manuals_program_serves_its_commands(self):
        game = subprocess.Popen([sys.argv[1]], env=self.environment)
        self.addCleanup(game.kill)
        until(lambda: self.lacquer("console", "--list").stdout == b"game\n", "the console")
        result = self.lacquer("console", input=b"spawn 3\nspawn\nrunning off\n")
        self.assertEqual(result.stdout, b"ready\n3 monsters\n4 monsters\n")
        self.assertEqual(game.wait(), 0)

    def test_a_terminal_has_the_log_completion_and_history(self):
        self.write_effects()
        viewer = self.view("gain.json", "--input", "grey.png")
        viewer.run("get gain.amount")
        terminal, far_end = pty.openpty()
        client = subprocess.Popen([LACQUER, "console"], stdin=far_end, stdout=far_end, stderr=far_end,
                                  env={**self.environment, "TERM": "xterm"})
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, far_end)
        self.addCleanup(client.kill)
        seen = bytearray()

        def expect(text):
            def arrived():
                if select.select([terminal], [], [], 0)[0]:
                    seen.extend(os.read(terminal, 65536))
                return text.encode() in seen
            until(arrived, text)
            del seen[:seen.index(text.encode()) + len(text)]

        expect("Attach with")
        expect("view> ")
        os.write(terminal, b"set gain.a\t0.")
        expect("mount 0.")
        self.write("gain.json", (self.folder / "gain.json").read_text() + "\n")
        expect("Reloaded in")
        expect("view> set gain.amount 0.")
        os.write(terminal, b"5\r")
        expect("view> ")
        os.write(terminal, b"\x1b[A\x1b[A\r")
        expect("\n0.5")
        viewer.run("quit")
        expect("The program has ended")
        self.assertEqual(client.wait(), 0)

    def test_the_window_has_a_console_of_its_own(self):
        viewer = self.view("--input", "grey.png")
        viewer.click("Console")
        viewer.click("command")
        viewer.enter("show\ttrue")
        viewer.expect("showbox", "true")
        self.assertEqual((viewer.run("panels"), viewer.run("paused"), viewer.run("wipe")), ("true", "true", "false"))

    def test_a_client_that_never_reads_holds_up_nothing(self):
        viewer = self.view("--input", "grey.png")
        with viewer.connect() as stalled:
            stalled.sendall(b"follow\n" + b"run help\n" * 2000)
            viewer.run("step 3")
            self.assertEqual((viewer.run("time"), viewer.stat("console clients")), ("0.05", "2"))
        until(lambda: viewer.stat("console clients") == "1", "the client to be let go")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
