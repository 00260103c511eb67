"""How often the alerts of a trend are false, and how soon they find a fall."""

from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import publish
from forsetiml.analyses.audit.parts.periods import EVER_FALSE, PLANNED
from forsetiml.metrics.design import Design
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.sequential import Contrasts, find_alerts
from forsetiml.metrics.tolerances import Tolerances
from forsetiml.metrics.totals import Totals
from forsetiml.schema import Bools, Ints

MONTHS, ROWS, RATE, FALLEN = 24, 1600, 0.3, 0.2
HISTORIES, WATCHED_HISTORIES, LOOKS_A_MONTH = 1000, 100, 8
SHARES = {
    "Two equal groups": [0.5, 0.5],
    "A quarter and three quarters": [0.25, 0.75],
    "Four equal groups": [0.25] * 4,
}


def history(rng: np.random.Generator, shares: list[float], fall: int, looks: int = 1) -> Ints:
    """Counts by month, look, group and decision. From `fall` on, the first group's is low."""
    rows = rng.multinomial(ROWS // looks, shares, (MONTHS, looks))
    rates = np.full(rows.shape, RATE)
    rates[fall:, :, 0] = FALLEN
    favored = rng.binomial(rows, rates)
    return np.stack([rows - favored, favored], axis=-1)


def alerts(counts: Ints) -> Bools:
    """For each month of these counts by month, group and decision."""
    month, group, decision = np.nonzero(counts)
    design = Design(counts=counts[month, group, decision].astype(float))
    groups: pd.Categorical[Any] = pd.Categorical(group)
    months: pd.Categorical[Any] = pd.Categorical(month)
    given = Observations("classification", groups, None, decision.astype(float), design=design)
    contrasts = Contrasts.of([Totals.of(GroupedRows(given), "0", months)])
    sides = find_alerts(
        contrasts, np.zeros(len(counts)), PLANNED["month"], Tolerances(), EVER_FALSE
    )
    return np.asarray(sides.any(axis=1))


def false_alarms(shares: list[float], histories: int) -> float:
    rng = np.random.default_rng(0)
    return float(
        np.mean([alerts(history(rng, shares, MONTHS)[:, 0]).any() for _ in range(histories)])
    )


def found_in_two_months(shares: list[float], histories: int) -> float:
    rng = np.random.default_rng(1)
    falls = rng.integers(MONTHS - 1, size=histories)
    return float(
        np.mean([alerts(history(rng, shares, at)[:, 0])[at : at + 2].any() for at in falls])
    )


def false_alarms_while_months_fill(histories: int) -> float:
    rng, alarms = np.random.default_rng(2), 0
    for _ in range(histories):
        so_far = history(rng, [0.5, 0.5], MONTHS, LOOKS_A_MONTH).cumsum(axis=1)
        alarms += any(
            alerts(np.concatenate([so_far[:month, -1], so_far[month, look][None]]))[-1]
            for month, look in np.ndindex(MONTHS, LOOKS_A_MONTH)
        )
    return alarms / histories


def main() -> None:
    lines = [
        [name, *(f"{each(shares, HISTORIES):.1%}" for each in (false_alarms, found_in_two_months))]
        for name, shares in SHARES.items()
    ]
    watched = false_alarms_while_months_fill(WATCHED_HISTORIES)
    lines.append(["Two equal groups, looked at every 200 rows", f"{watched:.0%}", ""])
    header = ["Groups", "Ever alerts without a gap", "Flags the fall within two months"]
    publish("alerts", header, lines)


if __name__ == "__main__":
    main()
