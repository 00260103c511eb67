"""What a result says, as data: findings, tables and plain charts, in sections of a report.

The dashboard, the HTML page and the terminal draw these and add no words of their own. Every text
is plain text. The parts are dataclasses, so that a presenter can give their fields in order.
"""

from collections.abc import Sequence
from dataclasses import field, replace
from datetime import datetime
from itertools import accumulate
from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import Field
from pydantic.dataclasses import dataclass

from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.wording import STYLES, Unit, interval, written
from forsetiml.schema import Result

Level = Literal["disparity", "within_tolerance", "inconclusive", "caution", "note"]
"""A verdict; a caution, where a result is less than it seems; or a note."""
LEVELS: dict[Level, str] = {
    level: level.replace("_", " ").capitalize() for level in get_args(Level)
}
INTERVALS = "Ranges are 95% intervals."

_DATA = Result.model_config.copy()
del _DATA["frozen"]


class Finding(Result):
    code: str = "stored"
    """What kind of statement it is, for programs. `stored` was kept as a sentence only."""
    level: Level = "note"
    """A verdict, a caution that a result is less than it seems, or a note."""
    topic: str = ""
    """The id of the notion or the part that it is about. It links to a section with this id."""
    title: str = ""
    """The run, the arm or the step that it is about, where the text does not name it."""
    text: str
    """The sentences for people. Their wording may change, so programs should read `code`."""

    def about(self, title: str) -> "Finding":
        return self if self.text.startswith(title) else self.model_copy(update={"title": title})

    def __str__(self) -> str:
        return f"{self.title}: {self.text}" if self.title else self.text


class MarkedEstimate(Estimate):
    """An estimate that clearly differs from the one that it is compared with."""

    effect: Literal["better", "worse"] | None = None
    """None where neither direction is the better one."""
    mark: str


Cell = str | int | float | MarkedEstimate | Estimate | None


class ShownCell(NamedTuple):
    text: str
    interval: str = ""
    effect: str = ""
    mark: str = ""


def shown(cell: Cell, unit: Unit | None) -> ShownCell:
    if cell is None or isinstance(cell, str):
        return ShownCell(cell or "")
    style = STYLES[unit or "exact"]
    if not isinstance(cell, Estimate):
        return ShownCell(style(cell))
    marked = (cell.effect or "", cell.mark) if isinstance(cell, MarkedEstimate) else ()
    return ShownCell(written(cell.value, style), interval(cell, style), *marked)


@dataclass(frozen=True, config=_DATA)
class Column:
    title: str
    unit: Unit | None = None
    """None for a column of text."""
    is_code: bool = False
    """Whether it holds ids, which are there to be copied into a command."""
    is_verdict: bool = False
    """Whether its texts are among `LEVELS`, which a screen draws as badges."""


@dataclass(frozen=True, config=_DATA)
class Row:
    """What a screen adds to a row. A page or an export keeps only its note."""

    term: str = ""
    """The id of the glossary's term that it is about."""
    run: str = ""
    """The id of the run that its name links to."""
    aside: str = ""
    """A line under its name."""
    note: str = ""
    """One that no reader may miss, and that takes the place of the aside."""
    heading: str = ""
    """Rows with one heading stand together under it."""
    unit: Unit | None = None
    """Of its numbers, where each row is another measure."""
    key: str = ""
    """By which a screen selects it."""


@dataclass(frozen=True, config=_DATA)
class ResultTable:
    title: str
    columns: list[Column]
    rows: list[list[Cell]]
    notes: list[str] = field(default_factory=list)
    about_rows: Sequence[Row] = ()
    """Nothing, or one for each row."""
    kind: Literal["table"] = "table"

    def first(self, count: int) -> "ResultTable":
        if len(self.rows) <= count:
            return self
        notes = [*self.notes, f"The first {count} of {len(self.rows):,} rows. The report has all."]
        return replace(self, rows=self.rows[:count], notes=notes)

    def all_notes(self) -> list[str]:
        """Its own, then those of its rows."""
        names: dict[str, list[str]] = {}
        for row, about in zip(self.rows, self.about_rows, strict=False):
            names.setdefault(about.note, []).append(str(row[0]))
        return [*self.notes, *(f"{', '.join(of)}: {note}" for note, of in names.items() if note)]

    def footnotes(self) -> list[str]:
        """The notes, then why each undefined value is undefined."""
        reasons = {
            f"Not defined: {cell.reason}": None
            for row in self.rows
            for cell in row
            if isinstance(cell, Estimate) and cell.value is None and cell.reason
        }
        return [*self.all_notes(), *reasons]


def stacked(title: str, label: str, tables: dict[str, ResultTable]) -> ResultTable:
    """Tables with the same columns as one, whose first column says where each row is from."""
    first = next(iter(tables.values()))
    rows = [[name, *row] for name, table in tables.items() for row in table.rows]
    return ResultTable(title, [Column(label), *first.columns], rows, first.notes)


@dataclass(frozen=True, config=_DATA)
class Axis:
    title: str
    unit: Unit = "number"
    spans: Sequence[float] = ()
    """Values that it reaches whatever the data, such as 0."""
    marks: dict[str, float] = field(default_factory=dict)
    """Labelled places to compare with, such as a tolerance."""
    labels: Sequence[str] = ()
    """Where its places 0, 1, 2 and so on are named, as months are, their names."""


