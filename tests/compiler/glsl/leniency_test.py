"""GLSL that Mesa's compiler takes and glslang does not."""
import unittest

from shading import GlslTest, shader

ES = "300 es"
PRECISION = "precision highp float;"
TAKEN = [
    (shader(";; float f() { return 3.0; }; ; struct S { float a; };; struct T { float b; } t; float g = 4.0;;",
            "v = f() + g;"), 7),
    (shader("#define F(name) float name() { return 5.0; }\nF(a);\nF(b);", "v = a() + b(); for (;;) break;"), 10),
    (shader("float a[] = float[](1.0, 2.0); float b[2] = float[2](3.0, 4.0);;", "v = a[1] + b[1];") + ";", 6),
    (shader("layout(shared) uniform Unused { float u; };",
            "float shared = 2.0, Qhared = 5.0; v = shared * Qhared;"), 10),
    (shader("struct shared { float x; };", "shared s = shared(9.0); v = s.x;", "410"), 9),
    (shader(PRECISION + "float shared(float x) { return x; };", "v = shared(8.0);", ES), 8),
    (shader("float nonprivate = 1.0, subgroupcoherent = 2.0, pervertexNV = 4.0;",
            "v = nonprivate + subgroupcoherent + pervertexNV;", "450"), 7),
    (shader("", "float samplerCubeArray = 11.0; v = samplerCubeArray;"), 11),
    (shader("struct Ray { float length; vec2 to[3]; };",
            "Ray r; r.length = length(vec2(3, 4)); v = r.length * float(r.to.length());"), 15),
    (shader("const mat2 back = inverse(mat2(0.25)), forth = mat2(3.0); const mat2 both = transpose(back) * forth;"
            "const float scaled[2] = float[](both[0][0], determinant(forth));"
            "const int n = scaled.length(); float copy[n];",
            "const float k = scaled[0]; copy = scaled; v = k + copy[1];"), 21),
    (shader(PRECISION + "const float two = uintBitsToFloat(0x40000000u);",
            "const float k = two * cosh(0.0); v = k;", ES), 2),
    (shader("float f(const float x) { return tanh(x); } const int n = 2;",
            "float a[n]; v = f(0.0) + float(a.length());"), 2),
    (shader("",
            "v = 1.0; switch (int(gl_FragCoord.y)) { case 0: v = 12.0; case 1: ; } switch (1) { default: {} }"), 12),
    (shader("#pragma debug\n#pragma optimize\n#pragma note it's \"odd\n\f", "v = 13.0;"), 13),
    (shader("#if 0\nit's \"prose\", é, 1.2.3 09 $\n#nonsense\n#endif\n#define UNUSED it's @", "v = 14.0;"), 14),
    (shader("#define HAS defined(HAS)\n#if HAS && 1u && 4294967296 > 1\n#define V 15.0\n#endif", "v = V;"), 15),
    (shader("#define JOIN(a, b) a##b\n#define SAME(a) a", "SAME() v = float(JOIN(1, 6));"), 16),
    ("// A licence.\n\n" + shader(PRECISION, "v = 17.0;", ES), 17),
    ("/*\n#version 100\n*/\n" + shader("", "v = 18.0;", "/**/ 330"), 18),
    (shader("#extension GL_ARB_arrays_of_arrays : require",
            "float a[2][3], buffer = 19.0, sample = 0.0; a[1][2] = buffer + sample; v = a[1][2];"), 19),
    (shader("#extension GL_ARB_gpu_shader5 : enable",
            "uint n = 7; v = fma(float(bitCount(n)), 6.0, float(__VERSION__ - 328));"), 20),
    (shader("#extension GL_ARB_shading_language_include : require", "v = 21.0;"), 21),
    ("#version 100\nvoid main() { gl_FragColor = vec4(22.0 / 255.0); }", 22),
]


class Leniency(GlslTest):
    def test_each_is_taken_and_keeps_its_meaning(self):
        self.assertLevels(TAKEN)

    def test_uniforms_keep_the_names_that_glslang_cannot_have(self):
        effect = self.effect("fx", "vec4(shared, ray.length, 0, 1)",
                             "uniform float shared; struct Ray { float length; }; uniform Ray ray;",
                             {"uniforms": {"shared": 0.2, "ray.length": 0.4}})
        self.lacquer("render", effect, "--size", "1x1", "-o", "out.png")
        self.assertPixels(self.pixels("out.png"), [51, 102, 0, 255])

    def test_shared_is_a_keyword_where_glsl_says_so(self):
        self.write("a.comp", "#version 430\nlayout(local_size_x = 1) in; shared float s;"
                             "layout(rgba16f) uniform image2D o;\n"
                             "void main() { s = 1.0; imageStore(o, ivec2(0), vec4(s)); };")
        self.lacquer("check", self.write("fx.json", {"steps": [{"compute": "a.comp"}]}))
        self.assertRefused(shader("float shared;", "", "430"), "bad.frag:2:")

    def test_mistakes_are_still_found_and_named_as_written(self):
        self.assertRefused(shader("void f() {};\nfloat g() { return shared; }", ""), "bad.frag:3:",
                           "'shared' is not declared")
        self.assertRefused(shader("struct S { float a; }\nfloat b;", ""), "bad.frag:3:")
        self.assertRefused(shader("const float k = 1.0;", "k = 2.0;"), "bad.frag:4:")
        self.assertRefused(shader("", "v = fma(1.0, 2.0, 3.0);"), "bad.frag:4:", "fma")
        self.assertRefused(shader("#extension GL_ARB_no_such_thing : require", ""), "bad.frag:2:",
                           "GL_ARB_no_such_thing")


if __name__ == "__main__":
    unittest.main()
