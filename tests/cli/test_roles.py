import numpy as np
import pandas as pd
import pytest

import forsetiml

ROLES = ("--target", "pay", "--favorable", ">=50K", "--sensitive", "race")
QUICK = ("--no-scan", "--no-proxies")


@pytest.fixture
def staff():
    random, rows = np.random.default_rng(0), 600
    frame = pd.DataFrame(
        {
            "race": random.choice(["A", "B", "C", "X"], rows),
            "pay": random.choice([">=50K", "<50K"], rows),
            "band": random.choice([">=3", "<3", "=0"], rows),
            "savings": random.integers(10, 900, rows).astype(object),
            "factor": random.uniform(1, 5, rows).round(2),
        }
    )
    frame.loc[:19, "savings"] = "refused"
    return frame


@pytest.fixture
def file(staff, tmp_path):
    staff.to_csv(tmp_path / "staff.csv", index=False)
    return tmp_path / "staff.csv"


def test_the_command_and_the_call_take_the_same_roles(cli, staff, file):
    printed = cli(
        *("audit", file, *ROLES, *QUICK, "--json", "--weight", "factor", "--unknown", "X"),
        *("--where", "band=>=3", "--where", "band==0", "--reference", "race=B"),
        *("--no-answer", "savings=refused"),
    ).json
    called = forsetiml.audit(
        staff,
        **{"target": "pay", "favorable": ">=50K", "sensitive": "race", "weight": "factor"},
        **{"unknown": "X", "where": {"band": [">=3", "=0"]}, "reference": {"race": "B"}},
        **{"no_answer": {"savings": "refused"}, "scan": False, "proxies": False},
    )
    assert printed["spec"] == called.spec.model_dump(mode="json")
    kept = staff[(staff["band"] != "<3") & (staff["race"] == "A")]
    rate = np.average(kept["pay"] == ">=50K", weights=kept["factor"])
    for result in (printed, called.model_dump()):
        groups = {group["name"]: group for group in result["groups"]}
        assert set(groups) == {"A", "B", "C", "(blank)"}
        assert groups["A"]["rates"]["selection_rate"]["value"] == pytest.approx(rate)
        assert result["spec"]["roles"]["reference"] == ["race=B"]
    assert "Weight column" in called.to_html()


def test_only_the_named_word_may_stand_among_numbers(cli, staff, file):
    staff.loc[30, "savings"] = "12o"
    staff.to_csv(file, index=False)
    done = cli("audit", file, *ROLES, "--no-answer", "savings=refused")
    assert done.status == 2
    assert "'12o'" in done.err
    assert "--no-answer" in done.err


def test_a_study_file_may_name_a_word_among_numbers(cli, file, tmp_path):
    (tmp_path / "study.toml").write_text(
        '[study]\nfolds = 2\nmodels = ["logistic_regression"]\n[study.roles]\ntarget = "pay"\n'
        'favorable = [">=50K"]\nsensitive = ["race"]\nno_answer = {savings = ["refused"]}\n'
    )
    done = cli("rerun-study", tmp_path / "study.toml", file, "--json")
    assert "savings" in done.json["plan"]["features"]


def test_a_doubtful_value_is_asked_about_with_the_options_that_settle_it(cli, staff, file):
    staff.loc[:9, "pay"] = "cancelled"
    staff.drop(columns="savings").to_csv(file, index=False)
    asked = cli("audit", file, *ROLES, *QUICK)
    assert asked.status == 2
    assert "--answer pay=VALUE and --no-answer pay=VALUE" in asked.err
    for option, used in (("--answer", 600), ("--no-answer", 590)):
        done = cli("audit", file, *ROLES, *QUICK, option, "pay=cancelled", "--json")
        assert done.json["rows"]["used"] == used


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        ("audit", ("--count", "factor"), "The option is --count."),
        ("audit", ("--person", "nobody"), "The option is --person."),
        ("audit", ("--where", "band"), "--where takes COL=VALUE"),
        ("audit", ("--exclude-small",), "need a column of sex, one of race or ethnicity"),
        ("audit", ("--gap-tolerance", "5"), "The option is --gap-tolerance."),
        ("study", ("--test-share", "0.9"), "The option is --test-share."),
        ("experiment", ("--cutoff", "2"), "The option is --cutoff."),
    ],
)
def test_an_error_names_its_option(cli, file, command, options, cause):
    done = cli(command, file, *ROLES, "--ignore", "savings", *options)
    assert done.status == 2
    assert cause in " ".join(done.err.split())
