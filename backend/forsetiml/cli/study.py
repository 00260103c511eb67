"""`forsetiml study` and `forsetiml rerun-study`"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from forsetiml.analyses.experiment.spec import MethodChoice
from forsetiml.analyses.study.spec import StudySpec
from forsetiml.cli.options import AsJson, HistoryName, TableFile
from forsetiml.cli.output import point_to_report, print_json, show, warn
from forsetiml.cli.session import follow, open_workbench, store_file

if TYPE_CHECKING:
    from forsetiml.workbench.bench import Workbench
    from forsetiml.workbench.studies import Study

_MOST_SERIAL_FITS = 6


def study(
    source: TableFile,
    spec: StudySpec,
    methods: MethodChoice,
    name: HistoryName = None,
    save: Annotated[
        Path | None, Option(dir_okay=False, metavar="STUDY.toml", help="Write the study's file.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Compare interventions for independence, separation and sufficiency, with statistics."""
    from forsetiml.analyses.experiment.requests import with_added_arms

    spec = with_added_arms(spec, methods)
    _run(spec, name, lambda bench: source.store(bench, spec.roles), save, as_json)


def rerun_study(
    saved: Annotated[
        Path, Argument(exists=True, dir_okay=False, metavar="STUDY.toml", help="A saved study.")
    ],
    file: Annotated[Path, Argument(exists=True, dir_okay=False, help="The table to run it on.")],
    as_json: AsJson = False,
) -> None:
    """Run a saved study again. On the same table it gives the same numbers."""
    from forsetiml.analyses.study.file import StudyFile
    from forsetiml.storage.files import content_hash
    from forsetiml.tables.reading.parquet import in_format_1

    found = StudyFile.from_toml(saved.read_bytes())

    def store(bench: "Workbench") -> str:
        data = found.data
        dataset = store_file(bench, file, data.reading, found.study.roles)
        known = data.hash in (None, dataset.data_hash)
        if not known and data.hash != content_hash(in_format_1(bench.table(dataset.id))):
            warn(f"This is not the table that the study was saved with ({data.name}).")
        return dataset.id

    _run(found.study, found.name, store, None, as_json)


def _run(
    spec: StudySpec,
    name: str | None,
    store: Callable[["Workbench"], str],
    save: Path | None,
    as_json: bool,
) -> None:
    from forsetiml.analyses.study.planning import refuse_to_ask
    from forsetiml.workbench import reports, studies

    refuse_to_ask(spec)
    with open_workbench(parallel=spec.folds * len(spec.models) > _MOST_SERIAL_FITS) as bench:
        request = studies.StudyRequest(dataset_id=store(bench), name=name, spec=spec)
        started = studies.start_study(bench, request)
        for notice in started.plan.notices:
            warn(notice.message)
        result = _finish(bench, started)
        saved = studies.study_file(bench, result.id)
        report = reports.get_report(bench, result.id)
    if as_json:
        print_json(result)
    else:
        show(report.tables["candidates"], *report.lead, *report.findings)
        point_to_report("Box plots and all metrics", result.id)
    if save:
        save.write_text(saved.to_toml(), encoding="utf-8")
    for each in (*result.plan.refused, *result.left_out):
        warn(f"{each.title} was left out: {each.reason}")
    if result.left_out:
        raise Exit(1)


def _finish(bench: "Workbench", started: "Study") -> "Study":
    """Nobody is there to ask, so whatever fails and can be done without is left out."""
    from forsetiml.workbench.studies import get_study, leave_out

    while (job := follow(bench, started.job)).state == "failed":
        dispensable = [
            step.id
            for step in get_study(bench, started.id).steps
            if step.can_leave_out and step.id != started.spec.baseline
        ]
        if not dispensable:
            break
        leave_out(bench, started.id, dispensable[0])
    job.raise_on_failure()
    return get_study(bench, started.id)
