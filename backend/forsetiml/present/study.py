"""The report of a study: what each intervention gained, cost and hurt."""

from dataclasses import dataclass

from forsetiml.analyses.study.comparison import RATES, SIGNED_METRICS
from forsetiml.analyses.study.results import FoldRate, StudyArm, StudyResult
from forsetiml.analyses.study.spec import CRITERIA, StudySpec
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.metrics.wording import interval, number, percent
from forsetiml.models.registry import LEARNERS
from forsetiml.present.assessment_tables import style_of, title_of
from forsetiml.present.assumptions import training_assumptions, with_assumptions
from forsetiml.present.charts import GAP_AXIS, Axis, IntervalChart
from forsetiml.present.page import Origin, Report
from forsetiml.present.parameters import format_parameters, format_step
from forsetiml.present.report import Finding
from forsetiml.present.settings import list_settings, training_settings
from forsetiml.present.study_findings import study_findings
from forsetiml.present.study_tables import HEADLINES, MARKS, measure, study_tables

_MOST_BOXED_GROUPS = 6


@dataclass(frozen=True)
class CriterionCell:
    text: str
    interval: str = ""
    effect: str = ""
    """Better or worse, where the change against the baseline is marked."""
    mark: str = ""


@dataclass(frozen=True)
class BoxChart:
    title: str
    axis: Axis
    rates: dict[str, list[FoldRate]]
    """By arm, and then by group."""


def study_report(spec: StudySpec, result: StudyResult, origin: Origin) -> Report:
    plan, arms, baseline = result.plan, result.arms, result.chosen()
    findings, assumed = study_findings(spec, result), training_assumptions(spec.roles, plan)
    boxed = _boxed_groups(result)
    more = {
        **training_settings(spec.roles, plan),
        "Baseline": baseline.title,
        "Its parameters": format_parameters(
            LEARNERS[baseline.model], spec.parameters[baseline.model]
        ),
        "Baseline cutoff": baseline.cutoff,
        **{arm.title: [format_step(step) for step in arm.steps] for arm in arms[1:]},
    }
    explained = (*CRITERIA, *CRITERIA.values(), *SIGNED_METRICS, "test_fairness", *RATES)
    return Report(
        template="study.html",
        origin=origin,
        findings=with_assumptions(
            [
                Finding(topic=each.title, level="note", text=f"{each.title}: {each.text}")
                for each in findings
            ],
            assumed,
        ),
        tables=study_tables(result),
        details={
            "spec": spec,
            "plan": plan,
            "said": findings,
            "assumed": assumed,
            "warnings": [each for each in plan.notices if each.kind == "determines_outcome"],
            "headlines": HEADLINES,
            "criteria": [(arm, [_cell(arm, name) for name in HEADLINES]) for arm in arms],
            "charts": _gap_charts(arms),
            "boxed": [arms[0].groups[code].name for code in boxed],
            "unboxed": len(arms[0].groups) - len(boxed),
            "boxes": [_box_chart(arms, boxed, rate) for rate in RATES],
            "percent": percent,
            "marks": MARKS,
            "meanings": {GLOSSARY[name].title: GLOSSARY[name].meaning for name in explained},
        },
        rows=plan.rows,
        notices=plan.notices,
        settings=list_settings(spec, more),
        versions=result.versions,
    )


def _cell(arm: StudyArm, name: str) -> CriterionCell:
    estimate, style, change = measure(arm, name), style_of(name), arm.changes.get(name)
    if estimate.value is None:
        return CriterionCell("not defined")
    shown = style(estimate.value), interval(estimate, style)
    if not (change and change.mark):
        return CriterionCell(*shown)
    rose = (change.difference.value or 0) > 0
    return CriterionCell(*shown, "better" if rose != (name in arm.gaps) else "worse", change.mark)


def _gap_charts(arms: list[StudyArm]) -> list[IntervalChart]:
    return [
        IntervalChart.of(
            f"{title_of(criterion)}: the {title_of(notion).lower()} gap",
            GLOSSARY[criterion].meaning,
            GAP_AXIS,
            [(arm.title, arm.gaps[notion]) for arm in arms],
            number,
        )
        for criterion, notion in CRITERIA.items()
    ]


def _boxed_groups(result: StudyResult) -> list[int]:
    """The compared pair, and the largest of the other groups."""
    groups, pair = result.arms[0].groups, result.plan.pair
    first = (pair.unprivileged, pair.privileged)
    order = sorted(enumerate(groups), key=lambda each: (each[1].name not in first, -each[1].n))
    return sorted(code for code, _ in order[:_MOST_BOXED_GROUPS])


def _box_chart(arms: list[StudyArm], groups: list[int], rate: str) -> BoxChart:
    rates = {arm.title: [arm.groups[code].rates[rate] for code in groups] for arm in arms}
    ends = [value for row in rates.values() for each in row for value in each.folds]
    return BoxChart(title_of(rate), Axis.around(title_of(rate), ends, percent), rates)
