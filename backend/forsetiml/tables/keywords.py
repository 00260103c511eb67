"""Roles from the keyword arguments of the Python API."""

from collections.abc import Iterable
from typing import Any, get_origin

import pandas as pd
from pydantic import ValidationError

from forsetiml.errors import InputError
from forsetiml.tables.frames import table_from_frame
from forsetiml.tables.roles import Roles
from forsetiml.tables.spelling import require
from forsetiml.tables.table import ReadOptions, Table

_TEXTS = ("target", "decision", "score", "unprivileged", "person", "weight", "count")


def roles_from_keywords(**keywords: Any) -> Roles:
    """One value may stand for a list, and a number or a boolean for its spelling; None is unset."""
    given: dict[str, Any] = {}
    for keyword, value in keywords.items():
        role = require(keyword, list(Roles.model_fields), "role", keyword)
        if value is None:
            continue
        if role == "cuts" and isinstance(value, dict):
            value = {str(name): as_list(points) for name, points in value.items()}
        elif isinstance(value, dict):
            value = {str(name): [str(v) for v in as_list(values)] for name, values in value.items()}
            if role == "reference":
                value = [f"{name}={item}" for name, items in value.items() for item in items]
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


def table_for(frame: pd.DataFrame, roles: Roles) -> Table:
    return table_from_frame(frame, ReadOptions(no_answer=roles.named_non_answers()))
