"""Uploading data sets and giving their columns roles."""

from flask import Response

from forsetiml.api.common import ById, Upload, answer, bench, blueprint, no_content
from forsetiml.tables.roles import Roles
from forsetiml.workbench import datasets
from forsetiml.workbench.datasets import Dataset, DatasetList

api = blueprint("datasets", "data")


@api.get("/datasets", responses={200: DatasetList})
def list_datasets() -> Response:
    """The stored data sets, newest first."""
    return answer(datasets.list_datasets(bench()))


@api.post("/datasets", responses={201: Dataset})
def upload_dataset(form: Upload) -> Response:
    """Store a CSV, TSV, xlsx or Parquet file."""
    return answer(datasets.add_dataset(bench(), form.name, form.file.read(), form.options), 201)


@api.post("/datasets/sample", responses={201: Dataset})
def add_sample() -> Response:
    """Store the synthetic lending sample, with its roles."""
    return answer(datasets.add_sample(bench()), 201)


@api.get("/datasets/<id>", responses={200: Dataset})
def get_dataset(path: ById) -> Response:
    """One data set with its columns' profiles."""
    return answer(datasets.get_dataset(bench(), path.id))


@api.put("/datasets/<id>/roles", responses={200: Dataset})
def save_roles(path: ById, body: Roles) -> Response:
    """Check and save the columns' roles."""
    return answer(datasets.save_roles(bench(), path.id, body))


@api.delete("/datasets/<id>", responses={204: None})
def delete_dataset(path: ById) -> Response:
    """Delete a data set with everything made from it."""
    datasets.delete_dataset(bench(), path.id)
    return no_content()
