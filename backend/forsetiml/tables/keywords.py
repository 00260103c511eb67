"""The Python calls take their specs' fields as keywords."""

import functools
import inspect
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from inspect import Parameter
from typing import Any, TypeVar, get_args, get_origin

import pandas as pd
from pydantic import JsonValue

from forsetiml.errors import checking_input
from forsetiml.options import Declared, declared, spec_type
from forsetiml.schema import Spec
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.spelling import require
from forsetiml.tables.table import ReadOptions, Table

Answer = TypeVar("Answer")

_DOC_WIDTH = 88


def with_spec_keywords(call: Callable[..., Answer]) -> Callable[..., Answer]:
    """A call of a frame and specs becomes one of a frame and those specs' fields, as keywords.

    One value may stand for a list, and a number or a boolean for its spelling; None is unset.
    """
    signature = inspect.signature(call)
    first, *others = signature.parameters.values()
    specs: list[type[Spec]] = [parameter.annotation for parameter in others]
    fields = {_keyword(each): each for spec in specs for each in _offered(spec)}

    @functools.wraps(call)
    def with_keywords(frame: pd.DataFrame, **keywords: Any) -> Answer:
        given = {require(name, fields, "option", name): value for name, value in keywords.items()}
        with checking_input():
            built = [spec(**_values(spec, given)) for spec in specs]
        return call(frame, *built)

    parameters = [first, *map(_parameter, fields.values())]
    with_keywords.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    with_keywords.__annotations__ = {each.name: each.annotation for each in parameters} | {
        "return": signature.return_annotation
    }
    listed = "\n".join(map(_documented, fields.values()))
    with_keywords.__doc__ = f"{inspect.getdoc(call)}\n\nParameters\n----------\n{listed}"
    return with_keywords


def as_list(value: Any) -> list[Any]:
    """Wherever the Python API takes a list, it takes one value too."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def table_for(frame: pd.DataFrame, roles: Roles) -> Table:
    return table_from_frame(frame, ReadOptions().for_roles(roles))


def _keyword(field: Declared) -> str:
    return field.option.keyword or field.name


def _offered(spec: type[Spec]) -> Iterator[Declared]:
    for each in declared(spec, "python"):
        yield from _offered(each.nested) if each.nested and each.option.spread else [each]


def _values(spec: type[Spec], given: Mapping[str, Any]) -> dict[str, Any]:
    values = {}
    for each in declared(spec, "python"):
        if each.nested and each.option.spread:
            values[each.name] = _values(each.nested, given)
        elif (value := given.get(_keyword(each))) is not None:
            if _takes_pairs(each) and isinstance(value, Mapping):
                value = [f"{name}={one}" for name, some in value.items() for one in as_list(some)]
            if (value := _coerced(each.kind, value)) != [] or each.field.is_required():
                values[each.name] = value
    return values


def _takes_pairs(field: Declared) -> bool:
    return field.kind == list[str] and "=" in (field.option.metavar or "")


def _coerced(kind: Any, value: Any) -> Any:
    """What cannot be made to fit is left for the spec to refuse."""
    if kind is str:
        return str(value)
    if get_origin(kind) is list:
        return [_coerced(get_args(kind)[0], item) for item in as_list(value)]
    if get_origin(kind) is dict and isinstance(value, Mapping):
        return {str(key): _coerced(get_args(kind)[1], item) for key, item in value.items()}
    if spec := spec_type(kind):
        if isinstance(value, tuple | list) and len(value) == len(spec.model_fields):
            value = dict(zip(spec.model_fields, value, strict=True))
        if isinstance(value, Mapping):
            kinds = {each.name: each.kind for each in declared(spec, "python")}
            return {k: _coerced(kinds.get(k), v) for k, v in value.items() if v is not None}
    return value


def _accepted(kind: Any, text: Any) -> Any:
    """The type that `_coerced` makes fit. `text` is what may stand for a text."""
    if kind is str:
        return text
    if get_origin(kind) is list:
        if spec := spec_type(item := get_args(kind)[0]):
            return Sequence[tuple[*(field.annotation for field in spec.model_fields.values())]]  # type: ignore[misc]
        one = _accepted(item, text)
        return Sequence[one] if get_origin(item) else one | Sequence[one]  # type: ignore[valid-type]
    if get_origin(kind) is dict:
        return Mapping[str, _accepted(get_args(kind)[1], text)]  # type: ignore[misc]
    return Mapping[str, Any] if spec_type(kind) else Any if kind is JsonValue else kind


def _parameter(field: Declared) -> Parameter:
    kind = _accepted(field.kind, str | float if "VALUE" in (field.option.metavar or "") else str)
    if _takes_pairs(field):
        kind |= Mapping[str, str | float]
    if field.field.is_required():
        return Parameter(_keyword(field), Parameter.KEYWORD_ONLY, annotation=kind)
    kind = kind | None if field.default is None else kind
    return Parameter(
        _keyword(field), Parameter.KEYWORD_ONLY, default=field.default, annotation=kind
    )


def _documented(field: Declared, indent: str = "") -> str:
    deeper = indent + "    "
    text = textwrap.fill(field.help, _DOC_WIDTH, initial_indent=deeper, subsequent_indent=deeper)
    default = f", default {field.default!r}" if field.default is not None else ""
    keys = (
        [_documented(each, deeper) for each in declared(field.nested, "python")]
        if field.nested
        else []
    )
    return "\n".join([f"{indent}{_keyword(field)}{default}", *(keys or [text])])
