"""What a review answers: its steps' results, and what is read from them."""

from pydantic import computed_field

from forsetiml.analyses.review.actions import Action, actions_of
from forsetiml.analyses.review.answers import Answer, answers_of
from forsetiml.analyses.review.found import Found
from forsetiml.tables.roles.spec import Roles


class Review(Found):
    @computed_field  # type: ignore[prop-decorator]
    @property
    def roles(self) -> Roles:
        """Those that were given, with those that were suggested."""
        return self.audit.spec.roles

    @computed_field  # type: ignore[prop-decorator]
    @property
    def answers(self) -> list[Answer]:
        """One for each protected column, the most serious first."""
        parts = {column: each.gap.parts for column, each in self.causes.items() if each.gap}
        return [
            answer.model_copy(update={"drivers": parts.get(answer.column, [])})
            for answer in answers_of(self.audit)
        ]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def actions(self) -> list[Action]:
        """What to do next, the most useful first."""
        return actions_of(self, self.answers)
