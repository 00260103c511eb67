"""`forsetiml report`"""

from pathlib import Path
from typing import Annotated, get_args

from typer import Argument, Option

from forsetiml.cli.options import AsJson
from forsetiml.cli.output import print_json, say
from forsetiml.cli.session import open_workbench
from forsetiml.errors import InputError


def report(
    analysis_id: Annotated[
        str,
        Argument(metavar="ID", help="The id of an analysis or of a run, as `history` lists it."),
    ],
    output: Annotated[Path, Option(dir_okay=False, help="The file to write.")],
    table: Annotated[
        str | None, Option(metavar="NAME", help="Write this table, to a .xlsx, .csv or .json file.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write a stored analysis as one HTML page or a Word file, or one of its tables."""
    from forsetiml.present.export import ExportFormat, export_table
    from forsetiml.present.html import to_html
    from forsetiml.workbench.reports import get_report

    ending = output.suffix.lower()
    kind = {f".{name}": name for name in get_args(ExportFormat)}.get(ending)
    if kind is None and ending not in ("", ".html", ".htm", ".docx"):
        raise InputError(
            f"No {ending} file can be written. Let --output end in .html or .docx, or with "
            "--table in .xlsx, .csv or .json. A browser can print the HTML page as a PDF."
        )
    with open_workbench() as bench:
        found = get_report(bench, analysis_id)
    if (table is None) != (kind is None):
        raise InputError(
            "--table and an --output that ends in .xlsx, .csv or .json go together. "
            f"The tables are: {', '.join(found.exports)}."
        )
    if table is not None and kind is not None:
        output.write_bytes(export_table(found.table(table), kind))
    elif ending == ".docx":
        from forsetiml.present.word import to_word

        output.write_bytes(to_word(found))
    else:
        output.write_text(to_html(found), encoding="utf-8")
    if as_json:
        print_json({"id": analysis_id, "output": output})
    else:
        say(f"Wrote {output}.")
