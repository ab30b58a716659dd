"""The HTML report, in headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess
import unittest

from common import photo
from suite_test import SHADER, SuiteTest

BROWSER = shutil.which(os.environ.get("CHROMIUM", "chromium"))

# Uses the page as a reader would, and leaves what it saw in the title.
VISITOR = """<script>
const errors = [];
addEventListener("error", event => errors.push(event.message));
addEventListener("securitypolicyviolation", event => errors.push(event.blockedURI));
addEventListener("load", () => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const card = all("article")[1], one = selector => card.querySelector(selector);
  const seen = {errors, names: all(".name").map(name => name.textContent), injected: all("marquee").length,
                sizes: all("img", card).map(picture => picture.naturalWidth), command: one("code").textContent,
                steps: all(".step b", card).map(step => step.textContent), first: one(".first b").textContent,
                zoomAtFirst: one(".readout").textContent};
  one("[type=range]").value = 25;
  one("[type=range]").dispatchEvent(new Event("input"));
  seen.clip = getComputedStyle(one(".over")).clipPath;
  const box = one(".heat img").getBoundingClientRect();
  one(".heat img").dispatchEvent(new PointerEvent("pointermove", {
    bubbles: true, clientX: box.left + box.width * 10.5 / 48, clientY: box.top + box.height * 4.5 / 27}));
  seen.zoom = one(".readout").textContent;
  document.getElementById("filter").value = "MILD";
  document.getElementById("filter").dispatchEvent(new Event("input"));
  seen.filtered = all(".name").filter(name => name.checkVisibility()).map(name => name.textContent);
  document.title = JSON.stringify(seen);
});
</script>"""


@unittest.skipUnless(BROWSER, "install chromium, or set CHROMIUM")
class Report(SuiteTest):
    def visit(self):
        page = (self.folder / "suite.report/report.html").read_text()
        self.write("alone.html", page.replace("</head>", VISITOR + "</head>", 1))
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", f"--user-data-dir={self.folder / 'profile'}",
                 "--window-size=1200,900", "--dump-dom"] + (["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else [])
        done = subprocess.run([BROWSER, *flags, (self.folder / "alone.html").as_uri()], capture_output=True, encoding="utf-8", check=True)
        return json.loads(html.unescape(re.search("<title>(.*?)</title>", done.stdout)[1]))

    def test_the_page(self):
        hostile = "</script><marquee><!--<script>'\"&amp;"
        self.suite({"name": "fine", "chain": []}, {"name": "mild", "params": {"fx.amount": 0.1}},
                   {"name": hostile, "params": {"fx.amount": 1}})
        self.check("--update")
        self.write("second.frag", SHADER % "c.gbr")
        self.suite(*self.read_json("suite.json")["cases"], {"name": "new"}, {"name": "lost", "chain": "<marquee>.json"})
        self.check(status=1)

        seen = self.visit()
        self.assertEqual((seen["errors"], seen["injected"]), ([], 0))
        self.assertEqual(seen["names"], ["lost", hostile, "mild", "new", "fine"])
        self.assertEqual(seen["sizes"], [48] * 8)
        self.assertEqual((seen["steps"], seen["first"]), (["scene", "fx.first", "fx.second"], "fx.second"))
        self.assertEqual(seen["command"], self.cases()[hostile]["approve"])
        self.assertEqual(seen["clip"], "inset(0px 0px 0px 25%)")
        self.assertIn("pixel (%d, %d)" % tuple(self.cases()[hostile]["comparison"]["worst"]), seen["zoomAtFirst"])
        r, g, b, a = photo(48, 27)[4, 10]
        self.assertEqual([int(number) for number in re.findall(r"\d+", seen["zoom"])], [10, 22, r, g, b, a, g, b, r, a])
        self.assertEqual(seen["filtered"], ["mild"])


if __name__ == "__main__":
    unittest.main()
