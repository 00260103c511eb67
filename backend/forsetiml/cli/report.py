"""`forsetiml report`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from forsetiml.cli.options import AsJson
from forsetiml.cli.output import print_json, say
from forsetiml.cli.session import open_workbench
from forsetiml.errors import InputError


def report(
    analysis_id: Annotated[str, Argument(metavar="ID", help="An id, as `history` lists it.")],
    output: Annotated[Path, Option(dir_okay=False, help="The file to write.")],
    table: Annotated[
        str | None, Option(metavar="NAME", help="Write this table, to a .csv or .json file.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write one self-contained HTML page about a stored analysis, or one of its tables."""
    from forsetiml.reports.export import export_table
    from forsetiml.workbench.reports import get_report

    with open_workbench() as bench:
        found = get_report(bench, analysis_id)
    suffix = output.suffix.lower()
    if (table is not None) != (suffix in (".csv", ".json")):
        raise InputError(
            "--table and an --output that ends in .csv or .json go together. "
            f"The tables are: {', '.join(found.tables)}."
        )
    if table is None:
        output.write_text(found.html(), encoding="utf-8")
    else:
        output.write_bytes(export_table(found.table(table), "csv" if suffix == ".csv" else "json"))
    if as_json:
        print_json({"id": analysis_id, "output": output})
    else:
        say(f"Wrote {output}.")
