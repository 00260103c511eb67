"""Published values, through the command that users run."""

import pytest

QUICK = ("--no-scan", "--no-proxies", "--json")


def rates(result, name):
    return {group["name"]: round(group["rates"][name]["value"], 4) for group in result["groups"]}


def headline(result):
    metrics = [
        result["metrics"][name] for name in ("disparate_impact", "statistical_parity_difference")
    ]
    share = result["groups"][0]["share"]["value"]
    return (result["rows"]["used"], *(round(each["value"], 4) for each in metrics), round(share, 3))


@pytest.mark.parametrize(
    ("missing", "expected"),
    [("keep", (48_842, 0.3597, -0.1945, 0.332)), ("drop", (45_222, 0.3635, -0.1989, 0.325))],
)
def test_adult(cli, shared_data, missing, expected):
    roles = "--target income --favorable >50K --sensitive sex --unprivileged Female --missing"
    assert (
        headline(cli("audit", shared_data / "adult.csv", *roles.split(), missing, *QUICK).json)
        == expected
    )


def test_german(cli, shared_data):
    roles = "--target credit_risk --favorable good --sensitive age --cut age=25 --unprivileged <=25"
    result = cli("audit", shared_data / "german.csv", *roles.split(), *QUICK).json
    assert headline(result) == (1000, 0.7948, -0.1494, 0.19)


@pytest.mark.parametrize(
    "decided",
    [
        "--decision score_text --favorable-decision Low",
        "--score decile_score --favorable-score low --cutoff 4",
    ],
)
def test_compas(cli, shared_data, decided):
    roles = f"--target two_year_recid --favorable 0 --sensitive race {decided}"
    result = cli("audit", shared_data / "compas.csv", *roles.split(), *QUICK).json
    refused, favored = rates(result, "false_negative_rate"), rates(result, "false_positive_rate")
    assert (refused["African-American"], refused["Caucasian"]) == (0.4485, 0.2345)
    assert (favored["African-American"], favored["Caucasian"]) == (0.2799, 0.4772)


def test_ricci(cli, shared_data):
    roles = "--decision Promoted --favorable-decision 1 --sensitive Race"
    result = cli("audit", shared_data / "ricci.csv", *roles.split(), *QUICK).json
    assert [group["n"] for group in result["groups"]] == [50, 68]
    assert rates(result, "selection_rate") == {"Non-White": 0.3, "White": round(41 / 68, 4)}


def test_the_example_of_local_law_144(cli, tmp_path):
    people = {"Male,yes": 667, "Male,no": 723, "Female,yes": 555, "Female,no": 626, ",no": 250}
    file = tmp_path / "hiring.csv"
    file.write_text("sex,hired,race\n" + "".join(f"{row},White\n" * n for row, n in people.items()))
    roles = "--decision hired --favorable-decision yes --sensitive sex --sex sex --race race"
    by_sex = cli("audit", file, *roles.split(), *QUICK).json["adverse_impact"]["tables"][0]
    assert by_sex["unknown"] == 250
    assert [
        (each["name"], each["n"], each["selected"], round(each["impact_ratio"]["value"], 3))
        for each in by_sex["categories"]
    ] == [("Female", 1181, 555, 0.979), ("Male", 1390, 667, 1)]
