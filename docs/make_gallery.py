#!/usr/bin/env python3
"""Writes docs/effects.md and its pictures from the built-in compositors. Needs Pillow."""

import argparse
import json
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

DOCS = Path(__file__).resolve().parent
FRAME = (1280, 720)
SMALL = (480, 270)
COMMON = ["--scene", "showcase", "--time", "2"]


@dataclass
class Shot:
    """How an effect is shown. A close-up is a box of the frame, enlarged, without the effect and with it."""

    name: str
    chain: str = "tonemap {}"
    params: dict = field(default_factory=dict)
    options: str = ""
    close_up: tuple = ()
    camera: dict = field(default_factory=dict)
    enlarges: int = 0  # If set, its input is a finished frame that is this many times smaller.

    def uses(self):
        return self.chain.format(self.name).split()

    def arguments(self):
        settings = [word for key, value in self.params.items() for word in ("--set", f"{self.name}.{key}={value}")]
        return self.uses() + settings + self.options.split()


def on_light(name, **rest):
    return Shot(name, chain="{} tonemap", **rest)


EDGE = (470, 230, 550, 320)
GROUPS = {
    "HDR": [
        on_light("bloom", params={"intensity": 0.4, "dirt": 3}),
        on_light("auto_exposure"),
        Shot("tonemap", chain="{}"),
        on_light("lens_flare", params={"intensity": 0.25}),
        on_light("streaks", params={"intensity": 1.5}),
        on_light("god_rays", camera={"position": [3.3, -0.4, 8.3], "lookAt": [0, 0.4, 0], "fov": 34, "far": 200}),
    ],
    "Colour": [
        on_light("grade", params={"temperature": -0.5, "contrast": 1.2, "exposure": 0.5}),
        Shot("curves", params={"master": "0.05,0.2,0.5,0.85,1", "shadows": "-0.04,0.04,0.08"}),
        Shot("lut"),
        Shot("dither", params={"bits": 3}, close_up=EDGE),
    ],
    "Anti-aliasing": [
        Shot("fxaa", close_up=EDGE),
        Shot("smaa", close_up=EDGE),
        on_light("taa", options="--frames 16", close_up=EDGE),
        Shot("sharpen", params={"amount": 1}, close_up=EDGE),
        Shot("upscale", chain="{}", close_up=EDGE, enlarges=3),
    ],
    "Depth and motion": [
        on_light("ssao", params={"intensity": 2}),
        on_light("depth_of_field", params={"aperture": 0.025, "blades": 6}),
        on_light("motion_blur", options="--frames 2 --fps 1"),
        on_light("reflections", params={"reflectance": 0.4}),
        on_light("fog"),
        on_light("outline"),
    ],
    "Lens": [
        on_light("blur"),
        on_light("radial_blur"),
        on_light("chromatic_aberration", params={"amount": 0.03}),
        on_light("lens_distortion"),
        on_light("vignette"),
        Shot("grain", close_up=EDGE),
    ],
    "Styles": [
        *map(Shot, "grayscale invert posterize emboss edges pixelate halftone crt old_film".split()),
        on_light("trails", options="--frames 12 --fps 12", params={"halfLife": 0.4}),
    ],
    "Stacks": [Shot("cinematic", chain="{}"), Shot("retro")],
}


def render(lacquer, shot):
    with tempfile.TemporaryDirectory() as folder:
        arguments = shot.arguments()
        if shot.camera:
            layout = Path(folder) / "layout.json"
            layout.write_text(json.dumps({"views": [{"camera": shot.camera, "chain": shot.uses()}]}))
            arguments[: len(shot.uses())] = [layout]
        path = Path(folder) / "frame.png"
        source = COMMON
        if shot.enlarges:
            source = ["--input", str(Path(folder) / "small.png")]
            render(lacquer, Shot("tonemap", chain="{}")).reduce(shot.enlarges).save(source[1])
        subprocess.run([lacquer, "render", *arguments, *source, "--size", "%dx%d" % FRAME, "-o", path], check=True)
        return Image.open(path).convert("RGB")


