"""Recourse on Adult beside DiCE's random method, and what the individual metrics cost a run."""

import os
import warnings
from typing import Any

import numpy as np
import pandas as pd

import forsetiml
from benchmarks.harness import DATA, publish, timed
from forsetiml.analyses.individuals import cohort_of
from forsetiml.individual.cohort import Cohort
from forsetiml.individual.consistency import consistency
from forsetiml.individual.stability import individual_metrics
from forsetiml.library.runs import _restored
from forsetiml.schema import Ints

ROWS = 100
NUMBERS = ["capital-gain", "hours-per-week"]
CATEGORIES = ["workclass", "education", "occupation"]
# education-num repeats education, which DiCE would change on its own.
ROLES: dict[str, Any] = {
    "target": "income",
    "favorable": ">50K",
    "sensitive": "sex",
    "ignore": "education-num",
}

Options = list[tuple[int, dict[str, Any]]]


def _ours(run: forsetiml.Run, frame: pd.DataFrame, places: Ints, alone: bool) -> Options:
    """Through the call that users make, whose first use also prepares the training rows."""
    rows, found = frame.iloc[places], []
    calls: list[Any] = rows.to_dict("records") if alone else [rows]
    for start, given in enumerate(calls):
        for row in forsetiml.recourse(run, given, mutable=NUMBERS + CATEGORIES).rows:
            found += [(int(places[start + row.row]), option.changes) for option in row.options]
    return found


def _dice(cohort: Cohort, frame: pd.DataFrame, places: Ints) -> Options:
    import dice_ml
    from raiutils.exceptions import UserConfigValidationException

    assert cohort.problem.outcome is not None
    data = dice_ml.Data(
        dataframe=frame.assign(income=cohort.problem.outcome).iloc[cohort.train],
        continuous_features=list(frame.select_dtypes("number")),
        outcome_name="income",
    )
    dice = dice_ml.Dice(data, dice_ml.Model(cohort.decider, backend="sklearn"), method="random")
    found: Options = []
    for place in places:
        try:
            result = dice.generate_counterfactuals(
                frame.iloc[[place]], 3, 1, features_to_vary=NUMBERS + CATEGORIES, random_seed=0
            ).cf_examples_list[0]
        except UserConfigValidationException:  # how it says that none was found
            continue
        shown = result.final_cfs_df_sparse[NUMBERS + CATEGORIES]
        found += [(place, changes) for changes in shown.to_dict("records")]
    return found


def _judge(cohort: Cohort, frame: pd.DataFrame, options: Options, seconds: float) -> list[str]:
    """Both tools' options are decided again and measured by this same code."""
    before = frame.iloc[[row for row, _ in options]]
    after = pd.DataFrame([{**frame.iloc[row], **changes} for row, changes in options], before.index)
    valid = cohort.decider.predict(after) == 1
    known = frame.iloc[cohort.train][NUMBERS]
    sizes = (after[NUMBERS].astype(float) - before[NUMBERS]).abs()[valid]
    switched = (after[CATEGORIES] != before[CATEGORIES]).sum(axis=1)[valid]
    effort = (sizes / known.std(ddof=0)).sum(axis=1) + switched
    by_range = (sizes / (known.max() - known.min())).sum(axis=1) + switched
    means = [effort.groupby(level=0).min(), effort, by_range, (sizes > 0).sum(axis=1) + switched]
    return [
        str(effort.index.nunique()),
        f"{valid.sum()} of {len(valid)}",
        *(f"{values.mean():.2f}" for values in means),
        f"{1000 * seconds / ROWS:.0f}",
    ]


def main() -> None:
    os.environ["TQDM_DISABLE"] = "1"
    [run] = forsetiml.experiment(DATA / "adult.csv", **ROLES).runs
    cohort = cohort_of(run._training.table, _restored(run), 0)
    features = cohort.problem.features
    frame = features.astype(
        {n: "int64" if c.dtype == float else object for n, c in features.items()}
    )
    places = np.random.default_rng(0).permutation(cohort.test[cohort.decisions == 0])[:ROWS]
    with warnings.catch_warnings(action="ignore"):
        theirs = timed(lambda: _dice(cohort, frame, places))
    measured = {
        "DiCE, random method": theirs,
        "ForsetiML, a row at a time": timed(lambda: _ours(run, frame, places, alone=True)),
        "ForsetiML, all in one call": timed(lambda: _ours(run, frame, places, alone=False)),
    }
    header = [
        "Search", f"Rows helped, of {ROWS}", "Options that work", "Effort, a row's least",
        "Effort, all options", "Effort by range", "Columns changed", "CPU ms a row", "Speed",
    ]  # fmt: skip
    lines = [
        [name, *_judge(cohort, frame, options, seconds), f"{theirs[1] / seconds:.1f} times"]
        for name, (options, seconds) in measured.items()
    ]
    publish("recourse", header, lines)

    rows, results = cohort.rows(cohort.test), (cohort.decisions, cohort.scores)
    _, whole = timed(lambda: individual_metrics(cohort.decider, rows, *results, sensitive=[]), 3)
    _, part = timed(lambda: consistency(rows.features, cohort.decisions), 3)
    costs = [["Consistency", f"{part:.2f}"], ["The other two together", f"{whole - part:.2f}"]]
    publish("individual-metrics", [f"On {len(rows):,} Adult test rows", "CPU seconds"], costs)


if __name__ == "__main__":
    main()
