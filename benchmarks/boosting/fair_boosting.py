"""Fair boosting beside the other tools that decide without the group, on the same splits."""

from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.boosting.cases import ROLES, SEEDS, split_of
from benchmarks.boosting.peers import LIMIT, Peer, fairgbm, oxonfair, reduction, run_peer
from benchmarks.harness import publish, timed
from benchmarks.mitigation.cache import cached, fitting_code
from benchmarks.mitigation.cases import FIXED_TREES, Outcome
from forsetiml.analyses.experiment.libraries import load_libraries
from forsetiml.metrics.gaps import notion_gap
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.inprocessing.fair_boosting import FairBoosting
from forsetiml.mitigation.unmitigated import Unmitigated
from forsetiml.models.gradient_boosting import XGBoost

_PARITY, _OPPORTUNITY = "statistical_parity", "equal_opportunity"
_SLOW_SEEDS = {"adult": 3, "acs_income": 2}
"""For the reduction with our trees."""


def our_trees(dataset: str) -> dict[str, float]:
    """Fair boosting's own settings on this table, with about as many rounds as it keeps."""
    return {
        "n_estimators": 100,
        "max_depth": {"adult": 4, "acs_income": 5}[dataset],
        "learning_rate": 0.25,
        "reg_lambda": 5,
        "max_cat_threshold": 16,
        "colsample_bynode": 0.5,
    }


def ours(dataset: str, seed: int, notion: str | None) -> Outcome:
    """Without a notion, the default learner alone."""
    split = split_of(dataset, seed)
    model: Decider
    if notion:
        model = FairBoosting(estimator=XGBoost(), notion=notion, max_gap=LIMIT, random_state=seed)
    else:
        model = Unmitigated(estimator=XGBoost(random_state=seed), cutoff=0.5, random_state=seed)

    def compute() -> Outcome:
        load_libraries(model)
        train = split.train.for_training(seed)
        _, seconds = timed(lambda: model.fit_rows(train))
        scores, decisions = model.scores_and_decisions(split.test.for_deciding(model))
        return Outcome(decisions, scores, seconds)

    key = split.fingerprint + fitting_code(type(model).__module__)
    return cached(f"boosting-{notion}-{dataset}-{seed}", key, compute)


def _figures(dataset: str, notion: str, outcomes: Sequence[Outcome]) -> np.ndarray:
    """Accuracy, gap and seconds, by seed."""
    found = []
    for seed, outcome in enumerate(outcomes):
        test = split_of(dataset, seed).test
        gap = notion_gap(test.observe(outcome.decisions, outcome.scores), notion)
        found.append([np.mean(outcome.decisions == test.outcome), gap, outcome.seconds])
    return np.array(found, float).T


def _rows(dataset: str, notion: str) -> Iterator[list[str]]:
    own = [ours(dataset, seed, notion) for seed in range(SEEDS)]
    entries = {"Fair boosting": own}
    peers: dict[str, tuple[Peer, dict[str, float], int]] = {"FairGBM": (fairgbm, {}, SEEDS)}
    if notion == _PARITY:
        entries["No mitigation"] = [ours(dataset, seed, None) for seed in range(SEEDS)]
        peers = {
            "OxonFair": (oxonfair, FIXED_TREES, SEEDS),
            "OxonFair, our trees": (oxonfair, our_trees(dataset), SEEDS),
            "Fairlearn's reduction": (reduction, FIXED_TREES, SEEDS),
            "Fairlearn's reduction, our trees": (
                reduction,
                our_trees(dataset),
                _SLOW_SEEDS[dataset],
            ),
        }
    for name, (peer, trees, seeds) in peers.items():
        entries[name] = [run_peer(peer, dataset, seed, trees) for seed in range(seeds)]
    own_accuracy = _figures(dataset, notion, own)[0]
    for name, outcomes in entries.items():
        accuracy, gap, seconds = _figures(dataset, notion, outcomes)
        lead = own_accuracy[: len(outcomes)] - accuracy
        error = lead.std(ddof=1) / np.sqrt(len(lead))
        yield [
            {"adult": "Adult", "acs_income": "ACS Income"}[dataset],
            name,
            str(len(outcomes)),
            f"{accuracy.mean():.4f}",
            "" if outcomes is own else f"{lead.mean():+.4f} ± {error:.4f}",
            f"{gap.mean():.3f}",
            f"{np.median(seconds):.1f}",
        ]


def publish_fair_boosting() -> None:
    header = ["Table", "Method", "Seeds", "Accuracy", "Our lead", "Gap", "Seconds"]
    for notion in (_PARITY, _OPPORTUNITY):
        rows = [row for dataset in ROLES for row in _rows(dataset, notion)]
        publish(f"fair-boosting-{notion}", header, rows)
