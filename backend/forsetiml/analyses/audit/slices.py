"""Comparisons of slices of the rows, and their sentences, tables and charts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

from forsetiml.analyses.audit.part import Compared
from forsetiml.metrics.assessment import Verdict
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouping import SMALL_GROUP
from forsetiml.metrics.reference import GroupComparison
from forsetiml.metrics.wording import STYLES, Unit, count, named, number, with_interval
from forsetiml.present.report import (
    LEVELS,
    Axis,
    Cell,
    Column,
    Figure,
    IntervalChart,
    ResultTable,
)
from forsetiml.schema import Result
from forsetiml.tables.roles.accounting import NO_VALUE

MOST_CHARTED = 24
SERIOUSNESS: tuple[Verdict, ...] = ("disparity", "inconclusive", "within_tolerance")


class Slice(Result):
    name: str
    """The segment, stage, period or class."""
    comparisons: list[GroupComparison]
    """Each group beside the reference, within it."""


SliceT = TypeVar("SliceT", bound=Slice)
Placed = tuple[str, GroupComparison]
"""A comparison with the name of its slice."""


def slices_of(names: Iterable[str], compared: Iterable[list[GroupComparison]]) -> list[Slice]:
    return [Slice(name=name, comparisons=own) for name, own in zip(names, compared, strict=True)]


def merged(of_columns: Iterable[Sequence[SliceT]]) -> list[SliceT]:
    """The slices of several sensitive columns' audits, each with the comparisons of them all."""
    found: dict[str, SliceT] = {}
    for each in (each for slices in of_columns for each in slices):
        first = found.setdefault(each.name, each)
        if first is not each:
            lists = {key: getattr(first, key) + own for key, own in each if isinstance(own, list)}
            found[each.name] = first.model_copy(update=lists)
    return list(found.values())


def placed(slices: Iterable[Slice]) -> list[Placed]:
    return [(each.name, one) for each in slices for one in each.comparisons]


def seriousness(found: GroupComparison) -> tuple[int, float]:
    """Sorts the worst first: by verdict, then by the gap times the people on its thinner side."""
    weight = found.n * found.reference_n / max(found.n + found.reference_n, 1)
    return SERIOUSNESS.index(found.verdict), -abs(found.difference.value or 0) * weight


def worst_first(rows: Iterable[Placed]) -> list[Placed]:
    defined = (row for row in rows if row[1].difference.value is not None)
    return sorted(defined, key=lambda row: seriousness(row[1]))


def disparities(rows: Iterable[Placed]) -> list[Placed]:
    return [row for row in worst_first(rows) if row[1].verdict == "disparity"]


def worst_of_each(ranked: Iterable[Placed]) -> dict[str, GroupComparison]:
    """Each slice's first comparison, in the order of those."""
    worst: dict[str, GroupComparison] = {}
    for name, found in ranked:
        worst.setdefault(name, found)
    return worst


@dataclass(frozen=True)
class Behind:
    """A comparison told from the side of the group that fares worse, which may be the reference."""

    group: str
    other: str
    n: int
    rate: float
    other_rate: float
    shortfall: Estimate

    @classmethod
    def of(cls, found: GroupComparison) -> Self:
        gap = found.difference
        own = found.group, found.n, found.rate.value or 0
        reference = found.reference, found.reference_n, found.reference_rate.value or 0
        sign = 1 if (gap.value or 0) > 0 else -1
        (group, n, rate), (other, _, other_rate) = (reference, own)[::sign]
        value, *ends = (sign * n * (each or 0) + 0.0 for each in (gap.value, gap.low, gap.high))
        shortfall = Estimate(value=value, low=min(ends), high=max(ends))
        return cls(group, other, n, rate, other_rate, shortfall)

    def rates(self, audit: Compared) -> str:
        told = (
            f"{audit.write(self.rate)} for {named(self.group)} against "
            f"{audit.write(self.other_rate)} for {named(self.other)}"
        )
        has_ratio = self.other_rate > 0 and not audit.is_regression
        return f"{told}, a ratio of {number(self.rate / self.other_rate)}" if has_ratio else told

    def affected(self, counted: str, result: str) -> str:
        return (
            f"At the rate of {named(self.other)}, {count(self.shortfall.value or 0)} more of the "
            f"{self.n:,} {counted} of {named(self.group)} would have {result}."
        )


def counted(audit: Compared) -> str:
    """What a comparison's `n` counts."""
    repeated = any(notice.kind == "person" for notice in audit.notices)
    return "rows" if repeated or audit.spec.stage else "people"


def about_all_decided(audit: Compared) -> list[str]:
    note = f"It counts every row with a {audit.noun}, also those whose outcome is not known."
    return [note] * (NO_VALUE["target"] in audit.rows.dropped and audit.audited != "outcomes")


