"""The report of an experiment: the baseline beside its mitigated runs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

from forsetiml.analyses.experiment.assembly import numbered
from forsetiml.analyses.experiment.planning import ExperimentPlan
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.spec import ExperimentSpec
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouping import SMALL_GROUP, headline_groups
from forsetiml.metrics.wording import Style, listed, number, with_interval
from forsetiml.models.registry import LEARNERS
from forsetiml.present.assessment_tables import (
    absences,
    assessment_tables,
    meaning_of,
    meanings,
    style_of,
    title_of,
    unit_of,
    utility_table,
)
from forsetiml.present.assumptions import training_assumptions, with_assumptions
from forsetiml.present.charts import GAP_AXIS, IntervalChart
from forsetiml.present.page import Origin, Report
from forsetiml.present.parameters import format_chosen, format_parameters, format_step
from forsetiml.present.report import Column, Finding, ResultTable, stacked
from forsetiml.present.settings import format_value, list_settings, training_settings
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.spelling import quote

QUALITIES = {"classification": ("accuracy", "balanced_accuracy"), "regression": ("rmse", "r2")}
_MOST_NOTIONS = 3


def experiment_report(
    spec: ExperimentSpec, plan: ExperimentPlan, runs: Sequence[Run], origin: Origin
) -> Report:
    """`runs` starts with the baseline."""
    by_title = dict(zip(numbered([run.title for run in runs]), runs, strict=True))
    qualities = QUALITIES[spec.roles.problem]
    notions = _main_notions(runs)
    own_tables = {
        title: assessment_tables(run) | {"utility": utility_table(run.utility)}
        for title, run in by_title.items()
    }
    tables = {"runs": _comparison(by_title, qualities, notions), "costs": _costs(by_title)}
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
        "Model parameters": format_parameters(LEARNERS[spec.model], spec.parameters) or None,
        "Baseline cutoff": runs[0].cutoff,
    }
    assumed = _assumptions(spec.roles, plan, runs[0])
    return Report(
        template="experiment.html",
        origin=origin,
        findings=[
            *with_assumptions(list(_findings(by_title, qualities[0])), assumed),
            *(
                Finding(topic="columns", level="note", text=each.message)
                for each in plan.notices
                if each.kind == "determines_outcome"
            ),
        ],
        tables=tables,
        details={
            "charts": _charts(by_title, qualities[0], notions, spec),
            "runs": by_title,
            "own_tables": own_tables,
            "test_rows": plan.test_rows,
            "test_people": plan.test_people,
            "steps": {title: list(_step_settings(run)) for title, run in by_title.items()},
            "absences": absences(runs[0]),
            "meanings": meanings(runs[0]),
        },
        rows=plan.rows,
        notices=plan.notices,
        settings=list_settings(spec, more),
        versions=runs[0].versions,
    )


def _step_settings(run: Run) -> Iterator[tuple[str, str]]:
    for step in run.steps:
        yield step.title, format_step(step)
        if step.chosen:
            yield "Chosen on validation rows", format_chosen(step.chosen)


def _aims(run: Run) -> list[str]:
    return [step.notion for step in run.steps if step.notion in run.notions]


def _main_notions(runs: Sequence[Run]) -> list[str]:
    aimed = [notion for notion, _ in Counter(n for run in runs for n in _aims(run)).most_common()]
    return list(dict.fromkeys([*aimed, "statistical_parity", "equalized_odds"]))[:_MOST_NOTIONS]


def _findings(runs: dict[str, Run], quality: str) -> Iterator[Finding]:
    baseline, style = next(iter(runs.values())), style_of(quality)
    measure = title_of(quality)
    for title, run in runs.items():
        notion = next(iter(_aims(run)), "statistical_parity")
        gap = f"{title_of(notion).lower()} gap is {with_interval(run.gap(notion), number)}"
        if run is baseline:
            sentences = [
                f"Without mitigation, the {gap}.",
                f"{measure}: {with_interval(run.utility[quality], style)}.",
            ]
        else:
            before, after = (_point(each.utility[quality], style) for each in (baseline, run))
            sentences = [
                f"{title}: the {gap}, against {_point(baseline.gap(notion), number)} before.",
                f"{measure} goes from {before} to {after}.",
            ]
        sentences += [*run.flag_reasons.values(), *run.cautions]
        if run.needs_group_at_decision:
            sentences.append("It needs each person's group to decide.")
        if run.infers_group:
            sentences.append("It holds a model that guesses each person's group.")
        if run.randomizes:
            sentences.append("It decides some people by chance.")
        if run.needs_identifier:
            sentences.append(f"New rows need {quote(run.needs_identifier)}, which sets the draw.")
        # A model that gives everyone one decision has no gap, and must not look like a success.
        level = "note" if "degenerate" in run.flags else run.notions[notion].verdict
        yield Finding(topic=notion, level=level, text=" ".join(sentences))


def _assumptions(roles: Roles, plan: ExperimentPlan, baseline: Run) -> Iterator[str]:
    yield from training_assumptions(roles, plan)
    groups = baseline.groups
    counted = headline_groups([group.name for group in groups], [group.n for group in groups])
    if aside := [group.name for group in compress(groups, ~counted)]:
        yield (
            f"No gap covers {listed(aside)}: a group sets none if it is not known, or has under "
            f"{SMALL_GROUP} test rows."
        )


def _point(estimate: Estimate, style: Style) -> str:
    return with_interval(Estimate(value=estimate.value), style)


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
        ],
        [
            [
                title,
                *(run.utility[name] for name in qualities),
                *(run.gap(name) for name in notions),
                ", ".join(flag.replace("_", " ") for flag in run.flags),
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
    gaps = [
        IntervalChart.of(
            f"{title_of(notion)} gap",
            meaning_of(notion),
            GAP_AXIS,
            [(title, run.gap(notion)) for title, run in runs.items()],
            number,
            {"tolerance": spec.tolerances.gap * baseline.notions[notion].scale},
        )
        for notion in notions
        if notion in baseline.notions
    ]
    rows = [(title, run.utility[quality]) for title, run in runs.items()]
    name = title_of(quality)
    return [*gaps, IntervalChart.of(name, "", name, rows, style_of(quality), spanning=())]
