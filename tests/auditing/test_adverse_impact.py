import pandas as pd
import pytest

from forsetiml import InputError, audit
from tests.auditing.people import DECISION, QUICK


def expand(*cells):
    """From (sex, race, people, selected)."""
    return pd.DataFrame(
        [
            (sex, race, "yes" if person < selected else "no")
            for sex, race, people, selected in cells
            for person in range(people)
        ],
        columns=["sex", "race", "approved"],
    )


HIRING = expand(
    ("M", "White", 100, 50),
    ("F", "White", 100, 40),
    ("M", "Black", 50, 15),
    ("F", "Black", 50, 10),
    ("F", "Asian", 4, 4),
    ("declined", "White", 10, 10),
    ("M", None, 6, 0),
)


def tables(frame, roles=DECISION, **choices):
    spec = {"sex": "sex", "race": "race", **choices}
    impact = audit(frame, sensitive="sex", adverse_impact=spec, **roles, **QUICK).adverse_impact
    return {(table.basis, table.by): table for table in impact.tables}


def rows(table):
    return {
        each.name: (each.n, each.selected, each.impact_ratio.value) for each in table.categories
    }


def test_unknown_people_are_counted_and_left_out_of_the_ratios():
    found = tables(HIRING, unknown=["Declined"])
    assert [table.unknown for table in found.values()] == [10, 6, 16]
    assert rows(found["selection", "sex"]) == {
        "F": (154, 54, pytest.approx((54 / 154) / (65 / 156))),
        "M": (156, 65, 1),
    }
    assert rows(found["selection", "both"])["F & Black"] == (50, 10, pytest.approx(0.4))
    for table in found.values():
        assert sum(each.n for each in table.categories) + table.unknown == len(HIRING)


def test_a_category_under_two_percent_keeps_its_rate_and_may_lose_its_ratio():
    race = tables(HIRING)["selection", "race"]
    assert race.reference == "White"
    assert rows(race)["Asian"] == (4, 4, None)
    assert race.categories[0].rate.value == 1
    kept = tables(HIRING, exclude_small=False)["selection", "race"]
    assert kept.reference == "Asian"
    assert rows(kept)["Black"][2] == 0.25
    at_the_limit = expand(("M", "White", 98, 49), ("F", "Asian", 2, 0))
    assert rows(tables(at_the_limit)["selection", "race"])["Asian"] == (2, 0, 0)


def test_rejected_people_count_although_only_the_hired_have_an_outcome():
    frame = HIRING.assign(review=["good", "poor"] * 160)
    frame.loc[frame.approved == "no", "review"] = None
    assert tables(frame, DECISION | {"target": "review", "favorable": "good"}) == tables(HIRING)


@pytest.mark.parametrize(("end", "women", "men"), [("high", 0, 1), ("low", 3, 1)])
def test_the_scoring_rate_uses_the_median_of_everyone(end, women, men):
    frame = pd.DataFrame(
        {
            "sex": ["F"] * 4 + ["M"] * 3 + [None] * 4,
            "race": ["White"] * 11,
            "score": [1, 2, 3, 5, 4, 5, 6, 5, 7, 8, 9],
        }
    )
    found = tables(frame, {"score": "score", "favorable_score": end})
    assert {basis for basis, _ in found} == {"scoring"}
    assert [each.selected for each in found["scoring", "sex"].categories] == [women, men]


def test_without_any_selection_there_is_no_ratio():
    table = tables(HIRING.assign(approved="no"))["selection", "sex"]
    assert table.reference is None
    assert all(
        each.impact_ratio.value is None and each.impact_ratio.reason for each in table.categories
    )


@pytest.mark.parametrize(
    ("choices", "field"),
    [({"unknown": ["refused"]}, "unknown"), ({"race": "sex"}, "race"), ({"sex": "gender"}, "sex")],
)
def test_bad_choices_name_their_field(choices, field):
    with pytest.raises(InputError) as refusal:
        tables(HIRING, **choices)
    assert refusal.value.field == f"adverse_impact.{field}"
