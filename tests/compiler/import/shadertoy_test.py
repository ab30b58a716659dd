"""Shadertoy code, as pasted and as exported."""
import json
import unittest

import numpy as np
from importing import HEIGHT, WIDTH, ImportTest, doc_blocks
from tool import noise

BUFFER_A, BUFFER_B, CUBE_A = 257, 258, 41


def image(body, before=""):
    return f"{before}\nvoid mainImage(out vec4 O, vec2 U) {{ {body} }}\n"


def channel(number, kind, id=1, src="", **sampler):
    return {"channel": number, "ctype": kind, "id": id, "src": src,
            "sampler": {"filter": "linear", "wrap": "clamp", "vflip": "true", **sampler}}


def tab(kind, code, *inputs, id=None):
    return {"type": kind, "code": code, "inputs": list(inputs), "outputs": [{"id": id, "channel": 0}] if id else []}


class ToyTest(ImportTest):
    def pasted(self, body, before="", *arguments):
        return self.render(self.write("toy.frag", image(body, before)), *arguments)

    def export(self, *tabs):
        return self.write("toy.json", {"Shader": {"info": {"name": "Toy"}, "renderpass": list(tabs)}})


class PastedCode(ToyTest):
    def test_the_manual_s_example_inverts_the_input_and_is_opaque(self):
        code = next(block for block in doc_blocks("shadertoy.md") if block.startswith("void mainImage"))
        self.picture[..., 3] = 128
        self.write("in.png", self.picture)
        expected = self.inverted()
        expected[..., 3] = 255
        for name, text in [("a.frag", code), ("色 b.GLSL", "\ufeff// void main()\r\n" + code.replace("\n", "\r\n"))]:
            self.assertPixels(self.render(self.write(name, text)), expected)
        self.assertEqual(self.draws("a.frag", "a.frag", "a.frag"), 1)

    def test_time_sizes_and_date(self):
        body = ("O = U.x < 4. ? vec4(iResolution, 0) : U.x < 8. ? vec4(iTime, iFrame, 100. * iTimeDelta, 0)"
                ": U.x < 12. ? vec4(iFrameRate, iChannelResolution[0].xy, 0) : iDate.yzwx; O /= 255.;")
        frame = self.pasted(body, "", "--time", 6.8, "--frames", 3, "--fps", 10)
        self.assertPixels(frame[0, ::4, :3], [[WIDTH, HEIGHT, 1], [7, 2, 10], [10, WIDTH, HEIGHT], [0, 1, 7]])

    def test_the_mouse_is_the_pointer(self):
        body = "O = (vec4(iMouse.xy, iMouse.z + 10. * iMouse.w, 0) + 100.) / 255.;"
        self.assertPixels(self.pasted(body), [100, 100, 100, 255])
        self.assertPixels(self.pasted(body, "", "--pointer", "0.25,0.75"), [104, 106, 164, 255])
        self.assertPixels(self.pasted(body, "", "--pointer", "0.25,0.75", "--frames", 2), [104, 106, 44, 255])
        self.write("suite.json", {"cases": [{"chain": "toy.frag", "input": "in.png", "pointer": [0.5, 0.25]}]})
        self.lacquer("test", "suite.json", "--update")
        self.assertPixels(self.pixels("suite.baselines/toy.png"), [108, 102, 128, 255])
        self.refused(["render", "toy.frag", "--pointer", "320,200", "-o", "a.png"], 2, "fractions")

    def test_variables_start_at_zero_each_time(self):
        before = """float total;
            struct Sum { float parts[2]; };
            void add(out float x, out Sum s) { x += 1.; s.parts[1] += 1.; }"""
        body = """for (int round; round < iFrame + 3; round++) {
                for (float i, step = 1.; i < 4.; i += step) total++;
                Sum sum, other; float list[2], one;
                sum.parts[0]++; list[1]++;
                add(one, other); add(one, other);
                O.gb += vec2(sum.parts[0] + list[1], one + other.parts[1]);
            }
            O.r = total; O /= 255.;"""
        for mode in [], ["--no-optimize"]:
            self.assertPixels(self.pasted(body, before, *mode), [12, 6, 12, 255])

    def test_an_out_parameter_keeps_what_it_had_unless_the_word_has_another_use(self):
        before = "void paint(out vec4 color) { color.g = 1.; }\n"
        self.assertPixels(self.pasted("O.r = 1.; paint(O);", before), [255, 255, 0, 255])
        self.assertPixels(self.pasted("O.r = 1.; paint(O);", before + "#if 0\nout vec4 ported;\n#endif"),
                          [0, 255, 0, 255])

    def test_main_image_may_be_a_macro_or_be_wrapped_by_one(self):
        short = "\n#define mainImage(o, u) u *= 0.; \\\n o.rg += u + late()\nfloat late() { return .2; }"
        wrapped = image("inner(O, U); O.g = O.r;", "void inner(out vec4, vec2);") + image(
            "O.r = .2;", "#define mainImage inner")
        for code in short, wrapped:
            self.assertPixels(self.render(self.write("a.frag", code)), [51, 51, 0, 255])
        self.refused(["check", self.write("a.frag", short.replace("+ late", "+ nope"))], 1, "a.frag:2: ", "'nope'")

    def test_its_own_names_macros_and_uniforms(self):
        before = """uniform float iTime, time; // As ported code has them.
            float resolution = 2., uv = iResolution.y;
            #define color nonsense
            #define main other"""
        frame = self.pasted("O.rgb = vec3(resolution + iGlobalTime, uv, time) / 255.;", before,
                            "--time", 3, "--set", "toy.time_=9")
        self.assertPixels(frame, [5, HEIGHT, 9, 255])

    def test_its_globals_may_hide_built_in_functions(self):
        before = """float half_ = step(0., 1.) * .5;
            struct Ray { float step; };
            float step = 4., mod = 2.;
            vec2 texture(vec2 at) { return at * step; }"""
        body = "Ray ray = Ray(mod); O.rgb = vec3(texture(vec2(half_, 3)), ray.step) / 255.;"
        self.assertPixels(self.pasted(body, before), [2, 12, 2, 255])

    def test_other_channels_are_images_and_may_be_cubes(self):
        self.write("toy.frag", image("O = texture(iChannel1, U / iResolution.xy + 1.);"))
        self.assertIn("toy.frag:2:", self.lacquer("plan", "toy.frag").stderr)
        self.write("other.png", noise(WIDTH, HEIGHT, 1)[..., :3])
        arguments = ["toy.frag", "--set", "toy.iChannel1=other.png"]
        self.assertEqual(self.lacquer("plan", *arguments).stderr, "")
        self.assertPixels(self.render(*arguments), self.pixels("other.png"), 1)

        self.write("green.png", np.full((2, 2, 3), [0, 255, 0], np.uint8))
        frame = self.pasted("O = texture(iChannel2, vec3(0, 0, -1));", "", "--set", "toy.iChannel2_face5=green.png")
        self.assertPixels(frame, [0, 255, 0, 255])

    def test_a_whole_shader_that_has_a_main_image_stays_as_it_is(self):
        main = "out vec4 c; void main() { mainImage(c, vec2(0)); }"
        self.write("main.glsl", main)
        for ending in main, '#include "main.glsl"', f"#if 1\n{main}\n#endif":
            self.assertPixels(self.render(self.write("own.frag", image("O = vec4(1, 0, 0, 0.2);") + ending)),
                              [255, 0, 0, 51])

    def test_errors_name_its_lines(self):
        self.write("lib.glsl", "\n\nfloat f() { return missing; }")
        self.refused(["check", self.write("a.frag", image("O = nope;", "// One\n// Two"))], 1, "a.frag:3: ", "'nope'")
        self.refused(["check", self.write("a.frag", image("", '#include "lib.glsl"'))], 1, "lib.glsl:3: ")

    def test_a_mistyped_main_image_is_pointed_out(self):
        for right, wrong in ("mainImage", "mainimage"), ("vec4", "vec3"), ("vec2 U", "vec2 U, float t"):
            self.refused(["check", self.write("a.frag", image("O.r = iTime;").replace(right, wrong))], 1, "a.frag:2: ",
                         "needs 'void mainImage(out vec4 fragColor, in vec2 fragCoord)'")
        self.refused(["import", "a.frag", "-o", "a.json"], 1, "a.frag:2: ")

    def test_a_slip_in_code_that_reads_a_cube_is_the_only_error(self):
        for gap in "\n", " ":
            code = image(f"O = texture(iChannel1, U.xyx) + texture(iChannel0, U);{gap}O += nope;")
            self.assertRegex(self.lacquer("check", self.write("a.frag", code), status=1).stderr,
                             r"(?m)\A(.*warning.*\n)*a.frag:\d: error: 'nope'.*\n(.*warning.*\n)*\Z")


