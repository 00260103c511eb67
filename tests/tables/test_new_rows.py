import pickle

import numpy as np
import pandas as pd
import pytest

from forsetiml.errors import InputError
from forsetiml.tables.new_rows.given import Texts
from forsetiml.tables.new_rows.reader import RowReader
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.roles.preparation import prepare
from forsetiml.tables.roles.spec import Roles

HEADER = "sex;age;zip;children;job;income;rate;hired\n"
ROWS = [
    "Male;25;01067;0;7;1.200;0,5;yes\n",
    "male;61;10115;3+;7,0;950;1,25;no\n",
    "Female;40;10115;1;12;41.000;NA;yes\n",
    "Male;19;04109;1;7;2.500;2;no\n",
    "?;;01067;0;;800;3;no\n",
]
TRAINING, _ = read_table((HEADER + "".join(ROWS)).encode())


def learn(**changes):
    roles = {"target": "hired", "favorable": ["yes"], "sensitive": ["sex"], "categorical": ["job"]}
    problem = prepare(TRAINING, Roles(**roles | changes))
    return problem, pickle.loads(pickle.dumps(RowReader.learn(TRAINING, problem)))


def features(reader, rows):
    columns = reader.features(rows).items()
    return pd.DataFrame({n: c.categorical() if isinstance(c, Texts) else c for n, c in columns})


def new(reader, text):
    return read_table(text.encode(), reader.read_options)[0]


@pytest.mark.parametrize(
    "roles",
    [
        {},
        {"unprivileged": "Female", "use_sensitive": True},
        {"sensitive": ["job"], "categorical": []},
        {"sensitive": ["sex", "age"], "cuts": {"age": [25, 60]}},
        {"sensitive": ["age"], "cuts": {"age": [25, 60]}, "unprivileged": "<=25"},
    ],
)
def test_each_row_alone_reads_as_it_did_in_training(roles):
    problem, reader = learn(**roles)
    for position, row in enumerate(ROWS):
        alone = new(reader, HEADER + row)
        assert features(reader, alone).iloc[0].tolist() == pytest.approx(
            problem.features.iloc[position].tolist(), nan_ok=True
        )
        assert list(reader.groups(alone)) == [problem.groups[position]]


def test_frame_with_other_types_and_order():
    _, reader = learn()
    row = {"RATE": 1.234, "income": "950", "job": 7.0, "children": 1, "zip": 1067, "age": 30}
    table = table_from_frame(pd.DataFrame([row], index=[9]))
    assert features(reader, table).iloc[0].tolist() == [30, "01067", "1", "7", 950, 1.234]


def test_unseen_values_keep_their_names():
    _, reader = learn(unprivileged="Female")
    table = new(reader, HEADER + "Nonbinary;30;99999;2;8;900;1;\n")
    assert list(reader.groups(table)) == ["Nonbinary"]
    assert features(reader, table).iloc[0].tolist() == [30, "99999", "2", "8", 900, 1]


def test_a_file_from_another_locale_is_not_guessed():
    _, reader = learn()
    with pytest.raises(InputError, match="decimal mark"):
        new(reader, HEADER.replace(";", ",") + "Male,25,01067,0,7,1.200,1,yes\n")


def test_words_among_numbers_and_absent_columns_are_refused():
    _, reader = learn()
    with pytest.raises(InputError, match="'forty' on row 1"):
        features(reader, new(reader, HEADER + "Male;forty;01067;0;7;900;1;yes\n"))
    with pytest.raises(InputError, match="Is 'ages' meant to be 'age'"):
        features(reader, new(reader, HEADER.replace("age", "ages") + ROWS[0]))
    assert np.isnan(features(reader, new(reader, HEADER + ROWS[2]))["rate"][0])


def people(**roles):
    frame = pd.DataFrame(
        {
            "race": ["White", "Black", "Asian", "Declined", "Unknown", "Other"] * 10,
            "age": [*range(20, 78), 99, 8888],
            "rooms": ["1", "2", "3", "ask later"] * 15,
            "ok": ["yes", "no", "no", "yes", "no"] * 12,
        }
    )
    table = table_from_frame(frame)
    given = {"target": "ok", "favorable": ["yes"], "sensitive": ["race"]}
    problem = prepare(table, Roles(**given | roles))
    return frame, problem, RowReader.learn(table, problem)


def framed(reader, frame, **columns):
    return table_from_frame(frame.head(4).assign(**columns), reader.read_options)


@pytest.mark.parametrize(
    "roles",
    [
        {"use_sensitive": True},
        {"unprivileged": "Black", "unknown": ["Other"]},
        {"unprivileged": "Black", "reference": ["White"]},
        {"unprivileged": "Black", "answer": {"race": ["Unknown"]}},
        {"unprivileged": "Black", "rules": 1},
        {"sensitive": ["age", "race"], "cuts": {"age": [50]}, "use_sensitive": True},
        {"legitimate": ["age"], "no_answer": {"rooms": ["ask later"]}},
        {"no_answer": {"age": ["99", "8888"]}, "where": {"race": ["White", "Unknown"]}},
    ],
)
def test_non_answers_are_blank_as_in_training(roles):
    frame, problem, reader = people(**roles)
    table = table_from_frame(frame.iloc[problem.positions], reader.read_options)
    assert list(reader.groups(table)) == list(problem.groups)
    pd.testing.assert_frame_equal(
        features(reader, table), problem.features, check_categorical=False
    )


def test_non_answers_that_training_never_met():
    words = ["Prefer not to say", "n/a", "Unknown", "Pacific"]
    frame, _, reader = people(unprivileged="Black", answer={"race": ["Unknown"]})
    groups = reader.groups(framed(reader, frame, race=words))
    assert list(groups) == ["(blank)", "(blank)", "not Black", "not Black"]

    frame, _, reader = people(sensitive=["age"], cuts={"age": [50]})
    groups = reader.groups(framed(reader, frame, age=["-1", "999", "refused", "101"]))
    assert list(groups) == ["(blank)"] * 3 + [">50"]

    frame, _, reader = people(rules=1)
    assert list(reader.groups(framed(reader, frame, race=words))) == words


def test_a_column_is_numeric_once_its_words_are_blank():
    frame, _, reader = people(no_answer={"rooms": ["ask later"]})
    rooms = features(reader, framed(reader, frame, rooms=["Ask Later", "4", "2.0", None]))["rooms"]
    assert rooms.tolist() == pytest.approx([np.nan, 4, 2, np.nan], nan_ok=True)
