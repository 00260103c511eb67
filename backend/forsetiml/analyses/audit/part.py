"""What a part of the audit consists of, and the figures that every part may speak of."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain, compress
from typing import Any, Generic, TypeVar

from pydantic import Field

from forsetiml.analyses.audit.context import Audited, Context
from forsetiml.analyses.audit.cutoff import Cutoff
from forsetiml.analyses.audit.folder.facts import FolderFacts
from forsetiml.analyses.audit.multiclass import is_neutral
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.metrics import wording
from forsetiml.metrics.assessment import Assessment, GroupResult
from forsetiml.metrics.grouping import headline_groups, known_groups
from forsetiml.present.report import Block, Figure, Finding, Line, ResultTable
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.problem import RowAccount

T = TypeVar("T")


class Compared(Assessment):
    """What every audit holds, whatever its parts."""

    id: str | None = None
    """Of the stored analysis, if it is stored."""
    spec: AuditSpec
    audited: Audited
    rows: RowAccount
    """How many rows were read, used and dropped."""
    all_decided: Assessment | None = None
    """Of all rows with a decision, where dropping those without an outcome matters."""
    notices: list[Notice]
    """What was assumed about the columns."""
    cutoff: Cutoff | None
    """Only where the decisions were made from the scores."""
    versions: dict[str, str]
    folder: FolderFacts | None = Field(default=None, exclude_if=lambda value: value is None)
    """Only for a folder too large to hold: which figures are exact, and which are sampled."""

    @property
    def is_regression(self) -> bool:
        return self.spec.roles.problem == "regression"

    @property
    def is_neutral(self) -> bool:
        """Whether it compares classes of which none is favorable."""
        return is_neutral(self.spec.roles)

    @property
    def main_rate(self) -> str:
        if not self.is_regression:
            return "selection_rate"
        return "mean_outcome" if self.audited == "outcomes" else "mean_prediction"

    @property
    def noun(self) -> str:
        """One of the things that are audited."""
        if self.audited == "outcomes":
            return "outcome"
        return "prediction" if self.is_regression else "decision"

    @property
    def main_measure(self) -> str:
        """The main rate in words."""
        return f"mean {self.noun}" if self.is_regression else f"rate of favorable {self.noun}s"

    def write(self, value: float | None) -> str:
        """A value of the main rate."""
        return (wording.number if self.is_regression else wording.percent)(value or 0)

    @property
    def gap_style(self) -> wording.Style:
        return wording.number if self.is_regression else wording.points

    @property
    def sizes(self) -> dict[str, int]:
        return {group.name: group.n for group in self.groups}

    @property
    def counted_groups(self) -> list[GroupResult]:
        """Those that may set a headline gap."""
        names = [group.name for group in self.groups]
        if self.spec.roles.rules == 1:  # where an unknown group could set it too
            large = [group for group in self.groups if not group.small]
            return large if known_groups([each.name for each in large]).sum() >= 2 else self.groups
        return list(compress(self.groups, headline_groups(names, [g.n for g in self.groups])))


@dataclass(frozen=True, eq=False)
class Part(Generic[T]):
    """What is measured is stored. All that is said about it is written on each read."""

    name: str
    """Its key in the result, and in `absent`."""
    title: str
    measure: Callable[[Context], T | None] | None = None
    """Raises `UnanswerableError` to be absent. Its return annotation is the key's type.
    A part without it has no key, and is handed the assessment in place of its own result."""
    amend: Callable[[Context, Assessment, T], Assessment] | None = None
    """Changes the metrics or notions that all parts share."""
    findings: Callable[[Compared, T], Iterable[Finding]] = lambda audit, found: ()
    captions: Callable[[Compared, T], dict[str, str]] = lambda audit, found: {}
    figures: Callable[[Compared, T], Iterable[Figure]] = lambda audit, found: ()
    """Headline numbers, which stand before those of the metrics."""
    charts: Callable[[Compared, T], Iterable[Block]] = lambda audit, found: ()
    """With any paragraphs, they stand above its tables."""
    tables: Callable[[Compared, T], dict[str, ResultTable]] = lambda audit, found: {}
    """By the names under which they are exported."""
    export_only: tuple[str, ...] = ()
    """Tables that the report leaves out."""
    heading: str = ""
    """Of its section, if not its title. Parts with one heading share a section."""
    asked_for: bool = False
    """Only an option brings it. It is then measured before a job is stored, so that it can
    raise `InputError`, and its section follows that of the groups."""

    neutral: bool = False
    """Whether it has a meaning where no value is favorable."""
    join: Callable[[list[T]], T] | None = None
    """Makes one key of those of several sensitive columns. Without it lists are chained, and
    anything else is that of the most serious column, which comes first."""

    def joined(self, of_columns: list[T]) -> Any:
        if self.join:
            return self.join(of_columns)
        lists = [each for each in of_columns if isinstance(each, list)]
        return list(chain(*lists)) if lists else of_columns[0]

    def of(self, audit: Compared) -> Any:
        """What the audit holds of it, which is None or empty where it is absent."""
        return getattr(audit, self.name) if self.measure else audit


def line(name: str, across: Iterable[float], values: Iterable[float | None]) -> Line:
    return Line(name, [(x, y) for x, y in zip(across, values, strict=True) if y is not None])
