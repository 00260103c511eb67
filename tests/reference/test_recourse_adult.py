import pandas as pd

ROLES = ("--target", "income", "--favorable", ">50K", "--sensitive", "sex")
MUTABLE = [
    "workclass",
    "education",
    "education-num",
    "occupation",
    "capital-gain",
    "hours-per-week",
]


def test_every_option_for_200_rejected_rows_flips_through_predict(cli, shared_data, tmp_path):
    [run] = cli("experiment", shared_data / "adult.csv", *ROLES, "--json").json["runs"]
    adult = pd.read_csv(shared_data / "adult.csv", dtype=str, keep_default_na=False)
    file, output = tmp_path / "rows.csv", tmp_path / "decided.csv"

    def decisions(rows):
        rows.to_csv(file, index=False)
        assert cli("predict", run["id"], file, "--output", output).status == 0
        return pd.read_csv(output).decision

    people = adult.sample(400, random_state=0).reset_index(drop=True)
    rejected = people.index[decisions(people) == "<=50K"][:200]
    people.loc[: rejected[-1]].to_csv(file, index=False)
    mutable = [part for name in MUTABLE for part in ("--mutable", name)]
    rows = cli("recourse", run["id"], file, *mutable, "--json").json["rows"]
    assert len(rows) == 200
    assert [row["row"] for row in rows] == list(rejected)
    assert all(1 <= len(row["options"]) <= 3 and not row["cut_short"] for row in rows)

    options = [(row["row"], option["changes"]) for row in rows for option in row["options"]]
    assert {name for _, changes in options for name in changes} <= set(MUTABLE)
    changed = pd.DataFrame([{**people.loc[row], **changes} for row, changes in options]).astype(str)
    assert set(decisions(changed)) == {">50K"}
    for name in ("capital-gain", "hours-per-week"):
        known = adult[name].astype(int)
        assert changed[name].astype(int).between(known.min(), known.max()).all()
    for names in (["workclass"], ["occupation"], ["education", "education-num"]):
        assert set(changed[names].value_counts().index) <= set(adult[names].value_counts().index)
