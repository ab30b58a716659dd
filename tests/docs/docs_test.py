"""Loads the JSON and GLSL of every page of the manual, and follows the tutorial."""
import json
import re
import shlex
import unittest

import numpy as np
from pages import blocks, parsed
from schema_test import VALIDATOR
from tool import ROOT, ToolTest

PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]


class Docs(ToolTest):
    def save(self, page):
        """Writes the page's listings into a folder of its own, and gives the names that `check` can take."""
        checkable, named = [], ""
        for block in blocks(page):
            name = f"{page.stem}/{block.file or f'line{block.line}'}"
            if block.language in ("json", "jsonc"):
                document = parsed(block.text)
                self.write(name := name if block.file else f"{name}.json", block.text)
                if {"steps", "techniques", "views"} & set(document):
                    VALIDATOR.validate(document)
                    checkable.append(name)
                    named += block.text
            elif block.language == "glsl":
                self.write(name := name if block.file else f"{name}.frag", block.text)
                if "#version" in block.text and name.endswith(".frag"):
                    checkable.append(name)
        # A shader that a compositor uses is checked with the values that it is given there.
        return [name for name in checkable if name.endswith(".json") or f'"{name.split("/")[-1]}"' not in named]

    def test_every_listing_loads(self):
        count = 0
        for page in PAGES:
            with self.subTest(page.name):
                if names := self.save(page):
                    count += len(names)
                    self.lacquer("check", "--strict", *names)
        self.assertGreater(count, 8)

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")):
                with self.subTest(page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings])

    def test_the_tutorial_runs(self):
        page = ROOT / "docs/tutorial.md"
        self.save(page)
        self.folder /= "tutorial"
        pictures = {}
        for line in "".join(block.text for block in blocks(page) if block.language == "sh").splitlines():
            _, command, *arguments = shlex.split(line.replace("640x360", "128x72"))
            if command != "view":
                self.lacquer(command, *arguments)
            if command == "render":
                pictures[arguments[-1]] = self.pixels(arguments[-1])[..., :3].astype(float)
        self.lacquer("render", "--size", "128x72", "-o", "plain.png")
        plain = self.pixels("plain.png")[..., :3].astype(float)

        def warmth(picture):
            return (picture[..., 0] - picture[..., 2]).mean()
        self.assertGreater(warmth(pictures["warm.png"]), warmth(plain) + 10)
        self.assertLess(warmth(pictures["cool.png"]), warmth(plain) - 10)
        added = pictures["streak.png"] - plain
        self.assertGreaterEqual(added.min(), -1)
        self.assertGreater(added.max(), 10)
        colourful = np.ptp(pictures["drain.png"], axis=2) > 1
        self.assertFalse(colourful[:8].any(), "the sky")
        self.assertTrue(colourful[30:36, 60:68].all(), "the teapot")
        self.assertLessEqual(np.ptp(pictures["keyed.png"], axis=2).max(), 1, "the loop is back at 0")
        self.assertGreater(((np.ptp(pictures["timed.png"], axis=2) > 1) == colourful).mean(), 0.98, "6 * 2 is the default")
        passes = json.loads(self.lacquer("plan", "streak.json", "warm.json", "tonemap", "vignette", "--json").stdout)["passes"]
        self.assertLessEqual({"warm", "tonemap", "vignette"}, {step.split(".")[0] for step in passes[-1]["steps"]})

    def test_the_architecture_page_shows_the_real_graphs(self):
        page = ROOT / "docs/architecture.md"
        self.save(page)
        self.folder /= "architecture"
        _, *arguments = shlex.split(next(block.text for block in blocks(page) if block.language == "sh"))
        shown = "".join(block.text for block in blocks(page) if block.text.startswith("# "))
        self.assertEqual(self.lacquer(*arguments).stdout.decode(), shown)

    def test_the_specialising_page_lists_the_real_passes(self):
        page = ROOT / "docs/specialising.md"
        self.save(page)
        self.folder /= "specialising"
        render, plan = next(block.text for block in blocks(page) if block.language == "sh").splitlines()
        self.lacquer(*shlex.split(render)[1:])
        passes = json.loads(self.lacquer(*shlex.split(plan)[1:], "--json").stdout)["passes"]
        listed = re.findall(r"^\| `(tube\..*?)` \| (\d+)×(\d+) ", page.read_text(encoding="utf-8"), re.MULTILINE)
        self.assertEqual([(each["steps"][0], *map(str, each["size"])) for each in passes if each["kind"] == "draw"], listed)

    def test_the_ogre_table_has_no_empty_row(self):
        rows = re.findall(r"^\|(.*)\|(.*)\|$", (ROOT / "docs/ogre.md").read_text(encoding="utf-8"), re.MULTILINE)
        self.assertGreater(len(rows), 60)
        self.assertEqual([row for row in rows if not all(cell.strip() for cell in row)], [])


if __name__ == "__main__":
    unittest.main()
