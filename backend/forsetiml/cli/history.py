"""`forsetiml history` and `forsetiml compare`"""

from typing import Annotated

from typer import Argument, Option

from forsetiml.analyses.registry import listed_kinds
from forsetiml.cli.options import AsJson, Names
from forsetiml.cli.output import print_json, say, show
from forsetiml.cli.session import open_workbench
from forsetiml.present.report import Cell, Column, ResultTable

_LISTED = 20


def history(
    search: Annotated[str, Option(metavar="TEXT", help="Part of a name or a data set's.")] = "",
    kind: Annotated[str | None, Option(help=f"One of: {', '.join(listed_kinds())}.")] = None,
    limit: Annotated[
        int | None, Option(min=1, help="How many to list: 20 by default, and all with --json.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List what is stored, newest first."""
    from forsetiml.workbench.history import LARGEST_PAGE, HistoryQuery, list_history

    most = min(limit or (LARGEST_PAGE if as_json else _LISTED), LARGEST_PAGE)
    with open_workbench() as bench:
        found = list_history(bench, HistoryQuery(search=search, kind=kind, limit=most))
    entries = found.entries
    if as_json:
        by_kind = {
            plural: [entry for entry in entries if entry.kind == kind]
            for kind, plural in listed_kinds().items()
        }
        print_json(by_kind)
    elif not entries and (search or kind):
        say("Nothing matches.")
    elif not entries:
        say("Nothing is stored yet. Start with `forsetiml audit` or `forsetiml experiment`.")
    else:
        rows: list[list[Cell]] = []
        for entry in entries:
            when = f"{entry.created_at.astimezone():%Y-%m-%d %H:%M}"
            rows.append([entry.id, entry.kind, entry.name, entry.dataset_name, when, entry.state])
            optimal = entry.trade_off.pareto_optimal if entry.trade_off else []
            for run in entry.runs:
                marks = [*run.flags, *["Pareto-optimal"] * (run.id in optimal)]
                rows.append([run.id, "  run", run.title, "", "", ", ".join(marks)])
        named = map(Column, ("Kind", "Name", "Data set", "Started", "State"))
        show(ResultTable("History", [Column("Id", is_code=True), *named], rows))
        if found.total > len(entries):
            say(f"These are the newest {len(entries):,} of {found.total:,}. See more with --limit.")


def compare(
    first: Annotated[str, Argument(metavar="RUN_ID")],
    second: Annotated[str, Argument(metavar="OTHER_RUN_ID")],
    notion: Annotated[Names, Option(metavar="ID", help="A notion whose gaps to compare.")] = None,
    as_json: AsJson = False,
) -> None:
    """Say whether two runs on the same test rows differ beyond noise."""
    from forsetiml.analyses.experiment.presenter import differences_table
    from forsetiml.workbench.comparisons import RunPair, compare_runs

    with open_workbench() as bench:
        result = compare_runs(bench, RunPair(first=first, second=second, notions=notion or []))
    if as_json:
        print_json(result)
    else:
        show(differences_table(result))
