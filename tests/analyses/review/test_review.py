"""A review against tables whose cause is known."""

import io
import re
import shlex

import docx
import numpy as np
import pandas as pd
import pytest

import forsetiml
from benchmarks.review import applicants
from forsetiml.analyses.review import causes
from forsetiml.errors import InputError
from forsetiml.workbench.jobs import wait_for

BIASED, FAIR = applicants(2000, biased=True), applicants(2000, biased=False)
TERMS_OF_ART = "parity|p-value|interval|significan|regression|odds|coefficient|Bonferroni|tolerance"


def counts(**cells):
    """From (hired, all) for each group."""
    rows = [(name, at < hired) for name, (hired, n) in cells.items() for at in range(n)]
    return pd.DataFrame(rows, columns=["race", "hired"])


def hired(frame):
    return (frame["Status"] == "Hired").groupby(frame["Gender"]).mean()


@pytest.fixture(scope="module")
def biased():
    return forsetiml.review(BIASED)


def test_it_names_the_group_the_shortfall_and_the_cause(biased):
    first, rates = biased.answers[0], hired(BIASED)
    shortfall = (rates["Male"] - rates["Female"]) * (BIASED["Gender"] == "Female").sum()
    assert (first.verdict, first.group, first.reference) == ("disparity", "Female", "Male")
    assert first.shortfall == pytest.approx(shortfall)
    assert first.drivers[0].column == "Referred"
    assert biased.actions[0].text.startswith("Review the part that “Referred” plays.")
    assert f"about {shortfall:.0f} more of them would have been hired" in repr(biased)
    assert (biased.spec.within, biased.spec.time) == (["Department"], "Applied on")
    assert not re.search(TERMS_OF_ART, repr(biased))


def test_each_link_leads_to_its_evidence(biased):
    page = biased.to_html()
    links = re.findall(r'href="#([^"]+)"', page)
    assert {"groups-1", "segments-1", "periods-1", "why-1"} <= set(links)
    assert all(f'id="{link}"' in page for link in links)


def test_the_same_table_without_bias_gets_no_alarm():
    found = forsetiml.review(FAIR)
    assert "disparity" not in [each.verdict for each in found.answers]
    assert "No clear gap was found." in repr(found)
    assert [each.code for each in found.actions] == ["more_rows"]


def test_the_largest_group_can_be_the_one_that_is_behind():
    [answer] = forsetiml.review(counts(A=(200, 1000), B=(120, 300))).answers
    assert (answer.group, answer.reference, answer.shortfall) == ("A", "B", pytest.approx(200))


def test_two_groups_near_the_largest_can_be_far_from_each_other():
    [answer] = forsetiml.review(counts(A=(1000, 2000), B=(690, 1500), C=(810, 1500))).answers
    assert (answer.verdict, answer.group, answer.reference) == ("disparity", "B", "C")


@pytest.mark.parametrize(
    ("cell", "verdict"), [((15, 50), "disparity"), ((19, 50), "within_tolerance")]
)
def test_as_many_rows_as_it_asks_for_settle_it_and_half_as_many_do_not(cell, verdict):
    few = counts(A=(24, 60), B=cell)
    times = forsetiml.review(few).answers[0].rows_needed / len(few)

    def with_rows(factor):
        return forsetiml.review(few.assign(n=int(factor)), count="n").answers[0].verdict

    assert (with_rows(times / 2), with_rows(np.ceil(times))) == ("inconclusive", verdict)


def test_berkeley_is_explained_by_its_departments(shared_data):
    found = forsetiml.review(shared_data / "berkeley.csv")
    assert (found.answers[0].group, found.answers[0].drivers[0].column) == ("Female", "department")
    assert "Compared within each “department”" in repr(found)


def test_a_gap_in_one_department_or_since_one_month_is_found():
    rng, frame = np.random.default_rng(1), applicants(12_000, biased=False)
    hit = (frame["Gender"] == "Female") & (rng.random(len(frame)) < 0.6)
    for where, said in (
        (frame["Department"] == "Finance", "Look closer at “Finance”"),
        (frame["Applied on"] >= "2026-11", "Find out what changed by 2026-1[12]"),
    ):
        changed = frame.assign(Status=frame["Status"].mask(hit & where, "Rejected"))
        assert re.search(said, repr(forsetiml.review(changed, sensitive="Gender")))


def test_a_funnel_is_judged_from_end_to_end_and_names_its_stage():
    rng, people = np.random.default_rng(1), BIASED[["Applicant ID", "Gender", "Referred"]]
    screened = rng.random(2000) < 0.7
    passed = rng.random(2000) < np.where(people["Referred"] == "Yes", 0.8, 0.2)
    rows = [
        people.assign(Stage="Screen", Passed=screened),
        people.assign(Stage="Interview", Passed=passed)[screened],
    ]
    found = forsetiml.review(pd.concat(rows, ignore_index=True))
    through = pd.Series(screened & passed).groupby(people["Gender"]).mean()
    assert found.answers[0].rate == pytest.approx(through["Female"])
    assert found.actions[0].text.startswith("Review the stage “Interview”")
    assert found.answers[0].drivers[0].column == "Referred"


def test_a_column_that_repeats_the_decision_explains_nothing():
    letter = BIASED["Status"].map({"Hired": "A", "Rejected": "B"})
    found = forsetiml.review(BIASED.assign(Letter=letter), sensitive="Gender")
    assert found.answers[0].drivers[0].column == "Referred"


