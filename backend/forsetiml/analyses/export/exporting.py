"""Exporting a fitted run, or saying why it cannot be."""

import json

from forsetiml.analyses.experiment.restoring import RestoredRun
from forsetiml.analyses.export.coverage import why_no_export_of
from forsetiml.errors import InputError
from forsetiml.extras import missing_extra
from forsetiml.provenance import __version__


def missing_exporter() -> str | None:
    return missing_extra("onnx", "Exporting a model")


def onnx_file(run: RestoredRun, run_id: str, title: str, data_hash: str) -> bytes:
    if reason := why_no_export_of(run.pipeline.decider) or missing_exporter():
        raise InputError(reason, "run")
    from forsetiml.analyses.export.model import checked_file  # it needs the extra

    labels, roles = run.pipeline.labels, run.split.problem.roles
    metadata = {
        "run_id": run_id,
        "data_hash": data_hash,
        "target": roles.target or "",
        **(labels.model_dump() if labels else {}),
        "sensitive": json.dumps(roles.sensitive, ensure_ascii=False),
    }
    about = {"producer_name": "ForsetiML", "producer_version": __version__, "doc_string": title}
    return checked_file(run, metadata, **about)
