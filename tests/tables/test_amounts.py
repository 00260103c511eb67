"""Numbers that seldom repeat are held apart from their text, which no user may notice."""

import pickle
from unittest.mock import patch

import numpy as np
import pandas as pd
import polars as pl
import pytest

import forsetiml
from forsetiml.errors import InputError
from forsetiml.tables.amounts import Amounts
from forsetiml.tables.preview import rows_page
from forsetiml.tables.profile import profile_table
from forsetiml.tables.reading import columns, delimited, parquet
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.roles.preparation import prepare
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.table import ReadOptions
from forsetiml.workbench.datasets import add_dataset

ROWS = 1500
RNG = np.random.default_rng(0)
NUMBERS = RNG.normal(50, 10, ROWS)
WHOLE = RNG.permutation(9000)[:ROWS] + 1000
SEX = RNG.choice(["F", "M"], ROWS)
HIRED = np.where(RNG.normal(NUMBERS, 10) > 50, "yes", "no")
LONG = [f"{number:.17g}" for number in NUMBERS]
ROLES = {"decision": "hired", "favorable_decision": ["yes"], "sensitive": ["sex"]}
SCORED = ROLES | {"score": "x", "favorable_score": "high"}


@pytest.fixture(autouse=True)
def _stored_as_large_tables_are(monkeypatch):
    monkeypatch.setattr(parquet, "_SMALL_TABLE_CELLS", 0)
    monkeypatch.setattr(parquet, "_BATCH_ROWS", 400)


def as_categories_only():
    return patch.object(columns, "MAX_GROUPS", ROWS * 2)


def csv_of(texts, end=""):
    lines = map(";".join, zip(map(str, texts), SEX, HIRED, strict=True))
    return "\n".join(["x;sex;hired", *lines, end]).encode()


def changed(texts, **at):
    return [at.get(f"_{row}", text) for row, text in enumerate(map(str, texts))]


def stored(table):
    return parquet.from_parquet(parquet.to_parquet(table))


def everything(data, options, roles, through=lambda table: table):
    try:
        table, report = read_table(data, ReadOptions(**options))
        table = through(table)
        problem = prepare(table, Roles(**roles))
    except InputError as error:
        return error.message
    profiles = [each.model_dump(exclude={"values"}) for each in profile_table(table)]
    frames = table.values, table.cells.frame(), problem.columns, problem.scope.table.cells.frame()
    return (
        [report, profiles, rows_page(table, 1190, 20), problem.notices, problem.account],
        [problem.scope.non_answers, problem.identifier, problem.positions.tolist()],
        [frame.to_csv() for frame in frames],
    )


HELD = {
    "long": csv_of(LONG),
    "whole": csv_of(WHOLE),
    "late decimal": csv_of(changed(WHOLE, _1200="1.5")[:1200] + LONG[1200:]),
    "commas": csv_of([text.replace(".", ",") for text in LONG]),
    "gaps": csv_of(changed(LONG, _0="NA", _7="", _1200="#N/A", _1201=" nan ", _1499="?")),
    "spellings": csv_of(changed(LONG, _1=" +5.50\xa0", _2="1E2", _3=".5", _4="-0", _1200="05.5")),
    "far code": csv_of(changed(LONG, _5="-999", _1200="-999.0")),
    "odd code": csv_of(changed(LONG, **{f"_{row}": "99" for row in range(9)})),
    "total": csv_of(LONG, f"{NUMBERS.sum()};;"),
    "heading": csv_of(changed(LONG, _9="\nNA;;\n1")),
}
NOT_HELD = {
    "late word": csv_of(changed(LONG, _1201="soon")),
    "infinite": csv_of(changed(LONG, _1201="inf")),
    "leading zero": csv_of(changed(WHOLE, _1201="0123")),
    "long integer": csv_of(changed(WHOLE, _1201="12345678901234567")),
    "percent": csv_of(changed(LONG, _1201="12%")),
    "both marks": csv_of(changed([text.replace(".", ",") for text in LONG], _1201="1.5")),
    "thousands or decimals": csv_of([f"{number:,}" for number in WHOLE]),
    "units": csv_of(changed(LONG, _0="kg")),
}


