"""Whatever the manual names exists, and whatever the product offers is in the manual."""

import functools
import re

import pytest

import forsetiml
from forsetiml.mitigation.registry import METHODS
from forsetiml.models.registry import LEARNERS
from forsetiml.settings import Settings
from tests.docs.pages import PAGES, ROOT, commands
from tools import reference

each_page = pytest.mark.parametrize("page", PAGES)
COMMANDS = dict(reference.commands.commands())
BENCHMARKS = ROOT / "benchmarks"


def prose(text):
    return re.sub(r"^```.*?^```", "", text, flags=re.DOTALL | re.MULTILINE)


@functools.cache
def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path.read_text(encoding="utf-8")), re.MULTILINE)
    return [reference.markdown.anchor(heading) for heading in headings]


def links(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(PAGES[page])):
        file, _, anchor = link.partition("#")
        yield ((ROOT / page).parent / file).resolve() if file else ROOT / page, anchor


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path)


def test_the_readme_lists_every_page_and_every_image_is_shown():
    assert set((ROOT / "docs").rglob("*.md")) <= {path for path, _ in links("README.md")}
    shown = {path for page in PAGES for path, _ in links(page)}
    assert set((ROOT / "docs" / "images").iterdir()) <= shown


@each_page
def test_the_targets_modules_and_tests_that_it_names_exist(page):
    makefile = (ROOT / "Makefile").read_text(encoding="utf-8")
    code = [*commands(page), *re.findall(r"`([^`]+)`", prose(PAGES[page]))]
    for target in re.findall(r"\bmake ([a-z][\w-]*)", "\n".join(code)):
        assert f"\n{target}:" in makefile
    for module in re.findall(r"python -m ((?:benchmarks|tools)[\w.]+)", PAGES[page]):
        path = ROOT.joinpath(*module.split("."))
        assert path.with_suffix(".py").exists() or (path / "__main__.py").exists()
    for path in re.findall(r"[` ](tests/[\w/]+(?:\.\w+)?)", PAGES[page]):
        assert (ROOT / path).exists()


def test_the_options_that_it_names_exist():
    taken = {
        name
        for command in COMMANDS.values()
        for option in command.params
        for name in (*option.opts, *option.secondary_opts)
    }
    named = set(re.findall(r"`(--[a-z-]+)", "\n".join(map(prose, PAGES.values()))))
    assert named - taken == {"--help", "--build-arg"}  # the second is Docker's


def test_every_setting_is_listed():
    variables = [f"`FORSETIML_{name.upper()}`" for name in Settings.model_fields]
    assert [each for each in variables if each not in PAGES["docs/operating.md"]] == []


def test_the_generated_pages_are_current():
    written = reference.pages()
    stale = [path.name for path, text in written.items() if path.read_text("utf-8") != text]
    assert not stale, "Run `python -m tools.reference`."
    for path in written:
        assert len(set(anchors(path))) == len(anchors(path))


@pytest.mark.parametrize(
    ("page", "form", "names"),
    [
        ("commands", "### {}\n", COMMANDS),
        ("python", "`forsetiml.{}`", forsetiml.__all__),
        ("methods", "**Id:** `{}`", [*METHODS, *LEARNERS]),
    ],
)
def test_every_command_call_and_method_is_listed(page, form, names):
    text = PAGES[f"docs/reference/{page}.md"]
    assert [name for name in names if form.format(name) not in text] == []


def test_every_benchmark_is_indexed_and_every_marked_table_has_one():
    sources = {path: path.read_text(encoding="utf-8") for path in BENCHMARKS.rglob("*.py")}
    for path in (path for path, text in sources.items() if "  publish(" in text):
        module = path.relative_to(BENCHMARKS).parts[0].removesuffix(".py")
        assert re.search(f"`python -m benchmarks.{module}[ `]", PAGES["docs/benchmarks.md"])
    everything = "".join(sources.values())
    tables = re.findall(r"<!-- ([\w-]+) -->", PAGES["docs/benchmarks.md"])
    assert len(tables) == len(set(tables))
    assert [page for page, text in PAGES.items() if "<!-- /" in text] == ["docs/benchmarks.md"]
    for table in tables:
        family, _, member = table.rpartition("-")
        in_a_family = f'f"{family}-{{' in everything and f'"{member}"' in everything
        assert f'"{table}"' in everything or in_a_family
    for table in re.findall(r'(?<!\.)\bpublish\(\s*"([^"]+)"', everything):
        assert table in tables
