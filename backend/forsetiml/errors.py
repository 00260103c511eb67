"""Errors whose message is written for the user."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from pydantic import ValidationError
from pydantic_core import ErrorDetails


class ForsetiError(Exception):
    """A failure that the user can understand; `field` names the input to show it beside."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field
        self.titled = message
        """For a form, which knows an input by its title and not by its name."""


class InputError(ForsetiError, ValueError):
    """The data or the settings cannot be used as given.

    Attributes
    ----------
    message : str
        The cause, in words for the user.
    field : str | None
        The input that it is about, if it is about one.

    Examples
    --------
    >>> import forsetiml
    >>> try:
    ...     forsetiml.audit([1, 2], sensitive="gender")
    ... except forsetiml.InputError as error:
    ...     error.message.endswith("not list.")
    True
    """


class UnclearError(InputError):
    """A column, or some of its values, can be read in two ways, and only the user knows which."""

    def __init__(
        self, message: str, field: str | None = None, column: str = "", values: Iterable[str] = ()
    ) -> None:
        super().__init__(message, field)
        self.column = column
        self.values = list(values)


class NotFoundError(ForsetiError):
    """Nothing is stored under the given id."""


class ConflictError(ForsetiError):
    """A change rests on a version that has since been changed in the same place."""


class UnavailableError(ForsetiError):
    """A service or resource that the request needs cannot be reached.

    Attributes
    ----------
    message : str
        The cause, in words for the user.
    field : str | None
        The input that it is about, if it is about one.

    Examples
    --------
    >>> import forsetiml
    >>> try:
    ...     people = forsetiml.fetch("adult")
    ... except forsetiml.UnavailableError:
    ...     people = forsetiml.fetch("lending")
    """


class DiskFullError(UnavailableError):
    def __init__(self) -> None:
        super().__init__(
            "The disk is full, so this was not stored. What was stored before is whole. "
            "Free some space and try again."
        )


def input_error_from(error: ValidationError) -> InputError:
    """The first of pydantic's complaints, naming its field."""
    first = error.errors()[0]
    names = [part for part in first["loc"] if isinstance(part, str)]
    if not names:
        return InputError(f"{first['msg'].removeprefix('Value error, ')}.")
    return InputError(f"{names[-1]}: {first['msg']}.", field=names[-1])


def complaint(title: str, found: ErrorDetails) -> str:
    """One of pydantic's, as a sentence about the input with this title."""
    if found["type"] == "missing":
        return f"{title} is needed."
    if found["type"] in ("float_parsing", "int_parsing", "int_from_float"):
        kind = "number" if found["type"] == "float_parsing" else "whole number"
        return f"{title} must be a {kind}, not {found['input']!r}."
    _, should, rule = found["msg"].partition(" should ")
    rule = rule.replace("greater than or equal to", "at least")
    rule = rule.replace("less than or equal to", "at most").removesuffix(" after validation")
    return f"{title} must {rule}." if should else f"{title}: {found['msg']}."


@contextmanager
def checking_input() -> Iterator[None]:
    """Where a spec is built from a caller's arguments, its complaints become an InputError."""
    try:
        yield
    except ValidationError as error:
        raise input_error_from(error) from None
