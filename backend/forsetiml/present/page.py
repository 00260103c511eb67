"""What every kind of report consists of, and the page that it becomes."""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import jinja2

from forsetiml.metrics import wording
from forsetiml.metrics.estimate import Estimate
from forsetiml.present import report
from forsetiml.present.charts import label_lines
from forsetiml.present.report import Cell, Column, Finding, ResultTable
from forsetiml.present.report import Origin as Origin
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.problem import RowAccount
from forsetiml.tables.spelling import require


class ShownCell(NamedTuple):
    text: str
    interval: str = ""


def shown(cell: Cell, column: Column) -> ShownCell:
    if cell is None or isinstance(cell, str):
        return ShownCell(cell or "")
    style = wording.STYLES[column.unit or "exact"]
    if not isinstance(cell, Estimate):
        return ShownCell(style(cell))
    return ShownCell(wording.written(cell.value, style), wording.interval(cell, style))


@dataclass(frozen=True)
class Report:
    template: str
    """A file in templates/ that extends base.html."""
    origin: Origin
    findings: list[Finding]
    tables: dict[str, ResultTable]
    """Everything that can be exported, by name."""
    details: dict[str, Any]
    """Whatever else the template shows."""
    rows: RowAccount
    notices: list[Notice]
    settings: dict[str, str]
    versions: dict[str, str]

    def html(self) -> str:
        return _templates().get_template(self.template).render(vars(self), **self.details)

    def as_data(self) -> report.Report:
        return report.Report(
            kind=self.template.removesuffix(".html"),
            origin=self.origin,
            rows=self.rows.used,
            findings=self.findings,
            sections=[report.Section("Tables", list(self.tables.values()))],
            tables=self.tables,
        )

    def table(self, name: str) -> ResultTable:
        return self.tables[require(name, self.tables, "table", "table")]


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("forsetiml.present"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["count"] = wording.count
    environment.filters["lines"] = label_lines
    environment.filters["shown"] = shown
    return environment