@pytest.mark.parametrize("case", HELD | NOT_HELD)
def test_a_file_reads_as_it_does_as_categories(case):
    data = (HELD | NOT_HELD)[case]
    with as_categories_only():
        expected = everything(data, {}, SCORED)
    assert everything(data, {}, SCORED) == everything(data, {}, SCORED, stored) == expected
    table, _ = read_table(data, ReadOptions(column_kinds={"x": "numeric"}, expected_decimal="."))
    assert isinstance(table.cells.held["x"], Amounts) == (case in HELD)


@pytest.mark.parametrize(
    ("case", "options", "roles"),
    [
        ("long", {"column_kinds": {"x": "categorical"}}, ROLES),
        ("long", {"decimal": ","}, ROLES),
        ("whole", {"decimal": ","}, ROLES | {"person": "x"}),
        ("long", {}, ROLES | {"categorical": ["x"]}),
        ("long", {}, ROLES | {"sensitive": ["x"]}),
        ("long", {}, ROLES | {"decision": "x"}),
        ("long", {}, ROLES | {"where": {"x": LONG[:60]}}),
        ("long", {}, ROLES | {"no_answer": {"x": ["1.25"]}}),
        ("gaps", {}, ROLES | {"sensitive": ["x"], "cuts": {"x": [50]}, "unknown": [LONG[3]]}),
        ("commas", {}, SCORED | {"no_answer": {"x": [LONG[1200].replace(".", ",")]}}),
        ("odd code", {}, SCORED | {"answer": {"x": ["99"]}}),
        ("far code", {}, SCORED | {"where": {"hired": ["yes", "no"]}}),
    ],
)
def test_options_and_roles_mean_the_same(case, options, roles):
    with as_categories_only():
        expected = everything(HELD[case], options, roles)
    assert everything(HELD[case], options, roles, stored) == expected


def test_numbers_and_spellings_are_the_files_own():
    texts = changed(LONG, _3="1.50", _4="1.5", _5="1.50", _1200="NA")
    read, _ = read_table(csv_of(texts))
    at_hand = parquet.as_stored(read, parquet.to_parquet(read))
    for table in (read, at_hand, stored(read), pickle.loads(pickle.dumps(stored(read)))):
        numbers = [float(text.replace("NA", "nan")) for text in texts]
        np.testing.assert_array_equal(table.values["x"], numbers)
        assert table.cells["x"].tolist() == texts
        assert table.cells.distinct("x") == ROWS - 2
        assert table.cells.take(np.array([1400, 2, 1400]))["x"].tolist() == [
            texts[row] for row in (1400, 2, 1400)
        ]
        assert parquet.to_parquet(table) == parquet.to_parquet(read)
    profile = profile_table(read)[0]
    assert (profile.values[0].value, profile.values[0].count) == ("1.50", 2)
    assert profile.numbers.median == np.nanmedian(numbers)
    counts, _ = np.histogram(np.delete(numbers, 1200), 20)
    assert [each.count for each in profile.numbers.histogram] == counts.tolist()


@pytest.mark.parametrize("encoding", ["utf_8", "cp1252"])
def test_a_long_file_is_stored_alike_however_it_is_split(encoding):
    text = HELD["gaps"].decode() + "1.5;Andrée;no\n"
    with patch.multiple(delimited, _HEAD_LINES=1, _STRETCH_CHARACTERS=900):
        table, report = read_table(text.encode(encoding))
    assert (report.encoding, table.values["sex"].iloc[-1]) == (encoding, "Andrée")
    assert parquet.to_parquet(table) == parquet.to_parquet(read_table(text.encode())[0])


