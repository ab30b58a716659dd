"""Holds the shared library, which is the argument, against every function that its headers declare."""
import ctypes
import os
import re
import subprocess
import sys
import threading
import unittest
from ctypes import byref, c_double, c_float, c_size_t, c_void_p

from tool import ROOT, ToolTest

LIBRARY = os.path.abspath(sys.argv[1])
HEADERS = "".join(path.read_text() for path in ROOT.glob("src/kits/c/include/lacquer/c/*.h"))
# Each function's name, to its result's type and its arguments as (type, name).
FUNCTIONS = {name: (result, re.findall(r"\s*([^,]+) (\w+)(?:,|$)", arguments))
             for result, name, arguments in re.findall(r"^LACQUER_API (.+?) (\w+)\(([^)]*)\);", HEADERS, re.MULTILINE)}
SIZED_STRUCTS = re.findall(r"typedef struct (\w+) {\n +size_t struct_size;", HEADERS)
# The pointers that may be null, by the headers' comments. So may every `user`, and every callback.
OPTIONAL = {
    "renderer_create": ["desc"], "renderer_reload": ["changed"], "renderer_set_texture": ["texture"],
    "target_add_view": ["settings"], "view_set_camera": ["name"], "chain_add": ["use"], "chain_insert": ["name", "use"],
    "use_restart": ["at_seconds"], "compare": ["tolerance", "comparison"],
    "checker_check_image": ["tolerance", "result"], "checker_check_run": ["tolerance", "result"],
}

lacquer = ctypes.CDLL(LIBRARY)
lacquer.lacquer_message.restype = ctypes.c_char_p


def sized(*fields):
    """A struct that has its size and then these, each of which fills eight bytes."""
    layout = [(f"field{at}", type(field)) for at, field in enumerate([c_size_t(), *fields])]
    struct = type("Struct", (ctypes.Structure,), {"_fields_": layout})
    return ctypes.pointer(struct(ctypes.sizeof(struct), *fields))


class Surface(ToolTest):
    def make(self, function, *arguments):
        handle = c_void_p()
        self.assertEqual(lacquer[f"lacquer_{function}"](*arguments, byref(handle)), 0, lacquer.lacquer_message())
        return handle

    def sound_arguments(self):
        """A sound value for each type of pointer that needs more than zeros. There is no GL."""
        renderer = self.make("renderer_create", None, None)
        self.addCleanup(lacquer.lacquer_renderer_destroy, renderer)
        target = self.make("renderer_screen", renderer)
        view = self.make("target_add_view", target, None)
        use = self.make("chain_add", view, b"tonemap")
        compositor = self.make("use_compositor", use)
        text, null = ctypes.c_char_p, c_void_p()
        pixels = sized(null, text(b"rgba"), c_size_t(4), (ctypes.c_int * 2)(1, 1))
        checker_desc = sized(text(bytes(self.folder)))
        draw_frame = ctypes.CFUNCTYPE(ctypes.c_int)(lambda: 0)
        return {
            "lacquer_renderer*": renderer, "lacquer_target*": target, "lacquer_view*": view, "lacquer_use*": use,
            "const lacquer_compositor*": compositor,
            "const lacquer_param*": self.make("compositor_param", compositor, c_size_t(0)),
            "const lacquer_pixels*": pixels, "const lacquer_image*": self.make("image_create", pixels),
            "const lacquer_checker_desc*": checker_desc, "lacquer_checker*": self.make("checker_create", checker_desc),
            "const lacquer_camera*": sized(null, null, (c_float * 2)(1, 1)),
            "const lacquer_run*": sized(renderer, c_size_t(1), draw_frame, target),
            "const char*": b"tonemap", "const char* const*": byref(text(b"tonemap")),
            # These two exist only in a frame, so their functions must look at every other argument first.
            "const lacquer_draw*": None, "lacquer_step*": None,
        }

    def argument(self, sound, kind):
        if kind in sound:
            return sound[kind]
        if kind.removeprefix("const ").removesuffix("*") in SIZED_STRUCTS:
            return sized(c_size_t())
        if kind.endswith("*"):
            return (c_double * 16)()
        return {"size_t": c_size_t(1), "double": c_double(), "float": c_float(), "int": 0, "unsigned": 0}.get(kind)

    def test_it_exports_what_the_headers_declare_and_nothing_else(self):
        listing = subprocess.run(["nm", "--dynamic", "--defined-only", LIBRARY], text=True, capture_output=True).stdout
        self.assertEqual(sorted(line.split()[-1] for line in listing.splitlines()), sorted(FUNCTIONS))
        self.assertGreater(len(FUNCTIONS), 70)
        self.assertEqual([name for name in FUNCTIONS if not name.startswith("lacquer_")], [])

    def test_each_null_pointer_is_refused_by_name(self):
        sound, tried = self.sound_arguments(), 0
        for function, (result, arguments) in FUNCTIONS.items():
            optional = ["user", *OPTIONAL.get(function.removeprefix("lacquer_"), [])]
            for kind, name in arguments:
                if result == "lacquer_status" and kind.endswith("*") and name not in optional:
                    with self.subTest(function, null=name):
                        values = [None if other == name else self.argument(sound, its) for its, other in arguments]
                        self.assertEqual(lacquer[function](*values), 2)
                        self.assertEqual(lacquer.lacquer_message().decode(), f"error: {function}: '{name}' is NULL")
                        tried += 1
        self.assertGreater(tried, 130)

    def test_destroying_null_does_nothing(self):
        destroyers = [name for name, (result, _) in FUNCTIONS.items() if result == "void"]
        self.assertGreaterEqual(len(destroyers), 3)
        before = lacquer.lacquer_message()
        for name in destroyers:
            lacquer[name](None)
        self.assertEqual(lacquer.lacquer_message(), before)

    def test_each_thread_has_its_own_message(self):
        lacquer.lacquer_view_prepare(None)
        seen = []

        def fail_elsewhere():
            seen.append(lacquer.lacquer_message())
            lacquer.lacquer_target_render(None)
        thread = threading.Thread(target=fail_elsewhere)
        thread.start()
        thread.join()
        self.assertEqual(seen, [b""])
        self.assertIn(b"lacquer_view_prepare", lacquer.lacquer_message())


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
