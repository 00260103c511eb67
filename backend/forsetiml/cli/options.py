"""Options that several commands share, beside those of their specs."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from forsetiml import options
from forsetiml.cli.session import store_file
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.table import ReadOptions

if TYPE_CHECKING:
    from forsetiml.workbench.bench import Workbench

AsJson = Annotated[bool, Option("--json", help="Print one JSON document.")]
HistoryName = Annotated[str | None, Option(help="The name shown in History.")]
RunId = Annotated[str, Argument(help="A run's id, as `history` lists it.")]
Names = list[str] | None


@dataclass(frozen=True)
class TableFile:
    file: Annotated[
        Path, Argument(exists=True, dir_okay=False, help="A table, such as CSV, xlsx or Parquet.")
    ]
    reading: Annotated[ReadOptions, options.Option(panel="Reading the file")]

    def read_options(self) -> ReadOptions:
        return self.reading

    def store(
        self, bench: "Workbench", roles: Roles, needed: Names = None, keep_roles: bool = True
    ) -> str:
        """The data set's id."""
        reading = self.reading.for_analysis(roles, needed).for_roles(roles)
        return store_file(bench, self.file, reading, roles if keep_roles else None).id
