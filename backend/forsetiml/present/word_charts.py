"""Plain charts as Word's own, each with the workbook that "Edit Data" opens.

Word and Excel share one format for charts, so XlsxWriter draws them.
"""

import io
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from xml.sax.saxutils import quoteattr
from zipfile import ZipFile

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm
from docx.text.paragraph import Paragraph
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range_abs

from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.wording import STYLES, written
from forsetiml.present.html import Scale
from forsetiml.present.report import Axis, BoxChart, IntervalChart, LineChart, WaterfallChart

Chart = IntervalChart | LineChart | BoxChart | WaterfallChart
Values = Sequence[str | float | None]

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777")
_DASHES = ("solid", "dash", "round_dot", "dash_dot", "square_dot", "long_dash", "long_dash_dot")
_FONT = {"name": "Calibri", "size": 8.5, "bold": False, "color": "#1C2430"}
_PLAIN_AXIS: dict[str, Any] = {
    "num_font": _FONT,
    "label_position": "low",
    "major_tick_mark": "none",
    "minor_tick_mark": "none",
}
_GUIDE = {"color": "#556070", "width": 0.75, "dash_type": "dash"}
_TALLEST_CM = 22
_UNSAID = {
    rb"<c:lang [^>]*>": b"roundedCorners",
    rb"<c:(grouping|scatterStyle) [^>]*>": b"varyColors",
    rb"</c:yVal>": b"smooth",
    rb"</c:scaling>": b"delete",
    rb"(</c:tx>|<c:legendPos [^>]*>)<c:layout/>": b"overlay",
    rb"</c:tx><c:spPr><a:(solidFill|noFill).*?</c:spPr>|<c:dPt><c:idx [^>]*>": b"invertIfNegative",
}
"""What XlsxWriter leaves out since Excel 2007 had it off, by what it follows. Word has it on."""


