"""Training baselines."""

from flask import Response

from forsetiml.analyses.experiment.planning import ExperimentPlan
from forsetiml.api.common import ById, answer, bench, blueprint
from forsetiml.workbench import experiments
from forsetiml.workbench.experiments import Experiment, ExperimentRequest, StartedExperiment

api = blueprint("experiments", "experiments")


@api.post("/experiments/plan", responses={200: ExperimentPlan})
def preview_experiment(body: ExperimentRequest) -> Response:
    """Check an experiment's settings and see its rows, features and notices. Stores nothing."""
    return answer(experiments.preview_experiment(bench(), body))


@api.post("/experiments", responses={202: StartedExperiment})
def start_experiment(body: ExperimentRequest) -> Response:
    """Train a baseline, and then any mitigations, as a job."""
    return answer(experiments.start_experiment(bench(), body), 202)


@api.get("/experiments/<id>", responses={200: Experiment})
def get_experiment(path: ById) -> Response:
    """An experiment with its finished runs and its jobs."""
    return answer(experiments.get_experiment(bench(), path.id))


@api.post("/experiments/<id>/rerun", responses={202: StartedExperiment})
def rerun_experiment(path: ById) -> Response:
    """Start a new experiment with the same settings and mitigations."""
    return answer(experiments.rerun_experiment(bench(), path.id), 202)