def test_a_frames_numbers_are_typed_and_spelled_as_few_are():
    frame = pd.DataFrame(
        {
            "double": np.where(WHOLE % 9, NUMBERS, np.nan),
            "single": NUMBERS.astype(np.float32),
            "whole": pd.array(WHOLE * 10**9, "Int64"),
            "identifier": WHOLE + 2**60,
            "text": LONG,
        }
    )
    frame.loc[7, "whole"] = None
    with as_categories_only():
        expected = table_from_frame(frame)
    table = table_from_frame(frame)
    frame.loc[0, "double"] = -1
    assert [name for name, held in table.cells.held.items() if not isinstance(held, Amounts)] == [
        "identifier"
    ]
    for found in (table, stored(table)):
        pd.testing.assert_frame_equal(found.values, expected.values, check_exact=True)
        assert found.cells.frame().to_csv() == expected.cells.frame().to_csv()


def test_a_csv_its_parquet_and_its_frames_give_one_audit(tmp_path):
    frame = pd.DataFrame({"x": NUMBERS, "age": WHOLE / 100, "sex": SEX, "hired": HIRED})
    frame.to_csv(tmp_path / "rows.csv", index=False, float_format="%.17g")
    frame.to_parquet(tmp_path / "rows.parquet")
    polars = pl.from_pandas(frame)
    with as_categories_only():
        expected = forsetiml.audit(frame, **SCORED).model_dump()
    for rows in (tmp_path / "rows.csv", tmp_path / "rows.parquet", polars, polars.to_arrow()):
        assert forsetiml.audit(rows, **SCORED).model_dump() == expected


def test_predict_writes_the_rows_back_as_they_came(cli, tmp_path):
    texts = changed(LONG, _3="1.50", _4="", _1200="NA")
    file, output = tmp_path / "rows.csv", tmp_path / "decided.csv"
    file.write_bytes(csv_of(texts).replace(b";", b","))
    roles = "--target", "hired", "--favorable", "yes", "--sensitive", "sex"
    done = cli("experiment", file, *roles, "--model", "logistic_regression", "--json")
    run = done.json["runs"][0]
    cli("predict", run["id"], file, "--output", output)
    decided = pd.read_csv(output, dtype=str, keep_default_na=False)
    assert decided["x"].tolist() == texts
    assert (
        np.diff(decided["score"][5:1200].astype(float).iloc[NUMBERS[5:1200].argsort()]) >= 0
    ).all()


def test_a_file_that_format_1_stored_is_not_stored_again(bench):
    with patch.object(parquet, "_SMALL_TABLE_CELLS", 10**9), as_categories_only():
        old = add_dataset(bench, "rows.csv", HELD["gaps"], ReadOptions())
    again = add_dataset(bench, "rows.csv", HELD["gaps"], ReadOptions())
    assert (again.id, again.data_hash) == (old.id, old.data_hash)
    as_text = ReadOptions(column_kinds={"x": "categorical"})
    assert add_dataset(bench, "rows.csv", HELD["gaps"], as_text).id != old.id
    assert add_dataset(bench, "other.csv", HELD["gaps"], ReadOptions()).data_hash != old.data_hash


def test_a_study_that_format_1_saved_knows_its_large_table(cli, tmp_path, monkeypatch):
    file, saved = tmp_path / "rows.csv", tmp_path / "study.toml"
    file.write_bytes(HELD["gaps"])
    roles = ["--target", "hired", "--favorable", "yes", "--sensitive", "sex"]
    quick = ["--model", "logistic_regression", "--folds", "2", "--save", saved]
    with patch.object(parquet, "_SMALL_TABLE_CELLS", 10**9), as_categories_only():
        old = cli("study", file, *roles, *quick, "--json").json
    monkeypatch.setenv("FORSETIML_HOME", str(tmp_path / "another home"))
    again = cli("rerun-study", saved, file, "--json")
    assert again.json["data_hash"] != old["data_hash"]
    assert again.json["arms"] == old["arms"]
    assert "not the table" not in again.err
