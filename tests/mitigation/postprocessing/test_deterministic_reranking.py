import numpy as np
import pytest

from forsetiml.mitigation.postprocessing.deterministic_reranking import (
    DeterministicReranking,
    rerank,
)
from tests.mitigation.planted import applicants, build, decide, fit

VARIANTS = DeterministicReranking.variants()


@pytest.mark.parametrize(
    ("variant", "count"), [*((variant, 3) for variant in VARIANTS), ("constrained", 9)]
)
def test_every_prefix_gives_every_group_its_minimum_in_its_own_order(variant, count):
    random = np.random.default_rng(0)
    for _ in range(20):
        groups = np.sort(random.choice(count, 120, p=random.dirichlet(np.ones(count))))
        length = random.integers(1, 121)
        ranking = rerank(groups, length, variant)
        assert len(set(ranking)) == length
        for group in np.unique(groups):
            placed = groups[ranking] == group
            floors = np.arange(1, length + 1) * np.sum(groups == group) // 120
            assert (placed.cumsum() >= floors).all()
            assert list(ranking[placed]) == list(np.flatnonzero(groups == group)[: placed.sum()])


@pytest.mark.parametrize(
    ("variant", "expected"),
    [("greedy", [0, 2]), ("conservative", [6, 2]), ("relaxed", [2, 6]), ("constrained", [2, 6])],
)
def test_worked_example(variant, expected):
    """From the best group to the worst, the floors first rise at 5.5, 2.75 and 2.2 places."""
    assert list(rerank(np.repeat([0, 1, 2], [2, 4, 5]), 2, variant)) == expected


def test_the_shortlist_is_as_long_as_the_models_or_as_asked():
    train, test = applicants(1000, seed=0), applicants(400, seed=1)
    model, baseline = fit(build(DeterministicReranking), train), fit(build(), train)
    assert decide(model, test).sum() == decide(baseline, test).sum()
    for row in range(5):
        assert decide(model, test.take([row])) == decide(baseline, test.take([row]))
    model.set_params(shortlist_share=0.1)
    shortlist = model.shortlist(test.features, sensitive_features=test.groups)
    assert len(shortlist) == 40
    assert sorted(shortlist) == list(np.flatnonzero(decide(model, test)))
