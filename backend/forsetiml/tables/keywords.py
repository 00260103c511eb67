"""The Python calls take their specs' fields as keywords."""

import functools
import inspect
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from inspect import Parameter
from typing import Any, TypeVar, get_args, get_origin

from pydantic import JsonValue
from pydantic.fields import FieldInfo

from forsetiml.docstrings import entry, readable, with_sections
from forsetiml.errors import InputError, checking_input
from forsetiml.options import OWN_MODEL, Declared, Estimator, Option, as_list, declared, spec_type
from forsetiml.schema import Spec
from forsetiml.tables.reading.frames import type_frame
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.reading.sources import Data, SourceFile, source_of
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.spelling import require
from forsetiml.tables.table import ReadOptions, Table

Answer = TypeVar("Answer")

_ROWS = "The rows: a pandas, Polars or Arrow frame, or the path of a file, such as CSV or xlsx."
_READING = Declared(
    "reading",
    FieldInfo(annotation=ReadOptions, default=None, description="Corrects how a file is read."),
    Option(),
)


def with_spec_keywords(call: Callable[..., Answer]) -> Callable[..., Answer]:
    """A call of a frame and specs becomes one of any rows and those specs' fields, as keywords.

    One value may stand for a list, and a number or a boolean for its spelling; None is unset.
    Static checkers learn the keywords from the stub that `python -m tools.stubs` writes.
    """
    signature = inspect.signature(call)
    first, *others = signature.parameters.values()
    specs: list[type[Spec]] = [parameter.annotation for parameter in others]
    fields = {_keyword(each): each for spec in specs for each in _offered(spec)}
    fields[_READING.name] = _READING

    @functools.wraps(call)
    def with_keywords(frame: Data, **keywords: Any) -> Answer:
        given = {require(name, fields, "option", name): value for name, value in keywords.items()}
        with checking_input():
            built = [spec(**_values(spec, given)) for spec in specs]
        return call(source_of(frame, given.get(_READING.name)), *built)

    parameters = [first.replace(annotation=Data), *map(_parameter, fields.values())]
    with_keywords.__signature__ = readable(parameters, signature.return_annotation)  # type: ignore[attr-defined]
    with_keywords.__annotations__ = {each.name: each.annotation for each in parameters} | {
        "return": signature.return_annotation
    }
    with_keywords.__doc__ = with_sections(
        inspect.getdoc(call) or "",
        Parameters="\n".join([entry(first.name, Data, _ROWS), *map(_documented, fields.values())]),
        Raises="InputError\n    Where the rows or the keywords cannot be used. It names the cause.",
    )
    return with_keywords


def table_for(rows: Data | SourceFile, roles: Roles, needed: list[str] | None = None) -> Table:
    source = source_of(rows)
    if isinstance(source, SourceFile):
        options = source.reading.for_analysis(roles, needed).for_roles(roles)
        return source.read(lambda data: read_table(data, options))
    typed = type_frame(source, ReadOptions(needed=needed).for_roles(roles))
    for note in typed.guesses:
        warnings.warn(note, stacklevel=2)
    return typed.table


def _keyword(field: Declared) -> str:
    return field.option.keyword or field.name


def _offered(spec: type[Spec]) -> Iterator[Declared]:
    for each in declared(spec, "python"):
        if not (each.nested and each.option.spread):
            yield each
            continue
        for inner in _offered(each.nested):
            unset = FieldInfo(
                annotation=inner.kind, default=None, description=inner.field.description
            )
            yield replace(inner, field=unset) if inner.name in each.option.optional else inner


def _values(spec: type[Spec], given: Mapping[str, Any]) -> dict[str, Any]:
    values = {}
    for each in declared(spec, "python"):
        if each.nested and each.option.spread:
            values[each.name] = _values(each.nested, given)
        elif (value := given.get(_keyword(each))) is not None:
            if each.option.takes_estimator:
                value, values["own_model"] = _without_estimator(value, each)
            if _takes_pairs(each) and isinstance(value, Mapping):
                value = [f"{name}={one}" for name, some in value.items() for one in as_list(some)]
            value = _coerced(each.kind, value)
            # A NumPy number compares with a list as an empty array.
            if not isinstance(value, list) or value or each.field.is_required():
                values[each.name] = value
    return values


def _without_estimator(value: Any, field: Declared) -> tuple[Any, Any]:
    """The learners' ids, in which `own` stands for an estimator, and that estimator."""
    given = list(value) if isinstance(value, list | tuple | set) else [value]
    own = [each for each in given if not isinstance(each, str)]
    if len(own) > 1 or (own and not hasattr(own[0], "fit")):
        raise InputError(
            f"{_keyword(field)} takes a learner's id or one scikit-learn estimator.", "model"
        )
    if not own:
        return value, None
    ids = [each if isinstance(each, str) else OWN_MODEL for each in given]
    return ids[0] if field.kind is str else ids, own[0]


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
    if field.option.takes_estimator:
        kind = str | Estimator if field.kind is str else str | Estimator | Sequence[str | Estimator]
    if _takes_pairs(field):
        kind |= Mapping[str, str | float]
    if field.field.is_required():
        return Parameter(_keyword(field), Parameter.KEYWORD_ONLY, annotation=kind)
    kind = kind | None if field.default is None else kind
    return Parameter(
        _keyword(field), Parameter.KEYWORD_ONLY, default=field.default, annotation=kind
    )


def _documented(field: Declared, indent: str = "") -> str:
    """A nested spec is a mapping, whose keys are listed under it."""
    keys = declared(field.nested, "python") if field.nested else []
    kind = _parameter(field).annotation
    own = entry(_keyword(field), kind, field.help, field.default, indent)
    return "\n".join([own, *(_documented(each, indent + "    ") for each in keys)])
