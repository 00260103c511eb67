"""Uploading data sets and giving their columns roles."""

from flask import Response
from pydantic import Field

from forsetiml.analyses.roles_check import RolesCheck
from forsetiml.api.common import ById, Rename, Upload, answer, bench, blueprint, no_content
from forsetiml.schema import Spec
from forsetiml.tables.preview import RowsPage
from forsetiml.tables.roles.spec import DraftRoles, Roles
from forsetiml.tables.suggestions.roles import SuggestedRoles
from forsetiml.tables.table import ReadOptions
from forsetiml.workbench import corrections, datasets, public_data
from forsetiml.workbench.corrections import Correction
from forsetiml.workbench.datasets import Dataset, DatasetDependents, DatasetList, RolesRevision
from forsetiml.workbench.public_data import PublicDataRequest, PublicSources

api = blueprint("datasets", "data")


class RowsQuery(Spec):
    offset: int = Field(default=0, ge=0)
    limit: int = Field(default=20, ge=1, le=200)


@api.get("/datasets", responses={200: DatasetList})
def list_datasets() -> Response:
    """The stored data sets, newest first."""
    return answer(datasets.list_datasets(bench()))


@api.post("/datasets", responses={201: Dataset})
def upload_dataset(form: Upload) -> Response:
    """Store a table: text, Excel, Parquet, JSON, Stata, SPSS or SAS, also in zip or gzip."""
    return answer(datasets.add_dataset(bench(), form.name, form.file.read(), form.options), 201)


@api.post("/datasets/sample", responses={201: Dataset})
def add_sample() -> Response:
    """Store the synthetic lending sample, with its roles."""
    return answer(datasets.add_sample(bench()), 201)


@api.get("/public-data", responses={200: PublicSources})
def list_public_data() -> Response:
    """The public data sets that can be downloaded."""
    return answer(public_data.public_sources())


@api.post("/datasets/public", responses={201: Dataset})
def add_public_dataset(body: PublicDataRequest) -> Response:
    """Download a public data set from openml.org, once, and store it with its roles."""
    return answer(public_data.add_public_dataset(bench(), body), 201)


@api.get("/datasets/<id>", responses={200: Dataset})
def get_dataset(path: ById) -> Response:
    """One data set with its columns' profiles."""
    return answer(datasets.get_dataset(bench(), path.id))


@api.patch("/datasets/<id>", responses={200: Dataset})
def rename_dataset(path: ById, body: Rename) -> Response:
    """Rename a data set."""
    return answer(datasets.rename_dataset(bench(), path.id, body.name))


@api.get("/datasets/<id>/rows", responses={200: RowsPage})
def get_rows(path: ById, query: RowsQuery) -> Response:
    """A page of rows, as the file spells them."""
    return answer(datasets.get_rows(bench(), path.id, query.offset, query.limit))


@api.put("/datasets/<id>/reading", responses={200: Correction})
def correct_reading(path: ById, body: ReadOptions) -> Response:
    """Read the file again with these options. If analyses rest on it, this adds a data set."""
    return answer(corrections.correct_reading(bench(), path.id, body))


@api.post("/datasets/<id>/roles/check", responses={200: RolesCheck})
def try_roles(path: ById, body: Roles) -> Response:
    """What these roles would give, or why they cannot be used. Nothing is saved."""
    return answer(datasets.try_roles(bench(), path.id, body))


@api.post("/datasets/<id>/roles/suggestions", responses={200: SuggestedRoles})
def suggest_roles(path: ById, body: DraftRoles) -> Response:
    """These roles, with what the columns' names and values suggest. Nothing is saved."""
    return answer(datasets.suggested_roles(bench(), path.id, body))


@api.put("/datasets/<id>/roles", responses={200: Dataset})
def save_roles(path: ById, body: Roles) -> Response:
    """Check and save the columns' roles."""
    return answer(datasets.save_roles(bench(), path.id, body))


@api.patch("/datasets/<id>/roles", responses={200: Dataset})
def revise_roles(path: ById, body: RolesRevision) -> Response:
    """Save a change to the roles, merged with what others saved since. A clash answers 409."""
    return answer(datasets.revise_roles(bench(), path.id, body))


@api.get("/datasets/<id>/dependents", responses={200: DatasetDependents})
def get_dependents(path: ById) -> Response:
    """What would be deleted with the data set."""
    return answer(datasets.get_dependents(bench(), path.id))


@api.delete("/datasets/<id>", responses={204: None})
def delete_dataset(path: ById) -> Response:
    """Delete a data set with everything made from it."""
    datasets.delete_dataset(bench(), path.id)
    return no_content()
