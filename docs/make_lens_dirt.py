#!/usr/bin/env python3
"""Writes assets/lens_dirt.png, the default dirt of bloom: drops and dust, far out of focus. Needs numpy and Pillow."""

from pathlib import Path

import numpy as np
from PIL import Image  # type: ignore[import]  # Debian's Pillow has no types.

WIDTH, HEIGHT = 480, 270
# How many spots, their radius in pixels, and their brightness.
KINDS = [(30, 22, 0.1), (90, 10, 0.2), (160, 4, 0.35), (140, 1.5, 0.6)]


def main() -> None:
    random = np.random.default_rng(7)
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    light = np.zeros((HEIGHT, WIDTH))
    for count, size, brightness in KINDS:
        for across, down, larger, brighter in random.random((count, 4)):
            radius = size * (0.6 + 0.8 * larger)
            away = np.hypot(x - across * WIDTH, y - down * HEIGHT)
            disc = np.clip((radius - away) / (1 + 0.15 * radius) + 0.5, 0, 1)
            light += brightness * (0.2 + brighter**2) * disc * (0.7 + 0.3 * (away / radius) ** 2)
    levels = np.round(255 * np.minimum(0.01 + light, 1) ** (1 / 2.2)).astype(np.uint8)
    Image.fromarray(levels).save(Path(__file__).resolve().parents[1] / "assets/lens_dirt.png", optimize=True)


if __name__ == "__main__":
    main()
