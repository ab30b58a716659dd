import json
import shutil
import unittest

import numpy as np
from importing import HEIGHT, WIDTH, ImportTest, doc_blocks
from tool import noise

IMAGE = {"NAME": "inputImage", "TYPE": "image"}
INVERT = "vec4 c = IMG_THIS_PIXEL(inputImage); gl_FragColor = vec4(1.0 - c.rgb, c.a);"


class Isf(ImportTest):
    def isf(self, main, inputs=(), before="", name="fx.fs", **header):
        text = json.dumps({"ISFVSN": "2", "INPUTS": list(inputs), **header}, indent=1)
        return self.write(name, f"/*{text}*/\n{before}\nvoid main() {{\n{main}\n}}\n")

    def test_the_example_in_the_docs(self):
        self.write("Fade.fs", doc_blocks("isf.md")[1])
        expected = self.picture * 0.75 + np.array([0, 0, 255, 255]) * 0.25
        self.assertPixels(self.render("Fade.fs", "--set", "Fade.amount=0.25", "--set", "Fade.ink=#0000ff"), expected, 1)

    def test_an_import_stands_alone_and_matches_the_original(self):
        stamp = noise(WIDTH, HEIGHT, 5)
        self.write("src/pictures/印章.png", stamp)
        self.isf("gl_FragColor = IMG_PIXEL(stamp, gl_FragCoord.xy);", name="src/fx/效果 1.fs",
                 IMPORTED={"stamp": {"PATH": "..\\pictures\\印章.png"}})
        self.assertPixels(self.render("src/fx/效果 1.fs"), stamp)
        self.lacquer("import", "src/fx/效果 1.fs", "-o", "out/my fx.json")
        shutil.rmtree(self.folder / "src")
        (self.folder / "out").rename(self.folder / "moved")
        self.assertTrue(all(name.startswith("my fx") for name in self.files("moved")))
        self.assertPixels(self.render("moved/my fx.json"), stamp)

    def test_every_kind_of_value(self):
        effect = self.isf(
            "gl_FragColor = vec4(level + at.y, float(menu + sparse) / 255.0, tint.b, on && !hit ? 1.0 : 0.2);",
            [{"NAME": "level", "TYPE": "float", "MIN": 0.1, "MAX": 0.3}, {"NAME": "hit", "TYPE": "event"},
             {"NAME": "at", "TYPE": "point2D", "DEFAULT": [9, 0.2], "MIN": [0, 0], "MAX": [1, 1]},
             {"NAME": "menu", "TYPE": "long", "VALUES": [0, 1, 2], "LABELS": ["Off", "Top Left", "B"], "DEFAULT": 2},
             {"NAME": "sparse", "TYPE": "long", "VALUES": [10, 40], "LABELS": ["a", "b"], "DEFAULT": "40"},
             {"NAME": "tint", "TYPE": "color", "DEFAULT": [0, 0, "0.6", 1]},
             {"NAME": "on", "TYPE": "bool", "DEFAULT": 1.0}])
        self.assertPixels(self.render(effect), [102, 42, 153, 255])
        sets = [word for each in ("menu=Top Left", "sparse=10", "hit=true", "at=0,0") for word in ("--set", "fx." + each)]
        self.assertPixels(self.render(effect, *sets), [51, 11, 153, 51])

    def test_what_files_count_on_in_other_hosts(self):
        effect = self.isf("const float half = pow(0.5, 2.0) * 2.0; float x = -half - TIME;"
                          "gl_FragColor = vec4(at.xy / RENDERSIZE, pow(min(x, 0.0), 2.), -pow(x, 3));",
                          [{"NAME": "at", "TYPE": "point2D", "DEFAULT": [0.2, 1]}])
        self.assertPixels(self.render(effect), [51, 255, 64, 32])

    def test_time_and_size(self):
        effect = self.isf("gl_FragColor = vec4(TIME * 10.0, TIMEDELTA * 100.0 + float(FRAMEINDEX),"
                          " RENDERSIZE.x + DATE.x - 2000.0, 255.0) / 255.0;")
        self.assertPixels(self.render(effect, "--time", 2), [20, 0, WIDTH, 255])
        self.assertPixels(self.render(effect, "--time", 2, "--frames", 3, "--fps", 2), [30, 52, WIDTH, 255])

    def test_frames_are_counted_from_the_first_that_is_drawn(self):
        for number in (1001, 1002, 1003):
            self.write(f"{number}.png", noise(WIDTH, HEIGHT, number))
        self.write("count.vs", "varying float seen; void main() { isf_vertShaderInit(); seen = float(FRAMEINDEX); }")
        count = self.isf("gl_FragColor = vec4(FRAMEINDEX, TIMEDELTA * 100.0, seen, 255) / 255.0;", before="varying float seen;", name="count.fs")
        hold = self.isf("gl_FragColor = FRAMEINDEX == 0 ? IMG_THIS_PIXEL(inputImage) : IMG_THIS_PIXEL(kept);", [IMAGE],
                        PASSES=[{"TARGET": "kept", "PERSISTENT": True}])
        for more in ((), ("--no-optimize",)):
            self.lacquer("render", count, "--input", "%d.png", "--fps", 2, "-o", "count%d.png", *more)
            for index in range(3):
                self.assertPixels(self.pixels(f"count{1001 + index}.png"), [index, 50 if index else 0, index, 255])
            self.lacquer("render", hold, "--input", "%d.png", "-o", "hold%d.png", *more)
            self.assertPixels(self.pixels("hold1003.png"), self.pixels("1001.png"))

    def test_sizes_are_in_the_language_of_ddmathparser(self):
        sizes = {"log(1000)": 3, "log($WIDTH * 100) * 10": 32, "ln(100) * 10": 46, "exp(3)": 20, "mod($WIDTH + 7, 9)": 5,
                 "100 / mod(25, 15)": 10, "2 ** 3 ** 2 / 4": 128, "20 + -2 ** 2": 16, "3 * $n ** 2": 27, "$WIDTH * 2 ** -1": 8,
                 "($n + 1) ** (1 + 1)": 16, "MAX(2, $HEIGHT) ** 2": 64, "$WIDTH + 4 >> 1": 10, "2$n(1 + 1)": 12, "10 * pi": 31,
                 "average(2, 4, 9)": 5, "$n > 2 ? 7 : 9": 7, "20 - 5 - 3 % 2": 14, "$at.y * 1e1": 40, "nthroot(81, 2)": 9}
        inputs = [{"NAME": "n", "TYPE": "float", "DEFAULT": 3}, {"NAME": "at", "TYPE": "point2D", "DEFAULT": [2, 4]}]
        widths = ", ".join(f"IMG_SIZE(b{at}).x" for at in range(10))
        for half in (list(sizes)[:10], list(sizes)[10:]):
            effect = self.isf(f"gl_FragColor = PASSINDEX < 10 ? vec4(0) : vec4(float[]({widths})[int(gl_FragCoord.x) % 10] / 255.0);", inputs,
                              PASSES=[{"TARGET": f"b{at}", "WIDTH": size, "HEIGHT": 1} for at, size in enumerate(half)] + [{}])
            self.assertEqual(dict(zip(half, self.render(effect)[0, :, 0])), {size: sizes[size] for size in half})
        for size, message in (("2 ^ 3", "write **"), ("mod(1)", "2 arguments"), ("random()", "missing"), ("median(1)", "'median'"),
                              ("(" * 9999, "nested deeper"), ("tan(" * 40 + "1" + ")" * 40, "too long")):
            self.refused(["check", self.isf("", PASSES=[{"TARGET": "b", "WIDTH": size}])], 1, message)

    def test_a_last_pass_of_another_size_is_shown_by_one_plain_tap(self):
        # Each pixel lies between the middle two of four texels, one of which is transparent.
        effect = self.isf("gl_FragColor = vec4[](vec4(1), vec4(0.8, 0, 0, 0), vec4(0, 0.4, 0, 0.8), vec4(1))[int(gl_FragCoord.x) % 4];",
                          PASSES=[{"TARGET": "wide", "WIDTH": "$WIDTH * 4"}])
        self.assertPixels(self.render(effect), [102, 51, 0, 102], 1)

    def test_a_transition_and_its_second_picture(self):
        effect = self.isf("gl_FragColor = mix(IMG_THIS_NORM_PIXEL(startImage), IMG_THIS_PIXEL(endImage), progress);",
                          [{"NAME": "startImage", "TYPE": "image"}, {"NAME": "endImage", "TYPE": "image"},
                           {"NAME": "progress", "TYPE": "float", "DEFAULT": 0}])
        self.assertPixels(self.render(effect), self.picture)
        self.assertGreater(self.render(effect, "--set", "fx.progress=1")[..., :3].std(), 30)
        end = noise(WIDTH, HEIGHT, 3)
        self.write("end.png", end)
        self.assertPixels(self.render(effect, "--set", "fx.progress=1", "--set", "fx.endImage=end.png"), end)

    def test_audio_is_silent(self):
        effect = self.isf("gl_FragColor = vec4(IMG_THIS_PIXEL(wave).r, IMG_THIS_PIXEL(bands).r, 0, 1);",
                          [{"NAME": "wave", "TYPE": "audio"}, {"NAME": "bands", "TYPE": "audioFFT"}])
        self.assertPixels(self.render(effect), [127.5, 0, 0, 255], 0.5)

    def test_passes_with_sizes_and_float_buffers(self):
        effect = self.isf("if (PASSINDEX == 0) gl_FragColor = vec4(RENDERSIZE, -7.0, 1.0);"
                          "else gl_FragColor = vec4(IMG_THIS_PIXEL(small).xyz * vec3(1, 1, -1), IMG_SIZE(small).x) / 255.0;",
                          [{"NAME": "parts", "TYPE": "float", "DEFAULT": 3}],
                          PASSES=[{"TARGET": "small", "WIDTH": "floor($WIDTH / $parts)", "HEIGHT": 2, "FLOAT": True}, {}])
        self.assertPixels(self.render(effect), [5, 2, 7, 5])
        self.assertPixels(self.render(effect, "--set", "fx.parts=100"), [1, 2, 7, 1])

    def test_a_persistent_last_pass_is_shown(self):
        count = "gl_FragColor = vec4(IMG_NORM_PIXEL(sum, vv_FragNormCoord).rgb + 10.0 / 255.0, 1.0);"
        self.assertPixels(self.render(self.isf(count, PASSES=[{"TARGET": "sum", "PERSISTENT": 1}]), "--frames", 3), [30, 30, 30, 255])
        version1 = self.isf("if (gl_FragCoord.x < 1.0) discard;" + count, PERSISTENT_BUFFERS=["sum"], PASSES=[{"TARGET": "sum"}])
        frame = self.render(version1, "--frames", 3)
        self.assertPixels(frame[:, 1:], [30, 30, 30, 255])
        self.assertPixels(frame[:, 0], [0, 0, 0, 0])

    def test_a_vertex_shader(self):
        self.write("fx.vs", "varying vec2 texcoord;\nvoid main() { vv_vertShaderInit();\n"
                            "texcoord = vec2(1.0 - isf_FragNormCoord.x * 0.5, isf_FragNormCoord.y);\n"
                            "gl_Position.x = gl_Position.x * 0.5 - 0.5; }")
        frame = self.render(self.isf("gl_FragColor = IMG_NORM_PIXEL(inputImage, texcoord);", [IMAGE], "varying vec2 texcoord;"))
        self.assertPixels(frame[:, :WIDTH // 2], self.picture[:, :WIDTH // 2 - 1:-1], 1)
        self.assertPixels(frame[:, WIDTH // 2:], [0, 0, 0, 0])

    def test_a_cube(self):
        for face in range(6):
            self.write(f"{face}.png", np.array([[[face * 40, 0, 0, 255]] * 20] * 10 + [[[face * 40, 200, 0, 255]] * 20] * 10, np.uint8))
        effect = self.isf("gl_FragColor = textureCube(sky, vec3(0.0, -0.8, 1.0)); gl_FragColor.b = float(textureSize(sky, 0).x) / 255.0;",
                          IMPORTED=[{"NAME": "sky", "TYPE": "cube", "PATH": [f"{face}.png" for face in range(6)]}])
        self.assertPixels(self.render(effect), [160, 200, 20, 255], 1)

    def test_filters_fuse(self):
        chain = [self.isf(INVERT, [IMAGE]), self.isf("gl_FragColor = IMG_PIXEL(inputImage, gl_FragCoord.xy).bgra;", [IMAGE], name="b.fs"),
                 self.isf("gl_FragColor = IMG_NORM_PIXEL(inputImage, gl_FragCoord.xy / RENDERSIZE).bgra;", [IMAGE], name="c.fs")]
        self.assertEqual(self.draws(*chain), 1)
        self.assertPixels(self.render(*chain), self.inverted())

    def test_names_that_lacquer_or_later_glsl_took(self):
        effect = self.isf("vec4 sample = vec4(time, filter, round(uv.x), frame); float case = noise3(resolution.x);"
                          "gl_FragColor = sample * case + vec4(TIME, 0, 0, 0) + vec4(0, 0, 0, _inputImage_imgRect.w / 255.0);",
                          [IMAGE, {"NAME": "time", "TYPE": "float", "DEFAULT": 0.2}, {"NAME": "filter", "TYPE": "float", "DEFAULT": 0.4}],
                          "#version 120\n#define resolution RENDERSIZE\nprecision mediump float;\nvec2 uv = vec2(0.3); uniform float frame;\n"
                          "float round(float x) { return 2.0 * x; }\nfloat noise3(float x) { return x / 16.0; }")
        self.assertPixels(self.render(effect, "--time", 0.2), [102, 102, 153, HEIGHT])
        warnings = self.lacquer("check", effect).stderr
        self.assertIn("'time' becomes the param 'time_'", warnings)
        self.assertIn("'frame' is not among the INPUTS", warnings)

    def test_a_new_name_avoids_those_in_use(self):
        effect = self.isf("gl_FragColor = vec4(time, time_, TIME, 1);",
                          [{"NAME": "time", "TYPE": "float", "DEFAULT": 0.2}, {"NAME": "time_", "TYPE": "float", "DEFAULT": 0.4}])
        self.assertPixels(self.render(effect, "--time", 0.6), [51, 102, 153, 255])

    def test_includes(self):
        self.write("once.glsl", '#pragma once\n#include "once.glsl"\nfloat grey() {\u00a0return 0.2; }')
        skipped = '#if 0\n#include "once.glsl"\n#endif\n'
        effect = self.isf("gl_FragColor = vec4(grey());", before=skipped + '#include "once.glsl"\n' * 2)
        self.assertPixels(self.render(effect), [51] * 4)
        self.refused(["check", self.write("bad.fs", "/*{}*/\n" + skipped + "void main() { nope; }")], 1, "bad.fs:5:")

        self.write("a.glsl", '#include "b.glsl"')
        self.write("b.glsl", '#include "a.glsl"')
        self.refused(["check", self.isf("", before='#include "a.glsl"')], 1, "b.glsl:1:", "a.glsl includes itself")
        for level in range(20):
            self.write(f"{level}.glsl", f'#include "{level + 1}.glsl"\n' * 2)
        self.refused(["check", self.isf("", before='#include "0.glsl"')], 1, "too many")

    def test_an_endless_sum_is_refused(self):
        self.refused(["check", self.isf(f"gl_FragColor = vec4({'u + ' * 100_000}u);", before="uniform float u;")], 1, "split it")

    def test_sloppy_files(self):
        self.write("lib/negate.glsl", "vec3 negate(vec3 c) { return 1.0 - c; }")
        text = ('My filter, by Ren\xe9\n/* a note */\n/**\n{ "credit": "Ren\xe9\n\tand co", // who\n'
                '"INPUTS": [{"name": "inputImage", "type": "Image",},],}\n**/\n#include "lib\\negate.glsl"\n'
                "void main() { gl_FragColor = vec4(negate(IMG_THIS_PIXEL(inputImage).rgb), 1); }")
        for content in (text.encode("latin-1"), b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()):
            self.assertPixels(self.render(self.write("fx.fs", content)), self.inverted())
        self.lacquer("import", "fx.fs", "-o", "fx.json")
        self.assertEqual(self.read("fx.json")["description"], "Credit: Ren\xe9  and co")

    def test_errors_point_into_the_file(self):
        self.write("bad.fs", '/*{\n"PASSES": [{"TARGET": "a"}, {}]\n}*/\nvoid main() {\n  gl_FragColor = vec4(PASSINDEX + nope);\n}\n')
        for command in (["check"], ["render", "-o", "x.png"], ["import", "-o", "x.json"]):
            self.refused([*command, "bad.fs"], 1, "bad.fs:5:", "nope")
        self.assertEqual(self.files(), ["bad.fs", "in.png"])
        self.write("v.vs", "void main() {\nnope();\n}")
        self.refused(["check", self.isf(INVERT, [IMAGE], name="v.fs")], 1, "v.vs:2:")
        for text, *message in (('\n/*{\n "INPUTS": [}\n*/', "bad.fs:3:13:"), ("void main() {}", "no ISF header"),
                               ('/*{"INPUTS": [\n{"NAME": "a; b", "TYPE": "bool"}]}*/', "bad.fs:2:", "not a GLSL name"),
                               ('/*{"PASSES": [{"TARGET": "a", "WIDTH": "$size"}]}*/', "'$size'"),
                               ('/*{"IMPORTED": {"a": {"PATH": "gone.png"}}}*/', "gone.png"),
                               ('/*{"IMPORTED": {"a": {"PATH": "v.vs"}}}*/', "a GLSL shader, not a picture")):
            self.refused(["check", self.write("bad.fs", text)], 1, *message)
        self.refused(["import", "gone.fs", "-o", "x.json"], 2, "gone.fs")
        self.refused(["import", "v.fs", "-o", "v.fs"], 2, ".json")


unittest.main()
