"""How often an experiment's intervals across folds hold the gap of the model that it hands out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

import forsetiml
from benchmarks.harness import publish
from forsetiml.analyses.experiment.recommendation import recommend
from forsetiml.library.runs import Run
from forsetiml.metrics.estimate import Estimate
from forsetiml.tables.samples.lending import LENDING_ROLES, simulate_lending

TABLES, ROWS, FRESH_ROWS = 100, 1500, 50_000
METHODS = ("fair_boosting", "group_thresholds", "threshold_optimizer")
_ROLES = LENDING_ROLES.model_dump(include={"target", "favorable", "sensitive", "ignore"})


def true_gap(run: Run, fresh: pd.DataFrame, notion: str) -> float:
    """By plain counting, and not by the code that is being checked."""
    decider = run.pipeline.decider
    approved = pd.Series(
        decider.predict(
            fresh, sensitive_features=fresh["gender"], identifiers=fresh["applicant_id"]
        )
    )
    if notion == "statistical_parity":
        return float(np.ptp(approved.groupby(fresh["gender"]).mean()))
    rates = approved.groupby([fresh["gender"], fresh["loan_status"]]).mean().unstack()
    return float((rates.max() - rates.min()).max())


def _holds(found: Estimate, truth: float) -> bool:
    return found.low is not None and found.high is not None and found.low <= truth <= found.high


def _width(found: Estimate) -> float:
    return (found.high or 0) - (found.low or 0)


def one_table(
    seed: int, fresh: pd.DataFrame, methods: Sequence[str], **options: Any
) -> Iterator[tuple[str, tuple[float, ...]]]:
    """For each run: whether each of the two intervals holds the truth, and their widths."""
    table = simulate_lending(ROWS, seed)
    done = forsetiml.experiment(table, **_ROLES, mitigation=methods, seed=seed, **options)
    for run in done.runs:
        notion = next(iter(run.aims), "statistical_parity")
        truth, both = true_gap(run, fresh, notion), (run.leading.gap(notion), run.gap(notion))
        yield run.title, (*(_holds(each, truth) for each in both), *map(_width, both))
    if chosen := recommend(done.spec, done.runs).chosen:
        [run] = [run for run in done.runs if run.id == chosen.run.id]
        held = _holds(chosen.gap, true_gap(run, fresh, "statistical_parity"))
        yield "Whichever is recommended", (held, np.nan, _width(chosen.gap), np.nan)


def coverage(tables: int, methods: Sequence[str], **options: Any) -> dict[str, np.ndarray]:
    fresh, found = simulate_lending(FRESH_ROWS, seed=10**6), defaultdict(list)
    for seed in range(tables):
        for title, values in one_table(seed, fresh, methods, **options):
            found[title].append(values)
    return {title: np.mean(values, axis=0) for title, values in found.items()}


def _written(values: np.ndarray) -> list[str]:
    forms = (".0%", ".0%", ".3f", ".3f")
    return ["" if np.isnan(x) else f"{x:{form}}" for x, form in zip(values, forms, strict=True)]


def main() -> None:
    header = [
        "Run",
        "Held across folds",
        "Held on test rows",
        "Width across folds",
        "Width on test rows",
    ]
    lines = [[title, *_written(values)] for title, values in coverage(TABLES, METHODS).items()]
    publish("across-folds-coverage", header, lines)


if __name__ == "__main__":
    main()
