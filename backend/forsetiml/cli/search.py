"""`forsetiml search` and `forsetiml keep`"""

from typing import Annotated

from typer import Argument

from forsetiml.analyses.search.spec import SearchSpec
from forsetiml.cli.options import AsJson, HistoryName, TableFile
from forsetiml.cli.output import point_to_report, print_json, say, show, warn
from forsetiml.cli.session import follow, open_workbench

_PARALLEL_FROM_BYTES = 1_000_000
"""On a smaller file, starting workers takes longer than they save."""


def search(
    source: TableFile,
    spec: SearchSpec,
    name: HistoryName = None,
    as_json: AsJson = False,
) -> None:
    """Find the most accurate model whose gap stays within a limit."""
    from forsetiml.workbench import reports, searches

    with open_workbench(parallel=source.file.stat().st_size > _PARALLEL_FROM_BYTES) as bench:
        request = searches.SearchRequest(
            dataset_id=source.store(bench, spec.roles), name=name, spec=spec
        )
        job = searches.start_search(bench, request)
        for notice in searches.get_search(bench, job.analysis_id).plan.notices:
            warn(notice.message)
        follow(bench, job).raise_on_failure()
        result = searches.get_search(bench, job.analysis_id)
        report = reports.get_report(bench, result.id)
    if as_json:
        print_json(result)
        if result.chosen is None:
            warn(result.findings[0].text)
        return
    show(report.tables["frontier"], *report.findings)
    if result.chosen:
        say(f"Decide new rows: forsetiml predict {result.chosen.id} FILE --output decided.csv")
    say(f"Store another candidate as a run: forsetiml keep {result.id} NUMBER")
    point_to_report("Every candidate", result.id)


def keep(
    search_id: Annotated[str, Argument(metavar="SEARCH_ID")],
    number: Annotated[int, Argument(metavar="NUMBER", help="The candidate's number.")],
    as_json: AsJson = False,
) -> None:
    """Fit a search's candidate on all training rows, and store it as a run."""
    from forsetiml.workbench import searches

    with open_workbench() as bench:
        follow(bench, searches.keep_candidate(bench, search_id, number)).raise_on_failure()
        run = searches.get_search(bench, search_id).runs[number]
    if as_json:
        print_json(run)
    else:
        say(f"{run.title} is stored as the run {run.id}.")
