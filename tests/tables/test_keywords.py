import numpy as np
import pandas as pd
import pytest

from forsetiml.errors import InputError
from forsetiml.tables.frames import table_from_frame
from forsetiml.tables.keywords import roles_from_keywords
from forsetiml.tables.preparation import prepare


def test_python_values_name_columns_and_cells():
    frame = pd.DataFrame({0: [20, 30, 40], "paid": [True, False, True], "offer": [1.0, 1.0, 0.0]})
    roles = roles_from_keywords(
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


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"sensitiv": "sex"}, "Did you mean 'sensitive'"),
        ({"target": "y"}, "sensitive: Field required"),
        ({"sensitive": "sex", "missing": "fill"}, "'keep' or 'drop'"),
    ],
)
def test_bad_keywords(keywords, cause):
    with pytest.raises(InputError, match=cause):
        roles_from_keywords(**keywords)
