"""The file's inputs, read as `RowReader` reads new rows: columns, groups and empty rows."""

from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from forsetiml.analyses.experiment.pipeline import FittedPipeline
from forsetiml.analyses.export import texts
from forsetiml.analyses.export.graph import Graph
from forsetiml.errors import InputError
from forsetiml.models.encoding import FeatureSchema
from forsetiml.tables.roles.groups import band_names

OUTPUTS = ("decision", "score")
_MOST_CROSSINGS = 1_000_000
_OTHER = "\0"
"""Stands for any label that training never saw."""


def input_name(column: str) -> str:
    return f"{column} (input)" if column in OUTPUTS else column


class Inputs:
    """One for each of the learner's columns, and each sensitive one where the rule needs it."""

    def __init__(self, pipeline: FittedPipeline, schema: FeatureSchema) -> None:
        self.pipeline, self.reader, self.schema = pipeline, pipeline.reader, schema
        sensitive = self.reader.sensitive * pipeline.decider.needs_group_at_decision
        self.columns = list(dict.fromkeys([*schema.categories, *sensitive]))
        self.graph = Graph(self.columns)
        for name in self.columns:
            self.graph.input(input_name(name), *self._described(name))

    def is_text(self, name: str) -> bool:
        if name in self.schema.categories:
            return self.schema.categories[name] is not None
        reader = self.reader
        return name not in reader.numbers or name in reader.coded_features - {*reader.cuts}

    def values(self) -> str:
        """[rows, columns] of numbers and of the places of categories, with NaN for missing."""
        graph, columns = self.graph, []
        for name, categories in self.schema.categories.items():
            if categories is None:
                columns.append(self._numbers[name])
            else:
                found = texts.places(graph, input_name(name), self.reader, name, categories)
                columns.append(graph.op("Gather", [*range(len(categories)), np.nan], found))
        return graph.op("Concat", *columns, axis=1)

    def groups(self) -> tuple[list[str], str]:
        """The name of every crossing of labels, and each row's place among them."""
        parts = [self._part(name) for name in self.reader.sensitive]
        if prod(len(labels) for labels, _ in parts) > _MOST_CROSSINGS:
            raise InputError("The sensitive columns can be crossed in too many ways to export.")
        (_, crossed), *others = parts
        for labels, found in others:
            crossed = self.graph.op("Add", self.graph.op("Mul", crossed, len(labels)), found)
        crossings = product(*(labels for labels, _ in parts))
        return [self.reader.group_name(labels) for labels in crossings], crossed

    def unreadable(self) -> list[str]:
        """Masks of the rows that `predict` does not decide: with an infinite number, or empty."""
        graph = self.graph
        masks = [graph.op("IsInf", input_name(name)) for name in self._numbers]
        # A row may have its only values in a column that was suppressed, and so is no input.
        sees_all = len(self.schema.categories) == len(self.reader.feature_names)
        if sees_all and not self.pipeline.intake.met_empty_rows:
            masks.append(graph.fold("And", map(self._is_blank, self.schema.categories)))
        return masks

    def _described(self, name: str) -> tuple[type, str]:
        if self.is_text(name):
            return object, "A category. The empty text is a blank."
        known = self.reader.numbers[name].magnitudes
        span = (
            f" In training it ran {known.span}{' percent' * bool(known.percent)}." if known else ""
        )
        return np.float64, f"A number, or NaN for a blank.{span}"

    @cached_property
    def _numbers(self) -> dict[str, str]:
        graph, numbers = self.graph, {}
        for name in self.columns:
            if not self.is_text(name):
                column = input_name(name)
                if (codes := self.reader.non_answers_of(name)) and codes.numbers.size:
                    gone = graph.fold("Or", (graph.op("Equal", column, n) for n in codes.numbers))
                    column = graph.op("Where", gone, np.nan, column)
                numbers[name] = column
        return numbers

    def _is_blank(self, name: str) -> str:
        if not self.is_text(name):
            return self.graph.op("IsNaN", self._numbers[name])
        return texts.is_blank(self.graph, input_name(name), self.reader.non_answers_of(name), True)

    def _part(self, name: str) -> tuple[list[str | None], str]:
        """A sensitive column's labels, ending in another and a blank, and each row's place."""
        graph, reader = self.graph, self.reader
        if self.is_text(name):
            if name in reader.cuts:
                raise InputError(f"{name!r} is read as categories and cut into bands at once.")
            labels = list(reader.codes.get(name, {}).values()) or reader.categories[name]
            found = texts.places(graph, input_name(name), reader, name, labels)
        else:
            if name in reader.cuts:
                labels = band_names(reader.cuts[name])
                met = graph.op("Greater", self._numbers[name], np.array(reader.cuts[name], float))
                worth, none = np.ones(len(labels) - 1, np.int64), 0
            else:
                labels = list(reader.codes[name].values())
                met = graph.op("Equal", self._numbers[name], list(reader.codes[name]))
                worth, none = np.arange(len(labels)) + 1, texts.NO_MATCH
            found = graph.op("ReduceSum", graph.op("Mul", graph.cast(met, np.int64), worth), [1])
            found = graph.op("Add", found, none)
        blank = self._is_blank(name)
        unmatched = graph.op("Equal", found, texts.NO_MATCH)
        if not self.is_text(name):
            unmatched = graph.op("Or", unmatched, blank)
        instead = graph.op("Where", blank, len(labels) + 1, len(labels))
        return [*labels, _OTHER, None], graph.op("Where", unmatched, instead, found)
