"""`forsetiml audit`"""

from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.cli.options import AsJson, HistoryName, Names, TableFile
from forsetiml.cli.output import print_json, print_table, say, warn
from forsetiml.cli.session import follow, open_workbench

if TYPE_CHECKING:
    from forsetiml.analyses.audit.result import Audit

_LEFT_TO_THE_REPORT = ("cutoffs", "predictive_values", "confusion", "adverse_impact")
"""Tables that would crowd the terminal."""


def audit(
    source: TableFile,
    spec: AuditSpec,
    fail_on: Annotated[
        Names,
        Option(
            metavar="NOTION",
            help="Exit with 1 unless it is within tolerance.",
            rich_help_panel="Verdicts",
        ),
    ] = None,
    name: HistoryName = None,
    as_json: AsJson = False,
) -> None:
    """Compare groups on recorded outcomes, or on decisions or scores that already exist."""
    from forsetiml.analyses.audit.gate import known_notions, tripped
    from forsetiml.workbench import audits

    gates = known_notions(fail_on or [], spec)
    with open_workbench() as bench:
        dataset_id = source.store(bench, spec.roles)
        job = audits.start_audit(
            bench, audits.AuditRequest(dataset_id=dataset_id, name=name, spec=spec)
        )
        follow(bench, job).raise_on_failure()
        result = audits.get_audit(bench, job.analysis_id).result
    assert result is not None
    for notice in result.notices:
        warn(notice.message)
    if as_json:
        print_json(result)
        if result.cutoff and result.cutoff.origin != "set":
            warn(result.cutoff.statement)
    else:
        _print_audit(result)
    if reasons := tripped(result, gates):
        for reason in reasons:
            warn(f"Failed on {reason}")
        raise Exit(1)


def _print_audit(result: "Audit") -> None:
    from forsetiml.present.assessment_tables import VERDICTS, absences
    from forsetiml.present.audit_tables import audit_tables

    say(f"{result.captions['subject']} Rows used: {result.rows.used:,} of {result.rows.read:,}.\n")
    findings = [[VERDICTS.get(each.level, "Note"), each.text] for each in result.findings]
    print_table("Findings", ["Verdict", "Finding"], findings)
    for name, table in audit_tables(result).items():
        if name in _LEFT_TO_THE_REPORT:
            continue
        # Beside a single column of numbers there is room for the interval on the same line.
        gap = " " if len(table.columns) == 2 else "\n"
        rows = [
            [f"{cell.text}{gap}({cell.interval})" if cell.interval else cell.text for cell in row]
            for row in table.shown()
        ]
        print_table(table.title, [column.title for column in table.columns], rows)
        for note in table.footnotes():
            say(f"{note}\n")
    for choice in result.adverse_impact.choices if result.adverse_impact else []:
        say(choice)
    for reason, titles in absences(result).items():
        shown = ", ".join(titles[:3]) + (f" and {len(titles) - 3} more" if len(titles) > 3 else "")
        say(f"Not measured: {shown}. {reason}")
    say(f"\nRanges are 95% intervals. Charts: forsetiml report {result.id} --output report.html")
