"""An option that would change nothing is refused, or gets a warning."""
import unittest

from tool import ToolTest, noise


class IdleOptions(ToolTest):
    def setUp(self):
        super().setUp()
        for number in (1, 2):
            self.write(f"{number}.png", noise(4, 4, number))

    def warnings(self, line, **options):
        lines = self.lacquer(*line.split(), **options).stderr.splitlines()
        return [each for each in lines if each.startswith("warning: ")]

    def assertWarns(self, line, text, **options):
        (warning,) = self.warnings(line, **options)
        self.assertIn(text, warning)

    def test_options_that_cannot_apply_are_refused(self):
        self.write("flat.fs", "/*{}*/ void main() { gl_FragColor = vec4(1.0); }")
        before = self.files()
        for line, text in [
                ("render --raw rgb24 -o out.png", "--raw"), ("render --input-size 2x2 -o out.png", "--input-size"),
                ("render --preroll 2 -o out.png", "--preroll"), ("render --range 1-3 -o out.png", "%04d"),
                ("render --input %d.png --range 1-2 -o out.png", "--range"),
                ("import flat.fs --name A -o a.json", "--name"), ("import flat.fs --search . -o a.json", "--search"),
                ("console --list game", "--list"), ("console --list -c help", "--list"),
                ("console --list --follow", "--list"),
                ("view -o %04d.png", "one file"), ("view -o ####.png", "one file")]:
            self.refused(line.split(), 2, text)
        self.assertEqual(self.files(), before)

    def test_an_option_that_is_given_twice(self):
        self.assertWarns("render --input 2.png -o other.png -o out.png", "--output")
        self.assertPixels(self.pixels("out.png"), noise(4, 4, 2))
        self.assertWarns("plan invert --set invert.amount=0 --set invert.amount=1", "--set invert.amount")
        harmless = "plan invert blur --size 4x4 --size 4x4 --set invert.amount=0 --set blur.radius=0.1"
        self.assertEqual(self.warnings(harmless), [])

    def test_a_quality_that_no_technique_has(self):
        steps = [{"copy": "input"}]
        self.write("inner.json", {"techniques": [{"quality": "high", "steps": steps}, {"steps": steps}]})
        self.write("outer.json", {"steps": [{"use": "inner.json"}]})
        for command in "plan", "bench --frames 1", "render -o out.png":
            self.assertWarns(f"{command} outer.json --input 1.png --quality hihg", "the qualities are high")
            self.assertEqual(self.warnings(f"{command} outer.json --input 1.png --quality high"), [])
        self.assertWarns("plan invert --quality high", "--quality")

    def test_a_param_of_a_use_that_is_switched_off(self):
        self.write("off.json", {"views": [{"chain": [{"use": "invert", "enabled": False}]},
                                          {"active": False, "chain": ["invert"]}]})
        self.assertWarns("plan off.json --set invert.amount=0.5", "switched off")

    def test_compute_shaders_that_cannot_be_had(self):
        line = "plan blur --input 1.png --size 64x64 --compute always"
        self.assertWarns(line, "--compute")
        self.assertWarns(f"{line} --device --no-optimize", "--compute")
        self.assertEqual(self.warnings(f"{line} --device", env={"LACQUER_GL": ""}), [])

    def test_pictures_of_a_sequence_that_are_passed_over(self):
        self.assertWarns("render --input %d.png -o out.png", "only the input's last frame")
        self.assertWarns("render --input - --size 1x1 -o out.png", "only the input's last frame", input=bytes(8))
        self.assertWarns("bench --input %d.png --frames 1", "first picture")
        self.assertWarns("plan --input %d.png", "first picture")
        self.assertEqual(self.warnings("render --input %d.png --range 2 -o out.png"), [])
        self.assertEqual(self.warnings("render --input 1.png --frames 2 -o out.png"), [])


if __name__ == "__main__":
    unittest.main()
