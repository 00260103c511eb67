"""A challenger beside the current decisions, row by row."""

from collections.abc import Iterator

from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.cutoff import Cutoff
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.metrics.assessment import Assessment
from forsetiml.metrics.changes import GroupChange, group_changes, paired_changes
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.utility import utility
from forsetiml.metrics.wording import STYLES, Unit, count, named, rows, with_interval
from forsetiml.present.assessment_tables import title_of, unit_of
from forsetiml.present.changes import changes_chart, changes_table
from forsetiml.present.gap_parts import excludes_zero
from forsetiml.present.report import LEVELS, Block, Column, Finding, ResultTable, Row

_PARITY = "statistical_parity"
_OF_MEANS = "statistical_parity_difference"


class Challenger(Assessment):
    """Of the challenger, on the rows that both sides have decided."""

    utility: dict[str, Estimate]
    differences: dict[str, Estimate]
    """Challenger minus current, paired. A notion's id stands for its gap."""
    changes: list[GroupChange]
    cutoff: Cutoff | None

    def value_of(self, name: str) -> float | None:
        if name == "selection_rate":
            return sum(
                (each.share.value or 0) * (each.rates[name].value or 0) for each in self.groups
            )
        return (self.metrics | self.utility).get(name, self.gap(name)).value


def _measure(context: Context) -> Challenger | None:
    if (rivals := context.rivals) is None:
        return None
    current, challenger = rivals.current, rivals.challenger
    return Challenger(
        **dict(context.assess(challenger, context.pair)),
        utility={} if challenger.outcome is None else utility(challenger),
        differences=paired_changes(current, challenger, context.pair, context.spec.seed),
        changes=group_changes(GroupedRows(current).decisions, challenger),
        cutoff=rivals.cutoff,
    )


def _unit(audit: Compared, name: str) -> Unit:
    """Of a difference."""
    is_share = unit_of(name) in ("percent", "points") or name == _PARITY
    return "points" if is_share and not audit.is_regression else "number"


def _findings(audit: Compared, found: Challenger) -> Iterator[Finding]:
    sentences = [_gap(audit, found), *_quality(audit, found), _movers(audit, found)]
    if (used := sum(each.n for each in found.groups)) < (every := sum(audit.sizes.values())):
        sentences.append(f"This is of the {used:,} of {rows(every)} that both have decided.")
    if found.cutoff:
        sentences.append(found.cutoff.statement)
    level = "note" if audit.is_regression else found.notions[_PARITY].verdict
    yield Finding(code="challenger", topic="challenger", level=level, text=" ".join(sentences))


def _gap(audit: Compared, found: Challenger) -> str:
    name, challenger = (
        _OF_MEANS if audit.is_regression else _PARITY,
        named(str(audit.spec.challenger)),
    )
    change, after, style = found.differences[name], found.value_of(name) or 0, audit.gap_style
    before = after - (change.value or 0)
    if not excludes_zero(change):
        moves = "is not shown to change"
    else:
        moves = "narrows" if abs(after) < abs(before) else "widens"
    return (
        f"The challenger {challenger} {moves} the gap in the {audit.main_measure}: it goes from "
        f"{style(before)} to {style(after)}, a change of {with_interval(change, style)}."
    )


def _quality(audit: Compared, found: Challenger) -> Iterator[str]:
    name = "mae" if audit.is_regression else "accuracy"
    if (change := found.differences.get(name)) and change.value is not None:
        chance = "" if excludes_zero(change) else ", which chance can explain"
        size = with_interval(change, STYLES[_unit(audit, name)])
        yield f"{title_of(name)} changes by {size}{chance}."


def _movers(audit: Compared, found: Challenger) -> str:
    counted = {group.name for group in audit.counted_groups}
    ranked = sorted(
        (each for each in found.changes if each.name in counted),
        key=lambda each: each.decision_change.value or 0,
    )
    gain, lose = (
        ("go up", "go down") if audit.is_regression else ("gain the favorable decision", "lose it")
    )
    best, worst = ranked[-1], ranked[0]
    return (
        f"In {named(best.name)}, {rows(best.gained)} {gain} and {count(best.lost)} {lose}; in "
        f"{named(worst.name)}, {count(worst.gained)} and {count(worst.lost)}."
    )


def _charts(audit: Compared, found: Challenger) -> Iterator[Block]:
    yield changes_chart(found.changes, audit.is_regression)


def _tables(audit: Compared, found: Challenger) -> dict[str, ResultTable]:
    defined = {
        name: change for name, change in found.differences.items() if change.value is not None
    }
    pair = found.pair
    measures = ResultTable(
        f"The challenger {named(str(audit.spec.challenger))} beside the current {audit.noun}s",
        [
            *(Column("Measure"), Column("Current", "number"), Column("Challenger", "number")),
            *(Column("Difference", "number"), Column("Challenger's verdict", is_verdict=True)),
        ],
        [
            [
                title_of(name) + " gap" * (name in found.notions),
                *((after := found.value_of(name) or 0) - (change.value or 0), after, change),
                LEVELS[found.notions[name].verdict] if name in found.notions else "",
            ]
            for name, change in defined.items()
        ],
        [
            "Each difference is paired, so only the rows that the two treat differently count. "
            f"Signed metrics are of {named(pair.unprivileged)} beside {named(pair.privileged)}."
        ],
        [Row(name if name in GLOSSARY else "") for name in defined],
    )
    return {
        "challenger_changes": changes_table(found.changes, audit.is_regression),
        "challenger": measures,
    }


PART = Part(
    "challenger", "The challenger", _measure, findings=_findings, charts=_charts, tables=_tables
)
