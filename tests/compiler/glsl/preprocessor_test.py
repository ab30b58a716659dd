"""Macros, conditions and includes: what they give, where their errors point, and their limits."""
import unittest

from shading import GlslTest, shader


def doubling(first, between, times):
    return f"#define A0 {first}\n" + "".join(f"#define A{n + 1} A{n} {between} A{n}\n" for n in range(times))


def condition(expression, before=""):
    return shader(f"{before}\n#if {expression}\n#define V 1.0\n#else\n#define V 2.0\n#endif", "v = V;")


class Preprocessor(GlslTest):
    def test_macros_expand_as_in_c(self):
        self.assertLevels([
            (shader("#define SQUARE(x) ((x) * (x))\n#define N 3.0", "v = SQUARE(SQUARE(N) + 1.0);"), 100),
            (shader("#define FIRST(a, b) a\n#define NONE() 1.0", "v = FIRST(max(2.0, 5.0), 9.0) + NONE\n( );"), 6),
            (shader("#define F (x)\nfloat x = 4.0, G = 3.0;\n#define G(a) a", "v = F + G;"), 7),
            (shader("float a = 1.0, b = 10.0;\n#define a (b + a)\n#define b (a + b)", "v = a;"), 12),
            # The example of C99, 6.10.3.4: this is 2 * 9 * g.
            (shader("float g = 3.0;\n#define f(a) a * g\n#define g(a) f(a)", "v = f(2.0)(9.0);"), 54),
            (shader("#define JOIN(a, b) a ## b\n#define LATE(a, b) JOIN(a, b)\n#define N 2\nfloat xN = 1.0, x2 = 20.0;",
                    "v = JOIN(x, N) + LATE(x, N) + JOIN(, x2) + JOIN(x2, ); v JOIN(+, =) 1.0;"), 62),
            (shader("#define MINUS -\n#define E 1", "v = 5.0-MINUS 1.0 + float(0xE+E) + 1e+1;"), 31),
            (shader("#define N 1.0\n#define N 1.0\n#undef N\n#define N 2.\\\n5 /* a\n */ * 2.0 // b \\\n * 9.0",
                    "v = N;"), 5),
            (shader("#define HERE __LINE__\n#line 40 7", "v = float(HERE);"), 41),
        ])

    def test_conditions(self):
        true = ["1 + 2 * 3 == 7", "10 - 4 - 3 == 3", "-7 / 2 == -3 && -7 % 2 == -1", "0x10 == 020", "-1 < 0",
                "(6 & 3 | 8 ^ 1) == 11",
                "1 << 4 >> 2 == 4", "~0 == -1 && !0", "1 || 1 / 0", "!UNKNOWN", "defined V == 0", "__VERSION__ == 330",
                "GL_core_profile && defined(GL_ARB_texture_gather)", "(1 << 63) / -1 != 0"]
        false = ["0 && 1 / 0", "defined(GL_ES)", "defined GL_compatibility_profile", "2 <= 1", "1 == 2 >= 3",
                 "defined GL_KHR_shader_subgroup_basic"]
        branches = ("#if 0\n#if 1\n#else\n#endif\n#error no\n"
                    "#elif 1\n#define V 3.0\n#elif 1 / 0\n#else\n#error no\n#endif")
        self.assertLevels([(condition(each), 1) for each in true] + [(condition(each), 2) for each in false] + [
            (shader(branches, "v = V;"), 3), (shader("#ifdef GL_ES\n#define V 4.0\n#endif", "v = V;", "300 es"), 4)])

    def test_includes(self):
        self.write("lib/once.glsl",
                   '#pragma once\n#include "once.glsl"\n#include <plus.glsl>\nfloat f() { return 1.0 PLUS; }')
        self.write("lib/plus.glsl", "#define PLUS + 2.0")
        includes = '#include "lib/once.glsl"\n#include "lib\\once.glsl"\n#if 0\n#include "gone"\n#endif'
        self.assertLevels([(shader(includes, "v = f();"), 3)])

    def test_errors_point_at_what_the_author_wrote(self):
        self.write("lib.glsl", "// One.\n/* Two,\nthree. */ float a = \\\n1.0, b = nope;")
        self.assertRefused(shader('#include "lib.glsl"', ""), "lib.glsl:4:", "'nope' is not declared")
        self.write("lib.glsl", "\n" * 20)
        mistakes = [
            ('#include "lib.glsl"\nfloat b = nope;', ":3:"),
            ("#define BAD nope\n\nfloat b = BAD;", ":4:"),
            ("#define F(a) a\nfloat b = F(1.0 +\nnope);", ":4:"),
            ('#line 70 "other.glsl"\nfloat b = nope;', "other.glsl:70:"),
            ("\n#error too dark", ":3:", "too dark"),
            ("#if 1", ":2:", "no #endif"),
            ("#endif", ":2:", "no #if"),
            ("#if 1\n#else\n#else\n#endif", ":4:"),
            ("#if 1 +\n#endif", ":2:"),
            ("#if 1 / 0\n#endif", "zero"),
            ("#if 1.5\n#endif", "whole number"),
            ("#define A 1\n#define A 2", ":3:", "already defined"),
            ("#define F(a, b)\nF(1)", ":3:", "2 arguments"),
            ("#define F(a)\nF(", ":3:", "never closed"),
            ("#define F(a) a ## +\nF(x)", ":3:", "not one token"),
            ("#define GL_MINE", "reserved"),
            ("#version 330", ":2:", "first"),
            ("#defin A", "no directive"),
            ("/* a", ":2:", "never closed"),
            ("float\u00a0a;", ":2:", "no-break space"),
            ("#define HASH #\nHASH define A", ":3:", "line of its own"),
            ('#include "gone.glsl"', ":2:", "cannot find"),
            ('#include "bad.frag"', ":2:", "cycle"),
        ]
        for before, *words in mistakes:
            self.assertRefused(shader(before, ""), *words)
        self.assertRefused(shader("", "", "331"), "bad.frag:1:", "no version")
        self.assertRefused("#version 330\nvoid main() {\n", "bad.frag:2:")
        self.assertRefused("#version 330\n", "no main()")

    def test_the_limits_hold_once_macros_are_expanded(self):
        tokens = "1000000 tokens"
        self.assertLevels([(shader(doubling("1.0", "+", 7), "v = A7;"), 128)])
        self.assertRefused(shader(doubling("gl_FragCoord.x", "+", 12), "v = A12;"), "bad.frag:17:", "1024 operators")
        self.assertRefused(shader(doubling("v += 1.0;", "", 60), "A60"), "bad.frag:65:", tokens)
        self.assertRefused(shader(doubling("", "", 60), "A60"), tokens)
        self.assertRefused(shader(doubling("1", "+", 60) + "#if A60\n#endif", ""), "bad.frag:63:", tokens)
        self.assertRefused(shader(doubling("1", "+", 60) + "#line A60", ""), tokens)
        self.assertRefused(shader("#define TWICE(a) a a", "TWICE(" * 60 + ";" + ")" * 60), tokens)
        self.assertRefused(shader("#define JOIN(a) a##a\n#define TWICE(a) JOIN(a)",
                                  "TWICE(" * 60 + "x" + ")" * 60), "16 MiB")
        self.assertRefused(shader("#define SAME(a) a", "SAME(" * 300 + ")" * 300), "deeper than 256")
        self.assertRefused(condition("(" * 100_000), "1024 operators")
        self.assertRefused(condition(" + ".join(f"GL_{n}" for n in range(100_000))), "more than 256")
        self.write("sum.glsl", "+ gl_FragCoord.x " * 400)
        self.assertRefused(shader("", "v = 1.0\n" + '#include "sum.glsl"\n' * 500 + ";"), "sum.glsl:1:",
                           "1024 operators")

    def test_what_is_never_expanded_does_not_count(self):
        chain = "".join(f"#define B{n + 1} B{n}\n" for n in range(50_000))
        self.assertLevels([(shader(doubling("1", "+", 60) + "#define DROP(a) 1.0\n#if 0\nA60\n#endif",
                                   "v = DROP(A60);"), 1),
                           (shader("#define B0 2.0\n" + chain + "#if 1\n" * 1000 + "#endif\n" * 1000,
                                   "v = B50000;"), 2)])


if __name__ == "__main__":
    unittest.main()
