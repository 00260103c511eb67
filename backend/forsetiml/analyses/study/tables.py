"""A study as tables, for its report, its exports and the terminal."""

from collections.abc import Sequence

from forsetiml.analyses.experiment.flags import DEGENERATE
from forsetiml.analyses.study.comparison import RATES, SIGNED_METRICS
from forsetiml.analyses.study.results import Significance, StudyArm, StudyResult
from forsetiml.analyses.study.spec import CRITERIA, StudySpec
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.metrics.wording import count, named
from forsetiml.present.assessment_tables import title_of, unit_of
from forsetiml.present.report import Cell, Column, MarkedEstimate, ResultTable

MARKS = (
    "One, two and three marks stand for p under 0.05, 0.01 and 0.001, corrected for multiple "
    "comparisons. * differs from the privileged group; † differs from the baseline."
)
_DAGGER = "† differs from the baseline. Only what the table of changes lists is tested."
HEADLINES = {notion: f"{title_of(name)} gap" for name, notion in CRITERIA.items()} | {
    "balanced_accuracy": title_of("balanced_accuracy")
}
"""The columns of the criteria table."""
_QUALITIES = ("balanced_accuracy", "f1_macro", "accuracy", "auc", "brier")


def measure_title(name: str) -> str:
    return title_of(name) + (" gap" if GLOSSARY[name].kind == "notion" else "")


def measure(arm: StudyArm, name: str) -> Estimate:
    found = arm.utility | arm.metrics | arm.gaps
    return found.get(name, Estimate.undefined("This arm's outputs cannot answer it."))


def study_tables(spec: StudySpec, result: StudyResult) -> dict[str, ResultTable]:
    arms, pair = result.arms, result.plan.pair
    signed = f"Signed metrics are {named(pair.unprivileged)} minus {named(pair.privileged)}."
    every = dict.fromkeys(name for arm in arms for name in (*arm.utility, *arm.metrics, *arm.gaps))
    return {
        "criteria": _criteria(spec, result),
        "candidates": _candidates(result),
        "utility": _by_arm("Quality of the decisions", arms, _QUALITIES, []),
        "metrics": _by_arm(
            "Fairness metrics",
            arms,
            ("disparate_impact", *SIGNED_METRICS, "test_fairness"),
            [signed],
        ),
        "all_measures": _by_arm("All measures", arms, list(every), [signed]),
        "changes": _changes(arms),
        "groups": _groups(arms),
        "group_tests": _group_tests(arms),
        "scores": _scores(arms, pair.privileged),
        "folds": _folds(arms),
    }


def _criteria(spec: StudySpec, result: StudyResult) -> ResultTable:
    plan = result.plan
    people = f" of {count(plan.test_people)} people" if plan.test_people else ""
    return ResultTable(
        "Criteria by interventions",
        [
            Column("Arm"),
            Column("Aims at"),
            *(Column(title, unit_of(name)) for name, title in HEADLINES.items()),
        ],
        [
            [arm.title, arm.criterion, *(_marked(arm, name) for name in HEADLINES)]
            for arm in result.arms
        ],
        [
            f"Means of {spec.folds} fold models on the same {count(plan.test_rows)} test rows"
            f"{people}. A gap is the largest difference between two groups, so lower is more "
            f"even. {MARKS}",
            " ".join(
                f"{title_of(name)} is measured by {title_of(notion).lower()}."
                for name, notion in CRITERIA.items()
            ),
            *(f"{arm.title} is degenerate. {DEGENERATE}" for arm in result.arms if arm.flags),
        ],
    )


def _marked(arm: StudyArm, name: str) -> Estimate:
    estimate, change = measure(arm, name), arm.changes.get(name)
    if estimate.value is None or not (change and change.mark):
        return estimate
    better = ((change.difference.value or 0) > 0) != (name in arm.gaps)
    return MarkedEstimate(
        **dict(estimate), effect="better" if better else "worse", mark=change.mark
    )


