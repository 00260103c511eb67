import numpy as np
import pandas as pd
import pytest

from forsetiml.errors import InputError
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.roles.preparation import prepare
from forsetiml.tables.roles.spec import Roles

PEOPLE = """sex,race,age,job,hired,offer,points
Male,A,25,clerk,yes,yes,0.9
male ,B,26,,no,yes,0.4
Female,A,60,?,Yes,no,0.7
Female,C,61,cook,no,no,0.2
,B,,cook,yes,yes,0.8
Male,?,40,clerk,,no,0.1
Female,B,33,clerk,?,no,0.3
Male,A,19,cook,no,no,
"""
BASE = {"target": "hired", "favorable": ["yes"], "sensitive": ["sex"]}


def prepared(text=PEOPLE, **roles):
    return prepare(read_table(text.encode())[0], Roles(**BASE | roles))


def kinds(problem):
    return {(notice.kind, notice.column) for notice in problem.notices}


def test_every_row_is_accounted_for():
    problem = prepared()
    assert problem.account.model_dump() == {"read": 8, "used": 6, "dropped": {"no outcome": 2}}
    assert problem.positions.tolist() == [0, 1, 2, 3, 4, 7]
    assert problem.outcome.tolist() == [1, 0, 1, 0, 1, 0]
    assert list(problem.groups) == ["Male", "Male", "Female", "Female", "(blank)", "Male"]
    assert problem.columns["job"].tolist() == ["clerk", np.nan, "?", "cook", "cook", "cook"]
    assert problem.labels.model_dump() == {"favorable": "yes", "unfavorable": "no"}
    assert {("merged_spellings", "sex"), ("unknown_values", "hired")} <= kinds(problem)


def test_dropping_missing_values_spares_ignored_columns():
    problem = prepared(missing="drop", ignore=["points"])
    assert problem.account.dropped == {"no outcome": 2, "missing values": 3}
    assert problem.positions.tolist() == [0, 3, 7]


def test_features_leave_out_roles():
    roles = {
        "decision": "offer",
        "favorable_decision": ["yes"],
        "score": "points",
        "favorable_score": "high",
        "ignore": ["race"],
    }
    problem = prepared(**roles)
    assert problem.feature_names == ["age", "job"]
    assert problem.decisions.tolist() == [1, 1, 0, 0, 1, 0]
    assert problem.account.dropped == {"no outcome": 2}
    scores_alone = prepared(score="points", favorable_score="high")
    assert scores_alone.account.dropped == {"no outcome": 2, "no score": 1}
    assert prepared(**roles, use_sensitive=True).feature_names == ["sex", "age", "job"]


def test_bands_include_their_upper_end():
    problem = prepared(sensitive=["age"], cuts={"age": [60, 25]})
    assert list(problem.groups) == ["<=25", "25-60", "25-60", ">60", "(blank)", "<=25"]
    assert list(problem.groups.categories) == ["<=25", "25-60", ">60", "(blank)"]


def test_crossed_groups():
    groups = prepared(sensitive=["sex", "race"]).groups
    assert list(groups[:5]) == ["Male & A", "Male & B", "Female & A", "Female & C", "(blank) & B"]


def test_unknown_groups_never_join_the_privileged():
    problem = prepared(unprivileged="female")
    assert problem.unprivileged == "Female"
    assert list(problem.groups.categories) == ["Female", "Male", "(blank)"]
    decided = {"target": None, "favorable": [], "decision": "offer", "favorable_decision": ["yes"]}
    groups = prepared(**decided, sensitive=["race"], unprivileged="B").groups
    assert groups.value_counts().to_dict() == {"B": 3, "not B": 4, "(blank)": 1}


@pytest.mark.parametrize("favorable", ["1", "1.0", " 1.00"])
def test_numbers_match_by_value(favorable):
    text = "sex,hired\n2,1.0\n2.0,0\n10,1\n10,0.0\n2,1\n"
    problem = prepared(text, favorable=[favorable], unprivileged="2.0")
    assert problem.outcome.tolist() == [1, 0, 1, 0, 1]
    assert list(problem.groups) == ["2", "2", "10", "10", "2"]


