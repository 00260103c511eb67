"""The report of a search: its choice, the frontier and every candidate."""

from collections.abc import Sequence

from forsetiml.analyses.experiment.wording import (
    training_assumptions,
    training_settings,
)
from forsetiml.analyses.search.candidates import Candidate, Standing, eligible
from forsetiml.analyses.search.findings import approval_rate, search_findings
from forsetiml.analyses.search.outcome import SearchOutcome, numbered_title
from forsetiml.analyses.search.validation import BASELINE
from forsetiml.metrics.wording import count
from forsetiml.present.assessment_tables import (
    assessment_tables,
    gap_chart,
    meaning_of,
    title_of,
    unit_of,
    utility_table,
)
from forsetiml.present.report import (
    Axis,
    Block,
    Cell,
    Column,
    Dot,
    Line,
    LineChart,
    Origin,
    Paragraph,
    Report,
    ResultTable,
    Section,
)
from forsetiml.present.sections import (
    provenance_section,
    terms_section,
    with_assumptions,
)
from forsetiml.present.settings import list_settings

STANDINGS: dict[Standing, str] = {
    "meets_limit": "Meets the limit",
    "lacks_margin": "Too little margin",
    "over_limit": "Over the limit",
    "other_rate": "Other approval rate",
    "degenerate": "Degenerate",
    "no_gap": "Gap not defined",
    "failed": "Failed",
}


def search_report(outcome: SearchOutcome, origin: Origin) -> Report:
    """The baseline's run must exist."""
    plan, spec = outcome.plan, outcome.plan.spec
    assert outcome.baseline is not None
    judged = outcome.chosen or outcome.baseline
    left_out: list[list[Cell]] = [[one.title, one.reason] for one in plan.left_out]
    tables = {
        "runs": _runs_table(outcome),
        "frontier": _frontier_table(outcome),
        "candidates": _table("Every candidate", outcome, outcome.candidates, detailed=True),
        "left_out": ResultTable("Left out", [Column("Option"), Column("Why")], left_out),
        **assessment_tables(judged),
        "utility": utility_table(judged.utility),
    }
    validated = Paragraph(
        f"Each candidate was judged on the {count(plan.train_rows)} training rows, every row by a "
        "model that was not fitted on it"
        + " or on any other row of its person" * bool(plan.train_people)
        + ". The frontier joins those that no other beats on both counts."
    )
    frontier = _frontier_chart(outcome)
    tested: list[Block] = [
        Paragraph(
            f"Only the runs below have been judged on the {count(plan.test_rows)} test rows."
        ),
        gap_chart(
            f"{title_of(spec.notion)} gap on the test rows",
            [(run.title, run.gap(spec.notion)) for run in outcome.runs.values()],
            limit=spec.max_gap,
        ),
        tables["runs"],
    ]
    own = ("groups", "error_rates", "notions", "utility")
    untried = [Paragraph(f"was left out. {one.reason}", one.title, True) for one in plan.left_out]
    settings = list_settings(spec, training_settings(spec.roles, plan))
    return Report(
        kind="search",
        origin=origin,
        rows=plan.rows.used,
        findings=with_assumptions(search_findings(outcome), training_assumptions(spec.roles, plan)),
        sections=[
            Section(
                "Candidates on validation rows",
                [validated, frontier, tables["frontier"]] if frontier.dots else [validated],
            ),
            Section("On the test rows", tested),
            Section(judged.title, [tables[name] for name in own if name in tables]),
            Section("What was tried", [tables["candidates"], *untried]),
            terms_section({title_of(name): meaning_of(name) for name in judged.notions}),
            provenance_section(origin, plan.rows, plan.notices, settings, judged.versions),
        ],
        tables=tables,
    )


def _frontier_chart(outcome: SearchOutcome) -> LineChart:
    spec = outcome.plan.spec
    labels = {BASELINE: "Baseline", outcome.chosen_number: "Chosen"}
    dots = {
        one.number: Dot(
            numbered_title(one),
            one.gap,
            one.quality,
            filled=one.standing == "meets_limit",
            label=labels.get(one.number, ""),
        )
        for one in eligible(outcome.candidates)
        if one.gap is not None and one.quality is not None
    }
    margin = " with the margin that the confidence needs" if spec.confidence else ""
    return LineChart(
        f"{title_of(spec.quality)} against the gap",
        Axis(f"{title_of(spec.notion)} gap", spans=[0], marks={"limit": spec.max_gap}),
        Axis(title_of(spec.quality), unit_of(spec.quality)),
        [Line("The frontier", [(dots[each].x, dots[each].y) for each in outcome.frontier])],
        dots=list(dots.values()),
        caption=f"Filled dots meet the limit{margin}. Toward the top left is better.",
    )


def _frontier_table(outcome: SearchOutcome) -> ResultTable:
    """The frontier, and the chosen candidate even where a margin keeps it off it."""
    shown = {*outcome.frontier, outcome.chosen_number}
    candidates = [one for one in outcome.candidates if one.number in shown]
    candidates.sort(key=lambda one: one.gap or 0.0)
    return _table("The frontier, on validation rows", outcome, candidates, detailed=False)


def _table(
    title: str, outcome: SearchOutcome, candidates: Sequence[Candidate], detailed: bool
) -> ResultTable:
    spec = outcome.plan.spec
    columns = {
        "title": Column("Candidate"),
        "settings": Column("Settings") if detailed else None,
        "quality": Column(title_of(spec.quality), unit_of(spec.quality)),
        "gap": Column("Gap", "number"),
        "gap_bound": Column(f"{spec.bound_confidence * 100:g}% bound", "number"),
        "approval_rate": Column("Approved", "percent") if spec.quality == "accuracy" else None,
        "standing": Column("Standing"),
    }
    shown = {name: column for name, column in columns.items() if column}
    rows = []
    for one in candidates:
        standing = "Chosen" if one.number == outcome.chosen_number else STANDINGS[one.standing]
        cells = dict(one) | {"title": f"#{one.number} {one.title}", "standing": standing}
        rows.append([cells[name] for name in shown])
    failures = [f"#{one.number} failed. {one.failure}" for one in candidates if one.failure]
    bound = (
        "The bound is what the gap is likely to stay under on as many new rows as were held out."
    )
    return ResultTable(title, list(shown.values()), rows, [bound, *failures])


def _runs_table(outcome: SearchOutcome) -> ResultTable:
    spec = outcome.plan.spec
    return ResultTable(
        "Stored runs, on the test rows",
        [
            Column("Run"),
            Column(title_of(spec.quality), unit_of(spec.quality)),
            Column("Gap", "number"),
            *[Column("Approved", "percent")] * (spec.quality == "accuracy"),
            Column("Id", is_code=True),
        ],
        [
            [
                run.title,
                run.utility[spec.quality],
                run.gap(spec.notion),
                *[approval_rate(run)] * (spec.quality == "accuracy"),
                run.id,
            ]
            for run in outcome.runs.values()
        ],
    )
