"""The study of ACS Income by sex, beside the published one."""

import pandas as pd

from benchmarks.harness import DATA, publish, timed
from forsetiml.analyses.study.results import StudyArm
from forsetiml.analyses.study.tables import HEADLINES, measure
from forsetiml.library.study import study
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.wording import interval, number

CODE_COLUMNS = ["COW", "MAR", "OCCP", "POBP", "RELP", "RAC1P", "SEX"]
CUTS = (
    ("reweighing", "statistical_parity_difference", "Reweighing cuts the parity difference", "48%"),
    (
        "threshold_optimizer",
        "average_odds_difference",
        "The threshold optimizer cuts the average odds difference",
        "80%",
    ),
)


def shown(estimate: Estimate) -> str:
    assert estimate.value is not None
    return f"{number(estimate.value)} ({interval(estimate, number)})"


def marked(arm: StudyArm, name: str) -> str:
    value = measure(arm, name).value
    assert value is not None
    return f"{number(value)} {arm.changes[name].mark if name in arm.changes else ''}".strip()


def main() -> None:
    frame = pd.read_parquet(DATA / "acs_income.parquet")
    result, seconds = timed(
        lambda: study(
            frame,
            target="PINCP",
            favorable=1,
            sensitive="SEX",
            unprivileged=2,
            categorical=CODE_COLUMNS,
            use_sensitive=True,
            model="xgboost",
        )
    )
    arms = {arm.mitigation: arm for arm in result.arms}
    baseline = arms[None]
    lines = [["Baseline balanced accuracy", "0.787", shown(baseline.utility["balanced_accuracy"])]]
    for method, metric, claim, published in CUTS:
        before, after = baseline.metrics[metric], arms[method].metrics[metric]
        assert before.value
        assert after.value is not None
        cut = 1 - abs(after.value / before.value)
        lines.append([f"{claim} by", published, f"{cut:.0%}: {shown(before)} to {shown(after)}"])
    lines.append(["CPU seconds for the whole study", "", f"{seconds:.0f}"])
    publish("study-acs-published", ["Figure", "Published", "ForsetiML"], lines)
    columns = {**HEADLINES, "test_fairness": "Test fairness gap"}
    table = [[arm.title, *(marked(arm, name) for name in columns)] for arm in result.arms]
    publish("study-acs-criteria", ["Arm", *columns.values()], table)


if __name__ == "__main__":
    main()
