"""The manual's pages, and their blocks of code."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = {
    str(path.relative_to(ROOT)): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
}


def fences(page):
    """Each block's language, the file that the reader is to save it as, and its text."""
    return re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", PAGES[page], re.DOTALL | re.MULTILINE)


def blocks(page, language):
    return [text for its_language, _, text in fences(page) if its_language == language]


def lines(script):
    return script.replace("\\\n", " ").splitlines()


def commands(page):
    return lines("".join(blocks(page, "sh")))
