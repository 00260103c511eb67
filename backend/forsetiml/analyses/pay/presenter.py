"""The report of a pay analysis. It names nobody: the list of people is an export of its own."""

from collections.abc import Iterator

from forsetiml.analyses.pay.figures import KINDS, field_of
from forsetiml.analyses.pay.findings import WORDS, by_seriousness, pay_findings
from forsetiml.analyses.pay.raises import WELL_UNDER
from forsetiml.analyses.pay.result import FLAGGED_FROM, Pay, PayGap, PayRecord
from forsetiml.analyses.pay.spec import PaySpec
from forsetiml.analyses.pay.withholding import withheld_reason
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.wording import named, percent
from forsetiml.present.gap_parts import MOST_WATERFALLS, method
from forsetiml.present.report import (
    Axis,
    Block,
    Cell,
    Column,
    Figure,
    IntervalChart,
    Origin,
    Paragraph,
    Report,
    ResultTable,
    Section,
)
from forsetiml.present.sections import provenance_section
from forsetiml.present.settings import list_settings

_TITLES = dict(
    zip(
        KINDS,
        (
            *("Basic pay", "Variable pay", "Total pay"),
            *("Basic pay by the hour", "Variable pay by the hour", "Total pay by the hour"),
        ),
        strict=True,
    )
)
_BANDS = ("Lowest", "Lower middle", "Upper middle", "Highest")
_MOST_CHARTED = 30
_CAVEAT = (
    "These are measurements of one payroll. They follow the definitions of Directive (EU) "
    "2023/970, but national rules differ, and they do not say whether any law is met."
)


def pay_title(spec: PaySpec) -> str:
    return f"Pay gaps in {spec.roles.by_groups(spec.roles.target)}"


def pay_report(pay: PayRecord, origin: Origin) -> Report:
    splits = [gap.split for gap in by_seriousness(pay) if gap.split and gap.split.parts]
    made = {
        "gaps": _gaps(pay),
        "receiving": _receiving(pay),
        "quartiles": _quartiles(pay),
        "adjusted": _adjusted(pay),
        "adjusted_parts": WORDS.table(splits),
        "categories": _categories(pay),
        "costs": _costs(pay),
    }
    tables = {name: table for name, table in made.items() if table.rows}

    def shown(*names: str) -> list[Block]:
        return [tables[name] for name in names if name in tables]

    why: list[Block] = [WORDS.waterfall(gap, "pay gap") for gap in splits[:MOST_WATERFALLS]]
    why += [
        Paragraph(f"Pay enters as its logarithm. {method(gap)}", aside=True) for gap in splits[:1]
    ]
    settings = list_settings(pay.spec, {"Reference group": pay.reference})
    return Report(
        kind="pay equity",
        origin=origin,
        rows=pay.rows.used,
        lead=list(_headline(pay)),
        findings=pay_findings(pay),
        caveat=_CAVEAT,
        sections=[
            Section("The reported figures", shown("gaps", "receiving", "quartiles"), "figures"),
            Section("Why: the adjusted gap", [*why, *shown("adjusted")], "adjusted"),
            Section(
                "Categories of workers", [*_category_chart(pay), *shown("categories")], "categories"
            ),
            Section("What it costs to close the gap", shown("costs"), "raises"),
            provenance_section(origin, pay.rows, pay.notices, settings, pay.versions),
        ],
        tables=tables,
        personal={} if pay.raised_to is None else {"raises": _people(pay)},
    )


def _headline(pay: Pay) -> Iterator[Figure]:
    gap = by_seriousness(pay)[0]
    sides = f"How far the basic pay of {named(gap.group)} is under that of {named(gap.reference)}"
    yield Figure("Mean pay gap", gap.mean, "percent", f"{sides}, on average.")
    yield Figure("Median pay gap", gap.median, "percent", "The same for the middle person of each.")
    if gap.adjusted.value is not None:
        hourly = ", by the hour" if pay.spec.hours else ""
        yield Figure("Adjusted pay gap", gap.adjusted, "percent", f"Among people alike{hourly}.")


def _kinds(spec: PaySpec) -> list[str]:
    return [
        kind
        for kind in KINDS
        if (spec.hours or "hourly" not in kind)
        and (spec.variable_pay or kind in ("basic", "hourly"))
    ]


def _gap(gap: PayGap, kind: str, statistic: str = "mean") -> Estimate:
    found: Estimate = getattr(gap, field_of(kind, statistic))
    return found


def _gaps(pay: Pay) -> ResultTable:
    return ResultTable(
        f"Pay gaps to {named(pay.reference)}",
        [
            Column("Group"),
            Column("Pay"),
            Column("Mean gap", "percent"),
            Column("Median gap", "percent"),
        ],
        [
            [gap.group, _TITLES[kind], _gap(gap, kind), _gap(gap, kind, "median")]
            for gap in pay.gaps
            for kind in _kinds(pay.spec)
        ],
        [
            "A positive gap is lower pay than the reference's. The figures are exact for this "
            "payroll; the intervals say how far chance could have moved them."
        ],
    )


def _receiving(pay: Pay) -> ResultTable:
    columns = [Column("Group"), Column("Share that gets any", "percent")]
    return ResultTable("Who gets variable pay", columns, [[*row] for row in pay.receiving.items()])