def test_a_newer_table_says_what_changed(biased):
    text = repr(biased.again(applicants(2000, biased=False, seed=1, year=2027)))
    before = 100 * (hired(BIASED)["Male"] - hired(BIASED)["Female"])
    assert f"was {before:.1f} points behind" in text
    assert "The earlier review found a disparity, and this one finds no" in text


def test_python_gives_the_call_to_complete():
    with pytest.raises(InputError, match=r"target='label'.*favorable=\.\.\.\)"):
        forsetiml.review(counts(A=(20, 50), B=(20, 50)).rename(columns={"hired": "label"}))


def test_the_command_stops_with_one_that_works_once_it_is_completed(cli, tmp_path, biased):
    coded = BIASED.assign(label=1 * (BIASED["Status"] == "Hired")).drop(columns="Status")
    coded.to_csv(file := tmp_path / "the applicants.csv", index=False)
    stopped = cli("review", file)
    assert (stopped.status, cli("history", "--json").json["reviews"]) == (2, [])
    command = stopped.err.strip().splitlines()[-1].replace("VALUE", "1")
    found = cli(*shlex.split(command)[1:], "--json").json
    assert found["answers"] == [each.model_dump(mode="json") for each in biased.answers]
    assert found["roles"]["cuts"] == {"Age": [25, 40, 55]}

    coded.head(1500).to_csv(newer := tmp_path / "newer.csv", index=False)
    assert "That change could be chance" in cli("review", newer, "--after", found["id"]).out


@pytest.fixture
def stored(client, bench):
    """Reviews a frame as the dashboard does, and gives the review's address."""

    def run(frame, **roles):
        file = io.BytesIO(frame.to_csv(index=False).encode()), "rows.csv"
        dataset = client.post("/api/datasets", data={"file": file}).json["id"]
        spec = client.get(f"/api/datasets/{dataset}/review-suggestion").json["spec"]
        spec["roles"] |= roles
        job = client.post("/api/reviews", json={"dataset_id": dataset, "spec": spec}).json
        wait_for(bench, job["id"])
        return f"/api/reviews/{job['analysis_id']}"

    return run


def test_the_memo_is_kept_and_stands_in_the_word_file(stored, client):
    address = stored(BIASED, sensitive=["Gender"], cuts={})
    for memo in ({"owner": "Recruiting"}, {"sign_off": "Head of People, 4 May"}):
        client.patch(f"{address}/memo", json={"base": {}, "memo": memo})
    file = client.get(address.replace("reviews", "analyses") + "/report.docx").data
    [memo, *_] = docx.Document(io.BytesIO(file)).tables
    said = {row.cells[0].text: row.cells[1].text for row in memo.rows}
    assert (said["Owner"], said["Sign-off"]) == ("Recruiting", "Head of People, 4 May")


def test_a_part_that_fails_leaves_the_rest_and_can_be_run_again(stored, client, bench, monkeypatch):
    frame = BIASED.assign(Status=BIASED["Status"].mask(BIASED["Age"] > 60, "Rejected"))
    split = causes.split_by_feature

    def unlucky(values, groups, reference, *rest):
        if reference == "Male":
            raise InputError("Out of luck.")
        return split(values, groups, reference, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(causes, "split_by_feature", unlucky)
        address, called = stored(frame), forsetiml.review(frame)
    found = client.get(f"{address}/result").json
    assert list(found["causes"]) == list(called.causes) == ["Age"]
    assert found["unfinished"] == called.unfinished == {"why Gender": "Out of luck."}

    [job] = client.post(address.replace("reviews", "analyses") + "/resume").json["jobs"]
    assert wait_for(bench, job["id"]).state == "done"
    assert client.get(f"{address}/result").json["answers"][0]["drivers"][0]["column"] == "Referred"


def test_a_model_gets_advice_and_on_request_an_alternative_without_the_group(stored, client, bench):
    address = stored(forsetiml.fetch("lending").frame.head(1000))
    assert {"methods", "search"} <= {
        a["code"] for a in client.get(f"{address}/result").json["actions"]
    }
    assert wait_for(bench, client.post(f"{address}/alternative").json["id"]).state == "done"
    search = client.get(f"{address}/result").json["alternative"]
    assert {"gender", "ethnicity", "age"}.isdisjoint(search["plan"]["features"])
    assert search["incumbent"]
    assert client.get(f"/api/runs/{search['baseline']['id']}/presentation").status_code == 200
    assert not client.get(address).json["offers_alternative"]


def test_rejections_count_although_only_the_accepted_have_an_outcome():
    accepted = BIASED["Status"] == "Hired"
    frame = BIASED.assign(Stayed=BIASED["Test score"].gt(60).astype(object).where(accepted))
    found = forsetiml.review(
        frame, decision="Status", target="Stayed", favorable=True, sensitive="Gender"
    )
    assert found.answers[0].rate == pytest.approx(hired(BIASED)["Female"])
    assert found.answers[0].drivers[0].column == "Referred"


def test_pay_gets_the_pay_analysis_and_names_nobody():
    staff = forsetiml.fetch("payroll").frame
    roles = {"sensitive": "gender", "legitimate": ["job", "level"]}
    found, pay = forsetiml.review(staff, **roles), forsetiml.pay(staff, pay="salary", **roles)
    [raises] = [each.text for each in found.actions if each.code == "raises"]
    assert f"costs {pay.cost_to_close:,.0f}" in raises
    assert "people" not in found.model_dump()["pay"]["gender"]
