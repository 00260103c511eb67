"""Work that has a stated goal, beside the first release where the goal is relative to it."""

import inspect
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import ROOT
from benchmarks.mitigation.cache import cached
from benchmarks.speed import hard_cases as case
from benchmarks.speed.hard_cases import Product
from benchmarks.speed.tables import applicants

FIRST_RELEASE = "128e740"


@dataclass(frozen=True)
class Figure:
    title: str
    written: str = "{:.1f} s"
    at_most: float | None = None
    times_less: float | None = None
    """Than in the first release."""

    def row(self, first: float | None, now: float) -> list[str]:
        cells = [self.title, "" if first is None else self.written.format(first)]
        cells += [self.written.format(now), f"{first / now:.1f}" if first and now else ""]
        if self.at_most is not None:
            goal, met = f"At most {self.written.format(self.at_most)}", now <= self.at_most
        elif self.times_less and first:
            goal, met = f"A ratio of {self.times_less:g}", first >= self.times_less * now
        else:
            return [*cells, "", ""]
        return [*cells, goal, "Yes" if met else "No"]


@dataclass(frozen=True)
class Gap:
    measure: Callable[[Product], Sequence[float]]
    figures: Sequence[Figure]
    beside_first_release: bool = True


_TIMES, _GIGABYTES = "{:.1f} times", "{:.2f} GB"
GAPS = {
    "start": Gap(
        case.starting,
        [
            Figure("`forsetiml history`, against importing pandas", _TIMES, at_most=2.5),
            Figure("`forsetiml audit` of 200 rows, against the same", _TIMES, at_most=4),
        ],
    ),
    "workers": Gap(
        case.first_audits,
        [
            Figure("The server's first audit, against a later one", _TIMES, at_most=3),
            Figure("The first audit after a delete, against the same", _TIMES, at_most=3),
        ],
    ),
    "decimals": Gap(
        case.unrounded_decimals,
        [
            Figure("Audit of a million rows with unrounded decimals"),
            Figure("The same, against the rounded file", _TIMES, at_most=1.5),
            Figure("Its peak memory, against the file's size", _TIMES, at_most=5),
        ],
    ),
    "largest": Gap(
        case.largest_file,
        [
            Figure("Audit of such a file of 1.95 GB"),
            Figure("Its peak memory", _GIGABYTES, at_most=24),
        ],
        beside_first_release=False,
    ),
    "wide": Gap(case.wide_audit, [Figure("Audit of 5,000 rows by 1,000 columns", times_less=10)]),
    "judging": Gap(
        case.judging,
        [
            Figure("Judging a run of 1,000 columns", times_less=20),
            Figure("The same, against 250 columns", _TIMES, at_most=4),
        ],
    ),
    "causal": Gap(
        case.categorical_causes,
        [Figure("Causal analysis of 300 categorical columns", times_less=10)],
    ),
    "groups": Gap(
        case.study_of_many_groups,
        [
            Figure("A study with 500 groups"),
            Figure("Its peak memory", _GIGABYTES, times_less=3),
            Figure("Its warnings", "{:.0f}", at_most=0),
        ],
    ),
    "recourse": Gap(
        case.group_recourse,
        [Figure("Recourse by group, with a postal code among the levers", times_less=5)],
    ),
    "list": Gap(
        case.list_of_data_sets,
        [
            Figure("The list of data sets, with a table of 1,000 columns", "{:,.1f} kB"),
            Figure("The same, against 14 columns", _TIMES, at_most=1.1),
        ],
    ),
}


def _measured(gap: Gap, code: Path | None = None) -> Sequence[float]:
    with TemporaryDirectory() as folder:
        figures = gap.measure(Product(Path(folder), code))
    print(f"{gap.measure.__name__}, {'first' if code else 'now'}: {figures}", file=sys.stderr)
    return figures


def in_first_release(gap: Gap) -> Sequence[float]:
    """It takes long and cannot change, so a checkout measures it once."""

    def compute() -> Sequence[float]:
        archive = ["git", "archive", FIRST_RELEASE, "backend", "graph"]
        files = subprocess.run(archive, cwd=ROOT, check=True, capture_output=True).stdout
        with TemporaryDirectory() as folder:
            subprocess.run(["tar", "-x", "-C", folder], input=files, check=True)
            return _measured(gap, Path(folder) / "backend")

    key = inspect.getsource(gap.measure) + inspect.getsource(applicants)
    return cached(f"first-release-{gap.measure.__name__}", key, compute)


def gaps(names: Sequence[str]) -> tuple[list[str], list[list[str]]]:
    rows = []
    for gap in (GAPS[name] for name in names):
        first = in_first_release(gap) if gap.beside_first_release else None
        for at, (figure, now) in enumerate(zip(gap.figures, _measured(gap), strict=True)):
            rows.append(figure.row(first[at] if first else None, now))
    return ["Work", "First release", "Now", "Ratio", "Goal", "Met"], rows
