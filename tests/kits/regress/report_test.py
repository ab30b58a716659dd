"""The HTML report, used in headless Chromium as a reader would use it."""

import re
import tempfile
import unittest

import numpy as np

from browser import BROWSER, Browser
from common import changed, flat, photo
from picture_files import png_bytes
from suite_test import SHADER, SuiteTest

HOSTILE = "</script><marquee><!--<script>'\"&amp;@zoom.js@"


@unittest.skipUnless(BROWSER, "install chromium, or set CHROMIUM")
class Report(SuiteTest):
    @classmethod
    def setUpClass(cls):
        profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.addClassCleanup(profile.cleanup)
        cls.page = Browser(profile.name)
        cls.addClassCleanup(cls.page.close)

    def tearDown(self):
        self.assertEqual(self.page.value("errors"), [])

    def open_five_cases(self):
        self.suite({"name": "fine", "chain": []}, {"name": "mild", "params": {"fx.amount": 0.1}},
                   {"name": HOSTILE, "params": {"fx.amount": 1}})
        self.check("--update")
        self.write("second.frag", SHADER % "c.gbr")
        self.suite(*self.read_json("suite.json")["cases"], {"name": "new"}, {"name": "lost", "chain": "<marquee>.json"})
        self.check(status=1)
        self.page.open(self.folder / "suite.report/report.html")

    def open_pair(self, name, expected, actual, phone=False):
        """The report of one frame."""
        self.write("frames/" + name, expected)
        self.lacquer("test", "frames", "--update")
        self.write("frames/" + name, actual)
        self.lacquer("test", "frames", status=1)
        self.page.open(self.folder / "frames.report/report.html", phone)

    def open_spot(self, phone=False):
        """A frame of 96 by 54, whose worst pixel is (70, 43)."""
        self.open_pair("a.png", photo(), changed(photo(), np.s_[10, 70, :3], 255), phone)
        self.zoom_at(70, 43)

    def zoom_at(self, x, y):
        """Waits for the zoom to be there, and gives the expected and the actual values."""
        text = self.page.wait(f"(text => text.startsWith('pixel ({x}, {y})') && text)(document.querySelector('.readout').textContent)")
        return [[float(word) for word in line.split()[1:5]] for line in text.splitlines()[1:]]

    def wipe_position(self):
        return float(re.search(r"([\d.]+)%", self.page.each(".over", "each.style.clipPath")[0])[1])

    def test_the_top_counts_and_lists_the_failures(self):
        self.open_five_cases()
        self.assertEqual(self.page.each("h1"), ["suite.json: 4 of 5 cases failed"])
        self.assertEqual(self.page.each("nav a"), ["lost", HOSTILE, "mild", "new"])
        self.page.click("nav li:nth-child(3) a")
        self.assertEqual(self.page.each(":target .name"), ["mild"])

    def test_a_card_shows_its_case_and_keeps_names_as_text(self):
        self.open_five_cases()
        card = "article:nth-of-type(2) "
        self.assertEqual(self.page.each("marquee"), [])
        self.assertEqual(self.page.each("article .name"), ["lost", HOSTILE, "mild", "new"])
        self.assertEqual(self.page.each(card + "img", "each.naturalWidth"), [48] * 8)
        self.assertEqual(self.page.each(card + ".step b"), ["scene", "fx.first", "fx.second"])
        self.assertEqual(self.page.each(card + ".first b"), ["fx.second"])
        self.assertIn("changed: the shader second.frag", self.page.each(card + "li"))
        self.assertEqual(self.page.each(card + "code"), [self.cases()[HOSTILE]["approve"]])

    def test_the_filter_opens_passed_cases_or_says_that_nothing_matches(self):
        self.open_five_cases()
        for text, names, status in [("MILD", ["mild"], "Showing 1 of 5 cases."), ("fin", ["fine"], "Showing 1 of 5 cases."),
                                    ("zzz", [], "Nothing matches “zzz”.")]:
            self.page.type_into("#filter", text)
            self.assertEqual((self.page.each(".name"), self.page.each("#matches")), (names, [status]))

    def test_a_run_that_stopped_says_why(self):
        self.suite({})
        self.check("--update")
        self.suite({"chian": []})
        self.check(status=1)
        self.page.open(self.folder / "suite.report/report.html")
        self.assertEqual(self.page.each("h1"), ["suite.json: the run failed"])
        self.assertIn("did you mean 'chain'", self.page.each("#problem")[0])

    def test_the_zoom_gives_floats_beyond_white(self):
        frame = np.full((20, 30, 4), (4, 0.001, -0.25, 1))
        self.open_pair("a.exr", frame, changed(frame, np.s_[2, 5], (1234.5, 0.001, np.inf, 1)))
        self.assertEqual(self.zoom_at(5, 17), [[4, 0.001, -0.25, 1], [1234.5, 0.001, np.inf, 1]])
        reds = self.page.each(".zoom canvas", "each.getContext('2d').getImageData(105, 105, 1, 1).data[0]")
        self.assertEqual(reds, [round(255 * 12.92 * 4 / 2048), round(255 * (1.055 * (1234.5 / 2048) ** (1 / 2.4) - 0.055))])

    def test_the_zoom_gives_the_colour_at_low_alpha(self):
        frame = np.full((20, 30, 4), (201, 99, 37, 3))
        self.open_pair("a.png", frame, changed(frame, np.s_[2, 5], (10, 200, 77, 40)))
        self.assertEqual(self.zoom_at(5, 17), [[201, 99, 37, 3], [10, 200, 77, 40]])

    def test_the_zoom_gives_sixteen_bits(self):
        self.open_pair("a.png", *(png_bytes((1, 1), 16, 0, [value.to_bytes(2, "big")]) for value in (301, 40000)))
        self.assertEqual(self.zoom_at(0, 0), [[301, 301, 301, 65535], [40000, 40000, 40000, 65535]])

    def test_the_zoom_follows_the_mouse_and_the_keys_and_marks_its_place(self):
        self.open_spot()
        self.page.hover(self.page.place(".heat img", 10.5 / 96, 4.5 / 54))
        self.assertEqual(self.zoom_at(10, 49), [list(photo()[4, 10])] * 2)
        for figure in (".expected", ".actual", ".heat", ".wipe"):
            mark, pixel = self.page.place(figure + " .mark"), self.page.place(figure + " img", 10.5 / 96, 4.5 / 54)
            np.testing.assert_allclose([mark["x"], mark["y"]], [pixel["x"], pixel["y"]], atol=1)
        self.page.click(".zoom button")
        self.zoom_at(70, 43)
        for key, shift, place in [("ArrowLeft", False, (69, 43)), ("ArrowDown", True, (69, 33)), ("ArrowRight", True, (79, 33)),
                                  ("Home", False, (70, 43)), ("ArrowUp", True, (70, 53)), ("ArrowUp", False, (70, 53)),
                                  ("ArrowDown", False, (70, 52))]:
            self.page.press(key, shift)
            self.zoom_at(*place)

    def test_on_a_phone_a_tap_moves_the_zoom_and_a_scroll_does_not(self):
        self.open_spot(phone=True)
        self.assertEqual(self.page.value("document.documentElement.scrollWidth"), 390)
        start = self.page.place(".expected img", 20.5 / 96, 40.5 / 54)
        self.page.swipe(start, start)
        self.zoom_at(20, 13)
        start, panel = self.page.place(".expected img"), self.page.place(".zoom")
        self.page.swipe(start, {"x": start["x"], "y": start["y"] - 60})
        self.page.wait("scrollY > 0")
        self.assertIn("pixel (20, 13)", self.page.each(".readout")[0])
        self.assertLessEqual(self.page.place(".zoom", down=1)["y"], 844.5)
        self.assertLess(panel["y"], 844)

    def test_the_wipes_bar_drags(self):
        for phone in (False, True):
            self.open_spot(phone)
            self.page.scroll_to(".bar")
            (self.page.swipe if phone else self.page.drag)(self.page.place(".bar"), self.page.place(".wipe .frame", 0.2))
            self.assertAlmostEqual(self.wipe_position(), 20, delta=0.5)

    def test_the_heat_maps_scale_has_the_maps_colours(self):
        self.compare(flat(0), changed(flat(0), np.s_[0, 0, 3], 0), "--heatmap", "heat.png")
        self.open_spot()
        colours = re.findall(r"rgb\((\d+), (\d+), (\d+)\)", self.page.each(".scale i", "each.style.backgroundImage")[0])
        np.testing.assert_array_equal(np.array(colours, int)[[0, -1]], self.pixels("heat.png")[[40, 0], [40, 0], :3])
        self.assertRegex(self.page.each(".scale")[0], "0.*1")

    def test_copied_resets(self):
        self.open_spot()
        self.page.value("window.labels = []; new MutationObserver(changes => labels.push(changes[0].target.textContent))"
                        ".observe(document.querySelector('.approve button'), {childList: true})")
        self.page.click(".approve button")
        self.assertEqual(self.page.wait("labels.length > 1 && labels"), ["Copied", "Copy"])


if __name__ == "__main__":
    unittest.main()
