"""One decision beside the bare booster, and reasons beside XGBoost's own contributions."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import DATA, publish, timed
from forsetiml import FittedPipeline
from forsetiml.analyses.experiment.running import fit_pipeline, split_for
from forsetiml.analyses.experiment.spec import ExperimentSpec, MitigationStep, RunSpec
from forsetiml.models.gradient_boosting import XGBoost
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.roles.spec import Roles

CALLS = 100
POSTAL_CODES = 30_000
EXPLAINED_ROWS = 100_000
ROLES = Roles(target="income", favorable=[">50K"], sensitive=["sex"], use_sensitive=True)


def _fitted(frame: pd.DataFrame, *methods: str) -> FittedPipeline:
    """A hundred trees of depth 6: the quicker the booster, the more all else shows."""
    parameters: dict[str, Any] = {"n_estimators": 100, "max_depth": 6, "learning_rate": 0.3}
    roles = ROLES.model_copy(update={"keep": ["zip"] * ("zip" in frame)})
    experiment = ExperimentSpec(roles=roles, parameters=parameters, cutoff=0.5)
    spec = RunSpec(experiment=experiment, steps=[MitigationStep(method=m) for m in methods])
    table = table_from_frame(frame)
    return fit_pipeline(table, split_for(table, experiment), spec)


def _bare(pipeline: FittedPipeline, frame: pd.DataFrame) -> tuple[XGBoost, np.ndarray]:
    learner = pipeline.decider.plain_learner()
    assert isinstance(learner, XGBoost)
    _, rows, _ = pipeline.admit(pipeline.read(frame))
    return learner, learner.schema_.code(rows.coded).with_nan()


def _milliseconds(decide: Callable[[Any], object], rows: list[Any]) -> float:
    return 1000 * timed(lambda: [decide(row) for row in rows], repeats=5)[1] / len(rows)


def _one_row(title: str, frame: pd.DataFrame, *methods: str) -> list[str]:
    pipeline = _fitted(frame, *methods)
    assert len(pipeline.reader.feature_names) == frame.shape[1] - 1
    some = frame.tail(CALLS).drop(columns="income")
    learner, matrix = _bare(pipeline, some)
    bare = _milliseconds(learner.booster_.inplace_predict, np.split(matrix, CALLS))
    forms = (some.to_dict("records"), [some.iloc[[at]] for at in range(CALLS)])
    ours = [_milliseconds(pipeline.predict, rows) for rows in forms]
    return [title, f"{bare:.2f}", *(f"{each:.2f} ({each / bare:.1f} times)" for each in ours)]


def one_row(adult: pd.DataFrame) -> None:
    random, few = np.random.default_rng(0), adult.head(10_000)
    added = {
        f"extra {n}": random.normal(size=len(few)) if n % 2 else random.choice([*"abcde"], len(few))
        for n in range(101 - adult.shape[1])
    }
    places = random.permutation(len(adult)) % POSTAL_CODES
    lines = [
        _one_row("Adult", few),
        _one_row("Adult, with group thresholds", few, "group_thresholds"),
        _one_row("100 columns, half of them text", pd.concat([few, pd.DataFrame(added)], axis=1)),
        _one_row("30,000 postal codes", adult.assign(zip=[f"{place:05}" for place in places])),
    ]
    header = ["CPU ms for one row", "Bare booster", "`predict`, a dict", "`predict`, a frame"]
    publish("one-decision", header, lines)


def reasons(adult: pd.DataFrame) -> None:
    import xgboost

    pipeline, rows = _fitted(adult), adult.sample(EXPLAINED_ROWS, replace=True, random_state=0)
    learner, matrix = _bare(pipeline, rows)
    booster = learner.booster_
    coded = xgboost.DMatrix(matrix, feature_types=booster.feature_types, enable_categorical=True)
    _, theirs = timed(partial(booster.predict, coded, pred_contribs=True))
    decided, ours = timed(partial(pipeline.predict, rows, reasons=4))
    refused = f"{decided['reason_1'].notna().sum():,}"
    lines = [
        ["XGBoost's own contributions", f"{theirs:.1f}"],
        [f"`predict` with four reasons for its {refused} refusals", f"{ours:.1f}"],
    ]
    publish("reasons-speed", [f"{EXPLAINED_ROWS:,} rows of Adult", "CPU seconds"], lines)


if __name__ == "__main__":
    for part in (one_row, reasons):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part(pd.read_csv(DATA / "adult.csv"))
