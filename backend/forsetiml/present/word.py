"""A report as a Word document, whose text, tables and charts can all be edited."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from docx.table import Table
from docx.text.paragraph import Paragraph as WordParagraph

from forsetiml.metrics.wording import count
from forsetiml.present.report import (
    LEVELS,
    Block,
    Facts,
    Figure,
    Finding,
    Level,
    Paragraph,
    Report,
    ResultTable,
    Section,
    shown,
)
from forsetiml.present.word_charts import Chart, add_chart, writable

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"

_PAGE, _MARGIN = (Cm(21), Cm(29.7)), Cm(2)
_WIDTH = _PAGE[0] - 2 * _MARGIN
_INK, _GRAY, _LINK = "1C2430", "556070", "005A8C"
_COLORS = {"disparity": "9A3B00", "within_tolerance": "005A8C", "note": _GRAY}
_UNSETTLED = "6B5500"
_MOST_COLUMNS_WITH_ROOM = 7
_SHORT_TABLE = 12
_BOLD = 1.25
_LETTERS = (8, 30)
"""A column is as wide as its longest text, within these bounds."""


def to_word(report: Report) -> bytes:
    memo, origin = _Memo(report), report.origin
    memo.say(f"ForsetiML {report.kind} report", "Aside")
    memo.say(origin.title, "Title")
    created = f"{origin.created:%Y-%m-%d %H:%M} UTC"
    memo.say(f"{origin.data_name} · {count(report.rows)} rows · {created}", "Aside")
    memo.say(report.heading, "Heading 1")
    memo.draw(report.lead)
    for finding in report.findings:
        memo.finding(finding)
    memo.say(f"{report.about_ranges} {report.caveat}".strip(), "Aside")
    for section in report.sections:
        if section.blocks:
            memo.heading(section)
            memo.draw(section.blocks)
    memo.document.save(file := io.BytesIO())
    return file.getvalue()


class _Memo:
    """Looks come from named styles, so that a house style can be put over them."""

    def __init__(self, report: Report) -> None:
        self.document, self._report = docx.Document(), report
        about = self.document.core_properties
        about.title, about.author = writable(report.origin.title)[:255], "ForsetiML"
        about.created = about.modified = report.origin.created
        about.comments = ""
        page = self.document.sections[0]
        page.page_width, page.page_height = _PAGE
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
        footer = page.footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        footer._p.append(_element("w:fldSimple", instr="PAGE"))
        for name in ("Aside", "Cell", "Small cell"):
            own = self.document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            own.base_style = self.document.styles["Normal"]
        for name, size, color, before, after in (
            ("Normal", 10.5, _INK, 0, 6),
            ("Title", 22, _INK, 0, 6),
            ("Heading 1", 14, _INK, 16, 6),
            ("Caption", 10.5, _INK, 10, 3),
            ("Aside", 9, _GRAY, 3, 6),
            ("Cell", 9, _INK, 2, 2),
            ("Small cell", 7.5, _INK, 2, 2),
        ):
            style = self.document.styles[name]
            style.font.name, style.font.size = "Calibri", Pt(size)
            style.font.color.rgb = RGBColor.from_string(color)
            spacing = style.paragraph_format
            spacing.space_before, spacing.space_after = Pt(before), Pt(after)
        self.document.styles["Caption"].paragraph_format.keep_with_next = True

    def heading(self, section: Section) -> None:
        paragraph = self.say(section.title, "Heading 1")
        number = str(self._report.sections.index(section))
        paragraph._p.append(_element("w:bookmarkStart", id=number, name=f"section_{number}"))
        paragraph._p.append(_element("w:bookmarkEnd", id=number))

    def _link(self, paragraph: WordParagraph, section_id: str) -> None:
        if self._report.has_section(section_id):
            number = [each.id for each in self._report.sections].index(section_id)
            _write(paragraph, " ")
            run = _write(paragraph, "Evidence", color=_LINK)
            run.underline, run.font.size = True, Pt(9)
            paragraph._p.append(link := _element("w:hyperlink", anchor=f"section_{number}"))
            link.append(run._r)

    def say(self, text: str, style: str = "Normal", lead: str = "") -> WordParagraph:
        paragraph = self.document.add_paragraph(style=style)
        if lead:
            _write(paragraph, f"{lead} ", bold=True)
        _write(paragraph, text)
        return paragraph

    def finding(self, finding: Finding) -> None:
        paragraph = self.document.add_paragraph()
        _write_level(paragraph, finding.level)
        if finding.title:
            _write(paragraph, f"{finding.title}: ", bold=True)
        _write(paragraph, finding.text)
        self._link(paragraph, finding.topic)

    def draw(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            if isinstance(block, Paragraph):
                said = self.say(block.text, "Aside" if block.aside else "Normal", block.lead)
                self._link(said, block.evidence)
            elif isinstance(block, Facts):
                self._facts(block)
            elif isinstance(block, Figure):
                self._figure(block)
            elif isinstance(block, ResultTable):
                self._table(block)
            else:
                self._chart(block)

    def _facts(self, block: Facts) -> None:
        table = self._grid([1, 3])
        for fact in block.facts:
            label, text = _new_row(table, "Cell")
            _write(label, fact.label, color=_GRAY)
            _write(text, fact.text)

    def _figure(self, figure: Figure) -> None:
        cell = shown(figure.estimate, figure.unit)
        before = f"{shown(figure.before, figure.unit).text} → " if figure.before else ""
        span = f"({cell.interval}) " if cell.interval else ""
        paragraph = self.say(span, lead=f"{figure.title}: {before}{cell.text}")
        if figure.level:
            _write_level(paragraph, figure.level)
        _write(paragraph, figure.caption)

    def _table(self, content: ResultTable) -> None:
        columns = content.columns
        units = [each.unit for each in content.about_rows] or [None] * len(content.rows)
        rows = [
            [
                shown(cell, column.unit and (unit or column.unit))
                for cell, column in zip(row, columns, strict=True)
            ]
            for row, unit in zip(content.rows, units, strict=True)
        ]
        widths = [
            max(
                *(_BOLD * len(word) for word in column.title.split(" ")),
                *(max(len(row[at].text), 0.8 * len(row[at].interval)) for row in rows),
                _LETTERS[0],
            )
            for at, column in enumerate(columns)
        ]
        style = "Cell" if len(columns) <= _MOST_COLUMNS_WITH_ROOM else "Small cell"
        self.say(content.title, "Caption")
        table = self._grid([min(width, _LETTERS[1]) + 2 for width in widths])
        lines = [_new_row(table, style) for _ in range(len(rows) + 1)]
        table.rows[0]._tr.get_or_add_trPr().append(_element("w:tblHeader"))
        for paragraph, column in zip(lines[0], columns, strict=True):
            _write(paragraph, column.title, bold=True)
        for line, row in zip(lines[1:], rows, strict=True):
            for paragraph, cell in zip(line, row, strict=True):
                _write(paragraph, f"{cell.effect} {cell.mark} {cell.text}".strip())
                if cell.interval:
                    _write(paragraph, f"\n{cell.interval}", color=_GRAY).font.size = Pt(7.5)
        for at, line in enumerate(lines):
            for paragraph, column in zip(line, columns, strict=True):
                if column.unit:
                    paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
                if at == 0 or len(rows) <= _SHORT_TABLE:
                    paragraph.paragraph_format.keep_with_next = True
        for note in content.footnotes() or [""]:
            self.say(note, "Aside")

    def _grid(self, shares: Sequence[float]) -> Table:
        table: Table = self.document.add_table(0, len(shares))
        table.autofit = False
        for column, share in zip(table.columns, shares, strict=True):
            column.width = int(_WIDTH * share / sum(shares))
        borders = _element("w:tblBorders")
        borders.extend(
            _element(f"w:{side}", val="single", sz="4", color="D5DAE1")
            for side in ("bottom", "insideH")
        )
        table._tbl.tblPr.insert_element_before(borders, "w:tblLayout")
        return table

    def _chart(self, chart: Chart) -> None:
        self.say(chart.title, "Caption")
        drawing = self.document.add_paragraph()
        if note := add_chart(drawing, chart, _WIDTH):
            drawing.paragraph_format.keep_with_next = True
            self.say(note, "Aside")


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})


def _new_row(table: Table, style: str) -> list[WordParagraph]:
    row = table.add_row()  # type: ignore[no-untyped-call]
    row._tr.get_or_add_trPr().append(_element("w:cantSplit"))
    paragraphs = [cell.paragraphs[0] for cell in row.cells]
    for paragraph in paragraphs:
        paragraph._p.style = style.replace(" ", "")  # By id: looking up a name takes a search.
    return paragraphs


def _write(paragraph: WordParagraph, text: str, bold: bool | None = None, color: str = "") -> Any:
    run = paragraph.add_run(writable(text))
    run.bold = bold
    if color:
        run.font.color.rgb = RGBColor.from_string(color)
    return run


def _write_level(paragraph: WordParagraph, level: Level) -> None:
    _write(paragraph, f"{LEVELS[level]}. ", bold=True, color=_COLORS.get(level, _UNSETTLED))
