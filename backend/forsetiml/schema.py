"""Bases and types shared by every spec and result."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict

ProblemKind = Literal["classification", "regression"]
Stage = Literal["pre", "in", "post"]
Direction = Literal["up", "down"]
DecimalMark = Literal[".", ","]
Model = TypeVar("Model", bound=BaseModel)

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.float64]
    Ints = NDArray[np.int64]
    Bools = NDArray[np.bool_]
else:

    def __getattr__(name):
        """The array types load NumPy on first use, so that `--help` can read specs without it."""
        dtype = {"Floats": "float64", "Ints": "int64", "Bools": "bool_"}.get(name)
        if dtype is None:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        import numpy as np
        from numpy.typing import NDArray

        return NDArray[getattr(np, dtype)]


class Spec(BaseModel):
    """What a user asks for. An unknown key is an error, since a typo would change the result."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    def __setstate__(self, state: dict[Any, Any]) -> None:
        """In a stored model, a spec has the defaults of fields that were added since."""
        super().__setstate__(state)
        for name, field in type(self).model_fields.items():
            if name not in self.__dict__:
                self.__dict__[name] = field.get_default(call_default_factory=True)


class Result(BaseModel):
    """What the product answers. NaN is refused: an unknown value is None with a reason."""

    model_config = ConfigDict(
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        defer_build=True,
        json_schema_serialization_defaults_required=True,
    )


def descendants(model: type[Model]) -> list[type[Model]]:
    return [each for child in model.__subclasses__() for each in (child, *descendants(child))]


def build_models() -> None:
    """Each is built at its first use. A process that serves builds them before anyone waits."""
    for model in (*descendants(Spec), *descendants(Result)):
        model.model_rebuild(raise_errors=False)


def skip_field_docstrings() -> None:
    """Reading them from the source is slow, and only the help and the API's schemas use them.

    It holds for the models that are defined from now on, so the process must be ours alone.
    """
    for base in (Spec, Result):
        base.model_config["use_attribute_docstrings"] = False


class Summarized(Result):
    """A result too large to print whole, which a notebook or a prompt shows in a few lines."""

    def _summary(self) -> Iterator[str]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(self._summary())

    __str__ = __repr__
