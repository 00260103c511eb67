"""`forsetiml causal`"""

from functools import partial
from typing import Annotated

from typer import Option

from forsetiml.causal.spec import CausalSpec
from forsetiml.cli.options import AsJson, TableFile
from forsetiml.cli.output import print_json, say, show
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
    from forsetiml.analyses.causal.presenter import causal_findings, causal_tables
    from forsetiml.workbench.causal import analyze_dataset

    with open_workbench() as bench:
        dataset_id = source.store(bench, roles)
        result = analyze_dataset(bench, dataset_id, roles, spec, run, partial(follow, bench))
    findings = causal_findings(result, bool(run))
    if as_json:
        print_json(dict(result) | {"findings": findings})
        return
    show(*findings, *(table for table in causal_tables(result, bool(run)).values() if table.rows))
    say(f"Mediators: {', '.join(result.mediators) or 'none'}")
    say(f"Confounders: {', '.join(result.confounders) or 'none'}")
    if result.revealing:
        say(f"To redo the analysis without it, add --omit {result.revealing.column!r}.")
