"""The step that asks why: one gap, split among all the columns that describe a person."""

from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.analyses.workflow import Inputs, OneTask, Output, TaskKind
from forsetiml.metrics.adjusted.features import split_by_feature
from forsetiml.metrics.adjusted.gaps import AdjustedGap
from forsetiml.schema import Result, Spec
from forsetiml.tables.cells import compact
from forsetiml.tables.roles.stand_ins import determines

_MOST_CLASSES = 20


class CausesSpec(Spec):
    audit: AuditSpec
    """Of one protected column."""
    group: str
    reference: str
    without: list[str]


class Causes(Result):
    gap: AdjustedGap | None
    """None where no column describes a person."""
    restating: list[str]
    """Columns that only say the decision again, and so explain nothing."""
    left_out: list[str]
    """Those beyond the ones that go most with the decisions."""


def _split(spec: CausesSpec, inputs: Inputs) -> Output[Causes]:
    context = Context(inputs.table, spec.audit).decided
    problem, grouped = context.problem, context.grouped
    features = problem.features.drop(
        columns=[*spec.without, *problem.roles.sensitive], errors="ignore"
    )
    # A test score that settles every decision is a criterion, and stays. In a table of counts, a
    # row is not a person, so nothing can be told from how well a column fits the rows.
    restating = [
        name
        for name in features.columns
        if not (grouped.regression or problem.roles.count)
        and (features[name].dtype != "float64" or features[name].nunique() <= 2)
        and features[name].nunique() <= _MOST_CLASSES
        and determines(features[name], grouped.decisions, "classification")
    ]
    features = features.drop(columns=restating)
    if features.columns.empty:
        return Output(Causes(gap=None, restating=restating, left_out=[]))
    pair = grouped.given.groups.isin([spec.group, spec.reference]).nonzero()[0]
    drivers = split_by_feature(
        grouped.decisions[pair],
        compact(grouped.given.groups[pair]),
        spec.reference,
        features.iloc[pair],
        grouped.design.take(pair),
    )
    return Output(Causes(gap=drivers.gaps[0], restating=restating, left_out=drivers.left_out))


CAUSES = OneTask(TaskKind("causes", CausesSpec, Causes, _split))
