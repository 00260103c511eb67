"""Groups of options that several commands share."""

import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from forsetiml.cli.session import store_file
from forsetiml.errors import InputError

if TYPE_CHECKING:
    from forsetiml.tables.roles import Roles
    from forsetiml.tables.table import ReadOptions
    from forsetiml.workbench.bench import Workbench

AsJson = Annotated[bool, Option("--json", help="Print one JSON document.")]
Seed = Annotated[int, Option(help="Seeds every random choice.")]
HistoryName = Annotated[str | None, Option(help="The name shown in History.")]
HeldOutShare = Annotated[float, Option(help="The share of rows held out for testing.")]
Cutoff = Annotated[float | None, Option(help="The lowest favorable score.")]
RunId = Annotated[str, Argument(help="A run's id, as `history` lists it.")]
Names = list[str] | None


def panel(title: str) -> Callable[..., Any]:
    """Makes the options that `--help` lists under one title."""
    return lambda text, metavar=None: Option(help=text, metavar=metavar, rich_help_panel=title)


_reading, _role = panel("Reading the file"), panel("Roles")


@dataclass(frozen=True)
class TableFile:
    file: Annotated[
        Path, Argument(exists=True, dir_okay=False, help="A CSV, TSV, xlsx or Parquet file.")
    ]
    sheet: Annotated[str | None, _reading("The workbook's sheet.")] = None
    header_row: Annotated[int | None, _reading("The line of the column names, from 1.")] = None
    encoding: Annotated[str | None, _reading("Such as cp1250.")] = None
    delimiter: Annotated[str | None, _reading("The character between cells.")] = None
    decimal: Annotated[Literal[".", ","] | None, _reading("The decimal mark.")] = None

    numeric: Annotated[Names, _reading("A column whose stray words count as missing.", "COL")] = (
        None
    )

    def read_options(self, text_columns: Iterable[str] = ()) -> "ReadOptions":
        from forsetiml.tables.table import ReadOptions

        return ReadOptions(
            sheet=self.sheet,
            header_row=self.header_row,
            encoding=self.encoding,
            delimiter=self.delimiter,
            decimal=self.decimal,
            column_kinds=dict.fromkeys(text_columns, "categorical")
            | dict.fromkeys(self.numeric or (), "numeric"),
        )

    def store(self, bench: "Workbench", roles: "Roles") -> str:
        """The data set's id."""
        # Read as text, a column that is not used as numbers cannot get the file refused.
        options = self.read_options([*roles.categorical, *roles.ignore])
        options = options.model_copy(update={"no_answer": roles.named_non_answers()})
        return store_file(bench, self.file, options, roles).id


@dataclass(frozen=True)
class RoleOptions:
    sensitive: Annotated[list[str], _role("Forms the groups; several are crossed.", "COL")]
    target: Annotated[str | None, _role("The recorded outcome.", "COL")] = None
    favorable: Annotated[Names, _role("A favorable value of the target.", "VALUE")] = None
    problem: Annotated[Literal["classification", "regression"], _role("The target's kind.")] = (
        "classification"
    )
    cut: Annotated[Names, _role("Bands of a numeric sensitive column.", "COL=25,60")] = None
    unprivileged: Annotated[str | None, _role("This group against the rest.", "VALUE")] = None
    reference: Annotated[Names, _role("The group to compare with.", "[COL=]VALUE")] = None
    unknown: Annotated[Names, _role("A value that means an unknown group.", "VALUE")] = None
    person: Annotated[str | None, _role("Rows with one value are one person.", "COL")] = None
    no_person: Annotated[
        bool, Option("--no-person", help="Every row is a person.", rich_help_panel="Roles")
    ] = False
    weight: Annotated[str | None, _role("A sampling weight.", "COL")] = None
    count: Annotated[str | None, _role("How many people a row stands for.", "COL")] = None
    where: Annotated[Names, _role("Only these rows.", "COL=VALUE")] = None
    no_answer: Annotated[Names, _role("This value is missing.", "COL=VALUE")] = None
    answer: Annotated[Names, _role("This value is real.", "COL=VALUE")] = None
    changeable: Annotated[Names, _role("A column that others can change.", "COL")] = None
    categorical: Annotated[Names, _role("A column whose numbers are codes.", "COL")] = None
    ignore: Annotated[Names, _role("A column to leave out.", "COL")] = None
    keep: Annotated[Names, _role("Use this column although it looks like an id.", "COL")] = None
    static: Annotated[Names, _role("A column that no other can change.", "COL")] = None
    legitimate: Annotated[Names, _role("A column that may justify a difference.", "COL")] = None
    use_sensitive: Annotated[
        bool,
        Option(
            "--use-sensitive",
            help="Let models read the sensitive columns.",
            rich_help_panel="Roles",
        ),
    ] = False
    missing: Annotated[Literal["keep", "drop"], _role("Rows with missing values.")] = "keep"

    def roles(self, **more: Any) -> "Roles":
        from forsetiml.tables.roles import Roles

        given = {name: value for name, value in vars(self).items() if value is not None}
        cuts = key_values(given.pop("cut", None), "--cut")
        try:
            points = {name: [float(at) for at in text.split(",")] for name, text in cuts.items()}
        except ValueError:
            raise InputError("--cut takes a column and numbers, such as age=25,60.") from None
        for role in ("where", "no_answer", "answer"):
            given[role] = values_by_column(given.get(role), f"--{role.replace('_', '-')}")
        return Roles(**given, cuts=points, **more)


def option_hint(field: str | None) -> str:
    """The option that settles an error about how a file is read."""
    if field and field.startswith("column_kinds."):
        return " Name the column with --numeric, --categorical or --ignore."
    if field and field.startswith("no_answer."):
        column = field.partition(".")[2]
        answer, no_answer = (shlex.quote(f"{column}=VALUE"),) * 2
        return f" The options are --answer {answer} and --no-answer {no_answer}."
    if field in (
        "sheet",
        "header_row",
        "encoding",
        "delimiter",
        "decimal",
        "count",
        "person",
        "weight",
        "cutoff",
    ):
        return f" The option is --{field.replace('_', '-')}."
    return ""


def key_values(pairs: Names, option: str) -> dict[str, str]:
    for pair in pairs or ():
        if "=" not in pair:
            raise InputError(f"{option} takes NAME=VALUE, not {pair!r}.")
    return {name: value for name, _, value in (pair.rpartition("=") for pair in pairs or ())}


def values_by_column(pairs: Names, option: str) -> dict[str, list[str]]:
    """The first = ends the column's name, since a value such as >=50K has one too."""
    found: dict[str, list[str]] = {}
    for pair in pairs or ():
        column, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"{option} takes COL=VALUE, not {pair!r}.")
        found.setdefault(column, []).append(value)
    return found