@dataclass(frozen=True, config=_DATA)
class IntervalChart:
    """One row for each labelled estimate: a dot on a line that spans its interval."""

    title: str
    axis: Axis
    rows: Sequence[tuple[str, Estimate]]
    caption: str = ""
    kind: Literal["intervals"] = "intervals"


@dataclass(frozen=True, config=_DATA)
class Line:
    name: str
    points: Sequence[tuple[float, float]]
    estimates: Sequence[Estimate] = ()
    """Where the points' heights have intervals, one for each point."""


@dataclass(frozen=True, config=_DATA)
class Dot:
    name: str
    x: float
    y: float
    filled: bool = True
    label: str = ""
    """Written beside the few dots that are singled out."""
    series: str = ""
    """What kind of dot it is, which a screen shows by its color and shape."""
    key: str = ""
    """By which a screen selects it."""


@dataclass(frozen=True, config=_DATA)
class LineChart:
    title: str
    x: Axis
    y: Axis
    lines: Sequence[Line]
    diagonal: bool = False
    """Whether both axes have one range, with a line where they are equal."""
    dots: Sequence[Dot] = ()
    caption: str = ""
    kind: Literal["lines"] = "lines"


@dataclass(frozen=True, config=_DATA)
class Box:
    spread: Annotated[Sequence[float], Field(min_length=5, max_length=5)] | None
    """The least value, the three quartiles and the greatest."""
    mean: float | None
    mark: str = ""


@dataclass(frozen=True, config=_DATA)
class BoxChart:
    """Each labelled row has one box for each of the series."""

    title: str
    axis: Axis
    series: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Box]]]
    kind: Literal["boxes"] = "boxes"


@dataclass(frozen=True, config=_DATA)
class Step:
    name: str
    size: Estimate
    role: Literal["part", "remainder", "total"] = "part"
    """A total starts at zero, and every other step where the one before it ends."""


@dataclass(frozen=True, config=_DATA)
class WaterfallChart:
    """Steps that add up, one row each. The last is their total."""

    title: str
    axis: Axis
    steps: Sequence[Step]
    caption: str = ""
    kind: Literal["waterfall"] = "waterfall"

    def starts(self) -> list[float]:
        ends = accumulate((step.size.value or 0 for step in self.steps), initial=0.0)
        return [
            0.0 if step.role == "total" else at for step, at in zip(self.steps, ends, strict=False)
        ]


@dataclass(frozen=True, config=_DATA)
class Paragraph:
    text: str
    lead: str = ""
    """Its first words, which stand out."""
    aside: bool = False
    evidence: str = ""
    """The id of the section that it rests on."""
    kind: Literal["paragraph"] = "paragraph"


@dataclass(frozen=True, config=_DATA)
class Fact:
    label: str
    text: str
    """Line breaks in it are kept."""
    is_code: bool = False


@dataclass(frozen=True, config=_DATA)
class Facts:
    facts: Sequence[Fact]
    kind: Literal["facts"] = "facts"


@dataclass(frozen=True, config=_DATA)
class Figure:
    """A headline number, with the sentence that explains it."""

    title: str
    estimate: Estimate
    unit: Unit
    caption: str = ""
    level: Level | None = None
    before: Estimate | None = None
    """What it was, as without mitigation."""
    kind: Literal["figure"] = "figure"


Block = Annotated[
    Paragraph
    | Facts
    | Figure
    | ResultTable
    | IntervalChart
    | LineChart
    | BoxChart
    | WaterfallChart,
    Field(discriminator="kind"),
]


@dataclass(frozen=True, config=_DATA)
class Section:
    title: str
    blocks: Sequence[Block]
    """A section without any is not drawn."""
    id: str = ""
    """By which a screen places it. A screen draws the sections without one as they come."""
    about: str = ""
    """Where several share an id, what tells them apart, such as an audit's sensitive column."""


@dataclass(frozen=True, config=_DATA)
class Origin:
    """Which analysis of which data a report is about."""

    title: str
    data_name: str
    data_hash: str
    created: datetime
    id: str | None = None


class Report(Result):
    kind: str
    """The kind of analysis, in words."""
    origin: Origin
    rows: int
    """How many rows of the data were used."""
    heading: str = "Findings"
    """Of the lead and the findings."""
    lead: Sequence[Block] = ()
    """What stands above the findings."""
    findings: list[Finding]
    about_ranges: str = Field(default=INTERVALS, exclude=True)
    """What a page says before the caveat."""
    caveat: str = (
        "These are measurements of one table: they do not say why a difference arises, or whether "
        "the law permits it."
    )
    """What stands under the findings."""
    sections: list[Section]
    tables: dict[str, ResultTable]
    """Everything that can be exported, by name, whether or not a section shows it."""
    personal: dict[str, ResultTable] = Field(default_factory=dict, exclude=True)
    """Tables that name people. Each is given only to someone who asks for it by its name."""

    def has_section(self, section_id: str) -> bool:
        return any(section_id and each.id == section_id and each.blocks for each in self.sections)

    @property
    def exports(self) -> dict[str, ResultTable]:
        return self.tables | self.personal

    def table(self, name: str) -> ResultTable:
        from forsetiml.tables.spelling import require  # it loads pandas, which `--help` must not

        return self.exports[require(name, self.exports, "table", "table")]
