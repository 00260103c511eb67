"""`forsetiml history`"""

import json

from forsetiml.cli.options import AsJson
from forsetiml.cli.output import print_table, say
from forsetiml.cli.session import open_workbench


def history(as_json: AsJson = False) -> None:
    """List what is stored, newest first."""
    from forsetiml.workbench.history import LARGEST_PAGE, LISTED_KINDS, HistoryQuery, list_history

    with open_workbench() as bench:
        entries = list_history(bench, HistoryQuery(limit=LARGEST_PAGE)).entries
    if as_json:
        by_kind = {
            plural: [entry.model_dump(mode="json") for entry in entries if entry.kind == kind]
            for kind, plural in LISTED_KINDS.items()
        }
        print(json.dumps(by_kind, indent=2))
    elif not entries:
        say("Nothing is stored yet. Start with `forsetiml audit` or `forsetiml experiment`.")
    else:
        rows = []
        for entry in entries:
            when = f"{entry.created_at.astimezone():%Y-%m-%d %H:%M}"
            rows.append([entry.id, entry.kind, entry.name, entry.dataset_name, when, entry.state])
            rows += [
                [run.id, "  run", run.title, "", "", ", ".join(run.flags)] for run in entry.runs
            ]
        print_table("History", ["Id", "Kind", "Name", "Data set", "Started", "State"], rows)
