"""An assessment as tables, for audits and for runs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, starmap

from forsetiml.metrics import wording
from forsetiml.metrics.assessment import Assessment, GroupResult, NotionResult
from forsetiml.metrics.confusion import CELLS
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.metrics.grouping import SMALL_GROUP
from forsetiml.metrics.wording import lacking, listed, named, with_interval
from forsetiml.present.report import LEVELS, Axis, Cell, Column, IntervalChart, ResultTable, Row

# In parts that each fit a printed page.
_RATE_TABLES = {
    "groups": (
        "Groups",
        ("base_rate", "selection_rate", "mean_outcome", "mean_prediction", "mae", "rmse"),
    ),
    "accuracy": ("Accuracy by group", ("accuracy", "balanced_accuracy", "auc")),
    "error_rates": (
        "Error rates by group",
        ("true_positive_rate", "false_negative_rate", "false_positive_rate", "true_negative_rate"),
    ),
    "predictive_values": (
        "Predictive values by group",
        (
            "positive_predictive_value",
            "false_discovery_rate",
            "negative_predictive_value",
            "false_omission_rate",
        ),
    ),
}


def title_of(name: str) -> str:
    return GLOSSARY[name].title


def meaning_of(name: str) -> str:
    """A notion's meaning describes the ideal, and must not read as a claim about the data."""
    term = GLOSSARY[name]
    return f"The aim: {term.meaning}" if term.kind == "notion" else term.meaning


def unit_of(name: str) -> wording.Unit:
    return GLOSSARY[name].unit


def style_of(name: str) -> wording.Style:
    return wording.STYLES[unit_of(name)]


def change(name: str, before: Estimate | None, after: Estimate) -> str:
    """After minus before, in the term's own unit."""
    if before is None or before.value is None or after.value is None:
        return ""
    style = wording.points if unit_of(name) == "percent" else wording.number
    return wording.signed(after.value - before.value, style)


def assessment_tables(
    assessment: Assessment, before: Assessment | None = None
) -> dict[str, ResultTable]:
    """With `before`, the notions and the metrics stand beside its own."""
    return {
        **_rate_tables(assessment.groups),
        "notions": notions_table(assessment.notions, before),
        "metrics": _metrics(assessment, before),
    }


def _rate_tables(groups: list[GroupResult]) -> dict[str, ResultTable]:
    small = [group.name for group in groups if group.small]
    notes = [lacking(small, f"under {SMALL_GROUP} rows")] if small else []
    if groups[0].effective_n is not None:
        notes.append(
            "The effective size is the number of independent, equally weighted rows that would be "
            "as precise. The intervals rest on it."
        )
    tables = {}
    for name, (title, wanted) in _RATE_TABLES.items():
        rates = [rate for rate in wanted if rate in groups[0].rates]
        if not rates:
            continue
        sized = name == "groups"
        sizes = _sizes(groups[0]) if sized else []
        tables[name] = ResultTable(
            title,
            [
                Column("Group"),
                *(column for column, _ in sizes),
                *(Column(title_of(rate), unit_of(rate)) for rate in rates),
            ],
            [
                [
                    group.name,
                    *(getattr(group, key) for _, key in sizes),
                    *(group.rates[rate] for rate in rates),
                ]
                for group in groups
            ],
            notes if sized else [],
            [Row(aside="Small, so its rates are uncertain." * group.small) for group in groups],
        )
    if CELLS.keys() <= groups[0].rates.keys():
        tables["confusion"] = ResultTable(
            "Right and wrong decisions by group",
            [Column("Group"), *(Column(title_of(cell), "count") for cell in CELLS)],
            [
                [group.name, *(round(group.rates[cell].value or 0) for cell in CELLS)]
                for group in groups
            ],
            ["Positive means favorable."],
        )
    return tables


def _sizes(group: GroupResult) -> list[tuple[Column, str]]:
    """The columns that say how large a group is, each with its field."""
    columns = {
        "n": Column("Rows", "count"),
        "people": Column("People", "count"),
        "effective_n": Column("Effective size", "count"),
        "share": Column("Share", "percent"),
    }
    return [(column, key) for key, column in columns.items() if getattr(group, key) is not None]


