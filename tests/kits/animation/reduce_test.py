"""`lacquer reduce`, measured by a player of the tests' own."""
import re
import unittest

import numpy as np
from player import Model, Writer, turns, worst_millimetres
from tool import ToolTest

TIMES = np.arange(181) / 60
JOINTS = range(1, 6)


def wave(seed, width, size, times=TIMES):
    """Smooth motion, and its slopes."""
    random = np.random.default_rng(seed)
    rates, phases = random.uniform(0.5, 4, (2, 3, 1, width))
    angles = rates * times[:, None] + phases
    return size * np.sin(angles).mean(0), size * (rates * np.cos(angles)).mean(0)


def tail(scale=1.0, place=(0, 0, 0)):
    """A chain of five joints 30 cm apart under node 0, in a skin with two morph targets, which is node 6."""
    bone = 0.3 / scale
    nodes = [{"scale": [scale] * 3, "translation": list(place), "children": [1]},
             *({"translation": [0, bone, 0], "children": [joint + 1]} for joint in JOINTS), {"mesh": 0, "skin": 0}]
    del nodes[5]["children"]
    model = Writer(nodes)
    random = np.random.default_rng(1)
    points = random.uniform([-0.6, 1, -0.3], [0.6, 7, 0.3], (120, 3)) * bone
    along = np.clip(points[:, 1] / bone - 1, 0, 3.999)
    nothing = np.zeros(len(points))
    model.json["meshes"] = [{"primitives": [{"mode": 0, "attributes": {
        "POSITION": model.accessor("VEC3", points, bounds=True),
        "JOINTS_0": model.accessor("VEC4", np.stack([along, along + 1, nothing, nothing], 1), 5123),
        "WEIGHTS_0": model.accessor("VEC4", np.stack([1 - along % 1, along % 1, nothing, nothing], 1))},
        "targets": [{"POSITION": model.accessor("VEC3", random.normal(0, bone / 4, points.shape), bounds=True)}
                    for _ in range(2)]}]}]
    binds = np.tile(np.eye(4), (5, 1, 1))
    binds[:, 3, 1] = -bone * np.array(JOINTS)
    model.json["skins"] = [{"joints": list(JOINTS), "inverseBindMatrices": model.accessor("MAT4", binds)}]
    return model


def swaying(size=0.5, times=TIMES):
    return [(joint, "rotation", times, turns(wave(joint, 3, size, times)[0])) for joint in JOINTS]


def spline(node, path, times, values, slopes):
    return node, path, times, np.stack([slopes, values, slopes], 1), "CUBICSPLINE"


