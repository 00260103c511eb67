"""Plain questions that lead to goals, for users who do not know their names."""

import functools

from pydantic import Field

from forsetiml.errors import InputError
from forsetiml.knowledge.elements import PROBLEMS
from forsetiml.knowledge.files import read_yaml
from forsetiml.schema import ProblemKind, Result, Spec


class Option(Result):
    id: str
    label: str
    goal: str | None = None
    notion: str | None = None
    avoid: str | None = None
    because: str | None = None


class Question(Result):
    id: str
    text: str
    help: str | None = None
    ml_problem: list[ProblemKind] = Field(default_factory=lambda: list(PROBLEMS))
    only_if: dict[str, list[str]] = Field(default_factory=dict)
    """The earlier answers under which it is asked."""
    options: list[Option]


class Answers(Spec):
    problem: ProblemKind = "classification"
    chosen: dict[str, str] = Field(default_factory=dict)
    """The option chosen for each question so far."""


class Interview(Result):
    """The questions to ask after the answers so far, and what those answers amount to."""

    questions: list[Question]
    goals: list[str]
    notion: str | None
    avoid: list[str]
    reasons: list[str]


@functools.cache
def all_questions() -> list[Question]:
    return [Question.model_validate(entry) for entry in read_yaml("questions")]


def interview(answers: Answers) -> Interview:
    """An answer to a question that is no longer asked has no effect."""
    offered = {(one.id, option.id) for one in all_questions() for option in one.options}
    for question_id, option_id in answers.chosen.items():
        if (question_id, option_id) not in offered:
            raise InputError(
                f"There is no question {question_id!r} with an answer {option_id!r}.", "chosen"
            )
    asked = [
        question
        for question in all_questions()
        if answers.problem in question.ml_problem
        and all(answers.chosen.get(earlier) in ids for earlier, ids in question.only_if.items())
    ]
    taken = [
        option
        for question in asked
        for option in question.options
        if option.id == answers.chosen.get(question.id)
    ]
    return Interview(
        questions=asked,
        goals=[option.goal for option in taken if option.goal],
        notion=next((option.notion for option in taken if option.notion), None),
        avoid=[option.avoid for option in taken if option.avoid],
        reasons=[option.because for option in taken if option.because],
    )
