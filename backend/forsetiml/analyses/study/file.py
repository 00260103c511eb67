"""A study as a TOML file, from which it can be run again."""

import tomllib
from typing import Any, Self

import tomli_w
from pydantic import Field, ValidationError, field_validator

from forsetiml.analyses.study.results import StudyResult
from forsetiml.analyses.study.spec import StudySpec
from forsetiml.errors import InputError, input_error_from
from forsetiml.schema import Spec
from forsetiml.tables.table import ReadOptions


class StudyData(Spec):
    """The table that the study was run on. The file holds none of its rows."""

    name: str = ""
    hash: str | None = None
    reading: ReadOptions = Field(default_factory=ReadOptions)


class StudyFile(Spec):
    name: str | None = None
    data: StudyData = Field(default_factory=StudyData)
    study: StudySpec

    @field_validator("study")
    @classmethod
    def _renewed(cls, study: StudySpec) -> StudySpec:
        """A file starts a new study, so it has today's rules whichever version wrote it."""
        return study.model_copy(update={"roles": study.roles.renewed()})

    @classmethod
    def of(cls, name: str, data: StudyData, spec: StudySpec, result: StudyResult) -> Self:
        """Where a learner was left out, another run might have it win; so the baseline is named."""
        if result.baseline and result.left_out:
            spec = spec.model_copy(update={"baseline": result.baseline})
        return cls(name=name, data=data, study=spec)

    @classmethod
    def from_toml(cls, content: bytes) -> Self:
        try:
            return cls.model_validate(tomllib.loads(content.decode("utf-8-sig")))
        except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
            raise InputError(f"The study file is not valid TOML: {error}.", "file") from None
        except ValidationError as error:
            raise InputError(f"In the study file, {input_error_from(error)}", "file") from None

    def to_toml(self) -> str:
        settings = self.model_dump(mode="json", exclude={"study": {"roles": {"rules"}}})
        return tomli_w.dumps(_without_none(settings))


def _without_none(value: Any) -> Any:
    """TOML has no null. Every setting that can be None is None unless it is given."""
    if isinstance(value, dict):
        return {key: _without_none(item) for key, item in value.items() if item is not None}
    return [_without_none(item) for item in value] if isinstance(value, list) else value
