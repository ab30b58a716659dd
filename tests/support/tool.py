"""For tests that run the lacquer command, which the variable LACQUER names."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
LACQUER = str(Path(os.environ.get("LACQUER", ROOT / "build/lacquer")).resolve())


def noise(width, height, seed=0):
    """RGBA bytes, top row first."""
    return np.random.default_rng(seed).integers(0, 256, (height, width, 4), np.uint8)


class ToolTest(unittest.TestCase):
    """Runs each test in a new, empty folder. Paths are relative to it."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def lacquer(self, *arguments, status=0, env=None, **options):
        """Checks the exit status. The result's `stdout` is bytes, and its `stderr` text."""
        options.setdefault("stdout", subprocess.PIPE)
        done = subprocess.run([LACQUER, *map(str, arguments)], cwd=self.folder, stderr=subprocess.PIPE,
                              env={**os.environ, **(env or {})}, timeout=300, **options)
        done.stderr = done.stderr.decode(errors="replace")
        self.assertEqual(done.returncode, status, f"{arguments}: {done.stderr}")
        return done

    def refused(self, arguments, status, *texts, **options):
        """The command ends with that status, and its message holds each text."""
        message = self.lacquer(*arguments, status=status, **options).stderr
        for text in ("error: ", *texts):
            self.assertIn(text, message)

    def write(self, name, content):
        """Text, bytes, a dict as JSON, or an array as a picture. Gives the name."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, np.ndarray):
            Image.fromarray(content).save(path)
        else:
            content = json.dumps(content, indent=1) if isinstance(content, dict) else content
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def effect(self, name, color, declarations="", step=None, **keys):
        """Writes NAME.json, in sRGB, with one step that draws the GLSL expression `color`."""
        self.write(f"{name}.frag", f"#version 330 core\nuniform sampler2D source;\n{declarations}\n"
                                   f"in vec2 uv;\nout vec4 color;\nvoid main() {{ color = {color}; }}\n")
        steps = [{"shader": f"{Path(name).name}.frag", **(step or {})}]
        return self.write(f"{name}.json", {"space": "srgb", "steps": steps, **keys})

    def pixels(self, name):
        with Image.open(self.folder / name) as image:
            return np.asarray(image.convert("RGBA"))

    def files(self, folder="."):
        top = self.folder / folder
        return sorted(path.relative_to(top).as_posix() for path in top.rglob("*") if path.is_file())

    def contents(self):
        """Every file's name, and its bytes."""
        return {name: (self.folder / name).read_bytes() for name in self.files()}

    def assertPixels(self, got, expected, tolerance=0):
        """`expected` is a picture, or one colour."""
        if np.ndim(expected) == 3:
            self.assertEqual(got.shape, np.shape(expected))
        self.assertLessEqual(np.abs(got.astype(float) - expected).max(), tolerance)
