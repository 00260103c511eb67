"""Which columns make the gap in scores or predictions."""

from collections.abc import Iterator

import numpy as np

from forsetiml.analyses.audit.context import TURNED_OFF, Context
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.metrics.adjusted.features import MOST_ROWS, GapDrivers, split_by_feature
from forsetiml.metrics.grouped import NO_SCORES, UnanswerableError
from forsetiml.metrics.wording import named, number
from forsetiml.present.gap_parts import GapWords, driver_blocks, excludes_zero, widest
from forsetiml.present.report import Block, Finding

_WORDS = GapWords("number")


def _measure(context: Context) -> GapDrivers:
    problem = context.problem
    values = context.grouped.decisions if context.audited == "predictions" else problem.scores
    if values is None:
        raise UnanswerableError(NO_SCORES)
    if not context.spec.drivers:
        raise UnanswerableError(TURNED_OFF)
    features, excerpt = context.features(), context.excerpt
    features = features.loc[:, features.columns.isin(problem.feature_names)]
    rows = np.concatenate([half[: MOST_ROWS // 2] for half in excerpt.halves])
    rows = rows[~np.isnan(values[excerpt.rows[rows]])]
    given = excerpt.grouped.given.take(rows)
    return split_by_feature(
        values[excerpt.rows[rows]],
        given.groups,
        context.reference,
        features.iloc[rows],
        given.design,
    )


def _noun(audit: Compared) -> str:
    return "prediction" if audit.is_regression else "score"


def _findings(audit: Compared, drivers: GapDrivers) -> Iterator[Finding]:
    real = [gap for gap in widest(drivers.gaps, audit.sizes) if excludes_zero(gap.raw)]
    for gap in real[:1]:
        raw = gap.raw.value or 0
        text = (
            f"The mean {_noun(audit)} of {named(gap.group)} is {number(abs(raw))} "
            f"{'below' if raw < 0 else 'above'} that of {named(gap.reference)}. "
        )
        yield Finding(code="drivers", topic="drivers", text=text + _WORDS.sentences(gap))


def _charts(audit: Compared, drivers: GapDrivers) -> list[Block]:
    return driver_blocks(drivers, audit.sizes, "number", f"{_noun(audit)}s")


PART = Part(
    "drivers",
    "The gap in scores, by column",
    _measure,
    findings=_findings,
    charts=_charts,
    tables=lambda _, drivers: {"drivers": _WORDS.table(drivers.gaps)},
    export_only=("drivers",),
)
