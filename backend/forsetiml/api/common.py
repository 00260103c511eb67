"""What every blueprint uses."""

import io
import re
from collections.abc import Callable, Iterable
from types import NoneType
from typing import Any, get_type_hints

from flask import Response, current_app, send_file
from flask_openapi import APIBlueprint, FileStorage, Tag
from pydantic import BaseModel, Field
from werkzeug.utils import secure_filename

from forsetiml.schema import Result, Spec
from forsetiml.tables.table import ReadOptions
from forsetiml.workbench.analyses import Name
from forsetiml.workbench.bench import Workbench


class ErrorDetail(Result):
    message: str
    field: str | None = None
    """The input that the message is about."""


class ErrorResponse(Result):
    error: ErrorDetail


class ById(Spec):
    id: str


class Rename(Spec):
    name: Name


class ByRow(ById):
    row: int


class Upload(Spec):
    file: FileStorage
    options: ReadOptions = Field(default_factory=ReadOptions)

    @property
    def name(self) -> str:
        return self.file.filename or "Unnamed file"


def blueprint(name: str, tag: str) -> APIBlueprint:
    # By reference: given the model, flask-openapi works out its schema for each route and status.
    error = {"application/json": {"schema": {"$ref": "#/components/schemas/ErrorResponse"}}}
    return APIBlueprint(
        name,
        __name__,
        url_prefix="/api",
        abp_tags=[Tag(name=tag)],
        abp_responses={code: {"content": error} for code in (400, 401, 403, 404, 409, 413, 503)},
    )


def serve(
    route: Callable[..., Any],
    rule: str,
    use_case: Callable[..., Any],
    status: int = 200,
    fields: type[Spec] | None = None,
) -> None:
    """Make a use case a route, which its annotations and its docstring describe.

    It gets the workbench, the rule's variables, and then any body, or for GET any query. Where
    `fields` describes that body or query, it gets the fields' values instead, in their order.
    """
    variables = re.findall(r"<(\w+)>", rule)
    *taken, result = get_type_hints(use_case).values()
    parts: dict[str, type[Spec]] = {}
    if variables:
        parts["path"] = ByRow if "row" in variables else ById
    if rest := taken[1 + len(variables) :]:
        parts["query" if route.__name__ == "get" else "body"] = fields or rest[0]

    def arguments(part: Spec) -> Iterable[object]:
        return dict(part).values() if fields else [part]

    def view(path: ById | None = None, **request: Spec) -> Response:
        given = [value for part in request.values() for value in arguments(part)]
        found = use_case(bench(), *(getattr(path, name) for name in variables), *given)
        return no_content() if found is None else answer(found, status)

    view.__name__, view.__doc__, view.__annotations__ = use_case.__name__, use_case.__doc__, parts
    route(rule, responses={204: None} if result is NoneType else {status: result})(view)


def bench() -> Workbench:
    workbench: Workbench = current_app.extensions["forsetiml"]
    return workbench


def answer(result: BaseModel, status: int = 200) -> Response:
    return Response(result.model_dump_json(), status, mimetype="application/json")


def no_content() -> Response:
    return Response(status=204)


def download(data: bytes, name: str, mimetype: str) -> Response:
    return send_file(io.BytesIO(data), mimetype, True, secure_filename(name))


def file_response(mimetype: str) -> dict[str, Any]:
    """How OpenAPI describes a download."""
    return {"content": {mimetype: {"schema": {"type": "string", "format": "binary"}}}}
