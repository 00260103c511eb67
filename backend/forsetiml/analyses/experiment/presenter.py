"""The report of an experiment: the baseline beside its mitigated runs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

from forsetiml.analyses.experiment.assembly import model_class, numbered
from forsetiml.analyses.experiment.differences import RunDifference
from forsetiml.analyses.experiment.importance import driver_section
from forsetiml.analyses.experiment.incumbent import Incumbent
from forsetiml.analyses.experiment.incumbent_report import (
    better_side,
    incumbent_assumptions,
    incumbent_finding,
    incumbent_table,
)
from forsetiml.analyses.experiment.measures import COUNTERFACTUAL, GAP_MEANINGS, chosen_measures
from forsetiml.analyses.experiment.model_card import model_card
from forsetiml.analyses.experiment.narrowing import beside
from forsetiml.analyses.experiment.planning import ExperimentPlan
from forsetiml.analyses.experiment.recommendation import recommend
from forsetiml.analyses.experiment.recommendation_report import (
    recommendation_lead,
    treated_by_group,
)
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.spec import EXISTING_MODEL, ExperimentSpec
from forsetiml.analyses.experiment.wording import (
    about_folds,
    format_parameters,
    misleading_columns,
    not_across_folds,
    training_assumptions,
    training_settings,
)
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouping import SMALL_GROUP, headline_groups
from forsetiml.metrics.wording import count, listed, number, with_interval, written
from forsetiml.present.assessment_tables import (
    absences,
    assessment_tables,
    gap_chart,
    meaning_of,
    meanings,
    style_of,
    title_of,
    unit_of,
    utility_table,
)
from forsetiml.present.report import (
    Axis,
    Block,
    Column,
    Finding,
    IntervalChart,
    Origin,
    Paragraph,
    Report,
    ResultTable,
    Section,
    stacked,
)
from forsetiml.present.sections import (
    absent_section,
    provenance_section,
    terms_section,
    with_assumptions,
)
from forsetiml.present.settings import format_value, list_settings
from forsetiml.tables.spelling import quote

_QUALITIES = {"classification": ("accuracy", "balanced_accuracy"), "regression": ("rmse", "r2")}
_MOST_NOTIONS = 3


def experiment_report(
    spec: ExperimentSpec,
    plan: ExperimentPlan,
    runs: Sequence[Run],
    origin: Origin,
    incumbent: Incumbent | None = None,
) -> Report:
    """`runs` starts with the baseline."""
    by_title = dict(zip(numbered([run.title for run in runs]), runs, strict=True))
    qualities = _QUALITIES[spec.roles.problem]
    notions = list(dict.fromkeys([*chosen_measures(spec, runs), "equalized_odds"]))[:_MOST_NOTIONS]
    own_tables = {
        title: assessment_tables(run) | {"utility": utility_table(run.utility)}
        for title, run in by_title.items()
    }
    leading = {title: run.leading for title, run in by_title.items()}
    tables = {"runs": _comparison(leading, qualities, notions), "costs": _costs(by_title)}
    for name, first in next(iter(own_tables.values())).items():
        alike = {
            title: own[name]
            for title, own in own_tables.items()
            if name in own and own[name].columns == first.columns
        }
        tables[name] = stacked(first.title, "Run", alike)
    more = {
        **training_settings(spec.roles, plan),
        "Runs that need the group to decide": [
            title for title, run in by_title.items() if run.needs_group_at_decision
        ],
        "Model parameters": format_parameters(model_class(spec), spec.parameters) or None,
        "Chosen on the training rows": format_parameters(model_class(spec), runs[0].learner_choices)
        or None,
        "Baseline cutoff": None if spec.model == EXISTING_MODEL else runs[0].cutoff,
    }
    baseline, people = runs[0], plan.test_people
    judged = f"Every run is judged on the same {count(plan.test_rows)} test rows"
    judged += f" of {count(people)} people, who" if people else ", which"
    side_by_side: list[Block] = [*_charts(leading, qualities[0], notions, spec), tables["runs"]]
    tested: list[Block] = [tables[name] for name in ("costs", "groups") if tables[name].rows]
    opening, alone = Paragraph(f"{judged} took no part in fitting."), []
    if baseline.across_folds:
        tables["runs"] = side_by_side[-1] = replace(tables["runs"], title="Runs, across folds")
        tables["test_runs"] = _comparison(by_title, qualities, notions)
        alone = [Section("On the test rows alone", [opening, tables["test_runs"], *tested], "test")]
    else:
        side_by_side = [opening, *side_by_side, *tested]
    found = list(_findings(by_title, qualities[0], spec))
    advised = recommend(spec, runs)
    lead = recommendation_lead(advised, spec, by_title)
    assumed, existing = list(_assumptions(spec, plan, baseline)), []
    if incumbent:
        assumed += incumbent_assumptions(incumbent, spec, plan.test_rows)
    if incumbent and spec.model != EXISTING_MODEL:
        compared = (incumbent, by_title, "r2" if "r2" in qualities else "accuracy", notions[0])
        found.insert(1, incumbent_finding(*compared))
        if advised.chosen and better_side(incumbent, advised.chosen.run, notions[0]) == "first":
            lead.append(Paragraph("The existing process has a clearly narrower gap than that run."))
        tables["incumbent"] = incumbent_table(*compared)
        existing = [Section("Beside the existing process", [tables["incumbent"]])]
    cards = {
        title: model_card(spec, plan, run, None if run is baseline else baseline, origin)
        for title, run in by_title.items()
    }
    return Report(
        kind="experiment",
        origin=origin,
        rows=plan.rows.used,
        lead=lead,
        findings=[
            *with_assumptions(found, assumed),
            *treated_by_group(by_title),
            *misleading_columns(plan),
        ],
        sections=[
            Section("Runs side by side", side_by_side, "runs"),
            *alone,
            *existing,
            driver_section(baseline, "What makes the baseline's gap"),
            *(
                _run_section(title, run, cards[title], own_tables[title])
                for title, run in by_title.items()
            ),
            absent_section(absences(baseline)),
            terms_section(meanings(baseline)),
            provenance_section(
                origin, plan.rows, plan.notices, list_settings(spec, more), baseline.versions
            ),
        ],
        tables=tables,
    )


def _run_section(
    title: str, run: Run, card: list[Block], tables: dict[str, ResultTable]
) -> Section:
    shown = ("error_rates", "notions", "metrics", "utility")
    opening = Paragraph(
        "What it is for, how it does and what it needs.", lead="Model card.", aside=True
    )
    return Section(title, [opening, *card, *(tables[n] for n in shown if n in tables)], run.id)


def _findings(runs: dict[str, Run], quality: str, spec: ExperimentSpec) -> Iterator[Finding]:
    baseline, style = next(iter(runs.values())), style_of(quality)
    measure = title_of(quality)
    for title, run in runs.items():
        # Where the user chose nothing, a mitigated run is judged by what it aimed at.
        alone = run is not baseline and not (spec.goals or spec.notion)
        notion = chosen_measures(spec, [run] if alone else list(runs.values()))[0]
        led, against = run.leading, beside(run, baseline)
        gap = f"{title_of(notion).lower()} gap is {with_interval(led.gap(notion), number)}"
        if run is baseline:
            sentences = [
                f"Without mitigation, the {gap}.",
                f"{measure}: {with_interval(led.utility[quality], style)}.",
            ]
        else:
            was = written(against.gap(notion).value, number)
            before, after = (written(each.utility[quality].value, style) for each in (against, led))
            sentences = [
                f"{title}: the {gap}, against {was} before.",
                f"{measure} goes from {before} to {after}.",
            ]
        if run.needs_group_at_decision:
            sentences.append("It needs each person's group to decide.")
        if run.infers_group:
            sentences.append("It holds a model that guesses each person's group.")
        if run.randomizes:
            sentences.append("It decides some people by chance.")
        if run.needs_identifier:
            sentences.append(f"New rows need {quote(run.needs_identifier)}, which sets the draw.")
        # A model that gives everyone one decision has no gap, and must not look like a success.
        judged = notion in run.notions and "degenerate" not in run.flags
        level = led.notions[notion].verdict if judged else "note"
        yield Finding(code="gap", topic=notion, level=level, text=" ".join(sentences))
        yield from (each.about(title) for each in (*run.findings, *not_across_folds(run)))


def _assumptions(spec: ExperimentSpec, plan: ExperimentPlan, baseline: Run) -> Iterator[str]:
    yield from training_assumptions(spec.roles, plan)
    yield from about_folds(baseline)
    for name in filter(GAP_MEANINGS.get, chosen_measures(spec, [baseline])):
        yield f"{title_of(name)} gap. {GAP_MEANINGS[name]}"
        if name == COUNTERFACTUAL:
            pair = listed([baseline.pair.unprivileged, baseline.pair.privileged])
            unless = ", unless the causal graph rules that out" if spec.graph else ""
            yield (
                f"People are moved between {pair}. The group is taken to affect every column "
                f"that is not static{unless}."
            )
    groups = baseline.leading.groups
    counted = headline_groups([group.name for group in groups], [group.n for group in groups])
    if aside := [group.name for group in compress(groups, ~counted)]:
        yield (
            f"No gap covers {listed(aside)}: a group sets none if it is not known, or has under "
            f"{SMALL_GROUP} {'rows' if baseline.across_folds else 'test rows'}."
        )


def _comparison(
    runs: dict[str, Run], qualities: Sequence[str], notions: Sequence[str]
) -> ResultTable:
    return ResultTable(
        "Runs",
        [
            Column("Run"),
            *(Column(title_of(name), unit_of(name)) for name in qualities),
            *(Column(f"{title_of(name)} gap", "number") for name in notions),
            Column("Flags"),
            Column("Id", is_code=True),
        ],
        [
            [
                title,
                *(run.utility[name] for name in qualities),
                *(run.gap(name) for name in notions),
                ", ".join(flag.replace("_", " ") for flag in run.flags),
                run.id,
            ]
            for title, run in runs.items()
        ],
    )


def _costs(runs: dict[str, Run]) -> ResultTable:
    return ResultTable(
        "What each mitigation costs",
        [
            Column("Run"),
            Column("Decisions changed", "percent"),
            Column("Data distortion", "percent"),
            Column("Training time ratio", "number"),
            Column("Model size ratio", "number"),
            Column("Needs the group"),
            Column("Randomizes"),
        ],
        [
            [
                title,
                cost.decisions_changed,
                cost.data_distortion,
                cost.training_time_ratio,
                cost.model_size_ratio,
                format_value(run.needs_group_at_decision),
                format_value(run.randomizes),
            ]
            for title, run in runs.items()
            if (cost := run.cost)
        ],
    )


def _charts(
    runs: dict[str, Run], quality: str, notions: Sequence[str], spec: ExperimentSpec
) -> list[IntervalChart]:
    baseline = next(iter(runs.values()))

    def chart(notion: str) -> IntervalChart:
        title = f"{title_of(notion)} gap"
        gaps = [(name, run.gap(notion)) for name, run in runs.items()]
        if notion in GAP_MEANINGS:
            axis = Axis("Lower is better", "number", [0])
            return IntervalChart(title, axis, gaps, GAP_MEANINGS[notion])
        tolerance = spec.tolerances.gap * baseline.notions[notion].scale
        return gap_chart(title, gaps, meaning_of(notion), tolerance=tolerance)

    gaps = [chart(notion) for notion in notions if notion in baseline.gaps]
    values = [(title, run.utility[quality]) for title, run in runs.items()]
    name = title_of(quality)
    return [*gaps, IntervalChart(name, Axis(name, unit_of(quality)), values)]


def differences_table(found: RunDifference) -> ResultTable:
    return ResultTable(
        f"{count(found.decided_differently)} of {count(found.test_rows)} test rows are decided "
        "differently",
        [
            Column("Measure"),
            *(Column(title, "number") for title in ("First", "Second", "Second minus first")),
            Column("Better beyond noise"),
        ],
        [
            [
                title_of(one.id) + " gap" * one.is_gap,
                Estimate(value=one.first),
                Estimate(value=one.second),
                one.difference,
                one.better or ("cannot say" if one.difference.low is None else "neither"),
            ]
            for one in found.measures
        ],
    )
