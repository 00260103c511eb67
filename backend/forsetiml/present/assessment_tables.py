"""An assessment as tables, for audits and for runs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from forsetiml.metrics import wording
from forsetiml.metrics.assessment import Assessment, GroupResult
from forsetiml.metrics.confusion import CELLS
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.metrics.grouping import SMALL_GROUP
from forsetiml.metrics.wording import lacking, named
from forsetiml.present.report import LEVELS, Axis, Column, IntervalChart, ResultTable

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


def assessment_tables(assessment: Assessment) -> dict[str, ResultTable]:
    return {
        **_rate_tables(assessment.groups),
        "notions": _notions(assessment),
        "metrics": _metrics(assessment),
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


def _notions(assessment: Assessment) -> ResultTable:
    reasons: dict[str, list[str]] = defaultdict(list)
    for name, notion in assessment.notions.items():
        if notion.verdict == "inconclusive" and notion.gap.value is not None:
            reasons[notion.explanation].append(title_of(name))
    return ResultTable(
        "Notions",
        [
            Column("Notion"),
            Column("Largest gap", "number"),
            Column("Score", "number"),
            Column("Verdict"),
        ],
        [
            [title_of(name), notion.gap, notion.score, LEVELS[notion.verdict]]
            for name, notion in assessment.notions.items()
        ],
        [
            "The gap is the largest difference between two groups. The score runs from 0 (not met) "
            "to 1 (met).",
            *(f"{', '.join(titles)}: {reason}" for reason, titles in reasons.items()),
        ],
    )


def _metrics(assessment: Assessment) -> ResultTable:
    pair = assessment.pair
    notes: dict[str, list[str]] = defaultdict(list)
    for name, note in assessment.notes.items():
        notes[note].append(title_of(name))
    compared = (
        f"Differences are {named(pair.unprivileged)} minus {named(pair.privileged)}, and ratios "
        "the first over the second."
    )
    if not pair.named:
        compared += (
            " Beside the reference, the first has the lowest rate or mean in the data."
            if pair.reference
            else " They have the lowest and the highest rate or mean in the data."
        )
    if pair.choices > 1:
        compared += f" The intervals allow for the pair having been picked among {pair.choices:,}."
    return ResultTable(
        "Metrics",
        [Column("Metric"), Column("Value", "number")],
        [[title_of(name), estimate] for name, estimate in assessment.metrics.items()],
        [compared, *(f"{', '.join(titles)}: {note}" for note, titles in notes.items())],
    )


def utility_table(utility: Mapping[str, Estimate]) -> ResultTable:
    return ResultTable(
        "Quality of the decisions",
        [Column("Metric"), Column("Value", "number")],
        [[title_of(name), estimate] for name, estimate in utility.items()],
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
