"""mpv's user shaders: each header against a formula, and files that run together."""
import os
import unittest
from unittest import mock

import numpy as np
from importing import HEIGHT, WIDTH, ImportTest, doc_blocks
from tool import noise

LUMA = np.array([0.2126, 0.7152, 0.0722])
HERE = "HOOKED_texOff(0)"
DOUBLE = ("WIDTH HOOKED.w 2 *", "HEIGHT 2 HOOKED.height *")
NEAREST = "texelFetch(HOOKED_raw, ivec2(HOOKED_pos * HOOKED_size), 0)"
# For gathering and compute, which the oldest contexts lack.
newest_gl = mock.patch.dict(os.environ, LACQUER_GL="")


def block(*headers, body=""):
    return "".join(f"//!{header}\n" for header in headers) + body + "\n"


def hook(result, *headers, stage="MAIN", before=""):
    return block(f"HOOK {stage}", "BIND HOOKED", *headers, body=f"{before}\nvec4 hook() {{ return {result}; }}")


def sample(picture, x, y):
    """Bilinear, at columns `x` and rows `y`, where a pixel's centre is a whole number."""
    for axis, places in enumerate((y, x)):
        picture = np.apply_along_axis(lambda line, at: np.interp(at, np.arange(len(line)), line), axis, picture, places)
    return picture


def stretched(picture, width, height):
    centres = [(np.arange(new) + 0.5) * old / new - 0.5 for new, old in zip((height, width), picture.shape)]
    return sample(picture, centres[1], centres[0])


def shifted(picture, x, y):
    """Each pixel takes the one that lies x to its right and y below it."""
    return sample(picture, np.arange(picture.shape[1]) + x, np.arange(picture.shape[0]) + y)


def doubled(picture):
    return picture.repeat(2, 0).repeat(2, 1)


def to_linear(color):
    return np.where(color > 0.04045, ((color + 0.055) / 1.055) ** 2.4, color / 12.92)


def to_srgb(color):
    return np.where(color > 0.0031308, 1.055 * color ** (1 / 2.4) - 0.055, color * 12.92)


class HookTest(ImportTest):
    def setUp(self):
        super().setUp()
        self.rgb = self.picture[..., :3] / 255
        self.luma = (self.rgb @ LUMA)[..., None]

    def shows(self, files, expected, *options):
        """Renders the text, or the list of texts as a chain, at the size of `expected`."""
        names = [self.write(f"{'abcdef'[at]}.glsl", text)
                 for at, text in enumerate([files] if isinstance(files, str) else files)]
        self.showsChain(names, expected, *options)

    def showsChain(self, chain, expected, *options):
        height, width = expected.shape[:2] if np.ndim(expected) == 3 else (HEIGHT, WIDTH)
        frame = self.render(*chain, "--size", f"{width}x{height}", *options)
        self.assertPixels(frame[..., :3], np.clip(expected, 0, 1) * 255, 1.5)