def _quartiles(pay: Pay) -> ResultTable:
    by_kind = {"basic": pay.quartiles} | pay.other_quartiles
    groups = list(pay.quartiles[0].shares) if pay.quartiles else []
    notes = ["People with equal pay across a band's edge are split in proportion."]
    if any(gap.group not in groups for gap in pay.gaps):
        notes.append(f"Groups of under {pay.spec.withhold_under} people are in no band.")
    return ResultTable(
        "Each group's share of four equal pay bands",
        [Column("Group"), Column("Bands by"), *(Column(band, "percent") for band in _BANDS)],
        [
            [group, _TITLES[kind], *(band.shares[group] for band in bands)]
            for kind, bands in by_kind.items()
            for group in groups
        ],
        notes,
    )


def _adjusted(pay: Pay) -> ResultTable:
    return ResultTable(
        "The adjusted gap",
        [
            *(Column("Group"), Column("Rows", "count"), Column("Adjusted gap", "percent")),
            *(Column("Coefficient in log pay", "number"), Column("Standard error", "number")),
            Column("Degrees of freedom", "count"),
        ],
        [
            [gap.group, gap.n, gap.adjusted, *(dict(gap.fit).values() if gap.fit else [None] * 3)]
            for gap in pay.gaps
            if pay.spec.roles.legitimate
        ],
    )


def _flag(kinds: list[str]) -> str:
    if not kinds or "basic" in kinds:
        return "Yes" if kinds else ""
    return f"In {_TITLES[kinds[0]].lower()}"


def _categories(pay: Pay) -> ResultTable:
    kinds = [kind for kind in _kinds(pay.spec) if kind != "hourly_variable"]
    adjusts = bool(pay.spec.roles.legitimate)
    return ResultTable(
        f"Mean gaps to {named(pay.reference)} in each category",
        [
            *(Column("Category"), Column("Group"), Column("Flagged")),
            *(Column("Rows", "count"), Column("Reference rows", "count")),
            *(Column(_TITLES[kind], "percent") for kind in kinds),
            *[Column("Adjusted", "percent")] * adjusts,
        ],
        [
            [
                *(category.name, gap.group, _flag(gap.flagged_in), gap.n, gap.reference_n),
                *(_gap(gap, kind) for kind in kinds),
                *[gap.adjusted] * adjusts,
            ]
            for category in pay.categories
            for gap in category.gaps
        ],
        ["A mean gap of 5% or more is flagged, in either direction and whatever its interval."],
    )


def _category_chart(pay: Pay) -> Iterator[IntervalChart]:
    several = len(pay.gaps) > 1
    found = [
        (category.name + f": {gap.group}" * several, gap.mean)
        for category in pay.categories
        for gap in category.gaps
        if gap.mean.value is not None
    ]
    widest = sorted(found, key=lambda each: -abs(each[1].value or 0))[:_MOST_CHARTED]
    if widest:
        yield IntervalChart(
            "Mean gap in basic pay by category",
            Axis("Mean gap", "percent", (0,), {percent(FLAGGED_FROM): FLAGGED_FROM}),
            widest,
            "The widest come first.",
        )


def _costs(pay: Pay) -> ResultTable:
    hidden = Estimate.undefined(withheld_reason(pay.spec.withhold_under))
    closed = {gap.group for gap in pay.gaps if gap.split and gap.split.parts}
    parts = [("All", pay.gaps), *((category.name, category.gaps) for category in pay.categories)]
    rows: list[list[Cell]] = [
        [
            name,
            gap.group,
            gap.raised,
            hidden if gap.raised is None else Estimate(value=gap.cost_to_close),
        ]
        for name, gaps in parts
        for gap in gaps
        if gap.group in closed
    ]
    notes = [
        f"The raises bring each group that is behind to the level of {named(str(pay.raised_to))}, "
        "and lower nobody's pay. Everyone there who is paid under what the model expects gets the "
        "same share of their own shortfall. Costs are of basic pay, for the period that it is for."
    ]
    if pay.raised_to != pay.reference:
        notes.append(f"The gap of {named(str(pay.raised_to))} is closed by raising the reference.")
    if not any(gap.clear for gap in pay.gaps):
        notes.append(
            "No adjusted gap was found, so these raises would even out what may be chance."
        )
    columns = [
        Column("Category"),
        Column("Gap of"),
        Column("Raises", "count"),
        Column("Cost", "count"),
    ]
    return ResultTable("The cost of closing the adjusted gap", columns, rows, notes)


def _people(pay: PayRecord) -> ResultTable:
    return ResultTable(
        "Raises and pay under expectation (names people)",
        [
            *(Column("Row", "count"), Column("Person"), Column("Group"), Column("Category")),
            *(Column("Pay", "exact"), Column("Expected pay", "exact")),
            *(Column("Under expectation by", "percent"), Column("Well under")),
            *(Column("Raise", "exact"), Column("New pay", "exact")),
        ],
        [
            [
                *(each.row, each.identifier, each.group, each.category, each.pay, each.expected),
                *(1 - each.pay / (each.expected or each.pay), "Yes" if each.well_under else ""),
                *(each.raise_by, round(each.pay + each.raise_by, 6)),
            ]
            for each in pay.people
        ],
        [
            "This list holds people's pay. Rows are the file's rows of data, counted from 1.",
            f"Well under is more than {WELL_UNDER} standard deviations under expected log pay. The "
            "model knows only the legitimate columns, so look at each case before you act.",
        ],
    )
