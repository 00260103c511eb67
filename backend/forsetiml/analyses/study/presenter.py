"""The report of a study: what each intervention gained, cost and hurt."""

from collections.abc import Iterator

from forsetiml.analyses.experiment.wording import (
    format_parameters,
    format_step,
    misleading_columns,
    training_assumptions,
    training_settings,
)
from forsetiml.analyses.study.comparison import RATES, SIGNED_METRICS
from forsetiml.analyses.study.findings import study_findings
from forsetiml.analyses.study.results import FoldRate, StudyArm, StudyResult
from forsetiml.analyses.study.spec import CRITERIA, StudySpec
from forsetiml.analyses.study.tables import MARKS, study_tables
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.models.registry import LEARNERS
from forsetiml.present.assessment_tables import gap_chart, title_of, unit_of
from forsetiml.present.report import (
    Axis,
    Block,
    Box,
    BoxChart,
    IntervalChart,
    Origin,
    Paragraph,
    Report,
    Section,
)
from forsetiml.present.sections import (
    provenance_section,
    terms_section,
    with_assumptions,
)
from forsetiml.present.settings import list_settings

_MOST_BOXED_GROUPS = 6


def study_report(spec: StudySpec, result: StudyResult, origin: Origin) -> Report:
    plan, arms, baseline = result.plan, result.arms, result.chosen()
    tables, assumed = study_tables(spec, result), training_assumptions(spec.roles, plan)
    more = {
        **training_settings(spec.roles, plan),
        "Baseline": baseline.title,
        "Its parameters": format_parameters(
            LEARNERS[baseline.model], spec.parameters[baseline.model]
        ),
        "Chosen in each fold": {
            f"fold {fold + 1}": f"({format_parameters(LEARNERS[baseline.model], choices)})"
            for fold in range(spec.folds)
            if (choices := result.choices_of(baseline.model, fold))
        },
        "Baseline cutoff": baseline.cutoff,
        **{arm.title: [format_step(step) for step in arm.steps] for arm in arms[1:]},
    }
    explained = (*CRITERIA, *CRITERIA.values(), *SIGNED_METRICS, "test_fairness", *RATES)
    about = {"Scenario.": spec.scenario, "Stakeholders.": "; ".join(spec.stakeholders)}
    return Report(
        kind="study",
        origin=origin,
        rows=plan.rows.used,
        lead=[*(Paragraph(text, lead) for lead, text in about.items() if text), tables["criteria"]],
        findings=[
            *misleading_columns(plan),
            *with_assumptions(study_findings(spec, result), assumed),
        ],
        sections=[
            Section(
                "The three criteria", [*_gap_charts(arms), tables["metrics"], tables["utility"]]
            ),
            Section(
                "Groups across the folds",
                [*_boxes(spec, result), tables["groups"], tables["scores"]],
                "groups",
            ),
            Section("The baseline", [tables["candidates"]]),
            terms_section({title_of(name): GLOSSARY[name].meaning for name in explained}),
            provenance_section(
                origin, plan.rows, plan.notices, list_settings(spec, more), result.versions
            ),
        ],
        tables=tables,
    )


def _gap_charts(arms: list[StudyArm]) -> list[IntervalChart]:
    return [
        gap_chart(
            f"{title_of(criterion)}: the {title_of(notion).lower()} gap",
            [(arm.title, arm.gaps[notion]) for arm in arms],
            GLOSSARY[criterion].meaning,
        )
        for criterion, notion in CRITERIA.items()
    ]


def _boxed_groups(result: StudyResult) -> list[int]:
    """The compared pair, and the largest of the other groups."""
    groups, pair = result.arms[0].groups, result.plan.pair
    first = (pair.unprivileged, pair.privileged)
    order = sorted(enumerate(groups), key=lambda each: (each[1].name not in first, -each[1].n))
    return sorted(code for code, _ in order[:_MOST_BOXED_GROUPS])


def _boxes(spec: StudySpec, result: StudyResult) -> Iterator[Block]:
    boxed, groups = _boxed_groups(result), result.arms[0].groups
    unboxed = len(groups) - len(boxed)
    yield Paragraph(
        f"Each box spans the middle half of the {spec.folds} fold models, and its line all of "
        "them. That spread shows how much training varies. The folds share their test rows, so "
        "intervals and marks come from resampling the people in those rows instead."
        + (f" The table also has the {unboxed} smaller groups." if unboxed else "")
    )
    yield Paragraph(MARKS, aside=True)
    names = [groups[code].name for code in boxed]
    names = [name + " (privileged)" * (name == result.plan.pair.privileged) for name in names]
    for rate in RATES:
        rows = [
            (arm.title, [_box(arm.groups[code].rates[rate]) for code in boxed])
            for arm in result.arms
        ]
        yield BoxChart(title_of(rate), Axis(title_of(rate), unit_of(rate)), names, rows)


def _box(rate: FoldRate) -> Box:
    tests = (rate.against_privileged, rate.against_baseline)
    return Box(rate.box, rate.mean.value, " ".join(test.mark for test in tests if test).strip())
