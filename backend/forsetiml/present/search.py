"""The report of a search: its choice, the frontier and every candidate."""

from collections.abc import Sequence
from dataclasses import dataclass

from forsetiml.analyses.search.candidates import Candidate, Standing, eligible
from forsetiml.analyses.search.outcome import SearchOutcome, numbered_title
from forsetiml.metrics.wording import number
from forsetiml.present.assessment_tables import (
    assessment_tables,
    meaning_of,
    style_of,
    title_of,
    unit_of,
    utility_table,
)
from forsetiml.present.assumptions import training_assumptions, with_assumptions
from forsetiml.present.charts import GAP_AXIS, Axis, IntervalChart
from forsetiml.present.page import Origin, Report
from forsetiml.present.report import Cell, Column, ResultTable
from forsetiml.present.search_findings import approval_rate, search_findings
from forsetiml.present.settings import list_settings, training_settings

STANDINGS: dict[Standing, str] = {
    "meets_limit": "Meets the limit",
    "lacks_margin": "Too little margin",
    "over_limit": "Over the limit",
    "other_rate": "Other approval rate",
    "degenerate": "Degenerate",
    "no_gap": "Gap not defined",
    "failed": "Failed",
}


@dataclass(frozen=True)
class FrontierChart:
    x: Axis
    y: Axis
    points: list[Candidate]


def search_report(outcome: SearchOutcome, origin: Origin) -> Report:
    """The baseline's run must exist."""
    plan, spec = outcome.plan, outcome.plan.spec
    assert outcome.baseline is not None
    judged = outcome.chosen or outcome.baseline
    gap_title = f"{title_of(spec.notion)} gap"
    points = eligible(outcome.candidates)
    left_out: list[list[Cell]] = [[one.title, one.reason] for one in plan.left_out]
    return Report(
        template="search.html",
        origin=origin,
        findings=with_assumptions(search_findings(outcome), training_assumptions(spec.roles, plan)),
        tables={
            "runs": _runs_table(outcome),
            "frontier": frontier_table(outcome),
            "candidates": _table("Every candidate", outcome, outcome.candidates, detailed=True),
            "left_out": ResultTable("Left out", [Column("Option"), Column("Why")], left_out),
            **assessment_tables(judged),
            "utility": utility_table(judged.utility),
        },
        details={
            "outcome": outcome,
            "judged": judged,
            "numbered_title": numbered_title,
            "frontier": FrontierChart(
                Axis.around(gap_title, [0, spec.max_gap, *(one.gap for one in points)], number),
                Axis.around(
                    title_of(spec.quality), [one.quality for one in points], style_of(spec.quality)
                ),
                points,
            ),
            "test_gaps": IntervalChart.of(
                f"{gap_title} on the test rows",
                "",
                GAP_AXIS,
                [(run.title, run.gap(spec.notion)) for run in outcome.runs.values()],
                number,
                {"limit": spec.max_gap},
            ),
            "meanings": {title_of(name): meaning_of(name) for name in judged.notions},
        },
        rows=plan.rows,
        notices=plan.notices,
        settings=list_settings(spec, training_settings(spec.roles, plan)),
        versions=judged.versions,
    )


def frontier_table(outcome: SearchOutcome) -> ResultTable:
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