def notions_table(notions: Mapping[str, NotionResult], before: Assessment | None) -> ResultTable:
    sides = {" before": before.notions, " after": notions} if before else {"": notions}
    columns = [Column("Notion")]
    for title in ("Largest gap", "Score"):
        columns += [Column(title + side, "number") for side in sides]
    columns += [Column(f"Verdict{side}", is_verdict=True) for side in sides]
    rows: list[list[Cell]] = []
    for name in notions:
        found = [side.get(name) for side in sides.values()]
        cells = [(one.gap, one.score, LEVELS[one.verdict]) if one else [None] * 3 for one in found]
        rows.append([title_of(name), *chain(*zip(*cells, strict=True))])
    notes = [
        "The gap is the largest difference between two groups. The score runs from 0 (not met) "
        "to 1 (met)."
    ]
    if left_out := list(dict.fromkeys(chain(*(one.left_out for one in notions.values())))):
        notes.append(
            f"Some of these gaps do not count {listed(left_out)}: an unknown group, too few "
            "rows, or no defined value."
        )
    return ResultTable("Notions", columns, rows, notes, list(starmap(_why, notions.items())))


def _why(name: str, notion: NotionResult) -> Row:
    why = notion.grounds or notion.explanation
    if notion.adjusted and notion.highest and notion.lowest:
        why += (
            f" Among like people, {named(notion.highest)} minus {named(notion.lowest)} is "
            f"{with_interval(notion.adjusted, wording.number)}."
        )
    doubtful = notion.verdict == "inconclusive" and notion.gap.value is not None
    goal = GLOSSARY[name].goal
    return Row(name, aside=why, note=why * doubtful, heading=title_of(goal) if goal else "")


def _metrics(assessment: Assessment, before: Assessment | None) -> ResultTable:
    pair = assessment.pair
    compared = (
        f"Differences are {named(pair.unprivileged)} minus {named(pair.privileged)}, and ratios "
        "the first over the second."
    )
    if "pair" in assessment.notes:
        compared += f" {assessment.notes['pair']}"
    elif not pair.named:
        compared += (
            " Beside the reference, the first has the lowest rate or mean in the data."
            if pair.reference
            else " They have the lowest and the highest rate or mean in the data."
        )
    if pair.choices > 1:
        compared += f" The intervals allow for the pair having been picked among {pair.choices:,}."
    was = before.metrics if before else None
    table = _measures("Metrics", assessment.metrics, was, assessment.notes)
    return replace(table, notes=[compared])


def utility_table(
    utility: Mapping[str, Estimate], before: Mapping[str, Estimate] | None = None
) -> ResultTable:
    return _measures("Quality of the decisions", utility, before, {})


def _measures(
    title: str,
    values: Mapping[str, Estimate],
    before: Mapping[str, Estimate] | None,
    notes: Mapping[str, str],
) -> ResultTable:
    titles = ("Before", "After", "Change") if before else ("Value",)
    return ResultTable(
        title,
        [Column("Metric"), *(Column(each, "number") for each in titles)],
        [
            [title_of(name), before.get(name), value, change(name, before.get(name), value)]
            if before
            else [title_of(name), value]
            for name, value in values.items()
        ],
        about_rows=[
            Row(name, aside=meaning_of(name), note=notes.get(name, ""), unit=unit_of(name))
            for name in values
        ],
    )


def meanings(assessment: Assessment) -> dict[str, str]:
    """What each measured notion and metric means, by title."""
    return {title_of(name): meaning_of(name) for name in (*assessment.notions, *assessment.metrics)}


def absences(
    assessment: Assessment, parts: Mapping[str, str] | None = None
) -> dict[str, list[str]]:
    """The titles of what could not be measured, by reason. `parts` titles what is no term."""
    titles: dict[str, list[str]] = defaultdict(list)
    for name, reason in assessment.absent.items():
        titles[reason].append((parts or {}).get(name) or title_of(name))
    return titles


def gap_chart(
    title: str, gaps: Sequence[tuple[str, Estimate]], caption: str = "", **marks: float
) -> IntervalChart:
    axis = Axis("Largest difference between two groups; lower is more even", "number", [0], marks)
    return IntervalChart(title, axis, gaps, caption)
