import numpy as np
import pandas as pd
import pytest

from forsetiml.errors import InputError
from forsetiml.tables.keywords import with_spec_keywords
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.roles.preparation import prepare
from forsetiml.tables.roles.spec import Roles


@with_spec_keywords
def roles_of(frame, roles: Roles):
    return roles


def test_python_values_name_columns_and_cells():
    frame = pd.DataFrame({0: [20, 30, 40], "paid": [True, False, True], "offer": [1.0, 1.0, 0.0]})
    roles = roles_of(
        frame,
        target="paid",
        favorable=True,
        decision="offer",
        favorable_decision=np.int64(1),
        sensitive=0,
        cuts={0: 25},
        ignore=None,
    )
    problem = prepare(table_from_frame(frame), roles)
    assert (problem.outcome.tolist(), problem.decisions.tolist()) == ([1, 0, 1], [1, 1, 0])
    assert list(problem.groups) == ["<=25", ">25", ">25"]


def test_one_value_stands_for_a_list_also_by_column():
    roles = roles_of(
        pd.DataFrame(),
        sensitive=["race", "sex"],
        where={"job": "nurse", 3: (1, 2)},
        no_answer={"age": [8888]},
        reference={"race": "White", "sex": 1},
        person=0,
    )
    assert roles == Roles(
        sensitive=["race", "sex"],
        where={"job": ["nurse"], "3": ["1", "2"]},
        no_answer={"age": ["8888"]},
        reference=["race=White", "sex=1"],
        person="0",
    )


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"sensitiv": "sex"}, "Did you mean 'sensitive'"),
        ({"sensitive": "sex", "rules": 1}, "no option 'rules'"),
        ({"sensitive": "sex", "where": "job=nurse"}, "where: Input should be a valid dictionary"),
        ({"target": "y"}, "sensitive: Field required"),
        ({"sensitive": "sex", "missing": "fill"}, "'keep' or 'drop'"),
    ],
)
def test_bad_keywords(keywords, cause):
    with pytest.raises(InputError, match=cause):
        roles_of(None, **keywords)
