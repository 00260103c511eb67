"""Docstrings, tables and lists as Markdown."""

import inspect
import re
import textwrap
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from forsetiml.metrics import wording

Row = TypeVar("Row", bound=Hashable)

_SHARED_FROM = 4


def joined(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))


def codes(names: Iterable[str]) -> str:
    words = [f"`{name}`" for name in names]
    return wording.joined(words) if words else ""


def anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")


def link(title: str, heading: str, page: str = "") -> str:
    return f"[{title}]({page}#{anchor(heading)})"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Without the columns that are empty throughout; without rows, nothing."""
    body = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows]
    kept = [at for at in range(len(header)) if any(row[at] for row in body)]
    lines = [header, ["---"] * len(header), *body] if body else []
    return "\n".join(f"| {' | '.join(line[at] for at in kept)} |" for line in lines)


def labelled(facts: Mapping[str, object]) -> str:
    return "\n".join(f"- **{label}:** {fact}" for label, fact in facts.items() if fact)


def sections(documented: object) -> dict[str, str]:
    """A docstring's sections by title. What stands before the first has the title ""."""
    lead, *rest = re.split(r"\n\n(.+)\n-{3,}\n", inspect.getdoc(documented) or "")
    return {"": lead, **dict(zip(rest[::2], rest[1::2], strict=True))}


def summary(documented: object) -> str:
    return sections(documented)[""].split("\n\n")[0]


def prose(text: str) -> str:
    """Sessions are fenced as `pycon`, which the manual's tests leave to those of `help()`."""

    def block(paragraph: str) -> str:
        if paragraph.startswith(">>>"):
            return f"```pycon\n{paragraph}\n```"
        if paragraph.startswith("    "):
            return f"```text\n{textwrap.dedent(paragraph)}\n```"
        return paragraph

    return joined(*map(block, text.split("\n\n")))


def headed(parts: dict[str, str], level: int) -> str:
    blocks = ((title and f"{'#' * level} {title}", prose(text)) for title, text in parts.items())
    return joined(*(each for pair in blocks for each in pair))


def shared(lists: Iterable[Iterable[Row]]) -> list[Row]:
    """The rows that stand alike in so many lists that a reader should meet them once."""
    counts = Counter(row for rows in lists for row in rows)
    return [row for row, count in counts.items() if count >= _SHARED_FROM]


def some_of(everything: str, names: Sequence[str], taken: Collection[str]) -> str:
    """Names the fewer of those taken and those left."""
    has, lacks = ([name for name in names if (name in taken) == it] for it in (True, False))
    if len(has) <= len(lacks):
        return f"{codes(has)} from {everything}"
    return f"{everything} except {codes(lacks)}" if lacks else everything
