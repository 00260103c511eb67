"""A ForsetiML study as an Airflow 3 DAG, with one task for each learner and each intervention.

The tasks run in ForsetiML's own environment, whose interpreter FORSETIML_PYTHON names. Airflow
sends each function's source there, which is why each imports what it needs.
"""

import os

from airflow.sdk import Param, dag, task

in_forsetiml = {"python": os.environ["FORSETIML_PYTHON"], "expect_airflow": False}


@task
def read_paths(params: dict[str, str] | None = None) -> list[str]:
    assert params
    return [params["study"], params["data"], params["folder"]]


@task.external_python(**in_forsetiml)
def plan(paths: list[str]) -> list[str]:
    import forsetiml

    return forsetiml.study_steps(*paths).learners


@task.external_python(**in_forsetiml)
def fit(paths: list[str], learner: str) -> None:
    import forsetiml

    forsetiml.study_steps(*paths).fit(learner)


@task.external_python(**in_forsetiml)
def select(paths: list[str]) -> list[str]:
    import forsetiml

    steps = forsetiml.study_steps(*paths)
    steps.select()
    return steps.arms


@task.external_python(**in_forsetiml)
def apply(paths: list[str], arm: str) -> None:
    import forsetiml

    forsetiml.study_steps(*paths).apply(arm)


@task.external_python(**in_forsetiml)
def summarize(paths: list[str]) -> None:
    from pathlib import Path

    import forsetiml

    study, folder = forsetiml.study_steps(*paths).summarize(), Path(paths[-1])
    (folder / "report.html").write_text(study.to_html(), encoding="utf-8")
    (folder / "result.json").write_text(study.result.model_dump_json(), encoding="utf-8")


@dag(
    schedule=None,
    params={
        "study": Param(type="string", description="A TOML file from `forsetiml study --save`"),
        "data": Param(type="string", description="The table, such as CSV or Parquet"),
        "folder": Param(type="string", description="For the outputs; every worker must see it"),
    },
)
def forsetiml_study() -> None:
    paths = read_paths()
    arms = select(paths)
    fit.partial(paths=paths).expand(learner=plan(paths)) >> arms
    apply.partial(paths=paths).expand(arm=arms) >> summarize(paths)


forsetiml_study()
