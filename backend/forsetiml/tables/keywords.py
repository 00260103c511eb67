"""Roles from the keyword arguments of the Python API."""

from collections.abc import Iterable
from typing import Any, get_origin

from pydantic import ValidationError

from forsetiml.errors import InputError
from forsetiml.tables.roles import Roles
from forsetiml.tables.spelling import require

_TEXTS = ("target", "decision", "score", "unprivileged")


def roles_from_keywords(**keywords: Any) -> Roles:
    """One value may stand for a list, and a number or a boolean for its spelling; None is unset."""
    given: dict[str, Any] = {}
    for keyword, value in keywords.items():
        role = require(keyword, list(Roles.model_fields), "role", keyword)
        if value is None:
            continue
        if role == "cuts" and isinstance(value, dict):
            value = {str(name): as_list(points) for name, points in value.items()}
        elif get_origin(Roles.model_fields[role].annotation) is list:
            value = [str(item) for item in as_list(value)]
        elif role in _TEXTS:
            value = str(value)
        given[role] = value
    try:
        return Roles(**given)
    except ValidationError as error:
        first = error.errors()[0]
        role = str(first["loc"][0])
        raise InputError(f"{role}: {first['msg']}.", role) from None


def as_list(value: Any) -> list[Any]:
    """Wherever the Python API takes a list, it takes one value too."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
