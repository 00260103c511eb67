"""What preparing a table assumed, left out or noticed."""

from typing import Literal

from pydantic import computed_field

from forsetiml.schema import Result

NoticeKind = Literal[
    "identifier",
    "date",
    "constant",
    "copy_of_group",
    "protected",
    "known_afterwards",
    "determines_outcome",
    "merged_spellings",
    "unknown_values",
    "unfavorable_values",
    "selection",
    "person",
    "weight",
    "count",
    "static",
    "split",
]
_ASSUMPTIONS = {
    "unknown_values",
    "unfavorable_values",
    "selection",
    "person",
    "weight",
    "count",
    "static",
    "split",
}


class Notice(Result):
    """Something about a column that the user should know before trusting a result."""

    kind: NoticeKind
    column: str
    message: str

    @computed_field  # type: ignore[prop-decorator]
    @property
    def is_assumption(self) -> bool:
        """Whether it decides which rows count, or how. The others are about features."""
        return self.kind in _ASSUMPTIONS
