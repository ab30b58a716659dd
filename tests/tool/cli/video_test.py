"""Videos as `--input` and `-o`, which go through ffmpeg."""
import json
import os
import shutil
import signal
import subprocess
import time
import unittest

import numpy as np

from tool import LACQUER, ToolTest

# Each is wrong for a shell, for ffmpeg's options, or for its protocols.
AWKWARD = "-a: $(touch x) '%d' 视频"


def ycbcr(rgb, red_share=0.2126, blue_share=0.0722):
    """In video range, by the formula of BT.709, or with other shares that of BT.601."""
    red, green, blue = np.array(rgb) / 255
    luma = red_share * red + (1 - red_share - blue_share) * green + blue_share * blue
    return np.array([16 + 219 * luma, 128 + 112 * (blue - luma) / (1 - blue_share),
                     128 + 112 * (red - luma) / (1 - red_share)])


def colour(frame):
    return 20 + 20 * frame, 191, 64


@unittest.skipUnless(shutil.which("ffmpeg"), "needs ffmpeg")
class Video(ToolTest):
    def ffmpeg(self, *arguments, **options):
        return subprocess.check_output(["ffmpeg", "-v", "error", "-y", *arguments], cwd=self.folder, **options)

    def video(self, name, options="", size=(32, 16), shares=(0.2126, 0.0722), frames=10):
        """At 29.97 frames a second, each of its own colour."""
        area = size[0] * size[1]
        planes = [np.repeat(ycbcr(colour(frame), *shares).round(), [area, area // 4, area // 4])
                  for frame in range(frames)]
        self.ffmpeg(*f"-f rawvideo -pix_fmt yuv420p -s {size[0]}x{size[1]} -r 30000/1001 -i - {options} -qp 0".split(),
                    "file:" + name, input=np.array(planes, np.uint8).tobytes())
        return name

    def streams(self, name):
        probe = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", "file:" + name]
        return json.loads(subprocess.check_output(probe, cwd=self.folder))["streams"]

    def test_a_video_keeps_its_rate_sound_and_colours(self):
        name = self.video(AWKWARD + ".mp4", "-f lavfi -i sine=d=0.33 -colorspace smpte170m", shares=(0.299, 0.114))
        self.lacquer("render", f"--input={name}", "-o", "out/{name}.mp4")
        self.assertEqual(self.files(), [name, "out/" + name])
        picture, _ = self.streams("out/" + name)
        self.assertEqual((picture["r_frame_rate"], picture["color_space"]), ("30000/1001", "bt709"))
        frames = np.frombuffer(self.ffmpeg("-i", "file:out/" + name, "-f", "rawvideo", "-"), np.uint8).reshape(-1, 768)
        self.assertPixels(frames[:, [0, 512, 640]], [ycbcr(colour(frame)) for frame in range(10)], 2.5)
        old, new = (self.ffmpeg("-i", "file:" + each, "-map", "a", "-c", "copy", "-f", "data", "-")
                    for each in self.files())
        self.assertEqual(old, new)

    def test_a_time_or_a_range_finds_its_frames(self):
        name = self.video("in.mkv", "-f lavfi -i sine=d=0.33 -c:a flac -colorspace bt709")
        self.lacquer("render", "--input", name, "--range", "6-7", "-o", "%d.png")
        for frame in 6, 7:
            self.assertPixels(self.pixels(f"{frame}.png")[..., :3], colour(frame), 2)
        self.lacquer("render", "--input", name, "--time", "0.44", "-o", "looped.png")
        self.assertPixels(self.pixels("looped.png")[..., :3], colour(3), 2)
        self.lacquer("render", "--input", name, "--range", "2-4", "-o", "part.mp4")
        picture, sound = self.streams("part.mp4")
        self.assertEqual(picture["nb_frames"], "3")
        self.assertAlmostEqual(float(sound["duration"]), 0.1, delta=0.03)

    def test_surround_sound_fits_a_webm(self):
        name = self.video("in.mkv", "-f lavfi -i sine=d=0.1 -ac 6 -c:a ac3", frames=2)
        self.lacquer("render", "--input", name, "-o", "out.webm")
        self.assertEqual(self.streams("out.webm")[1]["channels"], 6)

    def test_hd_that_names_no_matrix_is_bt709(self):
        self.lacquer("render", "--input", self.video("hd.mp4", size=(1280, 16), frames=2), "-o", "out.png")
        self.assertPixels(self.pixels("out.png")[..., :3], colour(0), 2)

    def test_a_gif_of_a_scene(self):
        self.effect("ramp", "vec4(time * 4.0, 0, 0, 1)", "uniform float time;")
        self.lacquer("render", "ramp.json", "--size", "9x7", "--frames", 3, "--fps", 10, "-o", "out.gif")
        self.lacquer("render", "--input", "out.gif", "-o", "%d.png")
        self.assertEqual([self.pixels(f"{frame}.png")[0, 0, 0] for frame in range(3)], [0, 102, 204])

    def test_a_failure_leaves_the_old_file(self):
        whole = (self.folder / self.video("in.mkv", frames=11)).read_bytes()
        self.write("cut.mkv", whole[:(whole.index(b"\x1F\x43\xB6\x75") + 3 * len(whole)) // 4])
        self.write("list.mp4", "ffconcat version 1.0\nfile in.mkv\n")
        self.write("out.mp4", "old")
        before = self.contents()
        for name in "cut.mkv", "list.mp4":
            self.refused(["render", "--input", name, "-o", "out.mp4"], 1, name)
        self.refused(["render", "--input", "in.mkv", "-o", "in.mkv"], 2, "is an input")
        self.refused(["render", "--input", "in.mkv", "-o", "out.mp4"], 2, "is it installed?",
                     env={"PATH": str(self.folder)})
        self.assertEqual(self.contents(), before)

    @unittest.skipUnless(os.name == "posix", "sends signals")
    def test_an_interrupted_render_leaves_nothing_behind(self):
        self.write("out.mp4", "old")
        command = [LACQUER, "render", "--input", "-", "--size", "16x16", "-o", "out.mp4"]
        # Ctrl+C reaches ffmpeg too, and `kill` does not.
        for send, number in (os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM):
            with subprocess.Popen(command, cwd=self.folder, stdin=subprocess.PIPE, bufsize=0, start_new_session=True,
                                  preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as render:
                while len(self.files()) == 1:  # Until the unfinished file is there.
                    render.stdin.write(bytes(16 * 16 * 4 * 4))
                    time.sleep(0.02)
                send(render.pid, number)
                self.assertEqual(render.wait(60), -number)
            self.assertEqual(self.contents(), {"out.mp4": b"old"})


if __name__ == "__main__":
    unittest.main()
