"""Finds the code in Markdown pages. As a script: writes OUTPUT, with each C++ block of the PAGES as a function."""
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


if __name__ == "__main__":
    output, *pages = sys.argv[1:]
    code = [(Path(page).as_posix(), block) for page in pages for block in blocks(page) if block.language == "cpp"]
    Path(output).write_text('#include "snippet_names.hpp"\n' + "".join(
        f'void snippet{number}() {{\n#line {block.line} "{page}"\n{block.text}}}\n'
        for number, (page, block) in enumerate(code)), encoding="utf-8")
