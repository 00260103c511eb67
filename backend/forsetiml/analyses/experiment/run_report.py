"""What the screens of one run say, beside its baseline if it is a mitigated run."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from forsetiml.analyses.experiment.importance import driver_section
from forsetiml.analyses.experiment.measures import GAP_MEANINGS, chosen_measures
from forsetiml.analyses.experiment.model_card import model_card
from forsetiml.analyses.experiment.narrowing import beside
from forsetiml.analyses.experiment.planning import ExperimentPlan
from forsetiml.analyses.experiment.recommendation_report import treated_by_group
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.spec import ExperimentSpec
from forsetiml.analyses.experiment.wording import (
    about_folds,
    not_across_folds,
    training_assumptions,
)
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.metrics.wording import number, percent, rows
from forsetiml.present.assessment_tables import (
    absences,
    assessment_tables,
    change,
    notions_table,
    title_of,
    unit_of,
    utility_table,
)
from forsetiml.present.changes import changes_chart, changes_table
from forsetiml.present.report import (
    Block,
    Facts,
    Figure,
    Origin,
    Paragraph,
    Report,
    Section,
)
from forsetiml.present.sections import absent_section, facts, with_assumptions


def run_report(
    spec: ExperimentSpec, plan: ExperimentPlan, run: Run, baseline: Run | None, origin: Origin
) -> Report:
    notions = _shown_notions(spec, run)
    tables = assessment_tables(run, baseline)
    by_group = [table for name, table in tables.items() if name not in ("notions", "metrics")]
    led, against = run.leading, baseline and beside(run, baseline)
    shown = notions_table({name: led.notions[name] for name in notions}, against)
    on_test: list[Block] = []
    if run.across_folds:
        shown = replace(shown, title=f"{shown.title}, across folds")
        on_test = [Paragraph(f"On the {rows(run.test_rows, 'test row')} alone.", aside=True)]
    assumed = [*about_folds(run), *training_assumptions(spec.roles, plan)]
    found = [*run.findings, *not_across_folds(run), *treated_by_group({run.title: run})]
    useful = utility_table(led.utility, against.utility if against else None)
    quality: list[Block] = [_costs(run), useful]
    return Report(
        kind="run",
        origin=origin,
        rows=plan.rows.used,
        lead=list(_figures(spec, led, against, notions)),
        findings=with_assumptions(found, assumed),
        sections=[
            Section("Model card", model_card(spec, plan, run, baseline, origin), "model_card"),
            Section("Who gained and who lost", _changes(run) if baseline else []),
            Section("Fairness notions", [shown]),
            Section("What it cost" if baseline else "Utility", quality),
            driver_section(run, "What makes the gap"),
            Section("Groups", [*on_test, *by_group], "groups"),
            Section(
                "Notions and metrics", [*on_test, tables["notions"], tables["metrics"]], "notions"
            ),
            absent_section(absences(run)),
        ],
        tables=tables | {"shown_notions": shown},
    )


def _shown_notions(spec: ExperimentSpec, run: Run) -> list[str]:
    """What the run is judged by, then the notions of the goals; all, where the goals have none."""
    of_goals = [name for goal in spec.goals for name in run.notions if GLOSSARY[name].goal == goal]
    leading = [name for name in chosen_measures(spec, [run])[:1] + run.aims if name in run.notions]
    return list(dict.fromkeys([*leading, *(of_goals or run.notions)]))


def _figures(
    spec: ExperimentSpec, run: Run, baseline: Run | None, notions: list[str]
) -> Iterator[Figure]:
    name, weighted = chosen_measures(spec, [run])[0], bool(spec.roles.weight)
    level = run.notions[name].verdict if name in run.notions else None
    was, caption = baseline.gap(name) if baseline else None, GAP_MEANINGS.get(name, "")
    if folds := run.across_folds:
        caption = f"Across folds, on all {rows(folds.rows)}."
    yield Figure(f"{title_of(name)} gap", run.gap(name), "number", caption, level, was)
    for name in ("accuracy", "balanced_accuracy") if run.confusion else ("r2", "mae"):
        value, was = run.utility[name], baseline.utility[name] if baseline else None
        caption = change(name, was, value) if was else ""
        yield Figure(title_of(name), value, unit_of(name), caption, before=was)
    if run.cost:
        title = f"{'Decisions' if run.confusion else 'Predictions'} changed"
        caption = f"Of {rows(run.test_rows, 'test row')}{', by their weights' * weighted}."
        yield Figure(title, Estimate(value=run.cost.decisions_changed), "percent", caption)
    else:
        verdicts = Counter(run.notions[name].verdict for name in notions)
        among = " for your goals" * (len(notions) < len(run.notions))
        caption = f"Of {len(notions)}{among}. Inconclusive: {verdicts['inconclusive']}."
        found_in = Estimate(value=verdicts["disparity"])
        yield Figure("Notions with a disparity", found_in, "count", caption)


def _changes(run: Run) -> list[Block]:
    return [
        Paragraph("Each test row under this run, against itself under the baseline.", aside=True),
        changes_chart(run.changes, not run.confusion),
        changes_table(run.changes, not run.confusion),
    ]


def _costs(run: Run) -> Facts:
    said = {"Judged on": rows(run.test_rows, "test row")}
    if run.across_folds:
        said["Judged on"] = f"{rows(run.across_folds.rows)}, across folds"
    if run.cutoff is not None:
        said["Lowest favorable score"] = number(run.cutoff)
    if cost := run.cost:
        if cost.data_distortion is not None:
            repaired = any(step.stage == "pre" for step in run.steps)
            changed = "Training data changed" if repaired else "Test results changed"
            said[changed] = percent(cost.data_distortion)
        said["Training time"] = f"{_short(run.seconds)} s, {_times(cost.training_time_ratio)}"
        said["Model size"] = _times(cost.model_size_ratio)
    return facts(said)


def _short(value: float) -> str:
    return f"{float(f'{value:.2g}'):,g}"


def _times(ratio: float) -> str:
    return f"{_short(ratio)} times the baseline's"
