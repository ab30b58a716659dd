"""`lacquer render` with many frames: numbered files, ranges and raw video."""
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

import numpy as np
from picture_files import png16
from tool import LACQUER, ROOT, ToolTest, noise


class Numbered(ToolTest):
    def clock(self):
        return self.effect("clock", "vec4(time, deltaTime, float(frame) / 255.0, 1.0)",
                           "uniform float time, deltaTime; uniform int frame;")

    def counter(self):
        """Red counts the frames drawn so far. The history is one `use` down."""
        self.effect("count", "vec4(texture(last, uv).r + 1.0 / 255.0, 0.0, 0.0, 1.0)", "uniform sampler2D last;",
                    {"inputs": {"last": "output"}}, targets={"output": {"history": True, "format": "rgba8"}})
        return self.write("outer.json", {"space": "srgb", "steps": [{"use": "count.json"}]})

    def test_each_frame_has_its_time_and_number(self):
        self.lacquer("render", self.clock(), "--size", "2x2", "--frames", 7, "--time", 0.2, "--fps", 10,
                     "-o", "out/50%_%03d.png")
        self.assertEqual(self.files("out"), [f"50%_{frame:03}.png" for frame in range(7)])
        for frame in range(7):
            self.assertPixels(self.pixels(f"out/50%_{frame:03}.png"), [51 + 25.5 * frame, 25.5, frame, 255], 0.6)

    def test_a_plain_name_gets_the_last_frame(self):
        self.lacquer("render", self.counter(), "--size", "2x2", "--frames", 5, "-o", "my%20dog.png")
        self.assertEqual([name for name in self.files() if name.endswith(".png")], ["my%20dog.png"])
        self.assertPixels(self.pixels("my%20dog.png"), [5, 0, 0, 255])

    def test_numbered_pictures_keep_their_numbers(self):
        for number in range(8, 14):
            self.write(f"in/v2.{number}.png", noise(5, 3, number))
        self.write("in/v2.007.png", noise(5, 3))
        self.lacquer("render", "--input", "in/v2.%d.png", "-o", "out/%04d.png")
        self.assertEqual(self.files("out"), [f"{number:04}.png" for number in range(8, 14)])
        for number in range(8, 14):
            self.assertPixels(self.pixels(f"out/{number:04}.png"), noise(5, 3, number))

    def test_the_ways_to_write_a_number(self):
        self.write("in/0007.png", noise(2, 2))
        for index, (pattern, name) in enumerate([
                ("%4d.png", "0007.png"), ("a.####.png", "a.0007.png"), ("a##b.png", "a07b.png"), ("a_#.png", "a_7.png"),
                ("##_%d.png", "##_7.png"), ("take#2.png", "take#2.png"), ("C#.png", "C#.png")]):
            (self.folder / f"##{index}").mkdir()
            self.lacquer("render", "--input", ("in/%4d.png", "in/####.png")[index % 2], "-o", f"##{index}/{pattern}")
            self.assertEqual(self.files(f"##{index}"), [name])

    def test_each_picture_keeps_its_size_unless_one_is_given(self):
        pictures = [noise(*size) for size in ((6, 4), (4, 6), (40, 30), (1, 1), (50, 30))]
        for number, picture in enumerate(pictures):
            self.write(f"in/{number}.png", picture)
        self.lacquer("render", "--input", "in/%d.png", "-o", "own/%d.png")
        self.lacquer("render", "--input", "in/%d.png", "--size", "3x2", "-o", "given/%d.png")
        for number, picture in enumerate(pictures):
            self.assertPixels(self.pixels(f"own/{number}.png"), picture)
            self.assertEqual(self.pixels(f"given/{number}.png").shape, (2, 3, 4))
        self.refused(["render", "--input", "in/%d.png", "-o", "-"], 2, "frame 1 is 4x6", "--size")

    def test_each_picture_keeps_its_depth(self):
        deep = np.random.default_rng(1).integers(0, 65536, (3, 5, 4), np.uint16)
        for number, picture in enumerate((noise(5, 3), png16(deep), noise(5, 3))):
            self.write(f"in/{number}.png", picture)
        self.lacquer("render", "--input", "in/%d.png", "-o", "out/%d.png")
        bits = 24  # Where a PNG file's header says how many a channel has.
        self.assertEqual([(self.folder / "out" / name).read_bytes()[bits] for name in self.files("out")], [8, 16, 8])
        raw = self.lacquer("render", "--input", "out/1.png", "--raw", "rgba64le", "-o", "-").stdout
        self.assertEqual(raw, deep.astype("<u2").tobytes())
        self.lacquer("render", self.counter(), "--input", "in/%d.png", "-o", "counted/%d.png")
        self.assertPixels(self.pixels("counted/2.png"), [3, 0, 0, 255])

    def test_a_view_that_names_the_first_picture_keeps_it(self):
        for number in (1, 2):
            self.write(f"{number}.png", np.full((2, 2, 3), number * 100, np.uint8))
        self.write("both.json", {"views": [{}, {"viewport": [0, 0, 0.5, 1], "scene": "1.png"}]})
        self.lacquer("render", "both.json", "--input", "%d.png", "-o", "out%d.png")
        self.assertEqual(self.pixels("out2.png")[0, :, 0].tolist(), [100, 200])

    def test_a_gap_is_refused_before_any_frame_is_written(self):
        for number in (1, 2, 4):
            self.write(f"in/{number}.png", noise(2, 2))
        self.refused(["render", "--input", "in/%d.png", "-o", "out/%d.png"], 2, "in/3.png: error: no such file")
        self.refused(["render", "--input", "in/%04d.png", "-o", "out/%d.png"], 2, "in/%04d.png")
        self.assertEqual(self.files("out"), [])

    def test_the_frames_before_a_broken_picture_are_kept(self):
        for number in range(5):
            self.write(f"in/{number}.png", "broken" if number == 3 else noise(2, 2))
        self.refused(["render", "--input", "in/%d.png", "-o", "out/%d.png"], 1, "in/3.png")
        self.assertEqual(self.files("out"), ["0.png", "1.png", "2.png"])

    def test_a_range_builds_up_history_first(self):
        self.lacquer("render", self.counter(), "--size", "2x2", "--range", "20-21", "-o", "out/%d.png")
        self.assertEqual(self.files("out"), ["20.png", "21.png"])
        self.assertPixels(self.pixels("out/21.png"), [22, 0, 0, 255])
        self.lacquer("render", self.counter(), "--size", "2x2", "--range", 20, "--preroll", 3, "-o", "short.png")
        self.assertPixels(self.pixels("short.png"), [4, 0, 0, 255])

    def test_a_range_with_no_history_starts_where_it_is(self):
        self.lacquer("render", self.clock(), "--size", "2x2", "--range", 2_000_000_000, "--fps", 1e10, "-o", "%d.png")
        self.assertPixels(self.pixels("2000000000.png")[..., 0], 51)

    def test_a_range_is_planned_at_the_time_of_the_first_frame(self):
        effect = self.write("late.json", {"steps": [{"clear": [1, 0, 0, 1], "repeat": "2 / time"}]})
        self.lacquer("render", effect, "--size", "2x2", "--time", 1, "--range", 3, "-o", "late.png")
        self.assertPixels(self.pixels("late.png"), [255, 0, 0, 255])

    def test_a_range_of_a_moving_scene_equals_the_whole_run(self):
        common = ["render", "motion_blur", "grain", "--size", "64x36", "--fps", 5, "--frames", 4]
        self.lacquer(*common, "-o", "whole/%d.png")
        self.lacquer(*common, "--range", "3-9", "-o", "part/%d.png")
        self.assertEqual(self.files("part"), ["3.png"])
        self.assertPixels(self.pixels("part/3.png"), self.pixels("whole/3.png"))

    def test_bad_ranges(self):
        for text in ("5-2", "-3", "3-", "a-b", "1-2-3", "99999999999"):
            self.refused(["render", f"--range={text}", "-o", "%d.png"], 2, "--range")
        self.refused(["render", "--frames", 5, "--range", "5-9", "-o", "%d.png"], 2, "the frames are 0-4")

    @unittest.skipUnless(os.name == "posix", "needs a pseudo-terminal")
    def test_progress_shows_only_on_a_terminal(self):
        command = ["render", self.clock(), "--size", "2x2", "--frames", "3", "-o", "out.png"]
        self.assertNotIn("frame", self.lacquer(*command).stderr)
        screen, terminal = os.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        subprocess.run([LACQUER, *command], cwd=self.folder, stderr=terminal, check=True)
        os.write(terminal, b"end")
        self.assertIn(b"frame 1 of 3", os.read(screen, 4096))
        self.refused(["render", "-o", "-"], 2, "terminal", stdout=terminal)