class Export(ToyTest):
    def counters(self):
        """A adds 1 to B's last frame, and starts at 10. B doubles A. Both are beyond 1 and have no alpha."""
        return [tab("image", image("O = vec4(AT(iChannel0).r, AT(iChannel1).r, iFrame, 0) / 255.;"),
                    channel(0, "buffer", BUFFER_A), channel(1, "buffer", BUFFER_B)),
                tab("common", "#define AT(c) texelFetch(c, ivec2(U), 0)"),
                tab("buffer", image("O.r = iFrame == 0 ? 10. : AT(iChannel2).r + 1.;"),
                    channel(2, "buffer", BUFFER_B), id=BUFFER_A),
                tab("buffer", image("O = 2. * AT(iChannel0);"), channel(0, "buffer", BUFFER_A), id=BUFFER_B)]

    def test_buffers_see_this_frame_of_earlier_ones_and_the_last_of_the_rest(self):
        self.export(*self.counters())
        self.lacquer("import", "toy.json", "-o", "out/toy.json")
        for arguments in ["toy.json"], ["toy.json", "--no-optimize"], ["out/toy.json"]:
            self.assertPixels(self.render(*arguments, "--frames", 3), [43, 86, 2, 255])
        # The effect's first frame is its frame 0, whatever the host's number for it.
        late = self.render("toy.json", "--frames", 9, "--range", 8, "--preroll", 1)
        self.assertPixels(late, [21, 42, 1, 255])

    def test_the_export_button_s_form(self):
        text = json.dumps([{"ver": "0.1", "info": {}, "renderpass": self.counters()}])
        for old, new in ("ctype", "type"), ("src", "filepath"), ("257", '"4dXGR8"'), ("258", '"XsXGR8"'):
            text = text.replace(old, new)
        self.assertPixels(self.render(self.write("toy.json", text), "--frames", 2), [21, 42, 1, 255])

    def test_older_code_has_reserved_words_as_names_and_declares_the_site_s_uniforms(self):
        self.export(tab("common", "uniform vec3 iResolution;\n#define filter(x) x / 255."),
                    tab("image", image("vec3 sample = iResolution; O.rgb = filter(sample);")))
        self.assertPixels(self.render("toy.json"), [WIDTH, HEIGHT, 1, 255])

    def test_a_buffer_s_sampler_settings(self):
        columns = tab("buffer", image("O = vec4(floor(U.x) * 16., 0, 0, 0);"), id=BUFFER_A)
        reads = image("O.rgb = vec3(texture(iChannel0, vec2(1.25 + .75 / 16., 0)).r,"
                      "texture(iChannel1, vec2(.25, 0)).r,"
                      "textureLod(iChannel2, vec2(0), 9.).r) / 255.;")
        self.export(columns, tab("image", reads, channel(0, "buffer", BUFFER_A, filter="nearest", wrap="repeat"),
                                 channel(1, "buffer", BUFFER_A), channel(2, "buffer", BUFFER_A, filter="mipmap")))
        self.assertPixels(self.render("toy.json"), [64, 56, 120, 255])

    def test_a_cube_pass_with_feedback(self):
        own = channel(0, "cubemap", CUBE_A, "/media/previz/cubemap00.png")
        cube = ("void mainCubemap(out vec4 O, vec2 U, vec3 from, vec3 ray) {"
                "O = vec4(ray, textureLod(iChannel0, -ray, 0.).a + 1.); }")
        look = "vec2 p = U / iResolution.xy * vec2(6.28318, 3.14159); vec3 ray = vec3(sin(p.y) * cos(p.x), cos(p.y), " \
               "sin(p.y) * sin(p.x)); vec4 seen = textureLod(iChannel0, ray, 0.); " \
               "O.rg = vec2(distance(seen.xyz, ray) * 10., seen.a / 255.);"
        self.export(tab("image", image(look), own), tab("cubemap", cube, own, id=CUBE_A))
        frame = self.render("toy.json", "--frames", 2)
        self.assertPixels(frame[..., 0], 0, 5)
        self.assertPixels(frame[..., 1], 2)

    def test_missing_media_are_named_and_saved_ones_are_found(self):
        show = image("O = texture(iChannel3, U / iResolution.xy);")
        self.export(tab("image", show, channel(3, "texture", src="/media/a/12ab.png")))
        message = self.lacquer("render", "toy.json", "--size", "4x4", "-o", "a.png").stderr
        self.assertRegex(message, r"toy.json:\d+:\d+: warning: '/media/a/12ab.png' is missing.*'iChannel3'")
        self.assertPixels(self.render("toy.json", "--set", "toy.iChannel3=in.png"), self.picture)
        self.write("12ab.png", self.picture)
        self.assertEqual(self.lacquer("check", "toy.json").stderr, "")
        self.assertPixels(self.render("toy.json"), self.picture)
        self.export(tab("image", show, channel(3, "texture", src="/media/a/12ab.png", vflip="false")))
        self.assertPixels(self.render("toy.json"), self.picture[::-1])

    def test_a_saved_cube_has_the_top_of_its_sides_up(self):
        for face in range(6):
            picture = np.full((4, 4, 3), [40 * face, 0, 0], np.uint8)
            picture[:2, :, 1] = 255
            self.write(f"media/a/c{f'_{face}' if face else ''}.png", picture)
        look = image("int i = int(U.x) % 6; vec3 ray = vec3(0, U.y < 4. ? -.5 : .5, 0); "
                     "ray[i / 2] = i % 2 == 0 ? 1. : -1.; O = textureLod(iChannel0, ray, 0.);")
        self.export(tab("image", look, channel(0, "cubemap", src="/media/a/c.png", vflip="false", filter="mipmap")))
        frame = self.render("toy.json")
        self.assertPixels(frame[0, :6, 0], [0, 40, 80, 120, 160, 200])
        self.assertPixels(frame[[0, -1]][:, [0, 1, 4, 5], 1], [[255], [0]])

    def test_stand_ins(self):
        reads = image("ivec2 p = ivec2(U); O.r = texelFetch(iChannel0, p, 0).r; "
                      "O.g = texelFetch(iChannel0, p + ivec2(37, 17), 0).g; "
                      "O.b = (iChannelResolution[1].z + iChannelResolution[2].y) / 255. + texture(iChannel3, U).r;")
        self.export(tab("image", reads, channel(0, "texture", src="/media/a/f735bee5.png", vflip="false"),
                        channel(1, "volume", src="/media/a/v.bin", filter="mipmap"), channel(2, "keyboard")),
                    tab("sound", "not GLSL"))
        frame = self.render("toy.json")
        self.assertGreater(frame[..., 0].std(), 50)
        self.assertPixels(frame[..., 0], frame[..., 1])
        self.assertPixels(frame[..., 2], 32 + 3)
        self.export(tab("image", image("O = texture(iChannel1, U / iResolution.xy);"), channel(1, "webcam")))
        self.assertPixels(self.render("toy.json"), self.picture)

    def test_errors_name_the_tab_and_its_line(self):
        self.export(tab("image", image("")), tab("buffer", image("O = nope;", "\n"), id=BUFFER_B))
        self.refused(["check", "toy.json"], 1, "toy.json[Buffer B]:3: ")
        self.refused(["check", self.export(tab("image", image("")), tab("common", "\nnope"))], 1, "toy.json[")
        self.export(tab("image", image("")), tab("buffer", "float f;", id=BUFFER_B))
        self.refused(["check", "toy.json"], 1, "toy.json:", "no function 'void mainImage(")
        self.refused(["check", self.export(tab("common", ""))], 1, "one pass of the type 'image'")
        self.refused(["check", self.export(tab("image", "", channel(4, "buffer")))], 1, "from 0 to 3")

    def test_a_compositor_may_use_the_word_renderpass(self):
        self.write("own.json", {"targets": {"renderpass": {}},
                                "steps": [{"copy": "input", "target": "renderpass"}, {"copy": "renderpass"}]})
        self.assertPixels(self.render("own.json"), self.picture)


if __name__ == "__main__":
    unittest.main()
