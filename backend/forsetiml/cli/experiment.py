"""`forsetiml experiment`"""

from typing import Annotated

from typer import Exit, Option

from forsetiml.analyses.experiment.spec import ExperimentSpec, MethodChoice
from forsetiml.cli.options import AsJson, HistoryName, TableFile
from forsetiml.cli.output import point_to_report, print_json, say, show, warn
from forsetiml.cli.session import follow, open_workbench


def experiment(
    source: TableFile,
    spec: ExperimentSpec,
    methods: MethodChoice,
    max_gap: Annotated[
        float | None, Option(help="The largest gap to accept, for the methods with a limit.")
    ] = None,
    name: HistoryName = None,
    as_json: AsJson = False,
) -> None:
    """Train a baseline and mitigated models, and compare them on held-out rows."""
    from forsetiml.analyses.experiment.requests import ALL_METHODS, judged_by, requested_mitigations
    from forsetiml.workbench import experiments, reports

    limit = {} if max_gap is None else {"max_gap": max_gap}
    mitigations = requested_mitigations(
        methods.mitigation, spec.roles.problem, methods.notion, methods.method_parameters | limit
    )
    with open_workbench(parallel=len(mitigations) > 2) as bench:
        request = experiments.ExperimentRequest(
            dataset_id=source.store(bench, spec.roles),
            name=name,
            spec=judged_by(spec, methods.notion),
            mitigations=mitigations,
            skip_refused=ALL_METHODS in methods.mitigation,
        )
        started = experiments.start_experiment(bench, request)
        for notice in experiments.get_experiment(bench, started.id).plan.notices:
            warn(notice.message)
        for refusal in started.refused:
            warn(f"Skipped {refusal.title}: {refusal.reason}")
        job = follow(bench, started.job)
        result = experiments.get_experiment(bench, started.id)
        if not result.runs:
            job.raise_on_failure()
        report = reports.get_report(bench, result.id)
    if as_json:
        print_json(result)
    else:
        folds = result.runs[0].across_folds
        rows = f"all {folds.rows:,} rows" if folds else f"{result.plan.test_rows:,} test rows"
        say(f"{result.name}, on {rows}\n")
        tables = [report.tables[name] for name in ("runs", "incumbent") if name in report.tables]
        show(*report.lead, *tables, *report.findings)
        point_to_report("Charts and all metrics", result.id)
    for task in job.tasks:
        if task.failure:
            warn(f"{task.label} failed: {task.failure.message}")
    if job.state != "done":
        raise Exit(1)
