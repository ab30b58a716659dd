"""Uniform blocks, push constants, and what passes between stages."""
import unittest

import numpy as np
from shading import GlslTest, shader
from tool import noise

VERTEX = """#version 450
layout(location = 0) in vec4 corner;
layout(location = 1) in vec2 place;
%s
void main() { gl_Position = corner; %s }
"""


class Interface(GlslTest):
    def draw(self, fragment, step=None, **keys):
        """The red levels of a row of four pixels, which must not depend on the optimiser."""
        self.write("fx.json", {"space": "srgb", "steps": [{"shader": self.write("fx.frag", fragment), **(step or {})}],
                               **keys})
        rows = []
        for options in ([], ["--no-optimize"]):
            self.lacquer("render", "fx.json", "--size", "4x1", "-o", "out.png", *options)
            rows.append(list(self.pixels("out.png")[0, :, 0]))
        self.assertEqual(*rows)
        return rows[0]

    def test_members_of_blocks_are_set_as_uniforms_are(self):
        blocks = """struct Lamp { float power; vec2 at; };
            layout(std140, set = 0, binding = 3) uniform Look
                { float gain, unused; bool on; mat2 turn; Lamp lamp; } look;
            layout(push_constant) uniform Push { uint count; float weights[3]; vec2 resolution; };
            float hidden(Lamp look) { return look.power; }"""
        main = """v = look.on ? look.gain + look.turn[1].x + hidden(look.lamp) + look.lamp.at.y : 0.0;
            v += weights[int(gl_FragCoord.x) % 3] * float(count) + resolution.x;"""
        uniforms = {"on": True, "turn": [0, 1, 2, 3], "lamp.power": 8, "lamp.at": [0, 16], "count": 2,
                    "weights": [0, 10, 20], "unused": 1}
        self.assertEqual(self.draw(shader(blocks, main, "450"), {"uniforms": uniforms},
                                   params={"gain": {"type": "float", "default": 100}}), [130, 150, 170, 130])

    def test_a_name_that_is_not_declared_gets_advice(self):
        for main, advice in (("v = time;", "add 'uniform float time;'"), ("v = float(frame);", "'uniform int frame;'"),
                             ("v = gian;", "did you mean 'gain'?"), ("v = gl_fragCoord.x;", "'gl_FragCoord'?"),
                             ("v = smoothstpe(0.0, 1.0, v);", "'smoothstep'?"), ("v = rippel(v);", "'ripple'?"),
                             ("v = ripple(v, v);", "function found\n")):
            self.assertRefused(shader("const float gain = 1.0; float ripple(float x) { return x; }", main), advice)

    def test_a_member_needs_a_value(self):
        self.write("fx.frag", shader("uniform Look { float gain; } look;", "v = look.gain;"))
        self.refused(["check", self.write("fx.json", {"steps": [{"shader": "fx.frag"}]})], 1,
                     "'gain', which has no value")

    def test_a_uniform_can_take_a_built_in_value_of_another_name(self):
        self.assertEqual(self.draw(shader("uniform vec2 size;", "v = size.x;"), {"uniforms": {"size": "resolution"}}),
                         [4] * 4)

    def test_varyings_link_by_location_and_then_by_name(self):
        self.write("fx.vert", VERTEX % (
            "layout(location = 0) out float a; layout(location = 1) out vec3 b; layout(location = 2) out float c;",
            "a = place.x * 80.0; b = vec3(2, 3, 4); c = 100.0;"))
        inputs = "layout(location = 0) in float b; layout(location = 1) in vec2 a; in float c;"
        self.assertEqual(self.draw(shader(inputs, "v = b * a.x + a.y + c;", "450"), {"vertex": "fx.vert"}),
                         [123, 163, 203, 243])

    def test_structs_and_blocks_pass_between_stages(self):
        types = "struct Inner { mat2 m; float f[2]; }; struct Outer { Inner inner[2]; float x; };"
        self.write("fx.vert", VERTEX % (
            types + "layout(location = 0) out Outer sent; out Extra { flat int n; } extra;",
            "sent.inner[1] = Inner(mat2(5.0), float[](6.0, 7.0)); sent.x = place.x * 8.0; extra.n = 100;"
            "if (extra.n > 0) return; sent.x = 0.0;"))
        inputs = types + "layout(location = 0) in Outer got; in Extra { flat int n; };"
        main = "Inner last = got.inner[1]; v = last.m[1].y * last.f[1] + got.x + float(n);"
        self.assertEqual(self.draw(shader(inputs, main, "450"), {"vertex": "fx.vert"}), [136, 138, 140, 142])

    def test_an_image_can_start_at_its_top_row(self):
        picture = noise(3, 5) | np.uint8([0, 0, 0, 255])
        self.write("a.png", picture)
        images = {"up": "a.png", "down": {"file": "a.png", "origin": "top_left"}}
        effect = self.effect("fx", "vec4(texture(up, uv).r, texture(down, uv).gba)", "uniform sampler2D up, down;",
                             {"inputs": {"up": "up", "down": "down"}}, images=images)
        self.lacquer("render", effect, "--size", "3x5", "-o", "out.png")
        self.assertPixels(self.pixels("out.png"), np.dstack([picture[..., :1], picture[::-1, :, 1:]]))


if __name__ == "__main__":
    unittest.main()