def picture(lacquer, shot):
    frame = render(lacquer, shot)
    if not shot.close_up:
        return frame.resize(SMALL, Image.LANCZOS)
    pair = Image.new("RGB", SMALL)
    half = (SMALL[0] // 2, SMALL[1])
    without = Shot("", chain="" if shot.enlarges else "tonemap", options=shot.options, enlarges=shot.enlarges)
    for side, source in enumerate([render(lacquer, without), frame]):
        pair.paste(source.crop(shot.close_up).resize(half, Image.NEAREST), (side * (half[0] + 2), 0))
    return pair


def as_set(value):
    """A value as --set takes it."""
    if isinstance(value, list):
        return ",".join(map(as_set, value))
    return value if isinstance(value, str) else json.dumps(value)


def section(shot):
    text = (DOCS.parent / "compositors" / f"{shot.name}.json").read_text(encoding="utf-8")
    compositor = json.loads(re.sub(r"(?m)^\s*//.*$", "", text))
    caption = f"`{' '.join(shot.arguments())}`" + (", enlarged: without it, and with it" if shot.close_up else "")
    caption += f", on a frame that is {shot.enlarges} times smaller" if shot.enlarges else ""
    caption += ", with the camera turned to the sun" if shot.camera else ""
    lines = [f"### {shot.name}", "", compositor["description"] + ".", ""]
    lines += [f"![{shot.name}](gallery/{shot.name}.jpg)", "", caption, ""]
    lines += ["| Param | Default | Values | Meaning |", "|---|---|---|---|"]
    for name, param in compositor["params"].items():
        kind = param["type"] + (f"[{param['length']}]" if "length" in param else "")
        values = kind + (f", {param['min']} to {param['max']}" if "min" in param else "")
        values = ", ".join(param.get("values", [values]))
        default = param["default"] if "default" in param else param["values"][0]
        lines.append(f"| `{name}` | `{as_set(default)}` | {values} | {param['description']} |")
    for name, image in compositor.get("images", {}).items():
        lines.append(f"| `{name}` | `{image['file']}` | image | {image['description']} |")
    return lines + [""]


def page():
    lines = [
        "# Effects",
        "",
        "The built-in effects. [The effect library](effect-library.md) gives their order, what they need and promise,",
        f"and the GLSL that they share. Under each picture are its arguments to `lacquer render {' '.join(COMMON)}`.",
        "`docs/make_gallery.py` writes this page and its pictures.",
        "",
        "| Group | Effects |",
        "|---|---|",
    ]
    for group, shots in GROUPS.items():
        lines.append(f"| {group} | " + ", ".join(f"[{shot.name}](#{shot.name})" for shot in shots) + " |")
    lines.append("")
    for group, shots in GROUPS.items():
        lines += [f"## {group}", ""] + [line for shot in shots for line in section(shot)]
    return "\n".join(lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="render only these effects' pictures")
    parser.add_argument("--lacquer", default=DOCS.parent / "build" / "lacquer", help="the tool")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the page is out of date")
    options = parser.parse_args()
    shots = {shot.name: shot for group in GROUPS.values() for shot in group}
    if unknown := set(options.names) - set(shots):
        parser.error("no such effect: " + ", ".join(sorted(unknown)))
    if options.check:
        pictured = all((DOCS / "gallery" / f"{name}.jpg").exists() for name in shots)
        if not pictured or (DOCS / "effects.md").read_text(encoding="utf-8") != page():
            parser.exit(1, "docs/effects.md is out of date; run docs/make_gallery.py\n")
        return
    (DOCS / "gallery").mkdir(exist_ok=True)
    for name in options.names or shots:
        print(name, flush=True)
        picture(options.lacquer, shots[name]).save(DOCS / "gallery" / f"{name}.jpg", quality=85, optimize=True)
    (DOCS / "effects.md").write_bytes(page().encode())


if __name__ == "__main__":
    main()
