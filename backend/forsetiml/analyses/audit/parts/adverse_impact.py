"""Selection and scoring rates with impact ratios, laid out as Local Law 144 describes them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.cutoff import direction, passes
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.metrics import wording
from forsetiml.metrics.design import Design
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouped import UnanswerableError
from forsetiml.metrics.grouping import SMALL_GROUP, headline_groups
from forsetiml.metrics.intervals import TAIL, ratio
from forsetiml.metrics.samples import Proportions, correlations_among
from forsetiml.metrics.wording import listed, named, number
from forsetiml.present.report import Cell, Column, Finding, Paragraph, ResultTable
from forsetiml.schema import Bools, Floats, Result
from forsetiml.tables.cells import compact
from forsetiml.tables.numerals import format_number
from forsetiml.tables.roles.groups import cross
from forsetiml.tables.roles.labels import read_labels
from forsetiml.tables.roles.outcomes import read_decisions, read_numbers, read_outcome
from forsetiml.tables.roles.preparation import read_sampling
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.rows import take_rows
from forsetiml.tables.table import Table

SMALL_SHARE = 0.02
_SCORING = "The scoring rate"
_ONE_COLUMN = (
    "Local Law 144 asks for tables by sex, by race or ethnicity and by both, and only one of those "
    "columns was given."
)

Basis = Literal["selection", "scoring"]
Breakdown = Literal["sex", "race", "both"]

BREAKDOWNS: dict[Breakdown, str] = {
    "sex": "sex",
    "race": "race or ethnicity",
    "both": "sex and race or ethnicity",
}


class ImpactCategory(Result):
    name: str
    n: int
    selected: int
    """How many were selected, or scored on the favorable side of the median."""
    rate: Estimate
    impact_ratio: Estimate


class ImpactTable(Result):
    basis: Basis
    by: Breakdown
    title: str
    categories: list[ImpactCategory]
    reference: str | None
    """The category with the highest rate, which the others are divided by."""
    unknown: int
    """Rows that are in no category because theirs is not known."""


class AdverseImpact(Result):
    tables: list[ImpactTable]
    choices: list[str]
    """How the tables were made, to be published with them."""


@dataclass(frozen=True)
class _Judged:
    basis: Basis
    assessed: Bools
    selected: Bools
    statement: str


def measure(context: Context) -> AdverseImpact:
    """Reads all selected rows: a person counts here even where an outcome or a feature is blank."""
    problem, spec, columns = context.problem, context.spec.adverse_impact, context.also_grouping
    if spec is None:
        raise UnanswerableError("It needs a column of sex, or one of race or ethnicity.")
    table, roles = problem.scope.table, problem.roles
    sampling = read_sampling(table, roles, problem.identifier)
    design = Design(*sampling)
    if design.mass is not None:
        rows = np.flatnonzero(design.mass > 0)
        table, design = take_rows(table, rows), design.take(rows)
    unknown = sorted({text for name in columns for text in problem.scope.non_answers[name]})
    parts: dict[Breakdown, dict[str, pd.Categorical]] = {
        by: {name: read_labels(table, name).rows}
        for by, name in zip(spec.columns(), columns, strict=True)
    }
    if len(parts) > 1:
        parts["both"] = parts["sex"] | parts["race"]
    judgements = _judgements(table, roles, context.spec.cutoff, design)
    small = (
        f"A category with under {SMALL_SHARE:.0%} of a table's people keeps its count and rate, "
        "but has no ratio and is not the reference."
        if spec.exclude_small
        else "Every category has a ratio, however small it is."
    )
    return AdverseImpact(
        tables=[
            _impact_table(judged, by, parts[by], design, spec.exclude_small)
            for judged in judgements
            for by in parts
        ],
        choices=[
            *(judged.statement for judged in judgements),
            "An impact ratio is a category's rate divided by the highest category's rate. Its "
            "interval allows for that reference having been picked from the data.",
            f"Where two categories have {SMALL_GROUP} people, a smaller one is not the reference, "
            "so its ratio can be over 1.",
            "People whose category is unknown are counted, and left out of the ratios. Unknown "
            f"means blank{f' or {listed(unknown)}' if unknown else ''}.",
            small,
            *[_ONE_COLUMN] * (len(parts) == 1),
            "The layout follows New York City's Local Law 144. It is not an independent bias "
            "audit, and does not say whether any law is met.",
        ],
    )


def with_scoring_of(own: AdverseImpact, sampled: AdverseImpact) -> AdverseImpact:
    """Its own selection rates, with the scoring rates of a sample, since they need the median."""
    selection = [each for each in own.tables if each.basis == "selection"]
    scoring = [
        each.model_copy(update={"title": f"{each.title}, in the sample"})
        for each in sampled.tables
        if each.basis == "scoring"
    ]
    at = int(bool(selection))
    said = next(each for each in sampled.choices if each.startswith(_SCORING))
    choices = [*own.choices[:at], f"In the sample: {said}", *own.choices[at + 1 :]]
    return AdverseImpact(tables=selection + scoring, choices=choices)


def _judgements(table: Table, roles: Roles, cutoff: float | None, design: Design) -> list[_Judged]:
    if roles.problem == "regression":
        column = str(roles.decision or roles.score or roles.target)
        return [_scoring(read_numbers(table, column, "decision").values, column, roles, design)]
    found = []
    if roles.decision:
        decisions = read_decisions(table, roles.decision, roles.favorable_decision)
        rule = f"{named(roles.decision)} is {decisions.labels.favorable}"
        found.append(_selection(decisions.values, decisions.values == 1, rule, design))
    elif roles.target and not roles.score:
        outcome = read_outcome(table, roles.target, roles.favorable)
        rule = f"{named(roles.target)} is {outcome.labels.favorable}"
        found.append(_selection(outcome.values, outcome.values == 1, rule, design))
    if roles.score:
        scores = read_numbers(table, roles.score, "score").values
        if cutoff is not None:
            side = "least" if direction(roles) > 0 else "most"
            rule = f"{named(roles.score)} is at {side} {format_number(cutoff)}"
            found.append(_selection(scores, passes(scores, cutoff, roles), rule, design))
        found.append(_scoring(scores, roles.score, roles, design))
    return found


def _selection(values: Floats, selected: Bools, rule: str, design: Design) -> _Judged:
    assessed = ~np.isnan(values)
    statement = (
        f"The selection rate is the share whose {rule}. It counts all "
        f"{wording.rows(_rows(assessed, design))} with a value in that column."
    )
    return _Judged("selection", assessed, selected, statement)


def _scoring(scores: Floats, column: str, roles: Roles, design: Design) -> _Judged:
    assessed, sign = ~np.isnan(scores), direction(roles)
    median = float(design.take(assessed).quantiles(scores[assessed], [0.5, 0.5 + 1e-12]).mean())
    side = "above" if sign > 0 else "below"
    statement = (
        f"{_SCORING} is the share whose {named(column)} is {side} "
        f"{median:.10g}, the median of all {wording.rows(_rows(assessed, design))} with a value "
        "there, whether or not their category is known. A score equal to the median does not count."
    )
    return _Judged("scoring", assessed, sign * scores > sign * median, statement)


def _rows(chosen: Bools, design: Design) -> int:
    return design.take(chosen).rows(int(chosen.sum()))


def _impact_table(
    judged: _Judged,
    by: Breakdown,
    parts: dict[str, pd.Categorical],
    design: Design,
    exclude_small: bool,
) -> ImpactTable:
    counted = judged.assessed & np.all([part.codes >= 0 for part in parts.values()], axis=0)
    categories: list[ImpactCategory] = []
    reference = None
    if counted.any():
        groups = cross({name: compact(part[counted]) for name, part in parts.items()})
        categories, reference = _compare(
            groups, judged.selected[counted], design.take(counted), exclude_small
        )
    return ImpactTable(
        basis=judged.basis,
        by=by,
        title=f"{judged.basis.capitalize()} rates by {BREAKDOWNS[by]}",
        categories=categories,
        reference=reference,
        unknown=_rows(judged.assessed & ~counted, design),
    )


def _compare(
    groups: pd.Categorical, selected: Bools, design: Design, exclude_small: bool
) -> tuple[list[ImpactCategory], str | None]:
    domains = design.by(groups.codes, len(groups.categories))
    sizes, hits = domains.rows, domains.where(selected).rows
    rates = Proportions.of(selected.astype(float), domains)
    compared = domains.mass / domains.mass.sum() >= (SMALL_SHARE if exclude_small else 0)
    if not compared.any():
        compared[:] = True
    # Four hires of four people would otherwise halve every other category's ratio.
    candidates = np.zeros_like(compared)
    candidates[compared] = headline_groups(groups.categories[compared], sizes[compared])
    highest = int(np.lexsort((sizes, rates.value, candidates))[-1])
    band = rates.band(TAIL / max(int(candidates.sum()) - 1, 1))
    linked = correlations_among(rates, np.arange(len(sizes)), highest)
    nobody = "Nobody in a compared category is selected."
    ratios = ratio(band, band.at(highest), linked).estimates(nobody)
    if hits[highest]:
        ratios[highest] = Estimate(value=1)
    too_small = Estimate.undefined(f"The category has under {SMALL_SHARE:.0%} of the people.")
    categories = [
        ImpactCategory(
            name=groups.categories[code],
            n=sizes[code],
            selected=hits[code],
            rate=rate,
            impact_ratio=ratios[code] if compared[code] else too_small,
        )
        for code, rate in enumerate(rates.band().estimates(""))
    ]
    return categories, categories[highest].name if hits[highest] else None


def _findings(_: Compared, impact: AdverseImpact) -> Iterator[Finding]:
    lowest: dict[str, list[str]] = defaultdict(list)
    for table in impact.tables:
        ratios = [
            (category.impact_ratio.value, category.name)
            for category in table.categories
            if category.impact_ratio.value is not None and category.name != table.reference
        ]
        if ratios:
            ratio, name = min(ratios)
            lowest[table.basis].append(f"{number(ratio)} by {BREAKDOWNS[table.by]} ({named(name)})")
    for basis, found in lowest.items():
        text = f"Lowest impact ratios of {basis} rates: {'; '.join(found)}."
        yield Finding(code="lowest_impact_ratios", topic="adverse_impact", text=text)


def _tables(audit: Compared, impact: AdverseImpact) -> dict[str, ResultTable]:
    weighted, counted = bool(audit.spec.roles.weight), "Rows" if audit.rows.people else "People"
    tables = {
        f"{table.basis}_by_{table.by}": _table(table, counted, weighted) for table in impact.tables
    }
    # One file to hand over; the page prints the tables one by one.
    whole = ResultTable(
        "All adverse-impact tables",
        [Column("Table"), *_columns(counted, "Selected", "Rate")],
        [[table.title, *row] for table in tables.values() for row in table.rows],
        impact.choices,
    )
    return {"adverse_impact": whole} | tables


def _table(table: ImpactTable, counted: str, weighted: bool) -> ResultTable:
    known: list[list[Cell]] = [
        [category.name, category.n, category.selected, category.rate, category.impact_ratio]
        for category in table.categories
    ]
    reference = f"Ratios are against {named(table.reference)}. " if table.reference else ""
    selected = "Selected" if table.basis == "selection" else "Better than the median"
    return ResultTable(
        table.title,
        _columns(counted, selected, f"{table.basis.capitalize()} rate"),
        [*known, ["(unknown)", table.unknown, None, None, None]],
        [f"{reference}People of unknown category are left out of the ratios."]
        + ["The rates are weighted, and the counts are not."] * weighted,
    )


def _columns(counted: str, selected: str, rate: str) -> list[Column]:
    counts = [Column(counted, "count"), Column(selected, "count")]
    return [Column("Category"), *counts, Column(rate, "percent"), Column("Impact ratio", "number")]


PART = Part(
    "adverse_impact",
    "Adverse impact",
    measure,
    findings=_findings,
    charts=lambda _, impact: [Paragraph(choice, aside=True) for choice in impact.choices],
    tables=_tables,
    export_only=("adverse_impact",),
    asked_for=True,
)
