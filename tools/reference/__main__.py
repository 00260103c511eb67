"""Run `python -m tools.reference` after changing an option, a docstring or the glossary."""

from tools.reference import pages

for page, text in pages().items():
    page.write_text(text, encoding="utf-8")