class Passes(HookTest):
    def test_the_manuals_example_runs_in_place_and_imported(self):
        self.write("sharpen.hook", doc_blocks("mpv.md")[1])
        detail = self.luma - (shifted(self.luma, -1, 0) + shifted(self.luma, 1, 0)) / 2
        self.showsChain(["sharpen.hook"], self.rgb + 2 * detail, "--set", "sharpen.amount=2")
        self.showsChain(["sharpen.hook"], self.rgb, "--set", "sharpen.amount=0")
        self.lacquer("import", "sharpen.hook", "-o", "out/fx.json")
        self.lacquer("check", "out/fx.json", "--strict")
        self.showsChain(["out/fx.json"], self.rgb + detail / 2, "--no-optimize")

    @newest_gl
    def test_rows_count_from_the_top_in_every_way_of_reading(self):
        reads = ("vec4(MAIN_texOff(vec2(1, 2)).r, texelFetch(MAINPRESUB_raw, ivec2(gl_FragCoord.xy), 0).g,"
                 "HOOKED_mul * HOOKED_gather(HOOKED_pos + HOOKED_rot * HOOKED_pt / 2, 2).x, 1)")
        expected = np.dstack([shifted(self.rgb, 1, 2)[..., 0], self.rgb[..., 1], shifted(self.rgb, 0, 1)[..., 2]])
        self.shows(hook(reads), expected)

    @newest_gl
    def test_a_gather_at_a_texels_centre_takes_the_same_square_everywhere(self):
        self.write("in.png", picture := noise(120, 70))
        self.shows(hook("vec4(textureGather(HOOKED_raw, HOOKED_pos).y)"), shifted(picture[..., [0, 0, 0]] / 255, 1, 1))

    def test_a_saved_texture_keeps_its_size_and_all_its_channels(self):
        small = hook(HERE + " - 2", "SAVE small", "WIDTH MAIN.w 2 /", "HEIGHT MAIN.h 3 /", "COMPONENTS 1")
        self.shows(small + hook("small_texOff(0) + 2", "BIND small"),
                   stretched(stretched(self.rgb, 8, 3), WIDTH, HEIGHT))

    def test_expressions(self):
        sized = hook("vec4(0)", "SAVE t", "WIDTH 23 OUTPUT.h % 0 ! + 0.1 3 * 0.3 = +",
                     "HEIGHT NATIVE_CROPPED.w 3 - 2 1 < + -2 1 > -")
        self.shows(sized + hook("vec4(t_size, input_size.x + target_size.y, 1) / 50", "BIND t"),
                   np.full((10, 20, 3), [3 + 1 + 1, 13, 16 + 10]) / 50)

    def test_when_decides_the_size_that_later_passes_see(self):
        text = (hook(NEAREST, "WHEN OUTPUT.w MAIN.w / 1.5 >", *DOUBLE) + hook("HOOKED_texOff(vec2(1, 0))"))
        self.shows(text, shifted(doubled(self.rgb), 1, 0))
        self.shows(text, stretched(shifted(self.rgb, 1, 0), 20, 10))
        self.shows(text, stretched(shifted(doubled(self.rgb), 1, 0), 26, 13), "--no-optimize")

    def test_a_pass_is_passed_over_while_its_texture_does_not_exist(self):
        text = (block("PARAM n", "TYPE int", body="0") + hook("vec4(0.25)", "SAVE t", "WHEN n 0 >", "WIDTH 1") +
                hook("vec4(0.75)", "SAVE t", "WHEN n 2 =", "HEIGHT 99999 n 1 - 1 = ! * 1 +") +
                hook("t_texOff(0)", "BIND t"))
        for n, expected in enumerate((self.rgb, 0.25, 0.75)):
            self.shows(text, expected, "--set", f"a.n={n}")

    def test_offsets_add_up_and_are_undone(self):
        moved = hook("HOOKED_texOff(vec2(-1, 2))", "OFFSET 1 -2")
        twice = moved + hook(NEAREST, "OFFSET -0.5 0", *DOUBLE)
        self.shows(twice, shifted(doubled(shifted(self.rgb, -1, 2)), 1.5, -4))
        self.shows(twice + hook("vec4(abs(HOOKED_off) / 10, 0, 1)"), np.full((16, 32, 3), [0.15, 0.4, 0]))
        self.shows(moved + hook(HERE + " / 2", "OFFSET ALIGN"), shifted(shifted(self.rgb, -1, 2), 1, -2) / 2)

    @newest_gl
    def test_compute_blocks_cover_the_result(self):
        body = """shared vec4 held[2][3];
            void hook() {
                ivec2 id = ivec2(gl_GlobalInvocationID), local = ivec2(gl_LocalInvocationID);
                held[local.y][local.x] = HOOKED_tex(2 * HOOKED_map(id));
                barrier();
                for (int at = 0; at < 4; ++at)
                    imageStore(out_image, 2 * id + ivec2(at % 2, at / 2), held[1 - local.y][local.x]);
            }"""
        self.shows(block("HOOK MAIN", "BIND HOOKED", "COMPUTE 6 4 3 2", *DOUBLE, body=body),
                   doubled(self.rgb[np.arange(HEIGHT) ^ 1]))

    def test_params_of_every_type(self):
        text = (block("PARAM width", "TYPE DYNAMIC uint", "MAXIMUM 9", body="3\n// The next one.") +
                block("PARAM taps", "TYPE DEFINE", body="2") + block("PARAM uv", "TYPE CONSTANT float", body="1") +
                block("PARAM mode", "TYPE ENUM int", "DESC What to do", body="DIM\nLIT\nOFF") +
                hook("vec4(width / 10.0, sizes.length() * K, mode == LIT ? uv / 2 : 0, 1)", "WHEN mode OFF = !",
                     before="float sizes[taps];\n#if taps == 2\n#define K 0.1\n#else\n#define K 0.2\n#endif"))
        self.shows(text, [0.3, 0.2, 0])
        self.shows(text, [0.5, 0.8, 0.5], "--set", "a.width=5", "--set", "a.taps=4", "--set", "a.mode=LIT")
        self.shows(text, self.rgb, "--set", "a.mode=OFF")
        self.refused(["render", "a.glsl", "--set", "a.width=10", "-o", "x.png"], 2, "width")

    def test_a_param_is_a_variable_that_other_names_may_hide(self):
        before = "float twice(float radius) { return 2 * radius; }\nfloat sizes[int(radius) + 1];"
        rest = block("PARAM radius", "TYPE CONSTANT float", body="1") + hook(
            f"{HERE} * a * {HERE}.a * twice(radius) * sizes.length() * frame * sample / 8", before=before) + "".join(
            block(f"PARAM {name}", "TYPE float", body="1") for name in ("frame", "sample"))
        files = [block("PARAM a", f"TYPE {kind}", body="1") + rest for kind in ("CONSTANT float", "float")]
        self.shows(files[0], self.rgb * 3 / 4, "--set", "a.radius=2", "--set", "a.a=0.5")
        self.shows(files, self.rgb * 3 / 32, "--set", "b.a=0.5", "--set", "b.frame_=1.5")

    def test_textures(self):
        flat, volume = noise(3, 2, 1), noise(2, 6, 2)[..., :3].reshape(2, 3, 2, 3) / 255
        row = np.array([0.25, 0.75])
        textures = (
            block("TEXTURE flat_", "SIZE 3 2", "FORMAT bgra8", "BORDER REPEAT", body=flat.tobytes().hex("\n", 5)) +
            block("TEXTURE volume", "SIZE 2 3 2", "FORMAT rgb16f", body=volume.astype("<f4").tobytes().hex()) +
            block("TEXTURE row", "SIZE 2", "FORMAT r16hf", "FILTER LINEAR", body=row.astype("<f2").tobytes().hex()))
        reads = ("vec4(flat__tex(gl_FragCoord.xy / vec2(3, 2)).r,"
                 "texelFetch(volume, ivec3(gl_FragCoord.xyx / vec3(1, 1, 2)) % ivec3(2, 3, 2), 0).g,"
                 "texture(row, 0.375).r * row_tex(0.0).a, 1)")
        y, x = np.mgrid[:HEIGHT, :WIDTH]
        self.shows(hook(reads, "BIND flat_", "BIND volume", "BIND row") + textures,
                   np.dstack([flat[y % 2, x % 3, 2] / 255, volume[x // 2 % 2, y % 3, x % 2, 1], 0 * x + 0.375]))

    def test_frame_and_random_change_with_each_frame(self):
        self.write("a.hook", hook("vec4(frame / 255.0, random, 0, 1)"))
        frames = self.lacquer("render", "a.hook", "--input", "-", "--input-size", "1x1", "-o", "-", input=bytes(4 * 40))
        frames = np.frombuffer(frames.stdout, np.uint8).reshape(40, 4)
        self.assertEqual(list(frames[:, 0]), list(range(40)))
        self.assertGreater(len(set(frames[:, 1])), 30)
        self.assertAlmostEqual(frames[:, 1].mean(), 128, delta=35)

    def test_a_shader_may_have_its_own_use_for_common_names(self):
        own = """float uv = 0.5, time = 1.0, resolution = 1.0;
            #define READ(name) name##_texOff(0)
            vec4 linearize(vec4 color) { return color * uv * time * resolution; }
            vec4 fetch() { vec2 uv = vec2(0); vec4 sample = READ(HOOKED); return sample; }"""
        self.shows(hook("linearize(fetch())", before=own), self.rgb / 2)

    def test_a_shader_that_asks_about_half_floats_runs_without_them(self):
        halves = "GL_EXT_shader_explicit_arithmetic_types_float16"
        choice = f"#extension {halves} : enable\n#ifdef {halves}\n#define V f16vec4\n#else\n#define V vec4\n#endif"
        self.shows(hook(f"V({HERE}) * V(0.5)", before=choice), self.rgb / 2)

    def test_a_file_as_windows_saves_it(self):
        text = "\ufeff" + hook("1 - " + HERE, "DESC 反转 \"*/").replace("\n", " \r\n").replace("HOOK ", "HOOK\t")
        self.showsChain([self.write("我的 效果.GLSL", text)], 1 - self.rgb)
        self.refused(["check", self.write("wide.glsl", text.encode("utf-16-le"))], 1, "save it as UTF-8")


class Stages(HookTest):
    def test_they_run_in_their_own_order(self):
        stages = ["RGB", "NATIVE", "MAINPRESUB", "PREKERNEL", "POSTKERNEL", "SCALED", "PREOUTPUT", "OUTPUT"]
        passes = [hook(f"vec4({HERE}.rg, {HERE}.b == {at}.0 / 16 || {at} == 0 ? {at + 1}.0 / 16 : 0, 1)", stage=stage)
                  for at, stage in enumerate(stages)]
        expected = stretched(self.rgb, 24, 12)
        expected[..., 2] = 0.5
        self.shows("".join(reversed(passes)), expected)

    def test_chroma_follows_luma_that_is_enlarged_and_moved(self):
        luma = hook(NEAREST, "OFFSET -1 0", *DOUBLE, stage="LUMA")
        chroma = hook(f"1 - {HERE}", stage="CHROMA") + hook(f"{HERE} / 2 + 0.25", stage="CHROMA_SCALED")
        expected = shifted(doubled(self.luma), -1, 0) - stretched(self.rgb - self.luma, 32, 16) / 2
        self.write("a.glsl", chroma + luma)
        self.assertPixels(self.render("a.glsl", "--size", "32x16")[:, 1:, :3], expected[:, 1:].clip(0, 1) * 255, 1.5)

    def test_native_is_ycbcr_only_beside_planes(self):
        grey = f"vec4({HERE}.r, 0.5, 0.5, 1)"
        self.shows(hook(grey, "WHEN LUMA.w 0 >", stage="NATIVE"), self.luma.repeat(3, 2))
        self.shows(hook(grey, stage="NATIVE"), self.rgb * [1, 0, 0] + [0, 0.5, 0.5])

    def test_a_pass_for_any_kind_of_plane_runs_once(self):
        either = hook(f"1 - {HERE}", "HOOK CHROMA", "HOOK ALPHA", "HOOK RGB", stage="LUMA")
        for text in (either, either + hook(HERE, stage="LUMA")):
            self.shows(text, 1 - self.rgb)
            self.assertPixels(self.pixels("frame.png")[..., 3], 255)

    def test_only_alpha_passes_change_alpha(self):
        self.write("in.png", picture := noise(WIDTH, HEIGHT))
        self.write("a.hook", hook(f"vec4({HERE}.rgb, 7)"))
        self.assertPixels(self.render("a.hook"), picture)
        self.write("a.hook", hook(f"1 - {HERE}", stage="ALPHA"))
        self.assertPixels(self.render("a.hook"), abs(picture - np.array([0, 0, 0, 255])))

    def test_linear_light_and_the_sigmoid(self):
        self.shows(hook(HERE + " / 2", stage="LINEAR"), to_srgb(stretched(to_linear(self.rgb) / 2, 24, 12)))
        low, middle, high = 1 / (1 + np.exp(6.5 * (0.75 - np.array([0, 0.5, 1]))))
        self.shows(hook("vec4(0.5)", stage="SIGMOID"), to_srgb((middle - low) / (high - low)))
        self.shows(hook(HERE, stage="SIGMOID"), self.rgb)
        self.shows(hook(HERE, stage="PREKERNEL"), to_srgb(stretched(to_linear(self.rgb), 12, 6)))

    def test_a_great_shrinking_drops_nothing(self):
        self.shows(hook(HERE), self.rgb.reshape(2, 4, 4, 4, 3).mean((1, 3)))


class SeveralFiles(HookTest):
    LIMIT = hook(HERE, "SAVE limit") + hook(f"min({HERE}, limit_texOff(0))", "BIND limit", stage="PREKERNEL")
    ENLARGE = hook(NEAREST, "SAVE big", "WHEN OUTPUT.w MAIN.w / 1.2 >", *DOUBLE) + hook(
        "big_texOff(0)", "BIND big", "SAVE MAIN", "WIDTH big.w", "HEIGHT big.h", "WHEN OUTPUT.w MAIN.w / 1.2 >")
    REDUCE = hook(HERE, "WHEN OUTPUT.w NATIVE.w / 3 =", "WIDTH OUTPUT.w 2 /", "HEIGHT OUTPUT.h 2 /")

    def test_stages_run_across_files_and_sizes_carry_over(self):
        files = [self.LIMIT, self.ENLARGE, self.REDUCE, self.ENLARGE]
        thrice = np.minimum(doubled(stretched(doubled(self.rgb), 24, 12)), stretched(self.rgb, 48, 24))
        self.shows(files, thrice)
        self.shows(files, np.minimum(doubled(self.rgb), stretched(self.rgb, 32, 16)))
        self.lacquer("import", "a.glsl", "b.glsl", "c.glsl", "d.glsl", "-o", "all.json")
        self.showsChain(["all.json"], thrice)
        # Turning over, the limit and its clamp, two passes for each enlarging, the reducing, and showing.
        self.assertLessEqual(self.draws("all.json", "--size", "48x24"), 9)

    def test_a_file_sees_what_the_one_before_it_saved(self):
        files = [hook(f"1 - {HERE}", "SAVE negative"), hook("negative_texOff(0)", "BIND negative")]
        self.shows(files, 1 - self.rgb)
        self.showsChain(["b.glsl", "a.glsl"], self.rgb)
        self.showsChain(["a.glsl", self.effect("half", "texture(source, uv) * vec4(0.5, 0.5, 0.5, 1)"), "b.glsl"],
                        self.rgb / 2)
        self.assertEqual(self.lacquer("plan", "a.glsl", "b.glsl").stderr, "")
        self.assertIn("b.glsl:3:1: warning: this pass runs only with a file that has the texture 'negative'",
                      self.lacquer("import", "b.glsl", "-o", "b.json").stderr)
        self.write("slip.glsl", files[0] + files[1].replace("negative", "negatve"))
        self.assertIn("did you mean 'negative'?", self.lacquer("check", "slip.glsl").stderr)

    def test_a_file_samples_the_textures_of_the_others(self):
        tables = (block("TEXTURE grey", "FORMAT r8", body="33") +
                  block("TEXTURE solid", "SIZE 1 1 1", "FORMAT r8", body="66"))
        reader = (hook("vec4(texture(grey, vec2(0)).r)", "BIND grey", "SAVE half_way") +
                  hook("half_way_texOff(0) + solid_tex(vec3(0)).r", "BIND solid", "BIND half_way"))
        self.shows([tables, reader], 0.6)
        self.assertEqual(self.lacquer("plan", "b.glsl", "a.glsl").stderr, "")
        self.showsChain(["b.glsl", "a.glsl"], 0.6)
        self.showsChain(["b.glsl"], self.rgb)

    def test_each_file_has_its_own_params_and_textures(self):
        def scaled(kind, texel):
            return (block("PARAM k", f"TYPE {kind}", body="1") + hook(f"{HERE} * k / 8 + t_tex(vec2(0)).r", "BIND t") +
                    block("TEXTURE t", "FORMAT r8", body=texel))
        files = [scaled("DEFINE", "00"), scaled("float", "33"), hook(f"{HERE} * k", before="float k = 0.5;")]
        self.shows(files, (self.rgb * 7 / 8 * 6 / 8 + 0.2) / 2, "--set", "a.k=7", "--set", "b.k=6")
        self.write("white.png", np.full((1, 1, 3), 255, np.uint8))
        self.showsChain(["a.glsl", "b.glsl"], self.rgb / 64 + 1 / 8 + 0.2, "--set", "a.t=white.png")


class Errors(HookTest):
    def test_they_name_the_line(self):
        cases = [
            (hook(HERE) + hook("nonsense"), "8", "nonsense"),
            (hook(HERE, "WITDH 2"), "3", "did you mean 'WIDTH'?"),
            (hook(HERE, "WHEN 1 +"), "3", "needs 2 values"),
            (hook(HERE, "WHEN 1 2"), "3", "leaves 2 values"),
            (hook(HERE, "WHEN MAIN.x"), "3", "'MAIN.x'"),
            (hook(HERE, "WHEN gain"), "3", "no param"),
            (hook(HERE, "WHEN 1" + " 1 =" * 40), "3", "too long"),
            (hook(HERE, "BIND a;b"), "3", "cannot be a name"),
            (hook(HERE, "COMPUTE 0 8"), "3", "from 1 to"),
            (hook(HERE, "OFFSET 1"), "3", "two numbers"),
            (block("HOOK MAIN"), "1", "no function 'vec4 hook()'"),
            (block("HOOK MAIN", body="vec4 hook(vec2 at) { return vec4(1); }"), "1", "no function 'vec4 hook()'"),
            (hook(HERE)[:-2] + "\n" + hook(HERE), "4", "end of file"),
            (hook(HERE) + hook("f()", before="vec4 f();"), "5", "No function definition"),
            (hook(HERE) + block("PARAM p", "TYPE vec2", body="1"), "6", "none of float, int, uint"),
            (hook(HERE) + block("PARAM p", "TYPE int", "MAXIMUM 1", body="2"), "5", "'p'"),
            (hook(HERE) + block("TEXTURE t", "SIZE 9999 9999", "FORMAT r8", body="00"), "8", "has 1 byte"),
            (hook(HERE) + block("TEXTURE t", "FORMAT rg8", body="00\n0g"), "8", "hexadecimal"),
            (hook(HERE) + block("TEXTURE t", "FORMAT r8u", body="00"), "6", "'r8u' is not supported"),
            (hook(HERE) + block("BUFFER b", "VAR float x"), "5", "not supported"),
            (hook(HERE) * 1025, "4097", "at most 1024 blocks"),
        ]
        names = [self.write(f"{at}.hook", text) for at, (text, _, _) in enumerate(cases)]
        messages = self.lacquer("check", *names, status=1).stderr
        for name, (_, line, words) in zip(names, cases):
            found = [each for each in messages.splitlines() if each.startswith(f"{name}:{line}:") and words in each]
            self.assertTrue(found, f"{name}:{line}: {words}, in\n{messages}")

    def test_what_the_device_lacks_is_said_of_the_users_file(self):
        self.write("a.hook", hook("HOOKED_gather(HOOKED_pos, 1)"))
        self.refused(["render", "a.hook", "-o", "x.png"], 1, "a.hook needs more than GLSL", env={"LACQUER_GL": "3.3"})

    def test_only_mpv_shaders_are_imported_together(self):
        files = self.write("a.hook", hook(HERE)), self.write("b.fs", "/*{}*/ void main() { gl_FragColor = vec4(1); }")
        self.refused(["import", *files, "-o", "x.json"], 2, "b.fs", "only mpv shaders")

    def test_a_misspelt_stage_is_pointed_out(self):
        self.write("a.hook", hook(HERE, stage="MIAN"))
        self.assertIn("did you mean 'MAIN'?", self.lacquer("check", "a.hook").stderr)


if __name__ == "__main__":
    unittest.main()
