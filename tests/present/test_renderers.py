"""The renderers against fixture.json, which the dashboard's tests read too.

`numbers` gives each value's text in each unit. `cells` gives the text and the interval of each cell
of the report's table `groups`, and `footnotes` what stands under it.
"""

import io
import json
import re
from html.parser import HTMLParser
from pathlib import Path
from typing import get_args

import docx
import openpyxl
import pytest
from rich.console import Console

from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.wording import STYLES, Unit, written
from forsetiml.present.html import to_html
from forsetiml.present.report import (
    Axis,
    Column,
    Finding,
    IntervalChart,
    Paragraph,
    Report,
    ResultTable,
    shown,
)
from forsetiml.present.terminal import draw
from forsetiml.present.word import to_word

FIXTURE = json.loads(Path(__file__).with_name("fixture.json").read_text(encoding="utf-8"))
REPORT = Report.model_validate(FIXTURE["report"])


@pytest.mark.parametrize("unit", get_args(Unit))
def test_numbers_are_written_as_the_fixture_says(unit):
    numbers = FIXTURE["numbers"]
    assert [written(each["value"], STYLES[unit]) for each in numbers] == [
        each[unit] for each in numbers
    ]


def test_the_fixture_is_what_the_route_would_serve():
    assert json.loads(REPORT.model_dump_json()) == FIXTURE["report"]


def test_cells_are_written_as_the_fixture_says():
    table = REPORT.table("groups")
    found = [
        [[*shown(cell, column.unit)[:2]] for cell, column in zip(row, table.columns, strict=True)]
        for row in table.rows
    ]
    assert (found, table.footnotes()) == (FIXTURE["cells"], FIXTURE["footnotes"])


def on_page():
    texts = []
    parser = HTMLParser()
    parser.handle_data = texts.append
    parser.feed(to_html(REPORT))
    return "".join(texts)


def on_terminal():
    console = Console(record=True, width=200, file=io.StringIO())
    blocks = (block for section in REPORT.sections for block in section.blocks)
    draw(console, *REPORT.lead, *REPORT.findings, *blocks)
    return console.export_text()


def in_word(report=REPORT):
    document = docx.Document(io.BytesIO(to_word(report)))
    cells = (cell for table in document.tables for row in table.rows for cell in row.cells)
    return "\n".join(each.text for each in (*document.paragraphs, *cells))


@pytest.mark.parametrize("render", [on_page, on_terminal, in_word])
def test_a_renderer_shows_every_finding_and_cell_as_text(render):
    text = render()
    cells = [part for row in FIXTURE["cells"] for cell in row for part in cell]
    for expected in (*map(str, REPORT.findings), *cells, *FIXTURE["footnotes"], "††", "Caution"):
        assert expected in text
    assert "Never drawn" not in text
    assert not re.search(r"\b(nan|None)\b", text)


def test_the_page_draws_each_chart_and_runs_nothing():
    page = to_html(REPORT)
    assert page.count('role="img"') == 4
    assert "<script" not in page


def charts_in_word(report):
    """Each chart's XML, and the cells of the workbook that Word opens to edit it."""
    for relation in docx.Document(io.BytesIO(to_word(report))).part.rels.values():
        if relation.reltype.endswith("/chart"):
            chart = relation.target_part
            [source] = re.findall(r'externalData r:id="(\w+)"', chart.blob.decode())
            book = openpyxl.load_workbook(io.BytesIO(chart.related_parts[source].blob))
            yield chart.blob.decode(), list(book["Data"].iter_cols())


def test_every_kind_of_chart_is_words_own():
    assert len(list(charts_in_word(REPORT))) == to_html(REPORT).count('role="img"')


def test_a_word_chart_holds_its_numbers_and_keeps_text_as_text():
    text, rate = "=Data!A1 <b>\x1b", Estimate(value=0.3, low=0.25, high=0.4)
    chart = IntervalChart(text, Axis(text, "percent"), [(text, rate)])
    report = REPORT.model_copy(update={"lead": [chart, Paragraph(text)], "sections": []})
    [(drawing, columns)] = charts_in_word(report)
    cells = [cell for column in columns for cell in column]
    assert [each.value for each in cells if isinstance(each.value, float)] == pytest.approx(
        [0.3, 0.05, 0.1]
    )
    assert all(cell.data_type != "f" for cell in cells)
    assert "<c:v>0.3</c:v>" in drawing
    assert "=Data!A1 <b>" in in_word(report)


def test_the_terminal_draws_a_waterfall_whose_steps_meet():
    bars = [line for line in on_terminal().splitlines() if "##" in line]
    part, remainder, total = ((line.index("#"), line.rindex("#") + 1) for line in bars)
    assert (remainder[1], total) == (part[0], (remainder[0], part[1]))


def test_no_text_sends_commands_to_the_terminal():
    console, text = Console(file=io.StringIO(), force_terminal=True), "a\x1b[2Jb"
    draw(console, Finding(text=text), ResultTable(text, [Column(text)], [[text]], [text]))
    assert console.file.getvalue().count("a [2Jb") == 5


def test_a_narrow_terminal_breaks_no_number():
    console = Console(file=io.StringIO(), width=50)
    draw(console, REPORT.table("groups"))
    for row in FIXTURE["cells"]:
        assert all(part in console.file.getvalue() for cell in row[1:] for part in cell)
