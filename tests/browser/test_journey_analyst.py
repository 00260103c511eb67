"""A credit analyst brings German credit as a German Excel saves it, and needs nothing else."""

import json
import pickle
import re
from collections import namedtuple

import pandas as pd
import pytest
from fairlearn.metrics import demographic_parity_difference, demographic_parity_ratio
from playwright.sync_api import expect
from sklearn.metrics import balanced_accuracy_score

from forsetiml.analyses.experiment.spec import TrainingSpec
from forsetiml.analyses.experiment.split import Split
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.roles.spec import Roles
from tests.browser.steps import choose, cut_at, downloaded, follow, press, upload
from tests.browser.wizard import try_every_advised_method

AMOUNT, AGE, OUTCOME, GOOD, BAD = "Kredithöhe €", "Alter", "Bonität", "gut", "ungenügend"
MARKS_A_EURO = 1.95583
# A lender may not decide by age or by lot, and must be able to explain a decision.
RULED_OUT = {
    "Deployment": ["Needs the group", "Randomized decisions"],
    "Conflicts": ["Conflict with interpretability"],
}

Measured = namedtuple("Measured", "pipeline gap score")


@pytest.fixture
def loans(shared_data):
    """In euros, so that there are decimals, and with letters that ASCII lacks."""
    frame = pd.read_csv(shared_data / "german.csv")
    frame["amount"] = (frame["amount"] / MARKS_A_EURO).round(2)
    frame["credit_risk"] = frame["credit_risk"].map({"good": GOOD, "bad": BAD})
    return frame.rename(columns={"amount": AMOUNT, "age": AGE, "credit_risk": OUTCOME})


def audit_by_age(page, loans, file):
    loans.to_csv(file, sep=";", decimal=",", encoding="cp1252", lineterminator="\r\n", index=False)
    upload(page, file)
    choose(page, "Target", OUTCOME)
    page.get_by_role("group", name="Favorable outcome").get_by_text(GOOD, exact=True).click()
    choose(page, "Sensitive columns", AGE)
    cut_at(page, AGE, "25")
    expect(page.get_by_role("region", name="What these roles give")).to_contain_text("19.0%")
    press(page, "Save and audit")
    # Published: a disparate impact of 0.7948 and a difference of -0.1494.
    expect(page.get_by_role("region", name="Findings")).to_contain_text("The gap is 14.9 points")
    expect(page.get_by_text("0.795", exact=True).first).to_be_visible()


def read_the_causal_paths(page, loans):
    page.get_by_role("tab", name="Causal paths").click()
    choose(page, "Static columns", "foreign_worker")
    press(page, "Learn the graph")
    expect(page.get_by_role("figure", name="What makes up the gap")).to_be_visible()
    expect(page.get_by_role("button", name=f"{AGE} → status → {OUTCOME}")).to_be_visible()
    exported = downloaded(page, page.get_by_role("button", name="Export JSON"))
    effects = json.loads(exported.read_text(encoding="utf-8"))["effects"]
    total, direct, indirect = (effects[name]["value"] for name in ("total", "direct", "indirect"))
    # With one confounder of two values, the total effect is the gap within each, averaged.
    rates = (loans[OUTCOME] == GOOD).groupby([loans[AGE] <= 25, loans["foreign_worker"]]).mean()
    shares = loans["foreign_worker"].value_counts(normalize=True)
    assert total == pytest.approx(((rates[True] - rates[False]) * shares).sum(), abs=0.02)
    assert direct + indirect == pytest.approx(total)
    expect(page.get_by_text(f"it is {-100 * total:.1f} points lower")).to_be_visible()


def measure_again(api, experiment, loans):
    """Each run's pipeline decides the clean frame, and scikit-learn and Fairlearn judge it."""
    spec = experiment["spec"]
    split = Split.of(
        table_from_frame(loans), TrainingSpec(roles=Roles(**spec["roles"]), seed=spec["seed"])
    )
    test = loans.iloc[split.test.positions]
    good, young = test[OUTCOME] == GOOD, {"sensitive_features": test[AGE] <= 25}
    measured = {}
    for run in experiment["runs"]:
        pipeline = pickle.loads(api.client.get(f"/api/runs/{run['id']}/pipeline").content)
        approved = pipeline.predict(test.drop(columns=[AGE, OUTCOME]))["decision"] == GOOD
        gap = demographic_parity_difference(good, approved, **young)
        assert run["notions"]["statistical_parity"]["gap"]["value"] == pytest.approx(gap)
        parity = demographic_parity_ratio(good, approved, **young)
        score = (balanced_accuracy_score(good, approved) + parity) / 2
        measured[run["title"]] = Measured(pipeline, gap, score)
    return measured


def rank(page, measured):
    follow(page, "Rank these runs")
    rows = page.get_by_role("table", name="Ranking").locator("tbody tr")
    expect(rows).to_have_count(len(measured))
    order = rows.get_by_role("link").all_inner_texts()
    scores = [measured[title].score for title in order]
    assert scores == pytest.approx(sorted(scores, reverse=True))
    for row, score in zip(rows.all(), scores, strict=True):
        expect(row).to_contain_text(f"{score:.3f}")
    return order[0]


def give_one_applicant_recourse(page, loans, pipeline):
    page.get_by_role("tab", name="Individuals").click()
    decided = pipeline.predict(loans)
    row = decided[(decided["decision"] == BAD) & (loans[AGE] <= 25)]["score"].idxmax()
    page.get_by_label("Row number").fill(str(row + 1))
    press(page, "Open row")
    choose(page, "Columns that may change", AMOUNT, "duration")
    with page.expect_response(re.compile("/recourse$")) as answer:
        press(page, "Find recourse")
    expect(page.get_by_role("article", name="Option 1")).to_contain_text(GOOD)
    options = answer.value.json()["rows"][0]["options"]
    assert options
    for option in options:
        assert set(option["changes"]) <= {AMOUNT, "duration"}
        changed = loans.loc[[row]].assign(**option["changes"])
        assert pipeline.predict(changed)["decision"].item() == GOOD


def test_from_the_file_to_a_report(page, api, loans, tmp_path):
    audit_by_age(page, loans, tmp_path / "Kredite.csv")
    read_the_causal_paths(page, loans)
    advised = try_every_advised_method(page, "Independence", RULED_OUT)
    assert "Reweighing" in advised
    address = re.search(r"/experiments/\w+", page.url)[0]
    experiment = api.get(address)
    assert {run["title"] for run in experiment["runs"]} == {"Baseline", *advised}
    assert not any(
        run["needs_group_at_decision"] or run["randomizes"] for run in experiment["runs"]
    )

    measured = measure_again(api, experiment, loans)
    best = rank(page, measured)
    page.get_by_role("table", name="Ranking").get_by_role("link", name=best, exact=True).click()
    give_one_applicant_recourse(page, loans, measured[best].pipeline)

    page.goto(address)
    report = downloaded(page, page.get_by_role("link", name="Report", exact=True))
    page.goto("about:blank")
    page.set_content(report.read_text(encoding="utf-8"))
    expect(page.get_by_role("heading", level=1)).to_contain_text(OUTCOME)
    tested = page.locator("#test ~ .table table").first
    for title, run in measured.items():
        expect(tested.get_by_role("row", name=title).first).to_contain_text(f"{run.gap:.3f}")
