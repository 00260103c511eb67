"""New rows, decided by the pipelines that `forsetiml.experiment` returns."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest

import forsetiml
from forsetiml.analyses.experiment.running import perform_run
from forsetiml.analyses.experiment.spec import RunSpec
from forsetiml.errors import InputError
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.table import ReadOptions

ROLES = {"target": "ok", "favorable": "yes", "sensitive": "sex"}


def loans(count=800, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "sex": random.choice(["F", "M"], count),
            "income": random.lognormal(10.5, 0.7, count).round(),
            "score": random.uniform(0, 100, count).round(2),
            "gain": (random.random(count) < 0.1) * random.integers(500, 9000, count),
            "year": random.integers(2018, 2021, count),
            "job": random.choice(["clerk", "cook", "nurse"], count),
        }
    )
    merit = frame["score"] / 25 + np.log(frame["income"]) + random.normal(0, 0.5, count)
    return frame.assign(ok=np.where(merit > 12.5, "yes", "no"))


def trained(frame, **settings):
    """Folds only judge a run, and leave its pipeline as it is."""
    return forsetiml.experiment(frame, **ROLES | settings, across_folds=False).pipelines[-1]


@pytest.fixture(scope="module")
def pipeline():
    return trained(loans())


@pytest.mark.parametrize("mitigation", [(), "group_thresholds", "deterministic_reranking"])
def test_an_empty_row_gets_no_decision_and_changes_no_other(mitigation):
    pipeline = trained(loans(), mitigation=mitigation, model="logistic_regression")
    rows = loans(60, 1).astype(object)
    rows.iloc[3], rows.iloc[7, 1:] = None, "?"
    decided = pipeline.predict(rows)
    assert decided.iloc[[3, 7]].isna().all(axis=None)
    assert decided.attrs["empty"] == 2
    assert "row 4" in decided.attrs["notes"][0]
    pd.testing.assert_frame_equal(decided.drop([3, 7]), pipeline.predict(rows.drop([3, 7])))
    assert pipeline.predict(rows.iloc[[3]]).isna().all(axis=None)


def test_one_blank_age_fails_no_file_and_a_new_group_is_located():
    frame = loans().assign(age=lambda rows: 18 + rows.index % 50)
    rows = frame.head(5).assign(age=[30, 40, np.nan, 20, 50], sex=["F", "M", "F", "X", "X"])
    by_age = trained(frame, sensitive="age", cuts={"age": [25]}, mitigation="group_thresholds")
    assert by_age.predict(rows)["decision"].notna().all()
    by_sex = trained(frame, mitigation="group_thresholds")
    assert re.match(r"'age' is blank .* row 3\.", by_sex.predict(rows.head(3)).attrs["notes"][0])
    with pytest.raises(InputError, match="in 'sex' of 2 rows, first in row 4"):
        by_sex.predict(rows)


def test_blanks_are_counted_where_training_had_none():
    frame = loans()
    frame.loc[::10, "gain"] = np.nan
    rows = loans(50, 1).assign(income=np.nan, gain=np.nan)
    rows.loc[:2, "job"] = None
    decided = trained(frame).predict(rows)
    assert decided.attrs["blank"] == {"income": 50, "job": 3}
    assert decided["decision"].notna().all()


@pytest.mark.parametrize("count", [40, 800])
@pytest.mark.parametrize(
    ("column", "factor"),
    [("income", 1000), ("income", 0.001), ("income", 12), ("score", 0.01), ("income", -1)],
)
def test_a_column_in_another_unit_is_refused(pipeline, count, column, factor):
    rows = loans(count, 1)
    with pytest.raises(InputError, match=f"'{column}' is far from its training range"):
        pipeline.predict(rows.assign(**{column: rows[column] * factor}))


def test_a_unit_shows_among_zeros_and_in_few_rows(pipeline):
    rows = loans(300, 1)
    with pytest.raises(InputError, match="'gain'"):
        pipeline.predict(rows.assign(gain=rows["gain"] * 100))
    with pytest.raises(InputError, match="'income'"):
        pipeline.predict(rows.head(4).assign(income=rows["income"] * 1000))


def test_unusual_people_and_later_years_are_decided(pipeline):
    rows = loans(200, 1).assign(year=2024)
    rows.loc[0, "income"] = 9e8
    together = pipeline.predict(rows)
    assert any("200 rows, 'year' lies outside" in note for note in together.attrs["notes"])
    for some in (rows.head(1), rows.nlargest(25, "income"), rows.nsmallest(25, "income")):
        assert pipeline.predict(some)["score"].equals(together["score"][some.index])


@pytest.mark.parametrize(
    "names", [("percent.xlsx", "percent.csv"), ("percent.csv", "percent.xlsx")]
)
def test_percentages_read_alike_from_a_workbook_and_from_text(cases, names):
    first, second = (read_table((cases / name).read_bytes())[0].cells.frame() for name in names)
    pipeline = trained(first, target="approved", model="logistic_regression")
    expected = pipeline.predict(first)
    table, _ = pipeline.reader.read((cases / names[1]).read_bytes(), ReadOptions())
    decided = pipeline.predict(table)
    assert 200 < (expected["decision"] == "yes").sum() < 400
    pd.testing.assert_frame_equal(decided, expected)
    assert "training scale" in decided.attrs["notes"][0]
    for row in second.drop_duplicates("debt_ratio").index[:15]:
        alone = pipeline.predict(second.loc[[row]])
        assert alone["score"][row] == pytest.approx(expected["score"][row])


def test_percent_points_need_no_sign_and_doubt_is_refused():
    plain = loans()
    signed = plain.assign(score=plain["score"].astype(str) + "%")
    for first, second in ((plain, signed), (signed, plain)):
        pipeline = trained(first, model="logistic_regression")
        pd.testing.assert_frame_equal(pipeline.predict(second), pipeline.predict(first))
    with pytest.raises(InputError, match="either of two scales"):
        pipeline.predict(plain.head(1).assign(score=0.6))


def test_rows_outside_the_selection_are_counted():
    pipeline, rows = trained(loans(), where={"job": "cook"}), loans(50, 1)
    others = (rows["job"] != "cook").sum()
    assert pipeline.predict(rows).attrs["notes"][-1].endswith(f"not so in {others} rows.")


def test_a_pipeline_holds_no_one_off_note():
    frame = loans()
    frame.loc[:59, "job"] = [f"private note {n:02}" for n in range(60)]
    stored = pickle.dumps(trained(frame, model="svm"))
    assert b"nurse" in stored
    assert b"private note" not in stored


def coarse(count):
    random = np.random.default_rng(0)
    sex, first, second = random.integers(2, size=count), *random.integers(3, size=(2, count))
    first = np.minimum(first + sex * (random.random(count) < 0.6), 2)
    chance = 0.1 + 0.25 * first + 0.12 * second
    return pd.DataFrame(
        {
            "applicant_id": np.arange(count) + 1000,
            "sex": np.array(["F", "M"])[sex],
            "first": first,
            "second": second,
            "ok": np.where(random.random(count) < chance, "yes", "no"),
        }
    )


def test_draws_come_from_the_identifier():
    frame = coarse(20_000)
    done = forsetiml.experiment(frame, **ROLES, mitigation="equalized_odds")
    assert [run.needs_identifier for run in done.runs] == [None, "applicant_id"]
    pipeline = pickle.loads(pickle.dumps(done.pipelines[1]))
    decided = pipeline.predict(frame)["decision"]

    def gap(decisions):
        rates = (decisions == "yes").groupby([frame["ok"], frame["sex"]]).mean().unstack()
        return (rates["F"] - rates["M"]).abs().max()

    assert gap(done.pipelines[0].predict(frame.drop(columns="applicant_id"))["decision"]) > 0.1
    assert gap(decided) < 0.025
    some = frame.sample(300, random_state=0).astype({"applicant_id": float})
    assert pipeline.predict(some)["decision"].equals(decided[some.index])
    assert all(pipeline.predict(some.loc[[n]])["decision"][n] == decided[n] for n in some.index[:9])
    with pytest.raises(InputError, match="needs 'applicant_id'"):
        pipeline.predict(some.drop(columns="applicant_id"))
    nameless = pipeline.predict(some.assign(applicant_id=np.nan))
    assert "'applicant_id' is blank in 300 rows" in nameless.attrs["notes"][0]


def test_runs_under_the_first_rules_draw_from_the_values():
    frame = loans().assign(applicant_id=np.arange(800))
    roles = {"target": "ok", "favorable": ["yes"], "sensitive": ["sex"], "rules": 1}
    spec = RunSpec(experiment={"roles": roles}, steps=[{"method": "equalized_odds"}])
    done = perform_run(table_from_frame(frame), spec, "old")
    assert done.run.needs_identifier is None
    nameless = done.pipeline.predict(frame.drop(columns="applicant_id"))
    assert nameless.equals(done.pipeline.predict(frame))


@pytest.mark.parametrize("mitigation", [(), "group_thresholds", "equalized_odds"])
def test_a_few_rows_in_any_form_are_decided_as_in_a_large_table(mitigation):
    frame = loans().assign(zip=lambda rows: np.array(["01067", "10115"])[rows.index % 2])
    frame.loc[::9, "gain"] = 99999
    settings = {"categorical": "year", "no_answer": {"gain": ["99999"]}, "mitigation": mitigation}
    pipeline = trained(frame, model="logistic_regression", **settings)
    rows = frame.head(60).astype(object)
    odd = {
        "sex": [" f", "Prefer not to say", None, "M."],
        "income": ["$41,000", "?", 0.1, pd.NA, 9e6],
        "job": ["COOK ", "pilot", "", 7, pd.NaT, "n/a"],
        "year": ["2019.0", 2031, 2020.0, None],
        "zip": [1067, 10115.0, "1067", 5],
    }
    for start, (name, values) in enumerate(odd.items()):
        rows.loc[start : start + len(values) - 1, name] = values
    together = pipeline.predict(rows)
    records = rows.head(12).to_dict("records")
    for at, record in enumerate(records):
        for alone in (record, rows.iloc[[at]]):
            assert pipeline.predict(alone).iloc[0].tolist() == together.iloc[at].tolist()
    assert pipeline.predict(records).attrs == together.attrs
    assert together.attrs["unseen"] == {"job": 3, "year": 1, "zip": 1}
    narrow = frame.astype({"score": "float32"})
    assert pipeline.predict(narrow.head(3)).equals(pipeline.predict(frame).head(3))
    for word in ("many", np.inf, True):
        with pytest.raises(InputError, match="'income' held numbers"):
            pipeline.predict(records[0] | {"income": word})
