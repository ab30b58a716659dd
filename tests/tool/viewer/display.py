"""A private X server, and the few things that a desktop would do in it."""

import contextlib
import ctypes
import os
import struct
import subprocess
from ctypes import c_ulong, c_void_p

X = ctypes.CDLL("libX11.so.6")
X.XOpenDisplay.restype = c_void_p
X.XDefaultRootWindow.restype = X.XInternAtom.restype = X.XCreateSimpleWindow.restype = c_ulong
SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33
SPARE_KEYCODE = 93
EVENT_HEAD, EVENT_BYTES = "iLiP", 192


def send(x, window, kind, layout, *fields):
    event = struct.pack(EVENT_HEAD + layout, kind, 0, 0, 0, *fields).ljust(EVENT_BYTES, b"\0")
    X.XSendEvent(x, c_ulong(window), 0, 0, event)


class Display:
    def __init__(self, size="1280x760"):
        reader, writer = os.pipe()
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", str(writer), "-screen", "0", size + "x24", "-nolisten", "tcp", "-noreset"],
            pass_fds=[writer], stderr=subprocess.DEVNULL)
        os.close(writer)
        with os.fdopen(reader) as pipe:
            self.name = ":" + pipe.readline().strip()

    def close(self):
        self.server.terminate()
        self.server.wait()

    @contextlib.contextmanager
    def connection(self):
        """Gives the connection, its root window, and a function that names atoms."""
        x = c_void_p(X.XOpenDisplay(self.name.encode()))
        yield x, c_ulong(X.XDefaultRootWindow(x)), lambda name: X.XInternAtom(x, name.encode(), 0)
        X.XCloseDisplay(x)

    def set_dpi(self, dpi):
        text = f"Xft.dpi: {dpi}\n".encode()
        with self.connection() as (x, root, atom):
            X.XChangeProperty(x, root, c_ulong(atom("RESOURCE_MANAGER")), c_ulong(atom("STRING")), 8, 0, text, len(text))

    def give_key(self, letter):
        """Puts the character on the keyboard. xdotool would lend it a key only for a moment, which a busy machine misses."""
        keysym = c_ulong(0x1000000 + ord(letter))
        with self.connection() as (x, _, _):
            X.XChangeKeyboardMapping(x, SPARE_KEYCODE, 1, ctypes.byref(keysym), 1)

    def ask_to_close(self, window):
        """What a window manager does when the close button is clicked."""
        with self.connection() as (x, _, atom):
            send(x, window, CLIENT_MESSAGE, "LLi5l", window, atom("WM_PROTOCOLS"), 32, atom("WM_DELETE_WINDOW"), 0, 0, 0, 0)

    def drop(self, window, path):
        """Drops the file on the window, by the XDND protocol."""
        with self.connection() as (x, root, atom):
            def receive(kind):
                event = ctypes.create_string_buffer(EVENT_BYTES)
                while struct.unpack_from("i", event)[0] != kind:
                    X.XNextEvent(x, event)
                return event

            source = X.XCreateSimpleWindow(x, root, 0, 0, 1, 1, 0, c_ulong(0), c_ulong(0))
            X.XSetSelectionOwner(x, c_ulong(atom("XdndSelection")), c_ulong(source), c_ulong(0))
            send(x, window, CLIENT_MESSAGE, "LLi5l", window, atom("XdndEnter"), 32, source, 5 << 24, atom("text/uri-list"), 0, 0)
            send(x, window, CLIENT_MESSAGE, "LLi5l", window, atom("XdndDrop"), 32, source, 0, 0, 0, 0)
            *_, selection, target, into = struct.unpack_from(EVENT_HEAD + "5L", receive(SELECTION_REQUEST))
            text = (path.as_uri() + "\r\n").encode()
            X.XChangeProperty(x, c_ulong(window), c_ulong(into), c_ulong(target), 8, 0, text, len(text))
            send(x, window, SELECTION_NOTIFY, "5L", window, selection, target, into, 0)
            receive(CLIENT_MESSAGE)  # XdndFinished.
