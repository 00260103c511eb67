"""`forsetiml audit`"""

from typing import Annotated

from typer import Exit, Option

from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.cli.options import AsJson, HistoryName, Names, TableFile
from forsetiml.cli.output import point_to_report, print_json, say, show, warn
from forsetiml.cli.session import follow, open_workbench

_LEFT_TO_THE_REPORT = ("predictive_values", "confusion")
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
    from forsetiml.analyses.audit.presenter import not_measured, present_parts
    from forsetiml.present.report import Paragraph
    from forsetiml.workbench import audits

    gates = known_notions(fail_on or [], spec)
    with open_workbench() as bench:
        dataset_id = source.store(bench, spec.roles, spec.needed_columns())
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
        say(f"Rows used: {result.rows.used:,} of {result.rows.read:,}.")
        show(Paragraph(result.captions["subject"]), *result.findings)
        sections, tables = present_parts(result)
        crowding = [tables.get(name) for name in _LEFT_TO_THE_REPORT]
        for section in (*sections, not_measured(result)):
            if any(block.kind == "paragraph" for block in section.blocks):  # tables have titles
                show(Paragraph(section.title))
            show(*(block for block in section.blocks if block not in crowding))
        point_to_report("Charts", result.id)
    if reasons := tripped(result, gates):
        for reason in reasons:
            warn(f"Failed on {reason}")
        raise Exit(1)
