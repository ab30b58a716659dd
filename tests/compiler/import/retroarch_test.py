"""RetroArch's presets and shaders. Each picture is worked out from what the preset's keys mean."""
import json
import unittest

import numpy as np
from tool import ToolTest, noise

GAME = noise(4, 3) | np.uint8([0, 0, 0, 255])


def slang(color="texture(Source, uv)", members="", samplers="Source", head="", main=""):
    """A pass that draws `color`. `members` go into the push constants, `p`. `main` is on line 16."""
    declared = " ".join(f"layout(set = 0, binding = {at + 2}) uniform sampler2D {name};"
                        for at, name in enumerate(samplers.split()))
    return f"""#version 450
{head}
layout(push_constant) uniform Push {{ vec4 OutputSize; {members} }} p;
layout(std140, set = 0, binding = 0) uniform UBO {{ mat4 MVP; }} global;
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 texcoord;
void main() {{ gl_Position = global.MVP * Position; texcoord = TexCoord; }}
#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 FragColor;
{declared}
void main() {{
    FragColor = vec4({color});
    {main}
}}
"""


def levels(numbers):
    """For `slang`: draws three numbers as levels from 0 to 255."""
    return f"vec3({numbers}) / 255.0, 1"


class RetroArch(ToolTest):
    def preset(self, *shaders, **keys):
        lines = [f"shaders = {len(shaders)}"]
        lines += [f'shader{at} = "{self.write(f"shaders/{at}.slang", text)}"' for at, text in enumerate(shaders)]
        return self.write("a.slangp", "\n".join(lines + [f'{key} = "{value}"' for key, value in keys.items()]))

    def frames(self, file, size=(4, 3), pictures=(GAME,), options=()):
        data = b"".join(picture.tobytes() for picture in pictures)
        out = self.lacquer("render", file, "--input", "-", "--input-size", "4x3", "--size", "%dx%d" % size, "-o", "-",
                           *options, input=data).stdout
        return np.frombuffer(out, np.uint8).reshape(-1, size[1], size[0], 4)

    def numbers(self, file, **how):
        """What `levels` drew in each frame."""
        return self.frames(file, **how)[:, 0, 0, :3].tolist()

    def test_a_lone_shader_sees_the_picture_at_its_own_size_and_the_screen_is_opaque(self):
        self.write("a.slang", slang("texture(Source, uv).rgb, 0.25"))
        self.assertPixels(self.frames("a.slang", (8, 9))[0], GAME.repeat(3, 0).repeat(2, 1))

    def test_a_shader_pasted_from_a_web_page_has_no_break_spaces(self):
        self.assertPixels(self.frames(self.write("a.slang", slang().replace(" ", "\u00a0")))[0], GAME)

    def test_rows_count_from_the_top_in_every_pass(self):
        first = slang(levels("uv.y * 6.0, gl_FragCoord.y * 2.0, texelFetch(Source, ivec2(1, 0), 0).b * 255.0"))
        rows = [[at, at, GAME[0, 1, 2], 255] for at in (1, 3, 5)]
        for shaders, keys in (([first, slang()], {}), ([first], {"scale_type0": "viewport"})):
            self.assertPixels(self.frames(self.preset(*shaders, **keys))[0, :, 0], rows)

    def test_every_scale_type(self):
        last = slang(levels("p.PassOutputSize0.x + p.WideSize.x, 1.0 / p.WideSize.w, p.SourceSize.x * p.SourceSize.y"),
                     "vec4 PassOutputSize0, WideSize, SourceSize;")
        preset = self.preset(slang(), slang(), slang(), last, scale_type0="source", scale0=2.4, alias1="Wide",
                             scale_type_x1="absolute", scale_x1=100, scale_type_y1="viewport", scale_y1=0.5,
                             scale_type_y2="source", scale_y2=0.4)
        self.assertEqual(self.numbers(preset, size=(7, 9)), [[10 + 100, 5, 100 * 2]])

    def test_a_last_pass_with_a_size_is_stretched(self):
        shader = slang(levels("uv * p.OutputSize.xy * 2.0, p.FinalViewportSize.x"), "vec4 FinalViewportSize;")
        picture = self.frames(self.preset(shader, scale_type0="absolute", scale0=2), (6, 4))[0]
        texels = np.array([[[1, 1, 6], [3, 1, 6]], [[1, 3, 6], [3, 3, 6]]])
        self.assertPixels(picture[..., :3], texels.repeat(2, 0).repeat(3, 1))

    def test_filters_and_wrap_modes(self):
        reds = GAME[0, :, 0].astype(float)
        for keys, x, red in (({}, 1.0 - 0.01, reds[0]), ({"filter_linear0": "true"}, 1.0, reds[:2].mean()),
                             ({}, -1.5, 0), ({"wrap_mode0": "clamp_to_edge"}, -1.5, reds[0]),
                             ({"wrap_mode0": "repeat"}, -1.5, reds[2]),
                             ({"wrap_mode0": "mirrored_repeat"}, -1.5, reds[1])):
            # The keys of the first pass hold for every read of the original.
            last = slang(f"texture(Original, vec2({x} / 4.0, 0.5 / 3.0))", samplers="Original")
            preset = self.preset(slang(), last, **keys)
            self.assertAlmostEqual(self.numbers(preset)[0][0], red, delta=1, msg=keys)

    def test_values_that_cannot_be_read_get_a_warning(self):
        params = "\n".join(f'#pragma parameter {name} "Label" 7 0 10' for name in "ab")
        preset = self.preset(slang(levels("p.a, p.b, 0"), "float a, b;", head=params), filter_linear0="True",
                             scale_type0="source", scale0="abc", a="high", b="2,5")
        message = self.lacquer("check", preset).stderr
        for words in "'True' is neither", "'abc' is no number", ":6: warning: 'high' is no", "'2,5' is read as 2;":
            self.assertIn(words, message)
        self.assertEqual(self.numbers(preset), [[7, 2, 0]])

    def test_formats(self):
        values = "2.0, 0.001, 0.5, 1"
        show = slang("texture(Source, uv).rgb * vec3(0.2, 100, 1), 1")
        sized = {"scale_type0": "source"}
        for head, keys, wanted in (("", {}, [51, 0, 128]), ("#pragma format R16G16_SFLOAT", {}, [102, 25.5, 0]),
                                   ("", {**sized, "float_framebuffer0": "true"}, [102, 25.5, 128]),
                                   ("#pragma format R8_UNORM", {**sized, "srgb_framebuffer0": "true"},
                                    [51, 3 / 12.92 * 100, 128])):
            self.assertPixels(self.frames(self.preset(slang(values, head=head), show, **keys))[0, ..., :3], wanted, 1)
        whole = slang("0", head="#pragma format R32_UINT")
        whole = whole.replace("out vec4", "out uvec4").replace("vec4(0)", "uvec4(70001)")
        show = slang(levels("texture(Source, uv).r - 70000u, 0, 0")).replace("sampler2D", "usampler2D")
        self.assertEqual(self.numbers(self.preset(whole, show)), [[1, 0, 0]])

    def test_mipmaps(self):
        preset = self.preset(slang("uv.x < 0.25"), slang("textureLod(Source, uv, 9.0)"), scale_type0="absolute",
                             scale0=8, mipmap_input1="true")
        self.assertPixels(self.frames(preset)[..., 0], 255 / 4, 1)

    def test_history_and_feedback(self):
        pictures = [np.full_like(GAME, level) for level in (10, 20, 30, 40)]
        total = slang("texture(Source, uv) + texture(SumFeedback, uv)", samplers="Source SumFeedback",
                      head="#pragma name Sum")
        show = slang("texture(Sum, uv).r, texture(PassFeedback0, uv).r, texture(OriginalHistory2, uv).r, 1",
                     samplers="Sum PassFeedback0 OriginalHistory2")
        self.assertEqual(self.numbers(self.preset(total, show), pictures=pictures),
                         [[10, 0, 0], [30, 10, 0], [60, 30, 10], [100, 60, 20]])

    def test_what_a_pass_leaves_undrawn_is_black(self):
        half = slang("1").replace("global.MVP * Position", "global.MVP * (Position * vec4(1, 0.5, 1, 1))")
        for shaders in ([half], [half, slang()]):
            picture = self.frames(self.preset(*shaders, scale_type0="viewport"), (1, 4))[0]
            self.assertEqual(picture[:, 0].tolist(), [[255] * 4] * 2 + [[0, 0, 0, 255]] * 2)

    def test_noise_made_from_a_varying_does_not_depend_on_fusion(self):
        grain = slang("texture(Source, uv).rgb * 0.5 + fract(uv.xyx * 1234567.0) * 0.5, 1")
        preset = self.preset(slang(), grain, slang(), slang(), scale_type0="viewport")
        plain = self.frames(preset, (37, 23), options=["--no-optimize"])
        for options, fused in (([], "a.0 + a.1"), (["--no-specialize"], "a.1 + a.2")):
            self.assertIn(fused, self.lacquer("plan", preset, *options).stdout.decode())
            self.assertPixels(self.frames(preset, (37, 23), options=options), plain, 1)

    def test_frame_count_and_time(self):
        named = slang(levels("p.FrameCount, p.FrameTimeDelta / 1000u, 0"), "uint FrameCount; uint FrameTimeDelta;")
        bare = named.replace("} p;", "};").replace("p.F", "F").replace("} global;", "};").replace("global.", "")
        signed = slang(levels("max(p.FrameCount - 9, -9) + 9, max(-p.FrameTimeDelta, -99999) / -1000, 0"),
                       "int FrameCount, FrameTimeDelta, FrameDirection;")
        for shader in (named, bare, signed):
            got = self.numbers(self.preset(shader, frame_count_mod0=3), pictures=[GAME] * 5, options=["--fps", "25"])
            self.assertEqual(got[1:], [[count, 40, 0] for count in (1, 2, 0, 1)])

    def test_the_front_end_sets_what_it_knows(self):
        preset = self.preset(slang(levels("p.OriginalAspectRotated * 60.0, p.OriginalFPS, 5 + p.FrameDirection"),
                                   "float OriginalAspectRotated, OriginalFPS; int FrameDirection;"))
        self.assertEqual(self.numbers(preset), [[80, 60, 6]])
        sets = ["--set=a.OriginalAspect=2", "--set=a.Rotation=3", "--set=a.OriginalFPS=50", "--set=a.FrameDirection=-1"]
        self.assertEqual(self.numbers(preset, options=sets), [[30, 50, 4]])

    def test_references_override_params_and_pictures(self):
        params = "\n".join(f'#pragma parameter {name} "Label" 1 0 10 0.5' for name in ("width", "frame", "kept"))
        self.write("old.png", GAME[::-1].copy())
        self.write("my art/新.png", GAME)
        sums = "p.width + p.frame, p.kept + p.ArtSize.x + p.FinalViewportSize.x"
        self.preset(slang(f"texture(Art, uv).r, vec2({sums}) / 255.0, 1",
                          "float width, frame, kept; vec4 ArtSize, FinalViewportSize;", "Art", params),
                    textures="Art;Unread", Art="old.png", width=2, frame=3)
        self.write("my art/values.params", "Art = 新.png\nwidth = 50 # Past its maximum.\nframe = 4")
        self.write("mine/b.slangp", '\ufeff#reference "..\\a.slangp"\r\n#reference ":/my art/values.params"\r\n'
                                    'frame="5.0f"\r\nframe = 6\r\nshaders = 9')
        picture = self.frames("mine/b.slangp")[0]
        self.assertPixels(picture[..., 0], GAME[..., 0])
        self.assertPixels(picture[..., 1:3], [55, 9])
        self.assertEqual(self.numbers("mine/b.slangp", options=["--set=b.kept=7"])[0][2], 15)

    def test_includes_count_before_the_preprocessor(self):
        self.write("shaders/in/a.inc", '#if 0\n#include "b.inc"\n#endif\n#pragma include_optional "none.inc"\n')
        self.write("shaders/in/b.inc", '#pragma parameter gain "Gain" 9.0 0.0 10.0\n')
        whole = slang(levels("p.gain, 0, 0"), "float gain;", head='#include "in/a.inc"')
        start, end = whole.index("#pragma stage vertex"), whole.index("layout(location = 0) in vec2 uv")
        self.write("shaders/stages.inc", whole[start:end])
        preset = self.preset(whole[:start] + '#include "stages.inc"\n' + whole[end:])
        self.assertEqual(self.numbers(preset), [[9, 0, 0]])

    def test_an_import_draws_the_same_and_has_groups(self):
        self.write("art.png", GAME)
        self.write("shaders/a.inc", '#pragma parameter TITLE "[ --- Mask --- ]:" 0 0 0.01 0.01\n'
                                    '#pragma parameter help "(1 is strong)" 0 0 0\n'
                                    '#pragma parameter gain " Gain" 0.5 0 1 0.25\n')
        preset = self.preset(slang("texture(Source, uv) * texture(User0, uv.yx) * p.gain", "float gain;",
                                   "Source User0", '#include "a.inc"'), slang(), textures="Art", Art="art.png")
        self.lacquer("import", preset, "-o", "out/fx.json")
        self.assertPixels(self.frames("out/fx.json"), self.frames(preset, options=["--no-optimize"]))
        self.assertEqual(json.loads((self.folder / "out/fx.json").read_text())["params"], {
            "gain": {"type": "float", "default": 0.5, "min": 0, "max": 1, "step": 0.25, "label": "Gain",
                     "group": "Mask", "description": "(1 is strong)"}})

    def test_names_that_mean_nothing_may_stand_in_code_that_never_runs(self):
        shader = slang(members="float spare;", samplers="Source Spare")
        shader += "vec4 idle() { return texture(Spare, uv) * p.spare; }"
        self.assertPixels(self.frames(self.preset(shader))[0], GAME)

    def test_errors_name_the_users_file_and_line(self):
        self.write("shaders/bad.inc", "\n\nfloat f() { return nothing; }")
        self.write("shaders/loop.inc", '#include "loop.inc"')
        for shader, keys, *words in (
                (slang(main="FragColor = oops;"), {}, "shaders/0.slang:16", "'oops'"),
                (slang(head='#include "bad.inc"'), {}, "shaders/bad.inc:3", "'nothing'"),
                (slang(head='#include "none.inc"'), {}, "shaders/0.slang:2", "none.inc"),
                (slang(head='#include "loop.inc"'), {}, "shaders/loop.inc:1", "cycle"),
                (slang(head='#pragma parameter a "A" 1'), {}, "shaders/0.slang:2", "a maximum"),
                (slang(head="#pragma format R8_SFLOAT"), {}, "shaders/0.slang:2", "'R8_SFLOAT'"),
                (slang("p.gian", "float gian;", head='#pragma parameter gain "Gain" 1 0 2'), {}, "shaders/0.slang:3",
                 "'gian'", "#pragma parameter", "did you mean 'gain'?"),
                (slang("p.time", "float time;"), {}, "shaders/0.slang:3", "'time'"),
                (slang("texture(Sorce, uv)", samplers="Sorce"), {}, "shaders/0.slang:13", "did you mean 'Source'?"),
                (slang().replace("main() {\n", "mian() {\n"), {}, "shaders/0.slang: ", "no main()"),
                (slang("texture(PassOutput0, uv)", samplers="PassOutput0"), {}, "shaders/0.slang:13",
                 "'PassFeedback0'"),
                (slang(), {"scale_type0": "huge"}, "a.slangp:3", "'huge'"),
                (slang("texture(Art, uv)", samplers="Art"), {"textures": "Art", "Art": "no.png"},
                 "a.slangp:4", "no.png")):
            with self.subTest(words):
                self.refused(["check", self.preset(shader, **keys)], 1, *words)
        self.refused(["check", self.write("b.slangp", "shaders = 2\nshader0 = shaders/0.slang")], 1,
                     "b.slangp:1", "'shader1'")
        self.refused(["check", self.write("b.slangp", '\n#reference "b.slangp"')], 1, "b.slangp:2", "cycle")
        self.refused(["check", self.write("b.glslp", "shaders = 1")], 1, ".slangp")


if __name__ == "__main__":
    unittest.main()
