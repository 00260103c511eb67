"""What every blueprint uses."""

import io
from typing import Any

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


class Upload(Spec):
    file: FileStorage
    options: ReadOptions = Field(default_factory=ReadOptions)

    @property
    def name(self) -> str:
        return self.file.filename or "Unnamed file"


def blueprint(name: str, tag: str) -> APIBlueprint:
    return APIBlueprint(
        name,
        __name__,
        url_prefix="/api",
        abp_tags=[Tag(name=tag)],
        abp_responses=dict.fromkeys((400, 401, 403, 404, 409, 413, 503), ErrorResponse),
    )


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
