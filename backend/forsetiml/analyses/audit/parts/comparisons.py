"""The standard table: each group beside the reference."""

from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.part import Part
from forsetiml.metrics.reference import GroupComparison


def _measure(context: Context) -> list[GroupComparison]:
    return context.compare(context.totals())[0]


PART = Part("comparisons", "Each group beside the reference", _measure)
