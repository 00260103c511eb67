import csv
import io
import json
import re
from html import unescape
from html.parser import HTMLParser

import openpyxl
import pandas as pd
import pytest

from forsetiml import audit
from forsetiml.analyses.audit.presenter import present_parts
from forsetiml.present.export import export_table
from forsetiml.present.html import label_lines
from forsetiml.present.report import Column, ResultTable
from forsetiml.present.spreadsheet import to_csv
from tests.analyses.audit.people import DECISION, HOSTILE_NAMES, OUTCOME, SCORE, applicants, words

FRAME = applicants(names=HOSTILE_NAMES)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def result():
    column = HOSTILE_NAMES[0]
    frame = FRAME.rename(columns={"score": column})
    frame.loc[:2, "repaid"] = None
    impact = {"sex": "sex", "race": "group"}
    roles = {"sensitive": "group", "score": column, "favorable_score": "high", **OUTCOME}
    return audit(frame, adverse_impact=impact, seed=41, **roles)


def test_the_page_is_self_contained_and_user_text_stays_text(result):
    html = result.to_html()
    page = Page(html)
    assert not page.tags & {"img", "script", "link", "iframe"}
    assert not page.attributes & {"src", "onerror"}
    assert all(target.startswith("#") for target in re.findall(r'href="([^"]*)"', html))
    assert "url(" not in html
    assert "svg" in page.tags
    assert all(name in page.text for name in HOSTILE_NAMES)
    assert not re.search(r"\b(fair|compliant|nan|inf)\b", html, re.IGNORECASE)


def test_findings_come_first_and_provenance_last(result):
    text = Page(result.to_html()).text
    order = [
        result.findings[0].text,
        "ROC curves",
        "Data hash",
        "3: no outcome",
        "Seed41",
        "numpy",
    ]
    assert sorted(order, key=text.index) == order
    assert re.search(r"Data hash[0-9a-f]{64}", text)
    assert "does not say whether any law is met" in text


def test_a_notebook_shows_the_report_in_a_sandbox(result):
    assert Page(result._repr_html_()).tags == {"iframe"}
    assert "<h2>Findings</h2>" in unescape(result._repr_html_())
    assert list(result.table("groups")["Rows"]) == [group.n for group in result.groups]


def test_exports_keep_text_as_text_and_numbers_as_numbers(result):
    tables = present_parts(result)[1]
    for table in tables.values():
        text = export_table(table, "csv").decode("utf-8-sig")
        for row in csv.reader(io.StringIO(text), quoting=csv.QUOTE_NONNUMERIC):
            assert not any(isinstance(cell, str) and cell.startswith(tuple("=+-@")) for cell in row)
    assert b'"\'=1+1"' in export_table(tables["groups"], "csv")
    metrics = pd.read_csv(io.BytesIO(export_table(tables["metrics"], "csv")), index_col=0)
    difference = result.metrics["statistical_parity_difference"].value
    assert metrics.loc["Statistical parity difference", "Value"] == pytest.approx(difference)
    assert difference < 0
    rows = json.loads(export_table(tables["groups"], "json"))["rows"]
    assert {row["Group"] for row in rows} == set(HOSTILE_NAMES)


def test_a_workbook_holds_each_table_as_json_does_with_its_notes(result):
    for table in present_parts(result)[1].values():
        cells, about = openpyxl.load_workbook(io.BytesIO(export_table(table, "xlsx")))
        header, *rows = cells.values
        expected = json.loads(export_table(table, "json"))["rows"]
        written = pd.DataFrame(rows, columns=header)
        pd.testing.assert_frame_equal(
            written, pd.DataFrame(expected), check_dtype=False, rtol=1e-14
        )
        assert [text for (text,) in about.values] == [table.title, *table.all_notes()]


@pytest.mark.parametrize("text", ["=1+1", "{=1+1}", "https://example.org", "007", "<r>a & b</r>"])
def test_a_workbook_keeps_text_as_it_is(text):
    table = ResultTable(text, [Column(text)], [[text]], [text])
    for sheet in openpyxl.load_workbook(io.BytesIO(export_table(table, "xlsx"))):
        found = [(cell.value, cell.data_type, cell.hyperlink) for (cell,) in sheet.rows]
        assert found == [(text, "s", None)] * 2


def test_a_spreadsheet_runs_no_cell_or_header():
    texts = ["=1+1", "@SUM(A1)", "-2+3", "\t=1", "-1.5", "<=50K", "a;-1;b", None]
    safe = ["'=1+1", "'@SUM(A1)", "'-2+3", "'\t=1", "-1.5", "<=50K", "a;-1;b", ""]
    frame = pd.DataFrame({"+text": texts, "codes": pd.Categorical(texts), "number": -1.5})
    header, *rows = csv.reader(io.StringIO(to_csv(frame).decode()), quoting=csv.QUOTE_NONNUMERIC)
    assert header == ["'+text", "codes", "number"]
    assert rows == [[cell, cell, -1.5] for cell in safe]


@pytest.mark.parametrize("decimal", ".,")
@pytest.mark.parametrize("opened_with", ",;")
def test_a_spreadsheet_of_either_locale_finds_no_formula_inside_a_text(decimal, opened_with):
    texts = ["a;=1+1;b", "a,=1+1,b", 'a;"@A1;b', "a\n-2+3\nb", "a;-1+A1,+1+A1"]
    frame = pd.DataFrame({"first": "a", "b;=1,=1": texts, "codes": pd.Categorical(texts)})
    rows = csv.reader(io.StringIO(to_csv(frame, decimal).decode()), delimiter=opened_with)
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]


@pytest.mark.parametrize(
    ("change", "roles"),
    [
        ({"repaid": words((FRAME.group != "=1+1") & (FRAME.repaid == "yes"))}, OUTCOME | SCORE),
        ({"approved": "no"}, OUTCOME | DECISION),
        ({"score": 3.0}, OUTCOME | SCORE),
        ({}, {"problem": "regression", "target": "income"}),
        ({"score": 1.0}, {"problem": "regression", "target": "income", "decision": "score"}),
    ],
)
def test_the_page_renders_where_much_is_undefined(change, roles):
    html = audit(FRAME.assign(**change), sensitive="group", **roles).to_html()
    assert "Not measured" in html
    assert not re.search(r"\b(nan|None|inf)\b", html)


def test_one_export_holds_every_adverse_impact_table_with_whole_counts(result):
    table = present_parts(result)[1]["adverse_impact"]
    exported = pd.read_csv(io.BytesIO(export_table(table, "csv")), dtype=str)
    assert set(exported["Table"]) == {each.title for each in result.adverse_impact.tables}
    assert exported["Selected"].isna().any()
    assert exported["Selected"].dropna().str.isdigit().all()
    rows = exported["People"].astype(int).groupby(exported["Table"]).sum()
    assert set(rows) == {len(FRAME)}  # also those whose outcome is not known


def test_a_long_label_breaks_at_its_joints_and_loses_nothing():
    assert label_lines("hours_per_week", 10) == ["hours_per_", "week"]
    assert label_lines("two words and abcdefghijkl", 10) == ["two words", "and", "abcdefghij", "kl"]
