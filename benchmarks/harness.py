"""What every benchmark shares: the data, the clock, and the table that it keeps in the docs."""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from threadpoolctl import threadpool_limits

T = TypeVar("T")

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "benchmarks.md"
DATA = ROOT.parent / "shared" / "data"


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[T, float]:
    """The result and the least CPU seconds on one thread, which other load barely moves."""
    seconds = []
    with threadpool_limits(1):
        for _ in range(repeats):
            start = time.process_time()
            result = work()
            seconds.append(time.process_time() - start)
    return result, min(seconds)


def print_table(_name: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """In place of `publish`, for trials."""
    print(*(" | ".join(line) for line in (header, *rows)), sep="\n")


def publish(name: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Replace what stands between `<!-- name -->` and `<!-- /name -->` in docs/benchmarks.md."""
    lines = [header, ["---"] * len(header), *rows]
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    print(table)
    block = re.compile(rf"(<!-- {name} -->\n).*?(<!-- /{name} -->)", re.DOTALL)
    text, found = block.subn(
        lambda match: f"{match[1]}{table}\n{match[2]}", PAGE.read_text("utf-8")
    )
    if not found:
        raise LookupError(f"{PAGE} has no block named {name}")
    PAGE.write_text(text, "utf-8")
