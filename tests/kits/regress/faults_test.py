"""Seeds faults into chains of several steps. Each must be caught, and blamed on its own step."""

import copy
import shutil
import unittest

import numpy as np

from common import FrameTest, photo

HEAD = """#version 330
in vec2 uv;
out vec4 color;
uniform sampler2D source, other;
uniform vec2 resolution;
uniform float amount;
void main() {
    vec2 at = uv, px = 1.0 / resolution;
    vec3 c = texture(source, at).rgb;
    color = vec4(%s, 1);
}"""
SHADERS = {
    "gain": "c * amount",
    "cut": "max(c - amount, 0.0)",
    "across": "(c + texture(source, at + vec2(amount, 0) * px).rgb + texture(source, at - vec2(amount, 0) * px).rgb) / 3.0",
    "upward": "(c + texture(source, at + vec2(0, amount) * px).rgb + texture(source, at - vec2(0, amount) * px).rgb) / 3.0",
    "blend": "mix(c, texture(other, at).rgb, amount)",
    "unsharp": "abs(c + (c - texture(other, at).rgb) * amount)",
    "curve": "pow(c, vec3(amount))",
    "corners": "c * (1.0 - amount * dot(at - 0.5, at - 0.5))",
}


def step(name, amount, target="output", **inputs):
    return {"name": name, "shader": name + ".frag", "uniforms": {"amount": amount}, "target": target, "inputs": inputs}


# Each chain is its targets, its steps, and the frames that it runs for.
CHAINS = {
    "glow": ({"glow": {"scale": 0.5}},
             [step("cut", 0.1, "glow"), step("across", 1.5, "glow"), step("upward", 1.5, "glow"),
              step("blend", 0.4, source="input", other="glow"), step("curve", 0.7)], 1),
    "crisp": ({"soft": {"format": "rgba8"}},
              [step("gain", 0.8), step("across", 2, "soft"), step("unsharp", 0.8, source="output", other="soft"),
               step("corners", 1.2)], 1),
    "echo": ({"past": {"history": True}},
             [step("curve", 1.3), step("blend", 0.3, "past", other="past"), step("gain", 1.2)], 3),
}
EDITS = {"flip": "1.0 - vec2(1.0 - uv.x, uv.y)", "mirror": "vec2(1.0 - uv.x, uv.y)",
         "right": "uv + vec2(1, 0) / resolution", "up": "uv + vec2(0, 1) / resolution"}


def faults():
    """Gives a chain's name, a fault's name, the step at fault, and the faulty steps."""
    for chain, (_, steps, _) in CHAINS.items():
        for index, victim in enumerate(steps):
            kinds = ["constant", ("flip", "mirror")[index % 2], ("right", "up")[index % 2]]
            kinds += ["swap"] if "other" in victim["inputs"] else ["drop"] if index > 0 and victim["target"] != "soft" else []
            for kind in kinds:
                faulty = copy.deepcopy(steps)
                if kind == "constant":
                    faulty[index]["uniforms"]["amount"] *= 1.4
                elif kind == "swap":
                    faulty[index]["inputs"] = {"source": victim["inputs"]["other"], "other": victim["inputs"].get("source", "output")}
                elif kind == "drop":
                    del faulty[index]
                else:
                    faulty[index]["shader"] = f"{victim['name']}-{kind}.frag"
                yield chain, f"{chain}-{victim['name']}-{kind}", victim["name"], faulty


class Faults(FrameTest):
    def write_case(self, name, chain, steps):
        targets, _, frames = CHAINS[chain]
        self.write(f"{name}/fx.json", {"targets": targets, "steps": [{**each, "shader": "../" + each["shader"]} for each in steps]})
        return {"name": name, "chain": f"{name}/fx.json", "frames": frames}

    def assert_blamed(self, seeded, share):
        self.lacquer("test", "suite.json", status=1)
        found = {case["name"]: case for case in self.read_json("suite.report/report.json")["cases"]}
        self.assertEqual([name for name, case in found.items() if (case["status"], case.get("cause")) != ("differs", "effect")], [])
        wrong = {name: found[name]["findings"] for _, name, victim, _ in seeded
                 if found[name].get("firstChange", {}).get("step") != "fx." + victim}
        print(f"{len(seeded)} faults caught, {len(seeded) - len(wrong)} blamed rightly", *wrong)
        self.assertGreaterEqual(1 - len(wrong) / len(seeded), share, wrong)

    def test_faults_are_caught_and_blamed(self):
        self.write("photo.png", photo())
        for name, body in SHADERS.items():
            self.write(f"{name}.frag", HEAD % body)
            for kind, place in EDITS.items():
                self.write(f"{name}-{kind}.frag", (HEAD % body).replace("at = uv", "at = " + place))
        defaults = {"input": "photo.png"}
        self.write("good.json", {"defaults": defaults, "cases": [self.write_case(name, name, chain[1]) for name, chain in CHAINS.items()]})
        self.lacquer("test", "good.json", "--update")

        seeded = list(faults())
        self.assertGreaterEqual(len(seeded), 30)
        self.write("suite.json", {"defaults": defaults, "cases": [self.write_case(name, chain, steps) for chain, name, _, steps in seeded]})
        (self.folder / "suite.baselines").mkdir()

        def take_baselines(device=None):
            for chain, name, _, _ in seeded:
                shutil.copy(self.folder / f"good.baselines/{chain}.png", self.folder / f"suite.baselines/{name}.png")
                records = self.read_json(f"good.baselines/{chain}.steps.json")
                self.write(f"suite.baselines/{name}.steps.json", {**records, "device": device or records["device"]})

        take_baselines()
        self.assert_blamed(seeded, 1)

        # As from another driver: every step starts from pixels that were rounded differently.
        take_baselines("another device")
        self.write("photo.png", photo() + np.random.default_rng(2).integers(-1, 2, (54, 96, 4)) * (1, 1, 1, 0))
        self.assert_blamed(seeded, 0.9)


if __name__ == "__main__":
    unittest.main()
