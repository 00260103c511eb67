"""`forsetiml recourse`"""

from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from forsetiml.cli.options import (
    AsJson,
    Names,
    RunId,
    TableFile,
)
from forsetiml.cli.output import print_json, say, show, warn
from forsetiml.cli.session import follow, open_workbench
from forsetiml.cli.spec_options import key_values
from forsetiml.errors import InputError
from forsetiml.present.report import Cell, Column, ResultTable
from forsetiml.tables.limits import read_within_limit

if TYPE_CHECKING:
    from forsetiml.analyses.individuals import FileRecourse


def recourse(
    run_id: RunId,
    source: TableFile,
    mutable: Annotated[list[str], Option(help="A column that may change.", metavar="COL")],
    only_up: Annotated[
        Names, Option(help="A mutable number that only rises.", metavar="COL")
    ] = None,
    only_down: Annotated[Names, Option(help="One that only falls.", metavar="COL")] = None,
    bounds: Annotated[
        Names, Option(help="Limits on a new number; one may be blank.", metavar="COL=LOW,HIGH")
    ] = None,
    allow: Annotated[
        Names, Option(help="A category that may be taken up; by default all.", metavar="COL=VALUE")
    ] = None,
    at_least: Annotated[float | None, Option(help="Regression: the least wanted value.")] = None,
    at_most: Annotated[float | None, Option(help="Regression: the most wanted value.")] = None,
    seconds: Annotated[float, Option(help="The time budget of each row.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Find small changes that would get a file's rejected rows the favorable decision."""
    from forsetiml.individual.recourse.spec import RecourseSpec, mutable_columns
    from forsetiml.workbench.individuals import file_recourse

    columns = mutable_columns(
        mutable, only_up or [], only_down or [], _bounds(bounds), _allowed(allow)
    )
    spec = RecourseSpec(mutable=columns, at_least=at_least, at_most=at_most, seconds=seconds)
    with open_workbench() as bench:
        data, options = read_within_limit(source.file), source.read_options()
        found = file_recourse(bench, run_id, data, options, spec, partial(follow, bench))
    for note in [*found.notes, *([found.refit.message] if found.refit else [])]:
        warn(note)
    if hurried := sum(row.cut_short for row in found.rows):
        warn(f"The time budget cut {hurried:,} searches short. Raise --seconds to finish them.")
    if as_json:
        print_json(found)
    else:
        _print(found)


def _bounds(pairs: Names) -> dict[str, tuple[float | None, float | None]]:
    bounds = {}
    for name, text in key_values(pairs, "--bounds").items():
        try:
            low, high = (float(end) if end.strip() else None for end in text.split(","))
        except ValueError:
            raise InputError("--bounds takes a column and two ends, such as hours=20,50.") from None
        bounds[name] = low, high
    return bounds


def _allowed(pairs: Names) -> dict[str, list[str]]:
    allowed: dict[str, list[str]] = {}
    for pair in pairs or []:
        # A category such as <=50K holds an equals sign more often than a column's name does.
        name, _, category = pair.partition("=")
        allowed.setdefault(name, []).append(category)
    return allowed


def _print(found: "FileRecourse") -> None:
    lines: list[list[Cell]] = []
    for row in found.rows:
        for option in row.options:
            changes = "; ".join(f"{name} → {value}" for name, value in option.changes.items())
            lines.append([str(row.row), changes, option.effort, option.score])
        if not row.options:
            lines.append([str(row.row), "None found" + " in time" * row.cut_short, "", ""])
    if lines:
        columns = [
            Column("Row"),
            Column("Changes"),
            Column("Effort", "number"),
            Column("Score", "number"),
        ]
        show(ResultTable("Recourse (rows count from 0)", columns, lines))
    helped = sum(bool(row.options) for row in found.rows)
    say(
        f"{len(found.rows):,} of {found.read:,} rows lack the wanted result. "
        f"An option was found for {helped:,} of them."
    )
