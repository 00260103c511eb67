"""Every failure as one JSON shape."""

from flask import Response, request
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from forsetiml.api.common import ErrorDetail, ErrorResponse, answer
from forsetiml.errors import (
    ConflictError,
    DiskFullError,
    ForsetiError,
    NotFoundError,
    UnavailableError,
    complaint,
    input_error_from,
)
from forsetiml.logs import log_unexpected
from forsetiml.options import title_at
from forsetiml.storage.files import OUT_OF_SPACE
from forsetiml.tables.limits import MAX_FILE_BYTES, spell_bytes


def _respond(status: int, message: str, field: str | None = None) -> Response:
    return answer(ErrorResponse(error=ErrorDetail(message=message, field=field)), status)


def invalid_request(error: ValidationError) -> Response:
    refusal, first = input_error_from(error), error.errors()[0]
    if title := title_at(error.title, [part for part in first["loc"] if isinstance(part, str)]):
        refusal.titled = complaint(title, first)
    return failure(refusal)


def failure(error: Exception) -> Response:
    if isinstance(error, ForsetiError):
        status = {NotFoundError: 404, ConflictError: 409, UnavailableError: 503}
        code = next((code for kind, code in status.items() if isinstance(error, kind)), 400)
        return _respond(code, error.titled, error.field)
    if isinstance(error, RequestEntityTooLarge):
        return _respond(
            413,
            f"The request is too large. The limit is {spell_bytes(MAX_FILE_BYTES)} for a file, and "
            f"{request.max_form_memory_size:,} bytes for the fields beside it.",
        )
    if isinstance(error, HTTPException):
        response = _respond(error.code or 500, error.description or error.name)
        response.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
        return response
    if isinstance(error, OSError) and error.errno in OUT_OF_SPACE:  # while receiving a file
        return failure(DiskFullError())
    log_unexpected(error)
    return _respond(500, "Something went wrong on the server. Its log says where.")
