import unittest

import numpy as np
from importing import HEIGHT, WIDTH, ImportTest, doc_blocks
from picture_files import dds
from tool import noise

QUAD = """attribute vec4 vertex; attribute vec2 uv0; uniform mat4 transform; varying vec2 at;
void main() { gl_Position = transform * vertex; at = uv0; }"""
PROGRAMS = """
vertex_program QuadCg cg { source quad.cg }
vertex_program QuadGl glsl { source quad.vert
  default_params { param_named_auto transform worldviewproj_matrix } }
vertex_program Quad unified { delegate QuadCg
  delegate QuadGl }
"""
SCENE = "texture scene target_width target_height PF_BYTE_RGBA\ntarget scene { input previous }\n"
INVERT = "vec4(1.0 - texture2D(scene, at).rgb, 1.0)"


def quad(material, *inputs):
    lines = "".join(f"\ninput {unit} {name}" for unit, name in enumerate(inputs))
    return f"pass render_quad {{ material {material}{lines} }}\n"


class Ogre(ImportTest):
    def setUp(self):
        super().setUp()
        self.write("media/programs/quad.vert", QUAD)
        self.write("media/quad.program", PROGRAMS)

    def material(self, name, color, declarations="", params="", state="texture_unit {}", vertex="Quad"):
        self.write(f"media/programs/{name}.frag", f"uniform sampler2D scene; varying vec2 at;\n{declarations}\n"
                                                  f"void main() {{ gl_FragColor = {color}; }}\n")
        self.write(f"media/{name}.material", f"""fragment_program {name} glsl glsles {{ source {name}.frag }}
            material {name} {{ technique {{ pass {{
                {f"vertex_program_ref {vertex} {{}}" if vertex else ""}
                fragment_program_ref {name} {{ {params} }}
                {state}
            }} }} }}""")

    def command(self, technique, name="fx"):
        self.write(f"scripts/{name}.compositor", f"compositor {name} {{ technique {{\n{technique}\n}} }}")
        return ["import", f"scripts/{name}.compositor", "--search", "media", "-o", f"out/{name}.json"]

    def imported(self, technique, name="fx"):
        self.warnings = self.lacquer(*self.command(technique, name)).stderr
        return f"out/{name}.json"

    def filter(self, name, *arguments, **options):
        self.material(name, *arguments, **options)
        return self.imported(SCENE + f"target_output {{ {quad(name, 'scene')} }}", name)

    def test_the_example_in_the_docs(self):
        _, script, shader = doc_blocks("ogre-import.md")[:3]
        self.write("dim.frag", shader)
        self.assertEqual(self.lacquer("import", self.write("dim.compositor", script), "-o", "dim.json").stderr, "")
        self.assertPixels(self.render("dim.json", "--set", "dim.level=0.2"), self.picture * [0.2, 0.2, 0.2, 1], 1)

    def test_coordinates_start_at_the_top_left(self):
        frame = self.render(self.filter("a", "vec4(at, gl_FragCoord.y / 8.0, dFdy(at.y) * 8.0)"))
        y, x = (np.mgrid[:HEIGHT, :WIDTH] + 0.5) / [[[HEIGHT]], [[WIDTH]]]
        self.assertPixels(frame, np.stack([x, y, y, np.ones_like(x)], -1) * 255, 1)

    def test_every_lookup_goes_down_and_wraps(self):
        for color in ("texture2D(scene, at + vec2(0.0, 0.125))", "textureOffset(scene, at, ivec2(0, 1))",
                      "texture2DProj(scene, vec3(at + vec2(0.0, 0.125), 1.0) * 2.0)",
                      "texture2DProjLod(scene, vec3(at + vec2(0.0, 0.125), 1.0) * 2.0, 0.0)",
                      "textureProjOffset(scene, vec3(at, 1.0) * 2.0, ivec2(0, 1))",
                      "textureProjLodOffset(scene, vec3(at, 1.0) * 2.0, 0.0, ivec2(0, 1))",
                      "textureProjGrad(scene, vec3(at + vec2(0.0, 0.125), 1.0), vec2(0), vec2(0))",
                      "textureProjGradOffset(scene, vec3(at, 1.0), vec2(0), vec2(0), ivec2(0, 1))",
                      "texelFetch(scene, (ivec2(gl_FragCoord.xy) + ivec2(0, 1)) % textureSize(scene, 0), 0)"):
            with self.subTest(color):
                self.assertPixels(self.render(self.filter("a", color)), np.roll(self.picture, -1, 0), 1)

    def test_a_gather_keeps_its_order(self):
        effect = self.filter("a", "textureGatherOffset(scene, at + 0.5 / vec2(textureSize(scene, 0)), ivec2(0, 1))")
        corners = [np.roll(self.picture[..., 0], (-1 - y, -x), (0, 1)) for x, y in ((0, 1), (1, 1), (1, 0), (0, 0))]
        self.assertPixels(self.render(effect, env={"LACQUER_GL": ""}), np.dstack(corners))  # Gathers need GLSL 400.
        self.material("a", "texture3DProj(deep, vec4(1))", "uniform sampler3D deep;")
        self.refused(self.command(f"target_output {{ {quad('a')} }}"), 1, "a.frag:3:", "texture3DProj_cannot_be_imported")

    def test_elements_of_an_array_are_set_one_by_one(self):
        effect = self.filter("a", "vec4(w[0], w[1])", "uniform vec2 w[2];", "param_named w float4 0.2 0.4 1 1\nparam_named w[1] float2 0.6 0.8")
        self.assertPixels(self.render(effect), [51, 102, 153, 204])

    def test_a_tie_between_rows_goes_to_the_lower(self):
        self.material("a", "texture2D(scene, at)", state="texture_unit { filtering none }")
        effect = self.imported(SCENE + "texture half target_width_scaled 0.5 target_height_scaled 0.5 PF_R8G8B8\n"
                               f"target half {{ {quad('a', 'scene')} }}\ntarget_output {{ {quad('a', 'half')} }}")
        self.assertPixels(self.render(effect), self.picture[1::2, 1::2].repeat(2, 0).repeat(2, 1))

    def test_quads_that_pass_through_fuse(self):
        self.write("media/programs/sign.vert", "attribute vec4 vertex; uniform mat4 transform; varying vec2 other;\n"
                   "void main() { gl_Position = transform * vertex; other = sign(vertex.xy) * vec2(0.5, -0.5) + 0.5; }")
        self.write("media/sign.program", 'import QuadGl from "quad.program"\nvertex_program Sign glsl : QuadGl { source sign.vert }')
        chain = [self.filter("a", INVERT), self.filter("b", INVERT, vertex="Sign"), self.filter("c", INVERT, vertex=None)]
        self.assertEqual(self.draws(*chain), 1)
        self.assertPixels(self.render(*chain), self.inverted())

    def test_a_skipped_output_shifts_the_rest_only_across_versions(self):
        self.write("media/programs/quad.vert", "varying vec2 at, b, c;\n"
                   "void main() { gl_Position = ftransform(); at = vec2(0); b = vec2(0.2); c = vec2(0.6); }")
        self.assertPixels(self.render(self.filter("a", "c.xxxx", "varying vec2 c;")), [153] * 4)
        self.write("media/programs/a.frag", "#version 150\nin vec2 c, at; out vec4 color; void main() { color = c.xxxx; }")
        self.assertPixels(self.render(self.imported(f"target_output {{ {quad('a')} }}")), [51] * 4)
        self.assertIn("'c' receives 'b'", self.warnings)

    def test_constants_become_params_and_auto_params_values(self):
        effect = self.filter(
            "a", "vec4(gain + time + resolution.z, (turn * vec4(0, 1, 0, 0)).x + kept, size.y * 0.1, weights[1] + unset)",
            "uniform float gain, time, unset, weights[2]; uniform vec4 resolution; uniform vec2 size; uniform mat4 turn;"
            "uniform float kept = 0.2;",
            """param_named gain float 9
               param_named gain float 0.1
               param_named weights float2 0 0.8
               param_named turn matrix4x4 0 0.4 0 0  0 0 0 0  0 0 0 0  0 0 0 0
               param_named_auto time time_0_1 10
               param_named_auto resolution viewport_size
               param_named_auto size texture_size 0""")
        self.assertIn("no script gives 'unset' a value", self.warnings)
        self.assertEqual(sorted(self.read(effect)["params"]), ["gain", "kept", "turn", "unset", "weights"])
        self.assertEqual(self.read(effect)["params"]["kept"]["default"], 0.2)
        self.assertPixels(self.render(effect, "--time", 12, "--set", "a.unset=0.2"), [92, 153, 204, 255], 1)

    def test_uniforms_of_every_shape(self):
        effect = self.filter("a", "vec4(lights[1].level, float(count.y) / 255.0, turn[1][0], float(on[1]))",
                             "struct Light { float level; }; uniform Light lights[2]; uniform ivec2 count = ivec2(-1, 7);"
                             "uniform mat2 turn = mat2(0, 0, 0.6, 0); uniform bool on[2] = bool[2](false, true);",
                             "param_named lights[1].level float 0.2")
        self.assertPixels(self.render(effect), [51, 7, 153, 255])

    def test_inputs_without_a_namesake_pair_in_the_order_of_their_declarations(self):
        self.write("media/programs/quad.vert", "#define PAIR(x, y) varying vec2 x, y;\nPAIR(z, b)\n"
                   "void main() { gl_Position = ftransform(); b = vec2(0.6); z = vec2(0.2); }")
        self.assertPixels(self.render(self.filter("a", "vec4(next, at)", "varying vec2 next;")), [153, 153, 51, 51])

    def test_inheritance_variables_and_imports(self):
        self.material("a", "tint * SCALE + extra", "uniform vec4 tint, extra;")
        self.write("media/base.inc", """set $extra "0 0 0 1"
            fragment_program Scaled glsl { source A.FRAG
                preprocessor_defines UNUSED,SCALE=0.5 }
            abstract pass Tinted { /* a comment */ vertex_program_ref Quad {}
                fragment_program_ref Scaled { param_named tint float4 $tint } }
            material Base { set $tint "1 1 1 0"
                technique { pass first : Tinted {} } }""")
        self.write("media/derived.material", "\ufeff" + """import * from "base.inc"
            material\u00a0"My Tint": Base // overrides
            {
                set $tint "0.4 0.8 0 0"
                technique { pass fi* { fragment_program_ref Scaled { param_named extra float4 $extra } } }
            }""".replace("\n", "\r\n"))
        self.assertPixels(self.render(self.imported("target_output {" + quad('"My Tint"') + "}")), [51, 102, 0, 255])

    def test_the_unified_header_and_includes(self):
        self.material("a", "")
        self.write("media/lib/negate.glsl", "vec3 negate(vec3 c) { return saturate(vec3_splat(1.0) - c); }")
        self.write("media/programs/a.frag", """OGRE_NATIVE_GLSL_VERSION_DIRECTIVE
            #include <OgreUnifiedShader.h>
            #include "negate.glsl"
            #ifdef OGRE_HLSL
            #include "missing.hlsl"
            #endif
            SAMPLER2D(scene, 1);
            MAIN_PARAMETERS
            IN(vec2 at, TEXCOORD0)
            MAIN_DECLARATION { gl_FragColor = vec4(negate(texture2D(scene, at).rgb), 1.0); }""")
        self.write("media/programs/quad.vert", """#include <OgreUnifiedShader.h>
            OGRE_UNIFORMS(uniform mat4 transform;)
            MAIN_PARAMETERS
            IN(vec4 corner, POSITION) IN(vec2 uv, TEXCOORD0) OUT(vec2 at, TEXCOORD0)
            MAIN_DECLARATION { gl_Position = mul(transform, corner); at = uv; }""")
        effect = self.imported(SCENE + "target_output { pass render_quad { material a\ninput 1 scene } }")
        self.assertPixels(self.render(effect), self.inverted())

    def test_pictures_and_volumes(self):
        flat, slices = noise(WIDTH, HEIGHT, 1), np.stack([noise(WIDTH, HEIGHT, seed) for seed in (2, 3)])
        self.write("media/textures/Flat.tga", flat)
        self.write("media/textures/deep.dds", dds(WIDTH, HEIGHT, slices.tobytes(), depth=2))
        effect = self.filter("a", "vec4(texture2D(texture, at).rg, texture3D(deep, vec3(at, 0.75)).b, texture3D(made, vec3(0)).a)",
                             "uniform sampler2D texture; uniform sampler3D deep, made;",
                             "param_named texture int 1\nparam_named deep int 2\nparam_named made int 3",
                             "texture_unit {}\ntexture_unit { texture flat.tga }\ntexture_unit { texture deep.dds 3d }\ntexture_unit {}")
        self.assertIn("only C++ supplies the texture for 'made'", self.warnings)
        self.assertPixels(self.render(effect), np.dstack([flat[..., :2], slices[1, ..., 2], self.picture[..., 3]]), 1)

    def test_the_default_filter_reads_one_mip_level(self):
        self.write("media/rows.png", np.tile(np.array([[[0, 0, 0, 255]], [[200, 200, 200, 255]]], np.uint8), (4, 8, 1)))
        for filtering, level in (("", 200), ("filtering trilinear", 175)):
            self.material("a", "texture2DLod(scene, vec2(0.5, 1.5 / 8.0), 0.25)", state=f"texture_unit {{ texture rows.png\n{filtering} }}")
            self.assertPixels(self.render(self.imported(f"target_output {{ {quad('a')} }}")), [level] * 3 + [255], 1)

    def test_pass_state_and_fixed_function(self):
        self.material("add", "vec4(0.1)", state="scene_blend add\ncolour_write on off on on\niteration 2")
        self.write("media/mix.material", """material mix { technique { pass { lighting off
            texture_unit {}
            texture_unit { colour_op_ex modulate src_manual src_current 0.5 0.5 0 } } } }""")
        effect = self.imported(SCENE + f"target_output {{ {quad('mix', 'scene', 'scene')} {quad('add')} }}")
        self.assertPixels(self.render(effect), self.picture * [0.5, 0.5, 0, 1] + [51, 0, 51, 0], 2)

    def test_blending_alpha_apart(self):
        self.material("a", "vec4(0.2)", state="separate_scene_blend one one one zero\nseparate_scene_blend_op reverse_subtract add")
        frame = self.render(self.imported(f"target_output {{ input previous\n{quad('a')} }}"))
        self.assertPixels(frame, np.maximum(self.picture - [51, 51, 51, 204], 0), 1)

    def test_a_texture_matrix_is_not_lost_in_silence(self):
        self.filter("a", INVERT, state="texture_unit { scroll 0.5 0 }")
        self.assertIn("'scroll' is not imported", self.warnings)

    def test_textures_last_from_frame_to_frame(self):
        self.material("add", "vec4(0.2, 0.0, 0.0, 0.0)", state="scene_blend one one")
        self.material("show", "texture2D(scene, at)")
        effect = self.imported(f"""texture sum 4 4 PF_FLOAT32_RGBA
            target sum {{ only_initial on
                pass clear {{ colour_value 0 0.4 0 1 }} }}
            target sum {{ {quad('add')} }}
            target_output {{ {quad('show', 'sum')} }}""")
        self.assertPixels(self.render(effect, "--frames", 3), [153, 102, 0, 255])

    def test_a_target_that_is_drawn_only_at_first_may_have_several_passes(self):
        self.material("add", "vec4(0.2, 0.0, 0.0, 0.0)", state="scene_blend one one")
        self.material("show", "texture2D(scene, at)")
        effect = self.imported(f"""texture sum 4 4 PF_FLOAT32_RGBA
            target sum {{ only_initial on
                pass clear {{ colour_value 0 0.4 0 1 }}
                {quad('add')}
                {quad('add')} }}
            target_output {{ {quad('show', 'sum')} }}""")
        self.assertPixels(self.render(effect, "--frames", 3), [102, 102, 0, 255])

    def test_stencil(self):
        self.material("mark", "vec4(0, 0, 0, at.x)", state="alpha_rejection less 128\ncolour_write off")
        self.material("red", "vec4(1, 0, 0, 1)")
        effect = self.imported(f"""target_output {{ input previous
            pass clear {{ buffers stencil }}
            pass stencil {{ check on\nref_value 1\npass_op replace }}
            {quad('mark')}
            pass stencil {{ check on\nref_value 1\ncomp_func equal }}
            {quad('red')} }}""")
        expected = self.picture.copy()
        expected[:, :WIDTH // 2] = [255, 0, 0, 255]
        self.assertPixels(self.render(effect), expected)

    def test_several_attachments_shared_along_a_chain(self):
        self.material("two", "")
        self.write("media/programs/two.frag", "void main() { gl_FragData[0] = vec4(0.2); gl_FragData[1] = vec4(0.6); }")
        self.material("show", "texture2D(scene, at)", state="texture_unit { content_type compositor first both 1 }")
        self.material("plain", "texture2D(scene, at)")
        first = self.imported("texture both target_width target_height PF_BYTE_RGBA PF_FLOAT16_RGBA chain_scope\n"
                              f"target both {{ {quad('two')} }}", "first")
        self.assertPixels(self.render(first, self.imported(f"target_output {{ {quad('show')} }}")), [153] * 4)
        self.assertIn("put it earlier in the chain", self.warnings)
        by_reference = self.imported(f"texture_ref mine first both\ntarget_output {{ {quad('plain', 'mine 0')} }}")
        self.assertPixels(self.render(first, by_reference), [51] * 4)

    def test_scene_custom_and_compute_passes(self):
        self.write("media/fill.comp", "#version 430\nlayout(local_size_x = 1) in; layout(binding = 0, rgba8) writeonly uniform image2D to;\n"
                                      "void main() { imageStore(to, ivec2(0), vec4(1)); }")
        self.write("media/fill.material", "compute_program fill glsl { source fill.comp }\n"
                                          "material fill { technique { pass { compute_program_ref fill {}\ntexture_unit {} } } }")
        compositor = self.read(self.imported("""compositor_logic Logic
            texture cube 8 8 PF_BYTE_RGB cubic gamma
            texture flat 8 target_height PF_BYTE_RGBA
            target cube 3 { visibility_mask 0xF0
                material_scheme Glow
                pass render_scene { first_render_queue 5\nlast_render_queue 9\ncamera Probe align_to_face } }
            target flat { pass compute { material fill\ninput 0 flat\nthread_groups 2 3 1\nnonsense 1 } }
            target_output { pass clear {}
                pass render_custom Lights { input 0 cube\nidentifier 7 } }"""))
        self.assertEqual(compositor["targets"], {"cube": {"size": [8, 8], "format": "srgb8_alpha8", "layers": "cube"},
                                                 "flat": {"size": [8, "height * 1"], "format": "rgba8"}})
        scene, compute, _, custom = compositor["steps"]
        self.assertEqual(scene, {"callback": "scene", "args": {"mask": 240, "queues": [5, 9], "scheme": "Glow"},
                                 "camera": "Probe", "target": "cube[3]"})
        self.assertEqual((compute["target"], compute["groups"]), (["flat"], [2, 3, 1]))
        self.assertEqual(custom, {"name": "Lights_7", "callback": "Lights", "inputs": {"input0": "cube"}})
        for text in ("'Logic' is C++", "custom pass 'Lights'", "fx.compositor:13:1: warning: 'nonsense' is not imported"):
            self.assertIn(text, self.warnings)

    def test_a_scene_pass_ends_before_the_overlays_unless_it_says_otherwise(self):
        passes = ("", "first_render_queue 50", "last_render_queue 100", "first_render_queue 100")
        compositor = self.read(self.imported("target_output {" + "".join(f"pass render_scene {{ {each} }}\n" for each in passes) + "}"))
        self.assertEqual([step["args"]["queues"] for step in compositor["steps"] if "callback" in step], [[0, 95], [50, 95], [0, 100]])
        self.assertIn("draws nothing", self.warnings)

    def test_a_small_texture_takes_the_previous_picture_by_one_tap(self):
        self.material("show", "texture2D(scene, at)", state="texture_unit { filtering none }")
        effect = self.imported("texture small target_width_scaled 0.25 target_height PF_BYTE_RGBA\ntarget small { input previous }\n"
                               "target_output {" + quad("show", "small") + "}")
        self.assertPixels(self.render(effect)[:, ::4], self.picture[:, 1::4] / 2 + self.picture[:, 2::4] / 2, 1)

    def test_techniques(self):
        self.material("cg", "vec4(1)", vertex="QuadCg")
        self.material("a", "vec4(0.2)")
        self.material("b", "vec4(0.6)")
        effect = self.imported(f"target_output {{ {quad('cg')} }} }}\ntechnique {{ scheme low\ntarget_output {{ {quad('a')} }} }}\n"
                               f"technique {{ target_output {{ {quad('b')} }}")
        self.assertIn("a technique of 'fx' is left out", self.warnings)
        self.assertPixels(self.render(effect), [153] * 4)
        self.assertPixels(self.render(effect, "--quality", "low"), [51] * 4)

    def test_what_is_missing_is_named_and_nothing_is_written(self):
        self.material("cg", "vec4(1)", vertex="QuadCg")
        self.material("broken", "nope")
        self.material("picture", "texture2D(scene, at)", state="texture_unit { texture gone.png }")
        self.write("media/loop.material", "material loop : loop {}\nmaterial unset { technique { scheme $what } }")
        for material, *texts in (("cg", "cg.material:3:", "'QuadCg' has no GLSL version, only cg"),
                                 ("broken", "broken.frag:3:", "nope"), ("picture", "'gone.png'", "--search"),
                                 ("brokn", "fx.compositor:2:", "did you mean 'broken'"),
                                 ("loop", "inherits from itself"), ("unset", "'$what' is not set")):
            self.refused(self.command(f"target_output {{ {quad(material)} }}"), 1, *texts)
        self.refused(self.command("target_output {"), 1, "never closed")
        self.refused(self.command("texture a 4 4 PF_DXT1"), 1, "PF_DXT1")
        self.refused(self.command("} }\ncompositor other { technique {"), 2, "--name", "'fx', 'other'")
        self.refused([*self.command(""), "--search", "nowhere"], 2, "nowhere")
        self.assertFalse((self.folder / "out").exists())


unittest.main()
