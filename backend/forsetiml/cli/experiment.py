"""`forsetiml experiment`"""

from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from forsetiml.analyses.experiment.spec import ExperimentSpec, MethodChoice
from forsetiml.cli.options import AsJson, HistoryName, TableFile
from forsetiml.cli.output import print_json, print_table, say, show_estimate, warn
from forsetiml.cli.session import follow, open_workbench

if TYPE_CHECKING:
    from forsetiml.workbench.experiments import Experiment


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
    from forsetiml.analyses.experiment.requests import ALL_METHODS, requested_mitigations
    from forsetiml.workbench import experiments

    limit = {} if max_gap is None else {"max_gap": max_gap}
    mitigations = requested_mitigations(
        methods.mitigation, spec.roles.problem, methods.notion, methods.method_parameters | limit
    )
    with open_workbench(parallel=len(mitigations) > 2) as bench:
        request = experiments.ExperimentRequest(
            dataset_id=source.store(bench, spec.roles),
            name=name,
            spec=spec,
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
    if as_json:
        print_json(result)
    else:
        _print_runs(result, methods.notion)
    for task in job.tasks:
        if task.failure:
            warn(f"{task.label} failed: {task.failure.message}")
    if job.state != "done":
        raise Exit(1)


def _print_runs(result: "Experiment", notion: str | None) -> None:
    from forsetiml.metrics.glossary import GLOSSARY
    from forsetiml.present.experiment import QUALITIES

    measures = QUALITIES[result.spec.roles.problem]
    notions = dict.fromkeys([notion or "statistical_parity", "equalized_odds"])
    header = [GLOSSARY[name].title for name in measures]
    header += [f"{GLOSSARY[name].title} gap" for name in notions]
    print_table(
        f"{result.name}, on {result.plan.test_rows:,} test rows",
        ["Run", "Id", *header],
        [
            [run.title, run.id]
            + [show_estimate(run.utility[name], interval=False) for name in measures]
            + [show_estimate(run.gap(name), interval=False) for name in notions]
            for run in result.runs
        ],
    )
    for run in result.runs:
        for flag, reason in run.flag_reasons.items():
            say(f"{run.title} is flagged {flag}. {reason}")
        for caution in run.cautions:
            say(f"{run.title}: {caution}")
    say(f"Intervals and all metrics: forsetiml report {result.id} --output report.html")
