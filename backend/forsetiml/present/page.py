"""What every kind of report consists of, and the page that it becomes."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

import jinja2

from forsetiml.analyses.audit.result import Finding
from forsetiml.metrics import wording
from forsetiml.present.charts import label_lines
from forsetiml.present.table import ResultTable
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.problem import RowAccount
from forsetiml.tables.spelling import require


@dataclass(frozen=True)
class Origin:
    """Which analysis of which data a report is about."""

    title: str
    data_name: str
    data_hash: str
    created: datetime
    id: str | None = None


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
    return environment
