import pandas as pd
import pytest

from forsetiml import InputError, audit
from tests.analyses.audit.people import DECISION, QUICK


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
    race = tables(HIRING, exclude_small=True)["selection", "race"]
    assert race.reference == "White"
    assert rows(race)["Asian"] == (4, 4, None)
    assert race.categories[0].rate.value == 1
    at_the_limit = expand(("M", "White", 98, 49), ("F", "Asian", 2, 0))
    assert rows(tables(at_the_limit, exclude_small=True)["selection", "race"])["Asian"] == (2, 0, 0)


def test_every_category_has_its_ratio_unless_it_is_excluded():
    frame = expand(("M", "White", 4910, 2455), ("F", "White", 4900, 2450), ("F", "Black", 190, 10))
    assert rows(tables(frame)["selection", "race"])["Black"][2] == pytest.approx(10 / 190 / 0.5)


def test_a_handful_of_people_have_a_ratio_but_are_not_the_reference():
    race = tables(HIRING)["selection", "race"]
    assert race.reference == "White"
    assert rows(race)["Asian"] == (4, 4, pytest.approx(2.1))
    assert rows(race)["Black"][2] == pytest.approx(0.25 * 2.1)


def test_the_tables_are_weighted_and_counted():
    counted = HIRING.fillna("").value_counts().rename("n").reset_index()
    assert tables(counted, DECISION | {"count": "n"}) == tables(HIRING)
    weighted = HIRING.assign(w=1 + 2 * (HIRING["approved"] == "yes"))
    black = tables(weighted, DECISION | {"weight": "w"})["selection", "race"].categories[1]
    assert (black.name, black.n, black.selected) == ("Black", 100, 25)
    assert black.rate.value == pytest.approx(0.5)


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
    [
        ({"unknown": ["refused"]}, "unknown"),
        ({"race": "sex"}, "adverse_impact.race"),
        ({"sex": "gender"}, "adverse_impact.sex"),
    ],
)
def test_bad_choices_name_their_field(choices, field):
    with pytest.raises(InputError) as refusal:
        tables(HIRING, **choices)
    assert refusal.value.field == field