def writable(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


class _Drawn(NamedTuple):
    chart: Any
    height_cm: float
    note: str = ""


class _Sheet:
    """Every text of a chart is a cell's, so that none is read as a formula."""

    def __init__(self, book: Workbook) -> None:
        self.book, self._sheet, self._columns = book, book.add_worksheet("Data"), 0

    def column(self, title: str, values: Values = (), unit: str = "") -> dict[str, list[Any]]:
        """Gives the places of its `name` and its `values`."""
        at, self._columns = self._columns, self._columns + 1
        for row, value in enumerate([title, *values]):
            if isinstance(value, str):
                self._sheet.write_string(row, at, writable(value))
            elif value is not None:
                self._sheet.write_number(row, at, value * _factor(unit))
        return {"name": ["Data", 0, at], "values": ["Data", 1, at, max(len(values), 1), at]}

    def whiskers(self, estimates: Sequence[Estimate], unit: str) -> dict[str, Any]:
        bars: dict[str, Any] = {"type": "custom", "end_style": 0, "line": {"color": "#1C2430"}}
        for side, end in (("minus", "low"), ("plus", "high")):
            ends = [(getattr(each, end), each.value) for each in estimates]
            lengths = [0 if None in pair else abs(pair[0] - pair[1]) for pair in ends]
            letter = self.column(f"To the {end} end", lengths, unit)["values"]
            bars[f"{side}_values"] = _formula(letter)
            bars[f"{side}_data"] = [length * _factor(unit) for length in lengths]
        return bars

    def axis(self, axis: Axis, values: Iterable[float | None]) -> dict[str, Any]:
        ticks = [tick * _factor(axis.unit) for tick in Scale(axis, values).ticks]
        return _PLAIN_AXIS | {
            "min": ticks[0],
            "max": ticks[-1],
            "major_unit": ticks[1] - ticks[0],
            "name": self.column(axis.title)["name"],
            "name_font": _FONT,
            "num_format": _share_format(ticks) if axis.unit == "percent" else "General",
            "major_gridlines": {"visible": True, "line": {"color": "#E3E7EC"}},
        }

    def bars(self, axis: Axis, ends: Iterable[float | None], subtype: str = "clustered") -> Any:
        chart = self.book.add_chart({"type": "bar", "subtype": subtype})
        chart.set_x_axis(self.axis(axis, [0, *ends]) | {"label_position": "high"})
        chart.set_y_axis(_PLAIN_AXIS | {"reverse": True})
        return chart


def _share_format(ticks: Sequence[float]) -> str:
    return "0%" if ticks[1] - ticks[0] > 0.009 else "0.00%"


def _factor(unit: str) -> int:
    return 100 if unit == "points" else 1


def _formula(place: list[Any]) -> str:
    return f"={place[0]}!{xl_range_abs(*place[1:])}"


def _with_whiskers(
    sheet: _Sheet, axis: Axis, labels: Values, series: dict[str, list[Estimate]], note: str
) -> _Drawn:
    ends = (end for row in series.values() for e in row for end in (e.value, e.low, e.high))
    names, chart = sheet.column("", labels)["values"], sheet.bars(axis, ends)
    for index, (name, estimates) in enumerate(series.items()):
        chart.add_series(
            sheet.column(name, [each.value for each in estimates], axis.unit)
            | {
                "categories": names,
                "fill": {"color": _COLORS[index % len(_COLORS)], "transparency": 45},
                "gap": 60,
                "x_error_bars": sheet.whiskers(estimates, axis.unit),
            }
        )
    chart.set_legend({"position": "bottom", "font": _FONT} if len(series) > 1 else {"none": True})
    marks = [
        f"{label.capitalize()}: {STYLES[axis.unit](value)}." for label, value in axis.marks.items()
    ]
    return _Drawn(chart, 2.2 + 0.65 * len(labels) * len(series), " ".join([note, *marks]))


def _intervals(sheet: _Sheet, block: IntervalChart) -> _Drawn:
    style = STYLES[block.axis.unit]
    labels = [f"{label}: {written(each.value, style)}" for label, each in block.rows]
    series = {block.axis.title: [each for _, each in block.rows]}
    return _with_whiskers(sheet, block.axis, labels, series, block.caption)


def _boxes(sheet: _Sheet, block: BoxChart) -> _Drawn:
    series = {
        name: [
            Estimate(
                value=box.mean, low=box.spread and box.spread[0], high=box.spread and box.spread[-1]
            )
            for box in (boxes[at] for _, boxes in block.rows)
        ]
        for at, name in enumerate(block.series)
    }
    note = "A bar is the mean, and its line runs from the least value to the greatest."
    return _with_whiskers(sheet, block.axis, [label for label, _ in block.rows], series, note)


def _over_names(sheet: _Sheet, block: LineChart) -> _Drawn:
    """Such as months, which a scatter chart's axis could only number."""
    chart, labels = sheet.book.add_chart({"type": "line"}), block.x.labels
    names, heights = sheet.column(block.x.title, labels)["values"], []

    def add(name: str, points: Iterable[tuple[float, float]], **looks: Any) -> None:
        by_place = dict(points)
        values = [by_place.get(at) for at in range(len(labels))]
        heights.extend(values)
        chart.add_series(sheet.column(name, values, block.y.unit) | {"categories": names} | looks)

    for at, line in enumerate(block.lines):
        add(line.name, line.points, line=_pen(at))
    for label, value in block.y.marks.items():
        add(label, ((at, value) for at in range(len(labels))), line=_GUIDE)
    if block.dots:
        marked = ((dot.x, dot.y) for dot in block.dots)
        add(block.dots[0].label, marked, line={"none": True}, marker={"type": "circle"})
    chart.set_x_axis(_PLAIN_AXIS)
    chart.set_y_axis(sheet.axis(block.y, heights))
    chart.set_legend({"position": "bottom", "font": _FONT})
    chart.show_blanks_as("span")
    return _Drawn(chart, 8, block.caption)


def _pen(index: int) -> dict[str, Any]:
    color, dashes = _COLORS[index % len(_COLORS)], _DASHES[index % len(_DASHES)]
    return {"color": color, "dash_type": dashes, "width": 1.5}


def _lines(sheet: _Sheet, block: LineChart) -> _Drawn:
    if block.x.labels:
        return _over_names(sheet, block)
    chart = sheet.book.add_chart({"type": "scatter", "subtype": "straight"})

    # LibreOffice loses a series that is shorter than a later one.
    longest = max(2, len(block.dots), *(len(line.points) for line in block.lines))

    def add(name: str, points: Sequence[tuple[float, float]], **looks: Any) -> None:
        if points:
            xs, ys = zip(*points, *[points[-1]] * (longest - len(points)), strict=True)
            across = sheet.column(block.x.title, xs, block.x.unit)["values"]
            chart.add_series(sheet.column(name, ys, block.y.unit) | {"categories": across} | looks)

    for at, line in enumerate(block.lines):
        spans = line.estimates and {"y_error_bars": sheet.whiskers(line.estimates, block.y.unit)}
        add(line.name, line.points, line=_pen(at), **(spans or {}))
    kinds: dict[str, list[tuple[float, float]]] = {}
    for dot in block.dots:
        kinds.setdefault(dot.label or dot.series or "Others", []).append((dot.x, dot.y))
    for at, (name, places) in enumerate(kinds.items()):
        color = {"color": _COLORS[at % len(_COLORS)]}
        add(
            name,
            places,
            line={"none": True},
            marker={"type": "circle", "fill": color, "border": color},
        )
    points = [point for line in block.lines for point in line.points]
    points += [(dot.x, dot.y) for dot in block.dots]
    xs, ys = ([point[side] for point in points] or [0.0] for side in (0, 1))
    for label, value in block.x.marks.items():
        add(label, [(value, min(ys)), (value, max(ys))], line=_GUIDE)
    for label, value in block.y.marks.items():
        add(label, [(min(xs), value), (max(xs), value)], line=_GUIDE)
    if block.diagonal:
        add("Equal", [(end, end) for end in (min(xs + ys), max(xs + ys))], line=_GUIDE)
    chart.set_x_axis(sheet.axis(block.x, xs))
    chart.set_y_axis(sheet.axis(block.y, ys))
    chart.set_legend({"position": "bottom", "font": _FONT})
    return _Drawn(chart, 8, block.caption)


def _waterfall(sheet: _Sheet, block: WaterfallChart) -> _Drawn:
    """Stacked bars grow from zero, so a step stands on an unseen one, or is split at zero."""
    unit = block.axis.unit
    labels = [f"{step.name}: {written(step.size.value, STYLES[unit])}" for step in block.steps]
    names = sheet.column("", labels)["values"]
    spans = [
        sorted((start, start + (step.size.value or 0)))
        for start, step in zip(block.starts(), block.steps, strict=True)
    ]
    chart = sheet.bars(block.axis, (end for span in spans for end in span), "stacked")
    colors = {"part": _COLORS[0], "remainder": _COLORS[1], "total": _COLORS[7]}
    filled = {"points": [{"fill": {"color": colors[step.role]}} for step in block.steps]}
    for title, sizes, looks in (
        ("Start", [max(a, 0) + min(b, 0) for a, b in spans], {"fill": {"none": True}}),
        ("Above zero", [max(b, 0) - max(a, 0) for a, b in spans], filled),
        ("Below zero", [min(a, 0) - min(b, 0) for a, b in spans], filled),
    ):
        series = sheet.column(title, sizes, unit) | {"categories": names, "gap": 60}
        chart.add_series(series | looks)
    chart.set_legend({"none": True})
    return _Drawn(chart, 2.2 + 0.65 * len(labels), block.caption)


_DRAWINGS: dict[str, Any] = {
    "intervals": _intervals,
    "lines": _lines,
    "boxes": _boxes,
    "waterfall": _waterfall,
}


def add_chart(paragraph: Paragraph, block: Chart, width: int) -> str:
    """Gives what is to be said under it."""
    with Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        drawn = _DRAWINGS[block.kind](_Sheet(book), block)
        if not drawn.chart.series:
            return "There is nothing to draw."
        drawn.chart.set_title({"none": True})
        drawn.chart.set_chartarea({"border": {"none": True}})
        book.add_worksheet("Chart").insert_chart(0, 0, drawn.chart)
    relation = _embed(paragraph.part, file.getvalue())
    height = Cm(min(drawn.height_cm, _TALLEST_CM))
    inline = f"""<wp:inline {nsdecls("wp", "a", "c", "r")}>
        <wp:extent cx="{width}" cy="{height}"/>
        <wp:docPr id="{paragraph.part.next_id}" name="Chart"
            descr={quoteattr(writable(block.title))}/>
        <a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/chart">
        <c:chart r:id="{relation}"/></a:graphicData></a:graphic></wp:inline>"""
    paragraph.add_run()._r.add_drawing(parse_xml(inline))
    return str(drawn.note).strip()


def _embed(document: Any, workbook: bytes) -> str:
    """Adds the workbook, and its chart as a part that reads it. Gives the chart's relation."""
    package = document.package
    data = Part(
        package.next_partname("/word/embeddings/data%d.xlsx"),
        CONTENT_TYPE.SML_SHEET,
        workbook,
        package,
    )
    with ZipFile(io.BytesIO(workbook)) as parts:
        drawing = parts.read("xl/charts/chart1.xml")
    if b"<c:lineChart>" in drawing:
        drawing = drawing.replace(b"</c:val>", b'</c:val><c:smooth val="0"/>')
    for place, default in _UNSAID.items():
        drawing = re.sub(place, rb'\g<0><c:%b val="0"/>' % default, drawing)
    source = b'<c:externalData r:id="rId1"><c:autoUpdate val="0"/></c:externalData>'
    chart = Part(
        package.next_partname("/word/charts/chart%d.xml"),
        CONTENT_TYPE.DML_CHART,
        re.sub(rb"<c:printSettings>.*</c:printSettings>", source, drawing),
        package,
    )
    chart.relate_to(data, RELATIONSHIP_TYPE.PACKAGE)
    return str(document.relate_to(chart, RELATIONSHIP_TYPE.CHART))