def affected_figure(title: str, found: GroupComparison, what: str, result: str) -> Figure:
    behind = Behind.of(found)
    caption = behind.affected(what, result)
    if (behind.shortfall.low or 0) <= 0 < (behind.shortfall.value or 0):
        caption += " Chance could explain that."
    return Figure(title, behind.shortfall, "count", caption, found.verdict)


def gap_unit(audit: Compared) -> Unit:
    return "number" if audit.is_regression else "points"


def comparison_table(
    audit: Compared,
    title: str,
    rows: Sequence[Placed],
    label: str = "",
    notes: Sequence[str] = (),
    shares: bool = False,
    last: tuple[Column, Sequence[str]] | None = None,
) -> ResultTable:
    """`label` heads the slices' names. `shares` are of values that need not be favorable.

    `last` is a column to stand in place of the verdicts.
    """
    verdicts = Column("Verdict", is_verdict=True), [LEVELS[found.verdict] for _, found in rows]
    ending, endings = last or verdicts
    amounts = audit.is_regression and not shares
    level = "Mean" if amounts else "Share" if shares else "Rate"
    unit: Unit = "number" if amounts else "percent"
    columns = {
        "n": Column(counted(audit).capitalize(), "count"),
        "rate": Column(level, unit),
        "reference_rate": Column(f"Reference's {level.lower()}", unit),
        "ratio": Column("Ratio", "number"),
        "difference": Column("Difference", "number" if amounts else "points"),
        "smd": Column("Standardized difference", "number"),
        "p_value": Column("p-value", "p_value"),
        "shortfall": Column("Shortfall", "count"),
    }
    if all(found.smd.value is None for _, found in rows):
        del columns["smd"]
    if amounts or shares:
        del columns["shortfall"]
    if rows and not label:
        del columns["reference_rate"]
        first = rows[0][1]
        rate = with_interval(first.reference_rate, STYLES[unit])
        size = f"{first.reference_n:,} {counted(audit)}"
        notes = [f"{named(first.reference)} has {size}, and a {level.lower()} of {rate}.", *notes]

    def cells(name: str, found: GroupComparison) -> list[Cell]:
        group = found.group + " (small)" * (0 < found.n < SMALL_GROUP)
        numbers = [getattr(found, key) for key in columns]
        return [*[name] * bool(label), group, *numbers]

    names = [*[Column(label)] * bool(label), Column("Group")]
    return ResultTable(
        title,
        [*names, *columns.values(), ending],
        [[*cells(*row), end] for row, end in zip(rows, endings, strict=True)],
        [*notes, *_notes([found for _, found in rows], [*columns, *["verdict"] * (not last)])],
    )


def _notes(found: Sequence[GroupComparison], shown: list[str]) -> list[str]:
    if not found:
        return []
    kinds = {each.exact for each in found if each.p_value is not None}
    test = "Fisher's exact test" if True in kinds else "a large-sample test"
    test += ", or a large-sample one on large counts" * (len(kinds) > 1)
    sentences = [
        f"The reference is {named(found[0].reference)}.",
        "The shortfall is how many more would be favored at its rate." * ("shortfall" in shown),
        "The standardized difference is that of mean scores, over everyone's standard deviation."
        * ("smd" in shown),
        f"Each p-value is from {test}." * bool(kinds),
        "The verdicts allow for the number of comparisons, and the p-values do not."
        * (len(found) > 1 and "verdict" in shown),
    ]
    return [" ".join(filter(None, sentences))]


def comparison_axis(audit: Compared, reference: str, shares: bool = False) -> Axis:
    """Of ratios, or for amounts of differences."""
    if audit.is_regression and not shares:
        return Axis(f"Difference from {named(reference)}", marks={"equal": 0})
    marks = {"tolerance": audit.spec.tolerances_of("statistical_parity").ratio, "equal": 1}
    return Axis(f"Ratio to {named(reference)}", marks=marks)


def comparison_chart(
    audit: Compared,
    title: str,
    rows: Sequence[Placed],
    below: Sequence[tuple[str, str, Estimate, Estimate]] = (),
    shares: bool = False,
) -> IntervalChart:
    """`below` are further rows, each a name, a group, a ratio and a difference."""
    worst = {id(found) for _, found in worst_first(rows)[:MOST_CHARTED]}
    kept = [(name, one.group, one.ratio, one.difference) for name, one in rows if id(one) in worst]
    several = len({found.group for _, found in rows}) > 1
    amounts = audit.is_regression and not shares
    if not several and any(name for name, _ in rows):
        title += f", for {named(rows[0][1].group)}"
    return IntervalChart(
        title,
        comparison_axis(audit, rows[0][1].reference, shares),
        [
            (f"{name}: {group}" if name and several else name or group, gap if amounts else ratio)
            for name, group, ratio, gap in [*kept, *below]
        ],
        f"The {len(kept)} most serious of {len(rows):,}." * (len(kept) == MOST_CHARTED < len(rows)),
    )