def test_nothing_depends_on_coding_or_row_order():
    frame = pd.DataFrame({"sex": list("FMfMFm"), "hired": [1, 0, 0, 1, 1, 1]})
    plain = prepare(table_from_frame(frame), Roles(**BASE | {"favorable": ["1"]}))
    flipped = frame.assign(hired=1 - frame["hired"])[::-1]
    other = prepare(table_from_frame(flipped), Roles(**BASE | {"favorable": ["0"]}))
    assert other.outcome[::-1].tolist() == plain.outcome.tolist()
    assert list(other.groups[::-1]) == list(plain.groups) == list("FMFMFM")


def test_rejecting_everyone_is_a_result():
    text = "sex,offer\nF,unfavorable\nM,unfavorable\n"
    roles = {"target": None, "favorable": [], "decision": "offer"}
    assert prepared(text, **roles, favorable_decision=["favorable"]).decisions.tolist() == [0, 0]
    with pytest.raises(InputError, match="only value is 'unfavorable'"):
        prepared(text, **roles, favorable_decision=["unfavourable"])


def test_feature_spellings_merge_but_short_codes_do_not():
    problem = prepared("sex,hired,job,grade\nF,yes,Clerk,AA\nM,no,CLERK,Aa\nM,no,cook,AA\n")
    assert problem.columns["job"].nunique() == problem.columns["grade"].nunique() == 2


def test_regression_and_codes():
    problem = prepared(problem="regression", target="points", favorable=[], categorical=["age"])
    assert problem.outcome.tolist() == [0.9, 0.4, 0.7, 0.2, 0.8, 0.1, 0.3]
    assert problem.columns["age"].tolist()[:2] == ["25", "26"]
    assert problem.labels is None


def test_column_names_match_whatever_their_case():
    assert prepared(target="HIRED").roles.target == "hired"


@pytest.mark.parametrize(
    ("roles", "field", "cause"),
    [
        ({"target": "hird"}, "target", "Did you mean 'hired'"),
        ({"target": None}, "target", "Choose a target"),
        ({"favorable": []}, "favorable", "'no', 'yes'"),
        ({"favorable": ["yess"]}, "favorable", "Did you mean 'yes'"),
        ({"favorable": ["yes", "no"]}, "favorable", "Every value"),
        ({"sensitive": ["gender"]}, "sensitive", "no column 'gender'"),
        ({"sensitive": ["hired"]}, "sensitive", "already the target"),
        ({"unprivileged": "Femal"}, "unprivileged", "Did you mean 'Female'"),
        ({"cuts": {"sex": [1]}}, "cuts", "'Male' on row 1"),
        ({"cuts": {"age": [30]}}, "cuts", "not a sensitive column"),
        ({"sensitive": ["age"], "cuts": {"age": [99]}}, "cuts", "only one group, '<=99'"),
        ({"score": "points"}, "favorable_score", "high or a low"),
        ({"score": "job", "favorable_score": "low"}, "score", "Numbers are needed"),
        ({"decision": "job"}, "favorable_decision", "Name the favorable value"),
        ({"problem": "regression", "favorable": []}, "target", "Numbers are needed"),
        ({"static": ["job"], "ignore": ["job"]}, "static", "ignored"),
        ({"legitimate": ["sex"]}, "legitimate", "forms the groups"),
        ({"ignore": ["nothing"]}, "ignore", "no column 'nothing'"),
    ],
)
def test_refusals_name_their_field(roles, field, cause):
    with pytest.raises(InputError) as caught:
        prepared(**roles)
    assert caught.value.field == field
    assert cause in caught.value.message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sex,hired\nF,yes\nM,yes\nM,?\n", "only one class"),
        ("sex,hired\nF,yes\nf,no\n,no\n", "only one group"),
        ("sex,sex,hired\nF,M,yes\nM,M,no\n", r"Did you mean 'sex \("),
        ("sex,hired\n" + "".join(f"g{n},yes\ng{n},no\n" for n in range(1001)), "1,000 groups"),
    ],
)
def test_unusable_tables(text, cause):
    with pytest.raises(InputError, match=cause):
        prepared(text)


