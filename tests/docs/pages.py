"""Finds the code in Markdown pages. As a script: writes OUTPUT, with each C++ block of the PAGES as a test."""
import json
import re
import sys
from pathlib import Path
from typing import NamedTuple

FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    language: str
    line: int
    text: str

    @property
    def file(self):
        """The name in a first line such as `// glow.frag`, or None."""
        found = re.match(r"// (\S+\.\w+)\n", self.text)
        return found and found[1]


def blocks(page):
    text = Path(page).read_text(encoding="utf-8")
    return [Block(found[2], text.count("\n", 0, found.start()) + 2, found[3]) for found in FENCE.finditer(text)]


def parsed(text):
    """JSON with comments."""
    return json.loads(re.sub(r'("(?:\\.|[^"\\])*")|//.*', lambda found: found[1] or "", text))


def as_tests(page):
    """Each of its C++ blocks, run among the files that the page lists."""
    files = "".join(f'    writeFile("{block.file}", R"file({block.text})file");\n' for block in blocks(page) if block.file)
    return "".join(f'TEST_F(Listing, {page.stem}Line{block.line}) {{\n{files}#line {block.line} "{page.as_posix()}"\n{block.text}}}\n'
                   for block in blocks(page) if block.language == "cpp")


if __name__ == "__main__":
    output, *pages = map(Path, sys.argv[1:])
    tests = "".join(map(as_tests, pages))
    output.write_text(f'#include "listing.hpp"\nnamespace lacquer::testing {{\n{tests}}}\n', encoding="utf-8")
