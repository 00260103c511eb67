"""How well the other columns reveal the group, on rows that were not learned from."""

from collections.abc import Iterator

import numpy as np

from forsetiml.analyses.audit.context import TURNED_OFF, Context
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.metrics import wording
from forsetiml.metrics.binning import column_bins
from forsetiml.metrics.design import Design, Domains
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouped import UnanswerableError
from forsetiml.metrics.grouping import SMALL_GROUP
from forsetiml.metrics.intervals import TAIL
from forsetiml.metrics.ranking import auc
from forsetiml.metrics.wording import listed, named, number
from forsetiml.models.boosters import held_out_chances
from forsetiml.present.report import Axis, Block, Column, Finding, IntervalChart, ResultTable
from forsetiml.schema import Floats, Ints, Result

NOTABLE_AUC = 0.6
"""A column is called a proxy where its whole interval is over this."""
_MOST_CHARTED = 30
_MOST_ROWS = 20_000
_MOST_BINS = 32
_ROWS_PER_BIN = 15
_PRIOR_ROWS = 5
_ROUNDS = 60
_TREES = {"max_depth": 4, "eta": 0.15, "lambda": 5}


class Proxy(Result):
    auc: Estimate
    """For telling the group from all others: 0.5 is a coin toss, and 1 is certainty."""
    group: str
    """The group that is revealed best. The interval allows for having looked at each."""
    notable: bool


class ColumnProxy(Proxy):
    column: str


class Proxies(Result):
    columns: list[ColumnProxy]
    """The most revealing first."""
    together: Proxy
    held_out_rows: int


def _measure(context: Context) -> Proxies:
    if not context.spec.proxies:
        raise UnanswerableError(TURNED_OFF)
    features, grouped, halves = context.features(), context.excerpt.grouped, context.excerpt.halves
    known = grouped.known[grouped.codes]
    learned, held = (half[known[half]][:_MOST_ROWS] for half in halves)
    members = {
        name: (grouped.codes == code).astype(float)
        for name, code in context.shown.items()
        if grouped.sizes[code] >= SMALL_GROUP
        and all(
            len(half) and 0 < (grouped.codes[half] == code).mean() < 1 for half in (learned, held)
        )
    }
    if not members:
        raise UnanswerableError(f"It needs a group of at least {SMALL_GROUP} rows to learn from.")
    if len(np.unique(grouped.codes[known])) == 2:
        # Of two groups, each is revealed exactly as well as the other.
        members = dict([next(iter(members.items()))])

    teaching, judging = grouped.design.take(learned), grouped.design.take(held).whole(len(held))

    def revealed(guesses: list[Floats]) -> Proxy:
        held_members = {name: flags[held] for name, flags in members.items()}
        return _best_revealed(held_members, guesses, judging)

    features = features[sorted(features.columns)]
    bands = int(np.clip(len(learned) // _ROWS_PER_BIN, 2, _MOST_BINS))
    columns = []
    for name in features.columns:
        bins = column_bins(features[name], bands)
        proxy = revealed(
            [_rate_by_bin(bins, flags, learned, teaching)[held] for flags in members.values()]
        )
        columns.append(ColumnProxy(column=name, **dict(proxy)))
    columns.sort(key=lambda column: -(column.auc.value or 0))
    taught = (flags[learned] for flags in members.values())
    together = held_out_chances(
        features.iloc[learned], taught, teaching.weights, features.iloc[held], _ROUNDS, _TREES
    )
    return Proxies(columns=columns, together=revealed([*together]), held_out_rows=len(held))


def _rate_by_bin(bins: Ints, flags: Floats, learned: Ints, design: Design) -> Floats:
    """For every row, the group's share of the learned rows in its bin, shrunk if they are few."""
    binned = design.by(bins[learned], int(bins.max()) + 1)
    prior = _PRIOR_ROWS * binned.mass.sum() / len(learned)
    hits = binned.totals(flags[learned]) + prior * design.mean(flags[learned])
    return np.asarray(hits / (binned.mass + prior))[bins]


def _best_revealed(members: dict[str, Floats], guesses: list[Floats], everyone: Domains) -> Proxy:
    """By the lower bound, so that a small group's luck does not win."""
    bands = {
        name: auc(flags, guess, everyone).band(TAIL / len(members)).at(0)
        for (name, flags), guess in zip(members.items(), guesses, strict=True)
    }
    group = max(bands, key=lambda name: float(bands[name].low))
    best = bands[group]
    return Proxy(auc=best.estimate(""), group=group, notable=bool(best.low > NOTABLE_AUC))


def _findings(_: Compared, proxies: Proxies) -> Iterator[Finding]:
    together, notable = proxies.together, [e for e in proxies.columns if e.notable]
    if not (together.notable or notable):
        return
    text = (
        f"The other columns together tell {named(together.group)} from the rest with an AUC of "
        f"{number(together.auc.value or 0)}, where 0.5 is a coin toss and 1 is certainty, so "
        "leaving out the sensitive column does not hide the group."
    )
    if notable:
        text += f" Most revealing: {listed([each.column for each in notable])}."
    yield Finding(code="proxies", topic="proxies", text=text)


def _charts(audit: Compared, proxies: Proxies) -> Iterator[Block]:
    found = [("All together", proxies.together), *((e.column, e) for e in proxies.columns)]
    several = len(audit.groups) > 2
    yield IntervalChart(
        "How well each column reveals the group",
        Axis("AUC", marks={"coin toss": 0.5}),
        [(name + f" ({each.group})" * several, each.auc) for name, each in found][:_MOST_CHARTED],
        "A model that reads a column which reveals the group can treat groups differently without "
        "ever seeing them." + " In brackets is the group that a column reveals best." * several,
    )


def _tables(_: Compared, proxies: Proxies) -> dict[str, ResultTable]:
    found = [("(all together)", proxies.together), *((e.column, e) for e in proxies.columns)]
    table = ResultTable(
        "Columns that reveal the group",
        [Column("Column"), Column("AUC", "number"), Column("Best reveals"), Column("Proxy")],
        [[name, each.auc, each.group, "Yes" if each.notable else ""] for name, each in found],
        [
            f"Measured on {wording.rows(proxies.held_out_rows)} that were not learned from. An AUC "
            "of 0.5 is a coin toss, and 1 is certainty."
        ],
    )
    return {"proxies": table}


PART = Part(
    "proxies", "Proxies", _measure, findings=_findings, charts=_charts, tables=_tables, neutral=True
)
