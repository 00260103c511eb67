"""A spec's fields as options, from which commands, Python calls and settings lists are made.

A field's name, type, default and bounds are pydantic's, and its docstring is its help. An `Option`
in its annotation says the rest. `--help` reads the specs, so they import no numerical library.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Protocol, Union, get_args, get_origin

from pydantic import Field
from pydantic.fields import FieldInfo

from forsetiml.schema import Spec, descendants

Place = Literal["command", "python", "settings"]

OWN_MODEL = "own"
"""The id of a caller's own estimator among the learners."""

_BOUNDS = {"ge": "at least", "gt": "over", "le": "at most", "lt": "under"}


class Estimator(Protocol):
    """A model with scikit-learn's interface."""

    def fit(self, X: Any, y: Any, /) -> Any: ...


@dataclass(frozen=True)
class Option:
    title: str | None = None
    """In settings lists and forms."""
    metavar: str | None = None
    """What a value is, such as COL. Settings lists give an ID its title."""
    flag: str | None = None
    """On the command line, where it is not the field's name."""
    keyword: str | None = None
    """In Python, where it is not the field's name."""
    panel: str | None = None
    """The heading in `--help`. That of a nested spec goes to its fields."""
    unset: str | None = None
    """What a settings list says where nothing is given. Without it, the list says nothing."""
    share: bool = False
    """Whether it is mostly a share, though it has no upper bound of 1 that says so."""
    only: tuple[Place, ...] = get_args(Place)
    spread: bool = False
    """Python takes a nested spec's fields as keywords of their own, and not as a mapping."""
    takes_estimator: bool = False
    """Python also takes a scikit-learn estimator here, which goes to the spec's `own_model`."""
    without: tuple[str, ...] = ()
    """The panels of a nested spec that the command does not offer."""
    optional: tuple[str, ...] = ()
    """Required fields of a nested spec that the outer spec can fill in."""
    accepts: Any = None
    """The type that commands and Python calls take, where a validator narrows it."""


_UNSAID = Option()

Seed = Annotated[
    int, Option("Seed"), Field(ge=0, le=2**31 - 1, description="Seeds every random choice.")
]


@dataclass(frozen=True)
class Declared:
    """One field of a spec."""

    name: str
    field: FieldInfo
    option: Option

    @property
    def title(self) -> str:
        return self.option.title or self.name.replace("_", " ").capitalize()

    @property
    def kind(self) -> Any:
        """Its type, without the None that it may also be."""
        annotation = self.option.accepts or self.field.annotation
        if get_origin(annotation) in (Union, UnionType):
            (annotation,) = set(get_args(annotation)) - {NoneType}
        return annotation

    @property
    def nested(self) -> type[Spec] | None:
        return spec_type(self.kind)

    @property
    def default(self) -> Any:
        """None where there is none, or it is a collection or a spec."""
        default = self.field.default
        return default if isinstance(default, str | int | float) else None

    @property
    def bounds(self) -> dict[str, float]:
        return {
            name: getattr(constraint, name)
            for constraint in self.field.metadata
            for name in _BOUNDS
            if hasattr(constraint, name)
        }

    @property
    def help(self) -> str:
        """Its docstring in one line, and its bounds."""
        bounds = self.bounds
        if bounds.keys() == {"ge", "le"}:
            limits = f"from {bounds['ge']:,} to {bounds['le']:,}"
        else:
            limits = " and ".join(f"{_BOUNDS[name]} {at:,}" for name, at in bounds.items())
        text = self.field.description or f"{self.title}."
        return " ".join(f"{text} {limits and limits.capitalize() + '.'}".split())


def as_list(value: Any) -> list[Any]:
    """Wherever the Python API takes a list, it takes one value too."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def split_at_commas(names: object) -> object:
    """One text may hold all the names, between commas."""
    only = names[0] if isinstance(names, list) and len(names) == 1 else names
    return [name.strip() for name in only.split(",")] if isinstance(only, str) else names


def spec_type(annotation: Any) -> type[Spec] | None:
    is_class = isinstance(annotation, type) and not get_origin(annotation)
    return annotation if is_class and issubclass(annotation, Spec) else None


def option_in(metadata: Collection[Any]) -> Option:
    return next((each for each in metadata if isinstance(each, Option)), _UNSAID)


def field_of(spec: type[Spec], name: str) -> Declared:
    field = spec.model_fields[name]
    return Declared(name, field, option_in(field.metadata))


def declared(spec: type[Spec], place: Place) -> list[Declared]:
    """The fields that show in that place. One that says nothing shows in all."""
    fields = (field_of(spec, name) for name in spec.model_fields)
    return [each for each in fields if place in each.option.only]


def settings_of(spec: type[Spec]) -> dict[tuple[str, ...], Declared]:
    """What a settings list holds, nested specs and all, by the path to each value."""
    found: dict[tuple[str, ...], Declared] = {}
    for each in declared(spec, "settings"):
        inner = settings_of(each.nested) if each.nested else {(): each}
        found |= {(each.name, *path): field for path, field in inner.items()}
    return found


def title_at(spec_name: str, path: Sequence[str]) -> str | None:
    """Of the innermost field that pydantic's path reaches in the spec of that name."""
    spec = next((each for each in descendants(Spec) if each.__name__ == spec_name), None)
    title = None
    for name in path:
        if spec and name in spec.model_fields:
            field = field_of(spec, name)
            title = field.title
            spec = next(filter(None, map(spec_type, _types_in(field.field.annotation))), None)
        elif spec:
            return None
    return title


def _types_in(annotation: Any) -> list[Any]:
    return [annotation, *(each for part in get_args(annotation) for each in _types_in(part))]
