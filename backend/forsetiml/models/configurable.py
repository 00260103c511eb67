"""Estimators whose settings are declared once, for scikit-learn, validation and forms."""

import dataclasses
import functools
import inspect
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, dataclass_transform, get_origin, get_type_hints

from pydantic import ValidationError, create_model
from sklearn.base import BaseEstimator
from sklearn.utils import ClassifierTags, RegressorTags, Tags

from forsetiml.docstrings import attribute_docs, document, entry
from forsetiml.errors import InputError, complaint
from forsetiml.extras import Extra, missing_extra
from forsetiml.options import Declared, Option
from forsetiml.schema import ProblemKind, Spec


@dataclass_transform(eq_default=False, kw_only_default=True)
class Configurable(BaseEstimator):  # type: ignore[misc]
    """Each subclass is a dataclass, so its constructor only stores settings.

    A field written `Annotated[int, Field(...)]` is a parameter that users may set.
    """

    id: ClassVar[str]
    title: ClassVar[str]
    extra: ClassVar[Extra | None] = None
    """What must be installed to fit it."""
    problem: ProblemKind
    """Whether the outcome is a class or an amount."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        dataclasses.dataclass(cls, eq=False, repr=False, kw_only=True)
        if "id" in vars(cls):
            document(cls, lambda: {"Parameters": cls._parameter_list(), **cls._usage()})

    @classmethod
    def _usage(cls) -> dict[str, str]:
        """The docstring's sections on what a fit gives, and its example."""
        return {}

    @classmethod
    def _parameter_list(cls) -> str:
        """Its own parameters first, then those that all of its kind have."""
        fields = cls.parameter_model().model_fields
        helps = {name: Declared(name, field, Option()).help for name, field in fields.items()}
        hints = get_type_hints(cls)
        settings = sorted(inspect.signature(cls).parameters, key=lambda name: name not in helps)
        helps = attribute_docs(cls) | helps
        return "\n".join(
            entry(name, hints[name], helps.get(name, ""), getattr(cls, name, None))
            for name in settings
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = tags.input_tags.allow_nan = True
        tags.input_tags.sparse = tags.input_tags.string = True
        if self.problem == "regression":
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        else:
            tags.estimator_type = "classifier"
            tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags

    @classmethod
    @functools.cache
    def parameter_model(cls) -> type[Spec]:
        fields: dict[str, Any] = {
            name: (hint, getattr(cls, name))
            for name, hint in get_type_hints(cls, include_extras=True).items()
            if get_origin(hint) is Annotated
        }
        return create_model(f"{cls.__name__}Parameters", __base__=Spec, **fields)

    @classmethod
    def checked_parameters(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """Every user parameter, converted and with defaults filled in."""
        model = cls.parameter_model()
        try:
            return model.model_validate(given).model_dump()
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0])
            if name in model.model_fields:
                message = f"{cls.title}: {name} cannot be {first['input']!r}. {first['msg']}."
            else:
                known = ", ".join(model.model_fields) or "none"
                message = f"{cls.title} has no parameter {name!r}. Its parameters: {known}."
            refusal = InputError(message, field=f"parameters.{name}")
            if field := model.model_fields.get(name):
                refusal.titled = f"{cls.title}: {complaint(field.title or name, first)}"
            raise refusal from None

    @classmethod
    def unavailable(cls) -> str | None:
        """Why it cannot be fitted in this installation, if it cannot."""
        return missing_extra(cls.extra, cls.title)

    def check_parameters(self) -> None:
        if reason := self.unavailable():
            raise InputError(reason)
        names = self.parameter_model().model_fields
        self.checked_parameters({name: getattr(self, name) for name in names})