class Reduce(ToolTest):
    def reduce(self, model, millimetres):
        """Gives the source, the result, and the numbers of each line of the report."""
        self.write("模型 in.glb", model.glb())
        options = [] if millimetres == 1 else ["--tolerance", millimetres]
        report = self.lacquer("reduce", "模型 in.glb", "-o", "out.glb", *options).stdout.decode()
        lines = [[float(number) for number in re.findall(r"[\d.]+", line.split(": ")[1])]
                 for line in report.splitlines()]
        return Model(model.glb()), Model((self.folder / "out.glb").read_bytes()), lines

    def check(self, model, millimetres, ratio):
        source, reduced, lines = self.reduce(model, millimetres)
        self.assertEqual(len(lines), len(source.json["animations"]))
        for clip, (keys, new_keys, size, new_size, _, _, told) in enumerate(lines):
            worst = worst_millimetres(source, reduced, clip)
            self.assertLessEqual(worst, millimetres)
            self.assertAlmostEqual(told, worst, delta=0.03 * millimetres)
            self.assertEqual([keys, new_keys], [sum(map(len, each.times(clip))) for each in (source, reduced)])
            self.assertEqual([size, new_size], [source.bytes(clip), reduced.bytes(clip)])
            self.assertGreaterEqual(size / new_size, ratio)
            self.assertEqual(*[max(map(max, each.times(clip))) for each in (source, reduced)])
        return reduced

    def test_a_skin_stays_within_the_tolerance_at_any_scale_and_place(self):
        cases = (1, (0, 0, 0), 1, 3.5), (0.01, (5e5, 0, 5e6), 10, 10), (40, (0, 0, 0), 0.02, 1.1)
        for scale, place, millimetres, ratio in cases:
            with self.subTest(scale=scale):
                model = tail(scale, place)
                model.clip([*swaying(), (1, "translation", TIMES, wave(0, 3, 0.5 / scale)[0])])
                self.check(model, millimetres, ratio)

    def test_scales_and_morphs_share_the_tolerance(self):
        model = tail()
        model.json["nodes"][0]["scale"] = [1, 2, -0.5]
        weights = (6, "weights", TIMES, wave(7, 2, 1)[0])
        model.clip([*swaying(), (2, "scale", TIMES, 1 + wave(8, 3, 0.6)[0]), weights])
        model.clip([weights])
        model.clip([(3, "scale", TIMES, 1 + wave(9, 3, 0.6)[0])])
        self.check(model, 5, 3)

    def test_steps_stay_steps_and_cubics_become_lines_only_if_that_is_smaller(self):
        model = tail()
        step = 1e-5
        rotations = [turns(wave(1, 3, 0.8, TIMES + offset)[0]) for offset in (0, step)]
        few = TIMES[::45]
        model.clip([spline(1, "rotation", TIMES, rotations[0], (rotations[1] - rotations[0]) / step),
                    spline(2, "translation", few, *wave(2, 3, 2, few)), spline(6, "weights", TIMES, *wave(3, 2, 1)),
                    (3, "rotation", TIMES, turns(wave(4, 3, 1, TIMES // 0.5)[0]), "STEP"), swaying()[3]])
        reduced = self.check(model, 2, 5)
        self.assertEqual([each["interpolation"] for each in reduced.samplers(0)],
                         ["LINEAR", "CUBICSPLINE", "CUBICSPLINE", "STEP", "LINEAR"])
        self.assertEqual(len(reduced.times(0)[3]), 7)

    def test_it_holds_between_keys_that_are_far_apart(self):
        model = tail()
        times = np.arange(12.0)
        random = np.random.default_rng(2)
        model.clip([(joint, "rotation", times, turns(random.normal(0, 1 if joint < 3 else 0.02, (12, 3))) *
                     random.choice([-1, 1], (12, 1))) for joint in JOINTS])
        source, reduced, _ = self.reduce(model, 30)
        self.assertLessEqual(worst_millimetres(source, reduced, between=100), 30)

    def test_a_peak_between_samples_is_found(self):
        """The spline all but passes through zero, so the arm makes a whole turn in a few milliseconds. Only during that
        do the two nudges add up."""
        model = Writer([{"children": [1]}, {"children": [2]}, {}])
        times = [0, 0.5, 1]
        ends = np.array([[0, 0, 1e-5, 1], [0, 0, 1e-5, -1]])
        model.clip([(0, "translation", times, [[0, 0, 0], [0.0009, 0, 0], [0, 0, 0]]),
                    spline(1, "rotation", [0, 1], ends, np.array([[0, 0, 0, -0.3], [0, 0, 0, 0]])),
                    (2, "translation", times, [[0, 0, 0], [-0.0009, 0, 0], [0, 0, 0]])])
        source, reduced, lines = self.reduce(model, 1)
        at = np.linspace(0.48, 0.5, 20001)
        moves = (reduced.pose(0, at)[0] - source.pose(0, at)[0])[..., 3]
        worst = 1000 * np.linalg.norm(moves, axis=-1).max()
        self.assertLessEqual(worst, 1)
        self.assertGreaterEqual(lines[0][-1], worst - 0.01)

    def test_a_node_can_shrink_to_nothing(self):
        model = Writer([{"children": [1]}, {"translation": [0, 0.5, 0]}])
        sizes = np.interp(TIMES, [0, 0.5, 1, 2, 2.5], [0, 0, 1, 0.01, 0.01])[:, None] * (1 + wave(2, 3, 0.1)[0])
        model.clip([(0, "scale", TIMES, sizes), (0, *swaying()[0][1:]), swaying()[0]])
        source, reduced, lines = self.reduce(model, 1)
        at = np.linspace(0, 3, 3001)
        moves = (reduced.pose(0, at)[0] - source.pose(0, at)[0])[..., 3]
        self.assertLessEqual(1000 * np.linalg.norm(moves, axis=-1).max(), lines[0][-1] + 0.01)
        self.assertLessEqual(lines[0][-1], 1)
        self.assertGreater(source.bytes(0) / reduced.bytes(0), 2)

    def test_a_track_gets_no_keys_outside_its_own_times(self):
        times = np.arange(3300) / 120
        model = Writer([{"children": [1, 2]}, {}, {"translation": [0, 0.5, 0]}])
        model.clip([(0, "translation", times, wave(1, 3, 1, times)[0]),
                    (1, "rotation", [1, 2], turns(np.array([[0, 0, 0], [0, 1, 0]]))),
                    (2, "rotation", times[2000:2400], turns(wave(2, 3, 1, times[2000:2400])[0]))])
        reduced = self.check(model, 1, 2)
        self.assertEqual(reduced.times(0)[1].tolist(), [1, 2])
        self.assertPixels(reduced.times(0)[2][[0, -1]], times[[2000, 2399]], 1e-5)

    def test_a_long_noisy_clip_is_joined_from_pieces(self):
        times = np.arange(3300) / 120
        model = Writer([{"children": [1]}, {"translation": [0, 0.5, 0]}])
        spin = times[:, None] * [0, 0, 1.3] + np.random.default_rng(3).normal(0, 0.002, (len(times), 3))
        model.clip([(0, "rotation", times, turns(spin)), (1, "rotation", times, turns(wave(1, 3, 1, times)[0]))])
        self.check(model, 1, 2)

    def test_no_tolerance_drops_only_what_interpolation_gives_back(self):
        model = tail()
        corners = np.interp(TIMES, [0, 1, 2.5, 3], [0, 1, -1, 0])[:, None]
        nudged = corners * [1, 2, 3]
        nudged[30, 0] += 1e-5
        model.clip([(1, "translation", TIMES, corners * [1, 2, 3]), (2, "translation", TIMES, nudged),
                    (3, "rotation", TIMES, turns(corners * [0.3, 0, 0.4])),
                    (4, "scale", TIMES, np.full((len(TIMES), 3), 2)),
                    spline(5, "translation", TIMES, TIMES[:, None] ** [1, 2, 3] / 9, TIMES[:, None] ** [0, 1, 2] *
                           [1, 2, 3] / 9), swaying()[4]])
        source, reduced, _ = self.reduce(model, 0)
        self.assertEqual([len(times) for times in reduced.times(0)], [4, 7, 4, 1, 2, len(TIMES)])
        self.assertLess(worst_millimetres(source, reduced), 0.003)

    def test_a_still_clip_keeps_its_length_and_a_camera_its_aim(self):
        model = Writer([{}, {"camera": 0}])
        model.json["cameras"] = [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}]
        model.clip([(0, "translation", TIMES, np.ones((len(TIMES), 3)))])
        model.clip([(1, *swaying(0.05)[0][1:])])
        source, reduced, _ = self.reduce(model, 1)
        self.assertEqual(reduced.times(0)[0].tolist(), [0, 3])
        self.assertLess(worst_millimetres(source, reduced, 1), 0.03 / 10)

    def test_all_else_is_kept(self):
        model = tail()
        clip = model.clip([*swaying()[:1], (2, "translation", TIMES, wave(1, 3, 1)[0])])
        pointer = {"path": "pointer",
                   "extensions": {"KHR_animation_pointer": {"pointer": "/materials/0/emissiveFactor"}}}
        clip["channels"] += [{"sampler": 0, "target": {"node": 5, "path": "rotation"}},
                             {"sampler": 1, "target": pointer}]
        clip["extras"] = clip["samplers"][0]["extras"] = clip["channels"][0]["extras"] = {"名": [1.5, None]}
        model.json |= {"extensionsUsed": ["KHR_animation_pointer"], "materials": [{}], "extras": {"accessor": 3}}
        source, reduced, _ = self.reduce(model, 1)
        for key in source.json.keys() - {"animations", "accessors", "bufferViews", "buffers"}:
            self.assertEqual(reduced.json[key], source.json[key])
        new = reduced.json["animations"][0]
        self.assertEqual([new["extras"], new["channels"][0]["extras"],
                          *(reduced.samplers(0)[each]["extras"] for each in (0, 2))], [clip["extras"]] * 4)
        np.testing.assert_array_equal(*[each.numbers(each.samplers(0)[3]["output"]) for each in (source, reduced)])
        self.assertEqual(len(reduced.data), len(source.data) - source.bytes(0) + reduced.bytes(0))
        for each in source, reduced:
            del each.json["animations"][0]["channels"][3]
        self.assertLessEqual(worst_millimetres(source, reduced), 1)

    def test_what_is_refused_writes_nothing(self):
        model = tail()
        clip = model.clip(swaying())
        self.write("in.glb", model.glb())
        clip["channels"][1]["target"]["node"] = 1
        self.write("twice.glb", model.glb())
        self.write("short.glb", model.glb()[:-9])
        before = self.contents()
        self.refused(["reduce", "in.glb", "-o", "./in.glb"], 2, "input")
        self.refused(["reduce", "in.glb", "-o", "out.fbx"], 2, ".glb or .gltf")
        self.refused(["reduce", "in.glb", "-o", "out.glb", "--tolerance", "-1"], 2, "from 0")
        self.refused(["reduce", "gone.glb", "-o", "out.glb"], 2, "no such file")
        self.refused(["reduce", "twice.glb", "-o", "out.glb"], 1, "animations[0].channels[1] moves what")
        self.refused(["reduce", "short.glb", "-o", "out.glb"], 1, "cut short")
        self.assertEqual(self.contents(), before)


if __name__ == "__main__":
    unittest.main()