class Raw(ToolTest):
    video = np.stack([noise(7, 5, seed) for seed in range(9)])

    def test_frames_come_out_in_order_and_the_right_way_up(self):
        self.effect("top", "uv.y > 0.8 ? vec4(1.0) : texture(source, uv)")
        for raw, video in [("rgba", self.video), ("rgb24", self.video[..., :3]), ("rgba64le", self.video.astype("<u2") * 251)]:
            out = self.lacquer("render", "top.json", "--input", "-", "--size", "7x5", "--raw", raw, "-o", "-",
                               input=video.tobytes()).stdout
            expected = video.copy()
            expected[:, 0] = np.iinfo(video.dtype).max
            np.testing.assert_array_equal(np.frombuffer(out, video.dtype).reshape(video.shape), expected)

    def test_a_range_and_the_last_frame_of_a_stream(self):
        common = ["render", "--input", "-", "--input-size", "7x5"]
        out = self.lacquer(*common, "--range", "4-5", "-o", "-", input=self.video.tobytes()).stdout
        self.assertEqual(out, self.video[4:6].tobytes())
        self.lacquer(*common, "-o", "last.png", input=self.video.tobytes())
        self.assertPixels(self.pixels("last.png"), self.video[-1])
        self.refused([*common, "--range", 9, "-o", "no.png"], 2, "before frame 9", input=self.video.tobytes())

    def test_a_stream_of_the_wrong_size_is_an_error(self):
        self.refused(["render", "--input", "-", "--size", "8x5", "-o", "-"], 2, "8x5", input=self.video.tobytes())
        self.refused(["render", "--input", "-", "--size", "8x5", "-o", "-"], 2, "before frame 0", input=b"")
        self.refused(["render", "--input", "-", "-o", "-"], 2, "--size", input=b"")

    def test_a_closed_pipe_is_an_error(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        flat = self.effect("flat", "vec4(1.0)")
        for arguments in (["render", flat, "--size", "8x8", "--frames", 2_000_000_000, "-o", "-"], ["plan"], ["list"]):
            self.refused(arguments, 2, "cannot write to standard output", stdout=writer)

    @unittest.skipUnless(shutil.which("ffmpeg"), "needs ffmpeg")
    def test_between_two_ffmpeg_commands(self):
        self.effect("negate", "vec4(1.0 - texture(source, uv).rgb, 1.0)")
        source = "ffmpeg -v error -f lavfi -i testsrc=s=48x32:r=5:d=1"
        script = f"""set -e -o pipefail
            mkdir ours theirs
            {source} -f rawvideo -pix_fmt rgba - | "$0" render negate.json --input - --size 48x32 -o - |
                ffmpeg -v error -f rawvideo -pix_fmt rgba -s 48x32 -r 5 -i - ours/%d.png
            {source} -vf negate theirs/%d.png"""
        subprocess.run(["bash", "-c", script, LACQUER], stdin=subprocess.DEVNULL, cwd=self.folder, check=True)
        self.assertEqual(len(self.files("ours")), 5)
        for name in self.files("theirs"):
            self.assertPixels(self.pixels(f"ours/{name}"), self.pixels(f"theirs/{name}"))

    @unittest.skipUnless(shutil.which("ffmpeg"), "needs ffmpeg")
    def test_the_manuals_pipeline_keeps_a_videos_colours(self):
        def ffmpeg(line, **options):
            return subprocess.check_output(["ffmpeg", "-v", "error", "-y", *line.split()], cwd=self.folder, **options)

        def ycbcr(red_share, blue_share):
            """Of (32, 191, 64), in video range, by the formulas of BT.601 and BT.709."""
            red, green, blue = np.array([32, 191, 64]) / 255
            luma = red_share * red + (1 - red_share - blue_share) * green + blue_share * blue
            return np.array([16 + 219 * luma, 128 + 112 * (blue - luma) / (1 - blue_share), 128 + 112 * (red - luma) / (1 - red_share)])
        bt709, bt601 = ycbcr(0.2126, 0.0722), ycbcr(0.299, 0.114)
        planes = [1280 * 720, 640 * 360, 640 * 360]
        (pipeline,) = re.findall(r"```sh\n(ffmpeg.*?)```", (ROOT / "docs/commands.md").read_text("utf-8"), re.S)
        env = {**os.environ, "PATH": f"{Path(LACQUER).parent}{os.pathsep}{os.environ['PATH']}"}
        for matrix, colour in ("bt709", bt709), ("smpte170m", bt601):
            ffmpeg(f"-f rawvideo -pix_fmt yuv420p -colorspace {matrix} -s 1280x720 -i - -qp 0 -colorspace {matrix} in.mp4",
                   input=np.repeat(colour.round().astype(np.uint8), planes).tobytes())
            (self.folder / "out.mp4").unlink(missing_ok=True)
            subprocess.run(["sh", "-c", pipeline.replace(" crt ", " ")], cwd=self.folder, env=env, check=True,
                           stdin=subprocess.DEVNULL, capture_output=True)
            stored = np.frombuffer(ffmpeg("-i out.mp4 -frames:v 1 -f rawvideo -"), np.uint8)
            self.assertPixels(stored, np.repeat(bt709, planes), 1.5)
            tags = subprocess.check_output("ffprobe -v error -show_streams out.mp4".split(), cwd=self.folder)
            self.assertIn(b"color_space=bt709", tags)


if __name__ == "__main__":
    unittest.main()
