import io

import pandas as pd

import forsetiml
from forsetiml.tables.samples.lending import LENDING_ROLES, lending_sample


def test_python_and_the_command_line_give_the_same_numbers(cli, tmp_path):
    (tmp_path / "loans.csv").write_bytes(lending_sample())
    frame = pd.read_csv(io.BytesIO(lending_sample()))
    frame.index = frame.index[::-1]
    target, [favorable], [sensitive] = (
        LENDING_ROLES.target,
        LENDING_ROLES.favorable,
        LENDING_ROLES.sensitive,
    )
    result = forsetiml.experiment(
        frame,
        target=target,
        favorable=favorable,
        sensitive=sensitive,
        parameters={"n_estimators": 10},
        mitigation="reweighing",
    )
    printed = cli(
        *("experiment", tmp_path / "loans.csv", "--target", target, "--favorable", favorable),
        *("--sensitive", sensitive, "--param", "n_estimators=10", "--mitigation", "reweighing"),
        "--json",
    ).json
    for run, expected in zip(result.runs, printed["runs"], strict=True):
        for part in ("utility", "metrics", "notions", "groups"):
            assert run.model_dump(mode="json")[part] == expected[part]
    assert len(result.table("runs")) == 2
    assert "Reweighing" in result._repr_html_()
    assert len(result.pipelines[1].predict(frame.head(3))) == 3
