"""Uploading data sets and giving their columns roles."""

from flask import Response
from pydantic import Field

from forsetiml.api.common import Rename, Upload, answer, bench, blueprint, serve
from forsetiml.schema import Spec
from forsetiml.workbench import corrections, datasets, public_data
from forsetiml.workbench.datasets import Dataset

api = blueprint("datasets", "data")


class RowsQuery(Spec):
    offset: int = Field(default=0, ge=0)
    limit: int = Field(default=20, ge=1, le=200)


serve(api.get, "/datasets", datasets.list_datasets)
serve(api.post, "/datasets/sample", datasets.add_sample, 201)
serve(api.get, "/public-data", public_data.public_sources)
serve(api.post, "/datasets/public", public_data.add_public_dataset, 201)
serve(api.get, "/datasets/<id>", datasets.get_dataset)
serve(api.put, "/datasets/<id>/reading", corrections.correct_reading)
serve(api.post, "/datasets/<id>/roles/check", datasets.try_roles)
serve(api.post, "/datasets/<id>/roles/suggestions", datasets.suggested_roles)
serve(api.put, "/datasets/<id>/roles", datasets.save_roles)
serve(api.patch, "/datasets/<id>/roles", datasets.revise_roles)
serve(api.get, "/datasets/<id>/dependents", datasets.get_dependents)
serve(api.delete, "/datasets/<id>", datasets.delete_dataset)
serve(api.patch, "/datasets/<id>", datasets.rename_dataset, fields=Rename)
serve(api.get, "/datasets/<id>/rows", datasets.get_rows, fields=RowsQuery)


@api.post("/datasets", responses={201: Dataset})
def upload_dataset(form: Upload) -> Response:
    """Store a table: text, Excel, Parquet, JSON, Stata, SPSS or SAS, also in zip or gzip."""
    return answer(datasets.add_dataset(bench(), form.name, form.file.read(), form.options), 201)
