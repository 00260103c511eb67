"""Many searches advance in step, so that one call of the model serves them all.

A search is a generator. It yields a matrix with a line for each question, and is sent a matrix
with a line for each answer.
"""

from collections.abc import Callable, Generator, Sequence
from itertools import accumulate, pairwise
from typing import TypeVar

import numpy as np

from forsetiml.schema import Floats

T = TypeVar("T")
Probing = Generator[Floats, Floats, T]


def together(searches: Sequence[Probing[T]]) -> Probing[list[T]]:
    results: dict[int, T] = {}
    answers: dict[int, Floats | None] = dict.fromkeys(range(len(searches)))
    while True:
        questions = {}
        for index, answer in answers.items():
            search = searches[index]
            try:
                questions[index] = next(search) if answer is None else search.send(answer)
            except StopIteration as ended:
                results[index] = ended.value
        if not questions:
            return [results[index] for index in range(len(searches))]
        joined = yield np.concatenate(list(questions.values()))
        ends = pairwise(accumulate(map(len, questions.values()), initial=0))
        answers = {index: joined[slice(*own)] for index, own in zip(questions, ends, strict=True)}


def complete(search: Probing[T], answer: Callable[[Floats], Floats]) -> T:
    try:
        questions = next(search)
        while True:
            questions = search.send(answer(questions))
    except StopIteration as ended:
        result: T = ended.value
        return result
