"""The search beside OxonFair on Adult: `python -m benchmarks.search [SEED...]`.

Given seeds are only printed. Without any, seeds 0 to 9 are run and published.
"""

import sys
from dataclasses import dataclass, field, replace
from multiprocessing import get_context

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.harness import DATA, publish
from forsetiml.analyses.experiment.running import FinishedRun, split_for
from forsetiml.analyses.experiment.split import Split
from forsetiml.analyses.in_process import InProcess
from forsetiml.analyses.search.outputs import Folds, Outputs
from forsetiml.analyses.search.spec import Recipe, SearchSpec
from forsetiml.analyses.search.workflow import SEARCH, search_folds
from forsetiml.mitigation.splitting import VALIDATION_SHARE, stratified_split
from forsetiml.models.gradient_boosting import XGBoost
from forsetiml.schema import Floats
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.table import ReadOptions, Table

LIMIT = 0.02
ROLES = Roles(target="income", favorable=[">50K"], sensitive=["sex"])
SEARCHES = {"Search": None, "Search at 90% confidence": 0.9}
_WORKERS = 2


@dataclass(frozen=True)
class SharedFolds(Folds):
    """Outputs do not depend on the confidence, so both searches of a seed use the same."""

    known: dict[str, Outputs] = field(default_factory=dict)

    def outputs(self, recipe: Recipe, scores: Floats | None, rate: float | None) -> Outputs:
        key = recipe.model_dump_json()
        if key not in self.known:
            self.known[key] = super().outputs(recipe, scores, rate)
        return self.known[key]


def searched(table: Table, folds: Folds) -> Floats:
    driver = InProcess(SEARCH, table, SEARCH.plan(table, folds.spec))
    driver.memo[search_folds, driver.state.spec.model_dump_json()] = folds
    found = driver.finish()
    assert found.chosen, "No candidate met the limit."
    chosen = found.candidate(found.chosen_number)
    print(f"  {chosen.title}: {chosen.settings}; validation gap {chosen.gap:.4f}")
    return FinishedRun.of(driver, found.chosen.id).predictions.decisions


def oxonfair(split: Split, seed: int, held_out: bool) -> Floats:
    """Its guide for scikit-learn holds out validation rows; its README reuses the training rows."""
    from oxonfair import DataDict, FairPredictor, group_metrics

    train, test = split.train, split.test
    groups = train.groups.codes.astype(np.int64)
    kept = held = np.arange(len(groups))
    if held_out:
        kept, held = stratified_split(train.outcome, groups, VALIDATION_SHARE, seed)
    model = XGBoost(random_state=seed).fit(train.features.iloc[kept], train.outcome[kept])
    scores = model.predict_proba(train.features.iloc[held])
    fair = FairPredictor(None, DataDict(train.outcome[held], scores, groups[held]))
    fair.fit(group_metrics.accuracy, group_metrics.demographic_parity, LIMIT)
    new = DataDict(np.zeros(len(test.rows)), model.predict_proba(test.features), test.groups.codes)
    return np.asarray(fair.predict(new), dtype=np.float64)


def one_seed(seed: int) -> dict[str, tuple[float, float]]:
    """Each contender's test accuracy and gap."""
    threadpool_limits(1)
    table, _ = read_table((DATA / "adult.csv").read_bytes(), ReadOptions())
    spec = SearchSpec(roles=ROLES, notion="statistical_parity", max_gap=LIMIT, seed=seed)
    folds = SharedFolds(spec, split_for(table, spec))
    decided = {
        "OxonFair, validation rows held out": oxonfair(folds.split, seed, held_out=True),
        "OxonFair, training rows reused": oxonfair(folds.split, seed, held_out=False),
    }
    for name, confidence in SEARCHES.items():
        decided[name] = searched(
            table, replace(folds, spec=spec.model_copy(update={"confidence": confidence}))
        )
    test = folds.split.test
    women = np.asarray(test.groups == "Female")
    results = {
        name: (float(np.mean(made == test.outcome)), abs(made[women].mean() - made[~women].mean()))
        for name, made in decided.items()
    }
    print(f"Seed {seed}: {np.round(list(results.values()), 4).tolist()}", flush=True)
    return results


def main(seeds: list[int]) -> None:
    with get_context("spawn").Pool(_WORKERS) as pool:
        results = pool.map(one_seed, seeds or range(10), chunksize=1)
    rows = []
    for name in results[0]:
        accuracy, gaps = np.array([result[name] for result in results]).T
        spreads = [f"{values.mean():.4f} ± {values.std(ddof=1):.4f}" for values in (accuracy, gaps)]
        rows.append([name, *spreads, f"{(gaps <= LIMIT).sum()} of {len(gaps)}"])
    if seeds:
        print(*rows, sep="\n")
    else:
        publish("search-peers", ["", "Test accuracy", "Test gap", "Limit kept"], rows)


if __name__ == "__main__":
    main([int(seed) for seed in sys.argv[1:]])
