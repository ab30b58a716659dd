"""A viewer in a private X server, driven by real clicks and keys and through its console."""

import os
import shlex
import socket
import subprocess
import time

import numpy as np
from PIL import Image, ImageGrab

from display import Display
from tool import LACQUER, ToolTest

PATIENCE_SECONDS = int(os.environ.get("LACQUER_PATIENCE", 60))  # Lower it to see a failure sooner.


def until(condition, what):
    """Waits for the condition, and returns its value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.02)
    return value


def shader(body, declarations=""):
    return (f"#version 330 core\nin vec2 uv;\nout vec4 color;\nuniform sampler2D source;\n{declarations}\n"
            f"void main() {{\n    {body}\n}}\n")


def grey(level):
    return np.full((400, 400, 3), level, np.uint8)


class Viewer:
    def __init__(self, display, folder, environment, arguments):
        self.display, self.folder, self.environment = display, folder, environment
        self.log_path = folder / "viewer.log"
        with self.log_path.open("wb") as log:
            self.process = subprocess.Popen([LACQUER, "view", "--console", *arguments], cwd=folder, env=environment,
                                            stderr=log)
        until(lambda: "Attach with" in self.log() or self.process.poll() is not None, "the console")
        assert self.process.poll() is None, self.log()
        self.socket = self.connect()
        self.replies = self.socket.makefile(encoding="utf-8")

    def connect(self):
        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(PATIENCE_SECONDS)
        connection.connect(f"{self.environment['XDG_RUNTIME_DIR']}/lacquer-console-{os.geteuid()}/view.sock")
        return connection

    def close(self):
        self.replies.close()
        self.socket.close()
        self.process.terminate()
        assert self.process.wait(PATIENCE_SECONDS) == 0, self.log()
        assert "Mesa: User error" not in self.log(), self.log()

    def log(self):
        return self.log_path.read_text(encoding="utf-8")

    def attempt(self, line):
        """The command's status and reply."""
        self.socket.sendall(f"run {line}\n".encode())
        reply = self.replies.readline()
        assert reply.startswith("done "), f"no answer to {line}:\n{self.log()}"
        return int(reply[5]), reply[7:-1].replace("\\n", "\n")

    def run(self, line):
        status, reply = self.attempt(line)
        assert status == 0, f"{line}: {reply}"
        return reply

    def expect(self, line, reply):
        until(lambda: self.attempt(line) == (0, reply), f"'{line}' to give '{reply}'")

    def stat(self, name):
        return dict(line.split(": ", 1) for line in self.run("stats").splitlines())[name]

    def screenshot(self):
        self.run("screenshot shot.png")
        with Image.open(self.folder / "shot.png") as picture:
            return np.asarray(picture.convert("RGBA"))

    def widgets(self, start):
        """The rest of the name of each widget on show whose name starts so."""
        self.socket.sendall(f'complete locate "{start}\n'.encode())
        names = []
        while (reply := self.replies.readline()).startswith("item "):
            names.append(reply[len("item " + start):-1])
        return names

    def shows(self, widget):
        return self.attempt("locate " + shlex.quote(widget))[0] == 0

    def box(self, widget):
        """Left, top, right and bottom, once the widget is on show and has stopped moving."""
        line = "locate " + shlex.quote(widget)
        until(lambda: (first := self.attempt(line))[0] == 0 and first == self.attempt(line) == self.attempt(line), widget)
        return [int(number) for number in self.run(line).split()]

    def point(self, widget, x=0.5, y=0.5):
        left, top, right, bottom = self.box(widget)
        return round(left + (right - left) * x), round(top + (bottom - top) * y)

    def xdotool(self, *arguments):
        return subprocess.run(["xdotool", *map(str, arguments)], env=self.environment, check=True, text=True,
                              stdout=subprocess.PIPE).stdout

    def click(self, widget, x=0.5, y=0.5, button=1):
        self.xdotool("mousemove", *self.point(widget, x, y), "click", button)

    def drag(self, start, end, button=1):
        middle = [(a + b) // 2 for a, b in zip(start, end)]
        self.xdotool("mousemove", *start, "mousedown", button, "mousemove", *middle, "mousemove", *end, "mouseup", button)

    def key(self, *keys):
        self.xdotool("key", *keys)

    def enter(self, text):
        """Types it, and presses Enter."""
        self.xdotool("type", "--delay", 1, text)
        self.key("Return")

    def window(self, box=None):
        """What is on the screen."""
        return np.asarray(ImageGrab.grab(box, xdisplay=self.display.name)).astype(int)

    def expect_colour(self, colour, x=0.5, y=0.9, widget="picture"):
        """Waits until the screen has this colour at that place in the widget."""
        left, top = self.point(widget, x, y)
        until(lambda: np.abs(self.window((left, top, left + 1, top + 1))[0, 0] - colour).max() <= 1, f"the colour {colour}")


class ViewerTest(ToolTest):
    @classmethod
    def setUpClass(cls):
        cls.display = Display()
        cls.addClassCleanup(cls.display.close)

    def setUp(self):
        super().setUp()
        self.environment = {**os.environ, "DISPLAY": self.display.name, "XDG_RUNTIME_DIR": str(self.folder),
                            "MESA_DEBUG": "1", "LACQUER_CACHE": "",
                            "LC_ALL": "C.UTF-8", "XMODIFIERS": "", "WAYLAND_DISPLAY": ""}
        self.write("grey.png", grey(100))

    def write(self, name, content):
        """Saves as many editors do: into another file, which is then renamed."""
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        (self.folder / super().write("swap" + path.suffix, content)).replace(path)

    def lacquer(self, *arguments, **options):
        return super().lacquer(*arguments, env=self.environment, **options)

    def view(self, *arguments):
        viewer = Viewer(self.display, self.folder, self.environment, ["--paused", *arguments])
        self.addCleanup(viewer.close)
        # With no window manager, a window takes its place and the keyboard only when it is told to.
        viewer.id = viewer.xdotool("search", "--sync", "--pid", viewer.process.pid).split()[0]
        viewer.xdotool("windowmove", viewer.id, 0, 0, "windowfocus", viewer.id, "mousemove", 0, 0)
        return viewer

    def write_effects(self):
        """On the grey picture, gain gives 100 * amount, and lift adds 51."""
        self.effect("gain", "vec4(texture(source, uv).rgb * amount, 1.0)", "uniform float amount;",
                    params={"amount": {"type": "float", "default": 1, "min": 0, "max": 2}})
        self.effect("lift", "texture(source, uv) + vec4(0.2, 0.2, 0.2, 0.0)")