@pytest.fixture(scope="module")
def screened():
    rng = np.random.default_rng(0)
    rows = 400
    hired = rng.random(rows) < 0.3
    return table_from_frame(
        pd.DataFrame(
            {
                "sex": rng.choice(["F", "M"], rows),
                "hired": np.where(hired, "yes", "no"),
                "row": rng.permutation(rows),
                "customerId": rng.integers(0, 10**6, rows),
                "email": [f"p{n}@example.org" for n in range(rows)],
                "salary": np.sort(rng.choice(np.arange(20_000, 99_000), rows, replace=False)),
                "paid": rng.integers(0, 2000, rows),
                "country": "DE",
                "copy": np.where(hired ^ (np.arange(rows) < 3), "in", "out"),
                "margin": hired + rng.random(rows),
                "bonus": np.where(hired, rng.random(rows), np.nan),
                "test": hired + rng.normal(0, 0.5, rows),
                "town": rng.integers(0, 190, rows).astype(str).astype(object) + "x",
            }
        )
    )


def test_identifiers_and_stand_ins_are_pointed_out(screened):
    problem = prepare(screened, Roles(**BASE))
    assert kinds(problem) == {
        *(("identifier", name) for name in ("row", "customerId", "email")),
        *(("determines_outcome", name) for name in ("copy", "margin")),
        ("known_afterwards", "bonus"),
        ("constant", "country"),
    }
    assert problem.feature_names == ["salary", "paid", "copy", "margin", "test", "town"]
    assert "row" in prepare(screened, Roles(**BASE, keep=["row"])).feature_names


def test_ages_and_ranks_of_a_small_table_are_not_identifiers():
    rows = "".join(
        f"{'FM'[n % 2]},{'no' if n % 3 else 'yes'},{20 + n},{n + 1}\n" for n in range(30)
    )
    assert prepared("sex,hired,age,exam_rank\n" + rows).feature_names == ["age", "exam_rank"]


def test_adult(shared_data):
    table, _ = read_table((shared_data / "adult.csv").read_bytes())
    roles = Roles(target="income", favorable=[">50K"], sensitive=["sex"], missing="drop")
    problem = prepare(table, roles)
    assert (problem.account.read, problem.account.used) == (48_842, 45_222)
    assert round((problem.groups == "Female").mean(), 3) == 0.325
    assert "fnlwgt" in problem.feature_names
    assert kinds(problem) == {
        ("weight", "fnlwgt"),
        ("protected", "race"),
        ("protected", "native-country"),
    }


def test_german(shared_data):
    table, _ = read_table((shared_data / "german.csv").read_bytes())
    roles = Roles(target="credit_risk", favorable=["good"], sensitive=["age"], cuts={"age": [25]})
    problem = prepare(table, roles)
    young = problem.groups == "<=25"
    assert young.mean() == 0.19
    assert round(problem.outcome[young].mean() / problem.outcome[~young].mean(), 4) == 0.7948
    assert "amount" in problem.feature_names


def test_a_decision_does_not_borrow_the_favorable_value_of_the_target():
    text = "sex,default,approved\nF,0,1\nM,1,0\nF,1,0\nM,0,1\n"
    with pytest.raises(InputError) as refusal:
        prepared(text, target="default", favorable=["0"], decision="approved")
    assert refusal.value.field == "favorable_decision"


def dated(values):
    return pd.DataFrame({"sex": ["F", "M"] * 20, "hired": ["yes", "no"] * 20, "day": values * 10})


@pytest.mark.parametrize(
    "form",
    [None, "%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y %H:%M", "%Y-%m", "%b-%Y", "%B %d, %Y", "%d%b%Y"],
)
def test_dates_are_not_features_unless_kept(form):
    days = pd.date_range("2023-01-15", periods=4, freq="40D")
    table = table_from_frame(dated(list(days.strftime(form) if form else days)))
    problem = prepare(table, Roles(**BASE))
    assert problem.feature_names == []
    assert ("date", "day") in kinds(problem)
    assert prepare(table, Roles(**BASE, keep=["day"])).feature_names == ["day"]


@pytest.mark.parametrize(
    "values",
    [["18-25", "26-35", "36-45", "46-55"], ["may", "jun", "jul", "aug"], ["1/2", "1/4"] * 2],
)
def test_bands_and_month_names_are_not_dates(values):
    roles = Roles(**BASE, use_sensitive=True)  # These values happen to follow the group.
    assert "day" in prepare(table_from_frame(dated(values)), roles).feature_names
