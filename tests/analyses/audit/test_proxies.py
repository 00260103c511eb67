import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from forsetiml import audit
from tests.analyses.audit.people import DECISION, words


def proxies(columns, **roles):
    frame = pd.DataFrame(columns)
    frame["approved"] = words(np.arange(len(frame)) % 2)
    found = audit(frame, sensitive="group", scan=False, **DECISION, **roles).proxies
    return found.together, {each.column: each for each in found.columns}


def test_known_areas_are_recovered_and_noise_is_no_proxy():
    rng = np.random.default_rng(0)
    member = rng.random(4000) < 0.4
    together, columns = proxies(
        {
            "group": np.where(member, "A", "B"),
            "height": rng.normal(member * 1.0),
            "weight": rng.normal(member * 1.0),
            "blank_for_some": np.where(member & (rng.random(4000) < 0.6), np.nan, rng.random(4000)),
            "many_codes": rng.choice([f"c{code}" for code in range(900)], 4000),
        },
        use_sensitive=True,
    )
    assert "group" not in columns
    assert columns["height"].auc.value == pytest.approx(norm.cdf(2**-0.5), abs=0.03)
    assert columns["blank_for_some"].auc.value == pytest.approx(0.8, abs=0.03)
    assert columns["many_codes"].auc.low < 0.5 < columns["many_codes"].auc.high
    assert {name for name, each in columns.items() if not each.notable} == {"many_codes"}
    # Blank rows are certain, and the others are told apart by two independent columns.
    assert together.auc.value == pytest.approx(0.6 + 0.4 * norm.cdf(1), abs=0.03)


def test_columns_that_reveal_the_group_only_together():
    rng = np.random.default_rng(0)
    first, second = rng.random((2, 2000)) < 0.5
    together, columns = proxies(
        {"group": words(first ^ second), "a": words(first), "b": words(second)}
    )
    assert together.auc.value > 0.99
    assert not any(each.notable for each in columns.values())


def test_the_revealed_one_of_many_groups_is_named():
    rng = np.random.default_rng(0)
    group = rng.choice(list("ABCD"), 2000, p=[0.5, 0.25, 0.15, 0.1])
    _, columns = proxies({"group": group, "zone": np.where(group == "C", "east", "west")})
    assert (columns["zone"].group, columns["zone"].auc.value) == ("C", 1)
