"""Assessing Adult by sex, beside Fairlearn's MetricFrame."""

from functools import partial

import numpy as np
import pandas as pd
from fairlearn import metrics as fairlearn
from sklearn import metrics as sklearn

import forsetiml
from benchmarks.harness import DATA, publish, timed
from forsetiml.individual.consistency import consistency
from forsetiml.metrics.assess import assess
from forsetiml.metrics.assessment import Assessment
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.pair import choose_pair

TEN_METRICS = {
    "selection_rate": fairlearn.selection_rate,
    "true_positive_rate": fairlearn.true_positive_rate,
    "false_positive_rate": fairlearn.false_positive_rate,
    "true_negative_rate": fairlearn.true_negative_rate,
    "false_negative_rate": fairlearn.false_negative_rate,
    "accuracy": sklearn.accuracy_score,
    "balanced_accuracy": sklearn.balanced_accuracy_score,
    "precision": sklearn.precision_score,
    "recall": sklearn.recall_score,
    "f1": sklearn.f1_score,
}


def _assess(rows: Observations) -> Assessment:
    return assess(rows, choose_pair(rows))


def main() -> None:
    adult = pd.read_csv(DATA / "adult.csv")
    outcome = np.asarray(adult.pop("income") == ">50K", dtype=np.float64)
    sex = adult.pop("sex")
    rng = np.random.default_rng(0)
    scores = 0.3 * outcome + 0.7 * rng.random(len(outcome))
    decisions = (scores > 0.6).astype(float)

    frame = partial(fairlearn.MetricFrame, metrics=TEN_METRICS, sensitive_features=sex)
    labels = {"y_true": outcome.astype(int), "y_pred": decisions.astype(int)}
    audit = partial(
        forsetiml.audit,
        pd.DataFrame({**labels, "sex": sex}),
        target="y_true",
        favorable=1,
        decision="y_pred",
        favorable_decision=1,
        sensitive="sex",
        scan=False,
        proxies=False,
    )
    # In turns, so that a change in the machine's load reaches both.
    turns = [(timed(lambda: frame(**labels).by_group)[1], timed(audit, 5)[1]) for _ in range(3)]
    peer, ours = np.min(turns, axis=0)
    _, reported = timed(lambda: audit().to_html(), 5)
    rows = [
        ["Fairlearn `MetricFrame`: ten point values by group", f"{peer:.2f}", "1"],
        ["`forsetiml.audit` of the same three columns", f"{ours:.4f}", f"1/{peer / ours:.0f}"],
        ["The same, with its HTML report", f"{reported:.4f}", f"1/{peer / reported:.0f}"],
    ]
    scored = Observations(
        "classification",
        pd.Categorical(sex),
        outcome,
        decisions,
        scores,
        scores_are_probabilities=True,
    )
    for size in (10_000, 1_000_000):
        drawn = scored.take(rng.integers(0, len(outcome), size))
        _, seconds = timed(partial(_assess, drawn), 2)
        rows.append([f"With scores too, on {size:,} rows drawn from it", f"{seconds:.3f}", ""])
    _, seconds = timed(lambda: consistency(adult, outcome))
    rows.append(["Consistency by Gower distance", f"{seconds:.2f}", ""])
    publish("metrics-speed", ["Work", "CPU seconds", "Against Fairlearn"], rows)


if __name__ == "__main__":
    main()