def _with_marks(estimate: Estimate, *tests: Significance | None) -> Estimate:
    marks = " ".join(test.mark for test in tests if test and test.mark)
    return MarkedEstimate(**dict(estimate), mark=marks) if marks else estimate


def _tested(test: Significance) -> list[Cell]:
    return [test.p_value, test.mark]


_TEST_COLUMNS = (Column("Corrected p", "p_value"), Column("Mark"))


def _by_arm(
    title: str, arms: Sequence[StudyArm], names: Sequence[str], notes: list[str]
) -> ResultTable:
    return ResultTable(
        title,
        [Column("Arm"), *(Column(measure_title(name), unit_of(name)) for name in names)],
        [
            [arm.title, *(_with_marks(measure(arm, name), arm.changes.get(name)) for name in names)]
            for arm in arms
        ],
        [*notes, _DAGGER],
    )


def _candidates(result: StudyResult) -> ResultTable:
    return ResultTable(
        "Candidate learners",
        [Column("Learner"), *(Column(title_of(name), unit_of(name)) for name in _QUALITIES)],
        [
            [
                each.title + (" (baseline)" if each.model == result.baseline else ""),
                *(each.utility[name] for name in _QUALITIES),
            ]
            for each in result.candidates
        ],
        ["Cross-validated on the training rows; the test rows took no part in the choice."],
    )


def _changes(arms: Sequence[StudyArm]) -> ResultTable:
    return ResultTable(
        "Changes against the baseline",
        [Column("Arm"), Column("Measure"), Column("Change", "number"), *_TEST_COLUMNS],
        [
            [arm.title, measure_title(name), change.difference, *_tested(change)]
            for arm in arms
            for name, change in arm.changes.items()
        ],
        [MARKS],
    )


def _groups(arms: Sequence[StudyArm]) -> ResultTable:
    return ResultTable(
        "Rates by group",
        [
            Column("Arm"),
            Column("Group"),
            Column("Test rows", "count"),
            *(Column(title_of(name), "percent") for name in RATES),
        ],
        [
            [
                arm.title,
                group.name + (" (small)" if group.small else ""),
                group.n,
                *(
                    _with_marks(rate.mean, rate.against_privileged, rate.against_baseline)
                    for rate in (group.rates[name] for name in RATES)
                ),
            ]
            for arm in arms
            for group in arm.groups
        ],
    )


def _group_tests(arms: Sequence[StudyArm]) -> ResultTable:
    return ResultTable(
        "Tests of each group's rates",
        [
            *map(Column, ("Arm", "Group", "Rate", "Against")),
            Column("Difference", "number"),
            *_TEST_COLUMNS,
        ],
        [
            [arm.title, group.name, title_of(name), against, test.difference, *_tested(test)]
            for arm in arms
            for group in arm.groups
            for name, rate in group.rates.items()
            for against, test in (
                ("privileged group", rate.against_privileged),
                ("baseline", rate.against_baseline),
            )
            if test
        ],
        [MARKS],
    )


def _scores(arms: Sequence[StudyArm], privileged: str) -> ResultTable:
    return ResultTable(
        "Scores by group",
        [Column("Arm"), Column("Group"), Column("Has the higher score", "percent"), *_TEST_COLUMNS],
        [
            [arm.title, group.name, group.scores.outscores, *_tested(group.scores)]
            for arm in arms
            for group in arm.groups
            if group.scores
        ],
        [
            f"How often a person of the group outscores one of {named(privileged)}; 50% is even. "
            "Mann-Whitney U on each test row's mean score."
        ],
    )


def _folds(arms: Sequence[StudyArm]) -> ResultTable:
    return ResultTable(
        "Rates by fold",
        [
            Column("Arm"),
            Column("Group"),
            Column("Fold", "count"),
            *(Column(title_of(name), "percent") for name in RATES),
        ],
        [
            [arm.title, group.name, fold, *values]
            for arm in arms
            for group in arm.groups
            for fold, values in enumerate(
                zip(*(group.rates[name].folds for name in RATES), strict=True), start=1
            )
        ],
    )
