from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forsetiml.analyses.experiment.flags import leveled_down, narrowed
from forsetiml.metrics.assess import assess
from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.changes import group_changes
from forsetiml.metrics.observations import Observations

GROUPS = pd.Categorical(["A"] * 500 + ["B"] * 500)
PAIR = GroupPair(unprivileged="B", privileged="A", named=False)


def approving(share_a, share_b):
    ranks = np.tile(np.arange(500) / 500, 2)
    decisions = (ranks < np.repeat([share_a, share_b], 500)).astype(float)
    return Observations("classification", GROUPS, (ranks < 0.5).astype(float), decisions)


def losers(before, after):
    gaps = {"statistical_parity": assess(before, PAIR).gap("statistical_parity").value}
    return leveled_down(narrowed(gaps, assess(after, PAIR)), group_changes(before.decisions, after))


@pytest.mark.parametrize(
    ("shares", "flagged"),
    [
        ((0.3, 0.3), True),
        ((0.1, 0.1), True),
        ((0.45, 0.45), False),
        ((0.6, 0.6), False),
        ((0.6, 0.1), False),
        ((0.598, 0.3), False),
    ],
)
def test_leveling_down_is_a_narrower_gap_from_losses_alone(shares, flagged):
    before, after = approving(0.6, 0.3), approving(*shares)
    assert ("A" in losers(before, after)) == bool(losers(before, after)) == flagged


def test_one_lucky_row_in_a_small_group_hides_no_leveling_down():
    groups = pd.Categorical(["A"] * 500 + ["B"] * 496 + ["C"] * 4)
    before, after = (replace(approving(share, 0.3), groups=groups) for share in (0.6, 0.3))
    after.decisions[-1] = 1
    assert losers(before, after) == ["A"]
