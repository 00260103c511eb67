"""`forsetiml pay`"""

from forsetiml.analyses.pay.spec import PaySpec
from forsetiml.cli.options import AsJson, HistoryName, TableFile
from forsetiml.cli.output import point_to_report, print_json, say, show, warn
from forsetiml.cli.session import follow, open_workbench


def pay(
    source: TableFile, spec: PaySpec, name: HistoryName = None, as_json: AsJson = False
) -> None:
    """Measure a payroll's pay gaps, what remains among people alike, and the cost to close it."""
    from forsetiml.workbench.pay import PayRequest, get_pay, start_pay
    from forsetiml.workbench.reports import get_report

    with open_workbench() as bench:
        dataset_id = source.store(bench, spec.roles, spec.needed_columns())
        job = start_pay(bench, PayRequest(dataset_id=dataset_id, name=name, spec=spec))
        follow(bench, job).raise_on_failure()
        result, report = get_pay(bench, job.analysis_id).result, get_report(bench, job.analysis_id)
    assert result is not None
    for notice in result.notices:
        warn(notice.message)
    if as_json:
        print_json(result)
        return
    say(f"Rows used: {result.rows.used:,} of {result.rows.read:,}.")
    show(*report.findings, *(block for section in report.sections[:-1] for block in section.blocks))
    say(report.caveat)
    if report.personal:
        say(f"The list of people: forsetiml report {result.id} --table raises --output raises.xlsx")
    point_to_report("Charts", result.id)
