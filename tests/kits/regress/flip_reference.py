"""FLIP as its papers state it, in doubles and with whole two-dimensional filters. Pictures are linear RGB."""

import numpy as np

TO_XYZ = np.array([[0.4123866, 0.3575915, 0.1804505], [0.2126368, 0.7151830, 0.0721802], [0.0193306, 0.1191972, 0.9503726]])
TO_XYZ /= TO_XYZ.sum(1, keepdims=True)
TO_OPPONENT = np.array([[0, 116, 0], [500, -500, 0], [0, 200, -200]]) @ TO_XYZ


def convolve(plane, kernel):
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(plane, len(kernel) // 2, "edge"), kernel.shape)
    return np.einsum("yxij,ij->yx", windows, kernel)


def grid(radius):
    return np.mgrid[-radius:radius + 1, -radius:radius + 1]


def hunt_lab(rgb):
    t = np.clip(rgb, 0, 1) @ TO_XYZ.T
    x, y, z = np.moveaxis(np.where(t > (6 / 29) ** 3, np.cbrt(t), t / (3 * (6 / 29) ** 2) + 4 / 29), -1, 0)
    lightness = 116 * y - 16
    return lightness, 0.01 * lightness * 500 * (x - y), 0.01 * lightness * 200 * (y - z)


def colour_distance(a, b):
    return (abs(a[0] - b[0]) + np.hypot(a[1] - b[1], a[2] - b[2])) ** 0.7


def seen(rgb, ppd):
    squares = (grid(int(np.ceil(3 * np.sqrt(0.04 / (2 * np.pi**2)) * ppd))) ** 2).sum(0) / ppd**2
    planes = []
    for plane, terms in zip(np.moveaxis(rgb @ TO_OPPONENT.T, -1, 0), ([(1, 0.0047)], [(1, 0.0053)], [(34.1, 0.04), (13.5, 0.025)])):
        kernel = sum(a * np.sqrt(np.pi / b) * np.exp(-np.pi**2 * squares / b) for a, b in terms)
        planes.append(convolve(plane, kernel / kernel.sum()))
    return hunt_lab(np.dstack(planes) @ np.linalg.inv(TO_OPPONENT).T)


def features(rgb, ppd):
    deviation = 0.041 * ppd
    y, x = grid(int(np.ceil(3 * deviation)))
    gaussian = np.exp(-(x * x + y * y) / (2 * deviation**2))
    found = []
    for kernel in (-x * gaussian, (x * x / deviation**2 - 1) * gaussian):
        kernel = kernel / np.where(kernel > 0, kernel[kernel > 0].sum(), -kernel[kernel < 0].sum())
        found.append(np.hypot(convolve(rgb @ TO_XYZ[1], kernel), convolve(rgb @ TO_XYZ[1], kernel.T)))
    return np.array(found)


def ldr(reference, test, ppd=67.0206):
    most = colour_distance(hunt_lab(np.array([0, 1, 0])), hunt_lab(np.array([0, 0, 1])))
    colour = np.interp(colour_distance(seen(reference, ppd), seen(test, ppd)), [0, 0.4 * most, most], [0, 0.95, 1])
    return colour ** (1 - np.sqrt(abs(features(reference, ppd) - features(test, ppd)).max(0) / np.sqrt(2)))


def hdr(reference, test):
    top, bottom = np.array([2.51 * 0.36, 0.03 * 0.6, 0]), np.array([2.43 * 0.36, 0.59 * 0.6, 0.14])
    luminance = reference @ TO_XYZ[1]
    start, stop = np.log2(np.roots(top - 0.85 * bottom).max() / np.array([luminance.max(), np.median(luminance)]))
    gains = 2 ** np.linspace(start, stop, max(2, int(np.ceil(stop - start))))
    return np.max([ldr(*(np.clip(np.polyval(top, each * gain) / np.polyval(bottom, each * gain), 0, 1)
                         for each in (reference, test))) for gain in gains], 0)
