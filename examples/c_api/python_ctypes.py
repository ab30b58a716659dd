#!/usr/bin/env python3
"""Lacquer from Python, with nothing but ctypes. It needs no display, as EGL makes its context.

It draws colour bars in a callback, runs one effect over them, lists that effect's params, and saves the frame:

    python_ctypes.py FILE.png EFFECT [PARAM=VALUE...]

LACQUER_LIBRARY names the shared library, if the system would not find it.
"""
import os
import sys
import traceback
from ctypes import CDLL, CFUNCTYPE, Structure, byref, sizeof
from ctypes import c_char_p, c_double, c_float, c_int, c_size_t, c_uint, c_void_p
from typing import Any, Callable

WIDTH, HEIGHT = 640, 360
BARS = [(1, 1, 1), (1, 0.5, 0), (0, 0.5, 1), (0.2, 0.2, 0.2)]  # In linear light.

lacquer = CDLL(os.environ.get("LACQUER_LIBRARY", "liblacquer_c.so.0"))
lacquer.lacquer_message.restype = c_char_p
egl = CDLL("libEGL.so.1")
egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = egl.eglGetProcAddress.restype = c_void_p


# Thanks to `struct_size`, a struct need list its fields only as far as the last one that is used.
class Frame(Structure):
    _fields_ = [("struct_size", c_size_t), ("width", c_int), ("height", c_int), ("time_seconds", c_double)]


class TargetDesc(Structure):
    _fields_ = [("struct_size", c_size_t), ("name", c_char_p), ("format", c_char_p),
                ("width", c_int), ("height", c_int)]


class Texture(Structure):
    _fields_ = [("struct_size", c_size_t), ("format", c_char_p), ("id", c_uint),
                ("width", c_int), ("height", c_int), ("space", c_int)]


class CompositorInfo(Structure):
    _fields_ = [("struct_size", c_size_t), ("description", c_char_p), ("param_count", c_size_t)]


class ParamInfo(Structure):
    _fields_ = [("struct_size", c_size_t), ("name", c_char_p), ("description", c_char_p)]


class LacquerError(Exception):
    pass


def call(function: str, *arguments: object) -> None:
    """Calls lacquer_FUNCTION, and turns a failure into an exception."""
    encoded = [each.encode() if isinstance(each, str) else each for each in arguments]
    if lacquer[f"lacquer_{function}"](*encoded) != 0:
        raise LacquerError(lacquer.lacquer_message().decode(errors="replace"))


def get_handle(function: str, *arguments: object) -> c_void_p:
    """For a function whose last argument receives a handle."""
    handle = c_void_p()
    call(function, *arguments, byref(handle))
    return handle


def draw_callback(draw: Callable[[], None]) -> object:
    """A lacquer_draw_callback. An exception cannot pass through C, so it becomes a status."""
    def guarded(_at: int, _user: int) -> int:
        try:
            draw()
            return 0
        except BaseException:
            traceback.print_exc()
            return 1
    return CFUNCTYPE(c_int, c_void_p, c_void_p)(guarded)


def make_context() -> None:
    surfaceless, opengl, major_version, minor_version, end = 0x31DD, 0x30A2, 0x3098, 0x30FB, 0x3038
    display = c_void_p(egl.eglGetPlatformDisplay(surfaceless, None, None))
    egl.eglInitialize(display, None, None)
    egl.eglBindAPI(opengl)
    context = egl.eglCreateContext(display, None, None, (c_int * 5)(major_version, 3, minor_version, 3, end))
    if not context or not egl.eglMakeCurrent(display, None, None, c_void_p(context)):
        sys.exit("EGL gives no OpenGL 3.3 context")


def gl(name: str, *types: Any) -> Any:
    return CFUNCTYPE(None, *types)(egl.eglGetProcAddress(name.encode()))


def draw_bars() -> None:
    scissor_test, color_buffer = 0x0C11, 0x4000
    width = WIDTH // len(BARS)
    gl("glEnable", c_uint)(scissor_test)
    for position, color in enumerate(BARS):
        gl("glScissor", c_int, c_int, c_int, c_int)(position * width, 0, width, HEIGHT)
        gl("glClearColor", c_float, c_float, c_float, c_float)(*color, 1)
        gl("glClear", c_uint)(color_buffer)


def print_params(use: c_void_p) -> None:
    compositor = get_handle("use_compositor", use)
    about = CompositorInfo(sizeof(CompositorInfo))
    call("compositor_describe", compositor, byref(about))
    for position in range(about.param_count):
        param = ParamInfo(sizeof(ParamInfo))
        call("param_describe", get_handle("compositor_param", compositor, c_size_t(position)), byref(param))
        print(f"{param.name.decode()}: {param.description.decode()}")


def save_target(renderer: c_void_p, target: c_void_p, path: str) -> None:
    texture = Texture(sizeof(Texture))
    call("target_texture", target, byref(texture))
    image = get_handle("renderer_read", renderer, byref(texture))
    try:
        call("image_save", image, path)
    finally:
        lacquer.lacquer_image_destroy(image)


def render(path: str, effect: str, settings: list[str]) -> None:
    renderer = get_handle("renderer_create", egl.eglGetProcAddress, None)
    try:
        desc = TargetDesc(sizeof(TargetDesc), width=WIDTH, height=HEIGHT)
        target = get_handle("renderer_add_target", renderer, byref(desc))
        view = get_handle("target_add_view", target, None)
        scene = draw_callback(draw_bars)  # It must be kept for as long as the view may call it.
        call("view_on_draw", view, "scene", scene, None, 0)
        use = get_handle("chain_add", view, effect)
        for setting in settings:
            param, _, value = setting.partition("=")
            call("use_set_text", use, param, value)
        print_params(use)
        call("renderer_render_frame", renderer, byref(Frame(sizeof(Frame))))
        save_target(renderer, target, path)
    finally:
        lacquer.lacquer_renderer_destroy(renderer)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit("usage: python_ctypes.py FILE.png EFFECT [PARAM=VALUE...]")
    make_context()
    try:
        render(sys.argv[1], sys.argv[2], sys.argv[3:])
    except LacquerError as error:
        sys.exit(str(error))
