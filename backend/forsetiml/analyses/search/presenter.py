"""The report of a search: its choice, the frontier and every candidate."""

from collections.abc import Sequence
from itertools import compress

from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.wording import (
    training_assumptions,
    training_settings,
)
from forsetiml.analyses.search.candidates import (
    BASELINE,
    ELIGIBLE,
    Candidate,
    Figures,
    Standing,
    eligible,
)
from forsetiml.analyses.search.findings import search_findings
from forsetiml.analyses.search.outcome import SearchOutcome, numbered_title
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.wording import count
from forsetiml.present.assessment_tables import (
    assessment_tables,
    gap_chart,
    meaning_of,
    title_of,
    utility_table,
)
from forsetiml.present.report import (
    Axis,
    Block,
    Cell,
    Column,
    Dot,
    Figure,
    IntervalChart,
    Line,
    LineChart,
    Origin,
    Paragraph,
    Report,
    ResultTable,
    Row,
    Section,
)
from forsetiml.present.sections import (
    provenance_section,
    terms_section,
    with_assumptions,
)
from forsetiml.present.settings import list_settings
from forsetiml.schema import Result

_EXISTING = "Existing process"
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
        f"Each candidate was judged within the {count(plan.train_rows)} training rows, every row "
        "by a model that was not fitted on it"
        + " or on any other row of its person" * bool(plan.train_people)
        + ". The frontier joins those that no other beats on both counts."
    )
    frontier = _frontier_chart(outcome)
    tested: list[Block] = [
        Paragraph(
            f"Only the runs below have been judged on the {count(plan.test_rows)} test rows."
        ),
        _tested_chart(outcome),
        tables["runs"],
    ]
    own = ("groups", "error_rates", "notions", "utility")
    untried = [Paragraph(f"was left out. {one.reason}", one.title, True) for one in plan.left_out]
    settings = list_settings(spec, training_settings(spec.roles, plan))
    return Report(
        kind="search",
        origin=origin,
        rows=plan.rows.used,
        lead=_lead(outcome, outcome.chosen) if outcome.chosen else [],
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


class CandidatesView(Result):
    """What the dashboard draws of the candidates tried so far. Their keys are their numbers."""

    chart: LineChart
    table: ResultTable


def candidates_view(outcome: SearchOutcome) -> CandidatesView:
    best_first = sorted(
        outcome.candidates,
        key=lambda one: (one.standing != "meets_limit", one.quality is None, -(one.quality or 0)),
    )
    table = _table("Candidates", outcome, best_first, detailed=False)
    return CandidatesView(chart=_frontier_chart(outcome), table=table)


def _lead(outcome: SearchOutcome, chosen: Run) -> list[Block]:
    """The choice on the test rows, beside what it would replace."""
    assert outcome.chosen_number is not None
    limit, measure = outcome.limit, outcome.measure
    before, after = outcome.against_rival(outcome.chosen_number)
    rival = limit.estimate(outcome.incumbent or outcome.runs[BASELINE])
    figures: list[Block] = [
        Figure(
            limit.title,
            limit.estimate(chosen),
            "number",
            f"Your limit is {limit.value:g}.",
            before=rival,
        ),
        Figure(measure.title, after, measure.unit, f"Beside {outcome.rival}.", before=before),
    ]
    if (rate := outcome.approval_rate(chosen)) is not None:
        held = "Held on validation rows." * bool(outcome.plan.spec.hold_approval_rate)
        was = Estimate(value=outcome.approval_rate())
        figures.append(Figure("Approval rate", Estimate(value=rate), "percent", held, before=was))
    return figures


def _tested_chart(outcome: SearchOutcome) -> IntervalChart:
    limit = outcome.limit
    rows = [(run.title, limit.estimate(run)) for run in outcome.runs.values()]
    if outcome.incumbent:
        rows.insert(0, (_EXISTING, limit.estimate(outcome.incumbent)))
    title = f"{limit.title} on the test rows"
    if not limit.on_ratio:
        return gap_chart(title, rows, limit=limit.value)
    axis = Axis("Lowest approval rate over the highest", "number", [1], {"limit": limit.value})
    return IntervalChart(title, axis, rows)


def _frontier_chart(outcome: SearchOutcome) -> LineChart:
    limit, measure = outcome.limit, outcome.measure
    labels = {BASELINE: "Baseline", outcome.chosen_number: "Chosen"}

    def dot(name: str, one: Figures, filled: bool, label: str, series: str, key: str = "") -> Dot:
        across = limit.mirrored(one.disparity or 0.0)
        return Dot(name, across, measure.shown(one) or 0.0, filled, label, series, key)

    dots = {
        one.number: dot(
            numbered_title(one),
            one,
            one.standing == "meets_limit",
            labels.get(one.number, ""),
            STANDINGS[one.standing],
            str(one.number),
        )
        for one in sorted(eligible(outcome.candidates), key=lambda o: ELIGIBLE.index(o.standing))
        if one.quality is not None
    }
    others = []
    if (existing := outcome.plan.existing) and existing.gap is not None:
        kept = limit.keeps(existing.disparity)
        others.append(dot(_EXISTING, existing, kept, _EXISTING, _EXISTING))
    margin = " with the margin that the confidence needs" if outcome.plan.spec.confidence else ""
    better = f"{'bottom' if measure.costs else 'top'} {'right' if limit.on_ratio else 'left'}"
    return LineChart(
        f"{measure.title} against the {limit.noun}",
        Axis(limit.title, spans=[limit.mirrored(0)], marks={"limit": limit.value}),
        Axis(measure.title, measure.unit),
        [Line("The frontier", [(dots[each].x, dots[each].y) for each in outcome.frontier])],
        dots=[*dots.values(), *others],
        caption=f"Filled dots meet the limit{margin}. Toward the {better} is better.",
    )


def _frontier_table(outcome: SearchOutcome) -> ResultTable:
    """The frontier, and the chosen candidate even where a margin keeps it off it."""
    shown = {*outcome.frontier, outcome.chosen_number}
    candidates = [one for one in outcome.candidates if one.number in shown]
    candidates.sort(key=lambda one: one.disparity or 0.0)
    return _table("The frontier, on validation rows", outcome, candidates, detailed=False)


def _table(
    title: str, outcome: SearchOutcome, candidates: Sequence[Candidate], detailed: bool
) -> ResultTable:
    spec, limit, measure = outcome.plan.spec, outcome.limit, outcome.measure
    gap = "ratio" if limit.on_ratio else "gap"
    columns = {
        "title": Column("Candidate"),
        "settings": Column("Settings") if detailed else None,
        "cost" if measure.costs else "quality": Column(measure.title, measure.unit),
        gap: Column(limit.noun.capitalize(), "number"),
        f"{gap}_bound": Column(f"{spec.bound_confidence * 100:g}% bound", "number"),
        "approval_rate": _approved(outcome),
        "standing": Column("Standing"),
    }
    shown = {name: column for name, column in columns.items() if column}
    records = []
    for one in candidates:
        standing = "Chosen" if one.number == outcome.chosen_number else STANDINGS[one.standing]
        records.append(dict(one) | {"title": f"#{one.number} {one.title}", "standing": standing})
    if existing := outcome.plan.existing:
        records.append(dict(existing) | {"title": _EXISTING})
    failures = [f"#{one.number} failed. {one.failure}" for one in candidates if one.failure]
    bound = (
        f"The bound is what the {limit.noun} is likely to stay "
        f"{'over' if limit.on_ratio else 'under'} on as many new rows as were held out."
    )
    rows = [[record.get(name) for name in shown] for record in records]
    about = [Row(aside=one.settings, key=str(one.number)) for one in candidates]
    about += [Row()] * bool(existing)
    return ResultTable(title, list(shown.values()), rows, [bound, *failures], about)


def _approved(outcome: SearchOutcome) -> Column | None:
    classifies = outcome.plan.spec.roles.problem == "classification"
    return Column("Approved", "percent") if classifies else None


def _runs_table(outcome: SearchOutcome) -> ResultTable:
    limit, measure = outcome.limit, outcome.measure
    columns = [
        Column("Run"),
        Column(measure.title, measure.unit),
        Column(limit.noun.capitalize(), "number"),
        _approved(outcome),
        Column("Loss", measure.loss_unit) if outcome.trades else None,
        Column("Id", is_code=True),
    ]
    rows: list[list[Cell]] = []
    about = []
    if incumbent := outcome.incumbent:
        figures = outcome.trades[BASELINE].before, limit.estimate(incumbent)
        rows.append([_EXISTING, *figures, outcome.approval_rate(), None, None])
        about.append(Row())
    for number, run in outcome.runs.items():
        trade = outcome.trades.get(number) if incumbent or number != BASELINE else None
        loss = trade.loss if trade else None
        figures = outcome.measured(number), limit.estimate(run)
        rows.append([run.title, *figures, outcome.approval_rate(run), loss, run.id])
        about.append(Row(run=run.id))
    return ResultTable(
        "Stored runs, on the test rows",
        [column for column in columns if column],
        [list(compress(row, columns)) for row in rows],
        [f"The loss is against {outcome.rival}, row by row; a gain is negative."]
        * bool(outcome.trades),
        about_rows=about,
    )
