"""One run on a page, for those who approve it or take it into use (Mitchell et al. 2019)."""

from collections.abc import Iterator
from itertools import compress

from forsetiml.analyses.experiment.assembly import model_class
from forsetiml.analyses.experiment.measures import chosen_measures
from forsetiml.analyses.experiment.planning import ExperimentPlan
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.spec import (
    EXISTING_MODEL,
    ExperimentSpec,
    MitigationStep,
    RunSpec,
)
from forsetiml.analyses.experiment.wording import format_chosen, format_step
from forsetiml.analyses.export.coverage import why_no_export
from forsetiml.metrics.grouping import SMALL_GROUP, headline_groups
from forsetiml.metrics.wording import count, joined, listed, number, percent, with_interval, written
from forsetiml.mitigation.registry import METHODS
from forsetiml.present.assessment_tables import style_of, title_of, unit_of
from forsetiml.present.report import (
    LEVELS,
    Block,
    Column,
    Fact,
    Facts,
    Origin,
    Paragraph,
    ResultTable,
)
from forsetiml.tables.spelling import listing, quote

_BY_GROUP = ("selection_rate", "true_positive_rate", "false_positive_rate", "accuracy")
_MOST_NAMED = 30


def model_card(
    spec: ExperimentSpec, plan: ExperimentPlan, run: Run, baseline: Run | None, origin: Origin
) -> list[Block]:
    """`baseline` is None for the baseline itself."""
    quality, gap = "accuracy" if run.confusion else "r2", chosen_measures(spec, [run])[0]
    said = {
        "Purpose": [_purpose(spec, plan, run)],
        "Data": _data(spec, plan, origin),
        "Performance": [
            f"{title_of(quality)}: {with_interval(run.utility[quality], style_of(quality))}.",
            f"{title_of(gap)} gap: {with_interval(run.gap(gap), number)}.",
            *_across_folds(run, gap),
        ],
        "Mitigation": [*_steps(run)] or ["None."],
        "What it cost": _cost(run, baseline, quality, gap) if baseline else [],
        "Needed to decide": _needs(spec, plan, run),
        "Limits": _limits(plan, run),
    }
    texts = {label: " ".join(sentences) for label, sentences in said.items()}
    paragraphs = [Paragraph(text, lead=f"{label}.") for label, text in texts.items() if text]
    return [*paragraphs, _by_group(run), Facts([Fact("Run", run.id, is_code=True)])]


def _across_folds(run: Run, gap: str) -> Iterator[str]:
    if (folds := run.across_folds) and (found := folds.notions.get(gap)):
        yield (
            f"On all {count(folds.rows)} rows, each decided by a model that did not see it, the "
            f"gap is {with_interval(found.gap, number)}: {LEVELS[found.verdict].lower()}."
        )


def _purpose(spec: ExperimentSpec, plan: ExperimentPlan, run: Run) -> str:
    target, model = quote(spec.roles.target or ""), _model(spec, run)
    if not plan.labels:
        return f"It predicts {target} with {model}."
    passes = run.cutoff is not None and spec.model != EXISTING_MODEL
    return (
        f"It decides between {quote(plan.labels.favorable)}, which is favorable, and "
        f"{quote(plan.labels.unfavorable)} in {target}, with {model}."
        + (f" A score of {number(run.cutoff or 0)} or more is favorable." * passes)
    )


def _model(spec: ExperimentSpec, run: Run) -> str:
    own = [step.title for step in run.steps if not METHODS[step.method].traits.uses_learner]
    return f"the model of {own[0]}" if own else f"the model {model_class(spec).title}"


def _data(spec: ExperimentSpec, plan: ExperimentPlan, origin: Origin) -> Iterator[str]:
    yield (
        f"{origin.data_name}: {count(plan.train_rows)} rows to train on, and "
        f"{count(plan.test_rows)} others to test on."
    )
    for name, values in spec.roles.where.items():
        yield f"Only rows where {quote(name)} is {' or '.join(map(quote, values))}."
    yield f"Groups are formed by {listing(spec.roles.sensitive)}."


def _steps(run: Run) -> Iterator[str]:
    for step in run.steps:
        yield f"{step.title}: {format_step(step)}."
        if step.chosen:
            yield f"Chosen on validation rows: {format_chosen(step.chosen)}."


def _cost(run: Run, baseline: Run, quality: str, gap: str) -> Iterator[str]:
    before, after = (written(r.utility[quality].value, style_of(quality)) for r in (baseline, run))
    was, now = (written(each.gap(gap).value, number) for each in (baseline, run))
    yield f"{title_of(quality)} goes from {before} to {after}, and the gap from {was} to {now}."
    if run.cost and run.confusion:
        yield f"{percent(run.cost.decisions_changed)} of the test decisions change."


def _needs(spec: ExperimentSpec, plan: ExperimentPlan, run: Run) -> Iterator[str]:
    named, more = plan.features[:_MOST_NAMED], len(plan.features) - _MOST_NAMED
    yield f"It takes the columns {', '.join(named)}{f' and {more:,} more' * (more > 0)}."
    if run.needs_group_at_decision:
        yield f"It needs the group, from {listing(spec.roles.sensitive)}. The law may forbid that."
    elif run.infers_group:
        yield "It guesses the group, which the law may treat as using it."
    else:
        yield "It does not need the group."
    if run.randomizes:
        source = quote(run.needs_identifier) if run.needs_identifier else "the row's values"
        yield f"It decides partly by a random draw, which comes from {source}."
    steps = [MitigationStep(method=each.method, parameters=each.parameters) for each in run.steps]
    if why_no_export(RunSpec(experiment=spec, steps=steps)):
        yield "It runs only with ForsetiML, since it cannot be exported."
    else:
        yield "Once exported, it runs with onnxruntime alone."


def _limits(plan: ExperimentPlan, run: Run) -> Iterator[str]:
    yield from (finding.text for finding in run.findings)
    yield from (each.message for each in plan.notices if each.kind == "determines_outcome")
    if found := [
        title_of(n).lower() for n, one in run.notions.items() if one.verdict == "disparity"
    ]:
        yield f"The test rows show a disparity in {joined(found)}."
    if unsure := sum(one.verdict == "inconclusive" for one in run.notions.values()):
        yield f"They are inconclusive on {unsure} of {len(run.notions)} notions."
    names = [group.name for group in run.groups]
    if aside := [*compress(names, ~headline_groups(names, [group.n for group in run.groups]))]:
        yield f"No gap covers {listed(aside)}: not known, or under {SMALL_GROUP} test rows."
    yield (
        "It learns the recorded outcomes, with any bias in them. Nothing here is measured for "
        "other groups, or for people unlike those in this table. It reads a new category as blank."
    )


def _by_group(run: Run) -> ResultTable:
    known = run.groups[0].rates
    rates = [rate for rate in _BY_GROUP if rate in known] or list(known)
    return ResultTable(
        "Performance by group",
        [
            Column("Group"),
            Column("Test rows", "count"),
            *(Column(title_of(rate), unit_of(rate)) for rate in rates),
        ],
        [[group.name, group.n, *(group.rates[rate] for rate in rates)] for group in run.groups],
    )
