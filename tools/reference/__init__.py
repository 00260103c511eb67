"""The pages of docs/reference/. Each is a template here, filled in by the module of its name."""

from pathlib import Path
from string import Template

from tools.reference import commands, methods, metrics, python, results

PAGES = Path(__file__).parents[2] / "docs" / "reference"

_NOTICE = "<!-- Written by `python -m tools.reference`, from the code and tools/reference/. -->"


def pages() -> dict[Path, str]:
    written = {}
    for module in (python, commands, results, metrics, methods):
        template = Path(str(module.__file__)).with_suffix(".md")
        text = Template(template.read_text(encoding="utf-8")).substitute(module.parts())
        written[PAGES / template.name] = f"{_NOTICE}\n\n{text}"
    return written
