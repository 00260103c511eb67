"""`forsetiml study` and `forsetiml rerun-study`"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from forsetiml.cli.options import (
    AsJson,
    Cutoff,
    HeldOutShare,
    HistoryName,
    Names,
    RoleOptions,
    Seed,
    TableFile,
    key_values,
)
from forsetiml.cli.output import print_json, print_table, say, show_estimate, warn
from forsetiml.cli.session import follow, open_workbench, store_file
from forsetiml.errors import InputError

if TYPE_CHECKING:
    from forsetiml.experiments.study.results import StudyArm
    from forsetiml.experiments.study.spec import StudySpec
    from forsetiml.workbench.bench import Workbench
    from forsetiml.workbench.studies import Study

_MOST_SERIAL_FITS = 6


def study(
    source: TableFile,
    role_options: RoleOptions,
    model: Annotated[
        Names, Option(metavar="ID", help="A candidate learner; all six unless given.")
    ] = None,
    param: Annotated[
        Names, Option(metavar="MODEL.K=V", help="A parameter of one candidate.")
    ] = None,
    baseline: Annotated[
        str, Option(metavar="ID", help="The candidate to build on, or best.")
    ] = "best",
    folds: Annotated[int, Option(help="The number of cross-validation folds.")] = 10,
    mitigation: Annotated[
        Names, Option(metavar="ID", help="One more arm: a method, or a chain such as a+b.")
    ] = None,
    method_param: Annotated[
        Names, Option(metavar="K=V", help="A parameter, for the added arms that have it.")
    ] = None,
    notion: Annotated[
        str | None, Option(metavar="ID", help="What the added arms aim at, where they can.")
    ] = None,
    scenario: Annotated[str, Option(help="What is decided about whom, for the report.")] = "",
    stakeholder: Annotated[Names, Option(help="Someone whom the decisions concern.")] = None,
    drop_duplicates: Annotated[
        bool, Option("--drop-duplicates", help="Keep one of rows that are equal in every column.")
    ] = False,
    test_share: HeldOutShare = 0.2,
    cutoff: Cutoff = None,
    name: HistoryName = None,
    save: Annotated[
        Path | None, Option(dir_okay=False, metavar="STUDY.toml", help="Write the study's file.")
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Compare interventions for independence, separation and sufficiency, with statistics."""
    from forsetiml.experiments.requests import requested_mitigations
    from forsetiml.experiments.study.spec import CLASSIFIERS, StudySpec

    spec = StudySpec(
        scenario=scenario,
        stakeholders=stakeholder or [],
        roles=role_options.roles(),
        drop_duplicates=drop_duplicates,
        test_share=test_share,
        folds=folds,
        models=model or CLASSIFIERS,
        parameters=_by_learner(param),
        baseline=baseline,
        added_arms=requested_mitigations(
            mitigation or [], "classification", notion, key_values(method_param, "--method-param")
        ),
        cutoff=cutoff,
        seed=seed,
    )
    _run(spec, name, lambda bench: source.store(bench, spec.roles), save, as_json)


def rerun_study(
    saved: Annotated[
        Path, Argument(exists=True, dir_okay=False, metavar="STUDY.toml", help="A saved study.")
    ],
    file: Annotated[Path, Argument(exists=True, dir_okay=False, help="The table to run it on.")],
    as_json: AsJson = False,
) -> None:
    """Run a saved study again. On the same table it gives the same numbers."""
    from forsetiml.experiments.study.file import StudyFile

    found = StudyFile.from_toml(saved.read_bytes())

    def store(bench: "Workbench") -> str:
        data = found.data
        dataset = store_file(bench, file, data.reading, found.study.roles)
        if data.hash not in (None, dataset.data_hash):
            warn(f"This is not the table that the study was saved with ({data.name}).")
        return dataset.id

    _run(found.study, found.name, store, None, as_json)


def _by_learner(pairs: Names) -> dict[str, dict[str, str]]:
    parameters: dict[str, dict[str, str]] = {}
    for key, value in key_values(pairs, "--param").items():
        learner, dot, name = key.partition(".")
        if not dot:
            raise InputError(f"--param names its learner, as in xgboost.{key}={value}.")
        parameters.setdefault(learner, {})[name] = value
    return parameters


def _run(
    spec: "StudySpec",
    name: str | None,
    store: Callable[["Workbench"], str],
    save: Path | None,
    as_json: bool,
) -> None:
    from forsetiml.experiments.study.planning import refuse_to_ask
    from forsetiml.workbench import studies

    refuse_to_ask(spec)
    with open_workbench(parallel=spec.folds * len(spec.models) > _MOST_SERIAL_FITS) as bench:
        request = studies.StudyRequest(dataset_id=store(bench), name=name, spec=spec)
        started = studies.start_study(bench, request)
        for notice in started.plan.notices:
            warn(notice.message)
        result = _finish(bench, started)
        saved = studies.study_file(bench, result.id)
    if as_json:
        print_json(result)
    else:
        _print_study(result)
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


def _print_study(result: "Study") -> None:
    from forsetiml.reports.study_tables import HEADLINES, MARKS, measure

    def marked(arm: "StudyArm", name: str) -> str:
        mark = arm.changes[name].mark if arm.changes else ""
        return f"{show_estimate(measure(arm, name))} {mark}"

    print_table(
        f"Learners, in {result.spec.folds}-fold cross-validation",
        ["Learner", "Balanced accuracy", "Macro F1"],
        [
            [
                each.title,
                *(show_estimate(each.utility[n]) for n in ("balanced_accuracy", "f1_macro")),
            ]
            for each in result.candidates
        ],
    )
    print_table(
        f"{result.name}, on {result.plan.test_rows:,} test rows",
        ["Arm", *HEADLINES.values()],
        [[arm.title, *(marked(arm, name) for name in HEADLINES)] for arm in result.arms],
    )
    say(MARKS)
    for finding in result.findings:
        say(f"\n{finding.title}: {finding.text}")
    say(f"\nBox plots and all metrics: forsetiml report {result.id} --output report.html")
