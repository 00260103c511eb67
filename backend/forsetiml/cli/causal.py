"""`forsetiml causal`"""

from functools import partial
from typing import Annotated

from typer import Option

from forsetiml.causal.spec import CausalSpec
from forsetiml.cli.options import AsJson, TableFile
from forsetiml.cli.output import point_to_report, print_json, say, show
from forsetiml.cli.session import follow, open_workbench
from forsetiml.tables.roles.spec import OutcomeRoles


def causal(
    source: TableFile,
    roles: OutcomeRoles,
    spec: CausalSpec,
    run: Annotated[
        str | None, Option(metavar="ID", help="Explain this run's decisions instead.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find the paths from the sensitive column to the outcome, and how much goes through each."""
    from forsetiml.workbench.causal import analyze_dataset
    from forsetiml.workbench.reports import get_report

    with open_workbench() as bench:
        dataset_id = source.store(bench, roles)
        result = analyze_dataset(bench, dataset_id, roles, spec, run, partial(follow, bench))
        assert result.id is not None
        report = get_report(bench, result.id)
    if as_json:
        print_json(result)
        return
    show(*report.findings)
    show(*(each for part in report.sections[:2] for each in part.blocks if each.kind != "figure"))
    if result.revealing:
        say(f"To redo the analysis without it, add --omit {result.revealing.column!r}.")
    point_to_report("The chart", result.id)
