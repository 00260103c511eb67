"""The standard table of all rows with a decision, where some of them have no outcome."""

from forsetiml.analyses.audit import slices
from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.metrics.reference import GroupComparison
from forsetiml.present.report import ResultTable

_TITLE = "Each group beside the reference, with the rows that have no outcome"


def _measure(context: Context) -> list[GroupComparison]:
    decided = context.decided
    return [] if decided is context else decided.compare(decided.totals())[0]


def _tables(audit: Compared, found: list[GroupComparison]) -> dict[str, ResultTable]:
    rows = [("", each) for each in sorted(found, key=slices.seriousness)]
    return {"decided_comparisons": slices.comparison_table(audit, _TITLE, rows)}


PART = Part("decided_comparisons", "With the rows that have no outcome", _measure, tables=_tables)
