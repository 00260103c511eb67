"""Stored runs, and deciding new rows with them."""

import codecs

from flask import Response

from forsetiml.analyses.prediction import Reasons
from forsetiml.api.common import (
    ById,
    Upload,
    answer,
    bench,
    blueprint,
    download,
    file_response,
    serve,
)
from forsetiml.jobs.status import Job
from forsetiml.workbench import predictions, runs

api = blueprint("runs", "experiments")

serve(api.get, "/runs/<id>", runs.get_run)
serve(api.get, "/runs/<id>/presentation", runs.get_run_report)
serve(api.get, "/runs/<id>/predictions", predictions.list_predictions)
serve(api.post, "/runs/<id>/decisions", predictions.decide_rows)
serve(api.get, "/predictions/<id>", predictions.get_prediction)

_BYTES = "application/octet-stream"


class RowsUpload(Upload):
    reasons: Reasons = 0
    """How many reasons to give for each unfavorable decision."""


@api.get("/runs/<id>/pipeline", responses={200: file_response(_BYTES)})
def download_pipeline(path: ById) -> Response:
    """The fitted pipeline as a Python pickle."""
    return download(runs.pickled_pipeline(bench(), path.id), f"run-{path.id}.pkl", _BYTES)


@api.get("/runs/<id>/onnx", responses={200: file_response(_BYTES)})
def download_onnx(path: ById) -> Response:
    """The run as one ONNX file, checked against its test decisions."""
    return download(runs.exported_model(bench(), path.id), f"run-{path.id}.onnx", _BYTES)


@api.post("/runs/<id>/predictions", responses={202: Job})
def start_prediction(path: ById, form: RowsUpload) -> Response:
    """Decide a file's rows, as a job. The job's `analysis_id` names the prediction."""
    job = predictions.start_prediction(
        bench(),
        path.id,
        form.name,
        form.file.read(),
        form.options,
        form.reasons,
        in_its_locale=True,
    )
    return answer(job, 202)


@api.get("/predictions/<id>/csv", responses={200: file_response("text/csv")})
def download_prediction(path: ById) -> Response:
    """The uploaded rows with `decision` and `score`; with semicolons if they came with them."""
    # Without the byte-order mark Excel reads the file in the system's code page.
    content = codecs.BOM_UTF8 + predictions.prediction_csv(bench(), path.id)
    return download(content, "decisions.csv", "text/csv")
