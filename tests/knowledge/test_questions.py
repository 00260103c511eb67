import itertools

import pytest

from forsetiml.errors import InputError
from forsetiml.knowledge.intent import Intent
from forsetiml.knowledge.questions import Answers, all_questions, interview
from forsetiml.knowledge.recommender import advise


def test_untrusted_outcomes_lead_to_independence_and_skip_the_question_on_errors():
    result = interview(Answers(chosen={"trust": "judgments", "error": "refused"}))
    assert (result.goals, result.notion) == (["independence"], None)
    assert "error" not in [question.id for question in result.questions]


@pytest.mark.parametrize(
    ("error", "notion"), [("refused", "equal_opportunity"), ("accepted", "predictive_equality")]
)
def test_the_error_that_hurts_picks_the_notion(error, notion):
    result = interview(Answers(chosen={"trust": "facts", "error": error, "chance": "forbidden"}))
    assert (result.goals, result.notion) == (["separation"], notion)
    assert result.avoid == ["randomized_decisions"]
    assert len(result.reasons) == 2


@pytest.mark.parametrize("problem", ["classification", "regression"])
def test_every_complete_set_of_answers_is_an_intent_that_the_recommender_accepts(embedded, problem):
    questions = [question for question in all_questions() if problem in question.ml_problem]
    results = [
        interview(Answers(problem=problem, chosen=dict(chosen)))
        for chosen in itertools.product(*([(q.id, o.id) for o in q.options] for q in questions))
    ]
    avoid = sorted({name for result in results for name in result.avoid})
    for goals, notion in {(tuple(result.goals), result.notion) for result in results}:
        intent = Intent(problem=problem, goals=list(goals), avoid=avoid, notion=notion)
        assert advise(embedded, intent).intent == intent


def test_an_unknown_answer_is_refused():
    with pytest.raises(InputError, match="'maybe'"):
        interview(Answers(chosen={"trust": "maybe"}))
