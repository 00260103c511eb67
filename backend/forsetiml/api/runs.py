"""Stored runs, and deciding new rows with them."""

import codecs

from flask import Response

from forsetiml.analyses.prediction import DecidedRows
from forsetiml.api.common import ById, Upload, answer, bench, blueprint, download, file_response
from forsetiml.jobs.status import Job
from forsetiml.present.report import Report
from forsetiml.workbench import predictions, runs
from forsetiml.workbench.predictions import PredictionUploads
from forsetiml.workbench.runs import StoredRun

api = blueprint("runs", "experiments")

_PICKLE = "application/octet-stream"


@api.get("/runs/<id>", responses={200: StoredRun})
def get_run(path: ById) -> Response:
    """One run beside its baseline."""
    return answer(runs.get_run(bench(), path.id))


@api.get("/runs/<id>/presentation", responses={200: Report})
def get_run_presentation(path: ById) -> Response:
    """What the run's screens say, as findings, tables and plain charts."""
    return answer(runs.get_run_report(bench(), path.id))


@api.get("/runs/<id>/pipeline", responses={200: file_response(_PICKLE)})
def download_pipeline(path: ById) -> Response:
    """The fitted pipeline as a Python pickle."""
    return download(runs.pickled_pipeline(bench(), path.id), f"run-{path.id}.pkl", _PICKLE)


@api.post("/runs/<id>/predictions", responses={202: Job})
def start_prediction(path: ById, form: Upload) -> Response:
    """Decide a file's rows, as a job. The job's `analysis_id` names the prediction."""
    job = predictions.start_prediction(
        bench(), path.id, form.name, form.file.read(), form.options, in_its_locale=True
    )
    return answer(job, 202)


@api.get("/runs/<id>/predictions", responses={200: PredictionUploads})
def list_predictions(path: ById) -> Response:
    """The files that are stored with a run. `DELETE /analyses/{id}` removes one."""
    return answer(predictions.list_predictions(bench(), path.id))


@api.get("/predictions/<id>", responses={200: DecidedRows})
def get_prediction(path: ById) -> Response:
    """Counts and the first rows of a finished prediction."""
    return answer(predictions.get_prediction(bench(), path.id))


@api.get("/predictions/<id>/csv", responses={200: file_response("text/csv")})
def download_prediction(path: ById) -> Response:
    """The uploaded rows with `decision` and `score`; with semicolons if they came with them."""
    # Without the byte-order mark Excel reads the file in the system's code page.
    content = codecs.BOM_UTF8 + predictions.prediction_csv(bench(), path.id)
    return download(content, "decisions.csv", "text/csv")
