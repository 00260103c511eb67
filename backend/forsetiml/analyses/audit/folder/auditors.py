"""Audits that take each figure from a folder's counts where they can, and else from its sample."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from forsetiml.analyses.audit.auditor import Auditor
from forsetiml.analyses.audit.context import Context, Shared
from forsetiml.analyses.audit.cutoff import direction
from forsetiml.analyses.audit.folder.counted import Counted, CountingPlan, as_sampled
from forsetiml.analyses.audit.folder.facts import Cause, FolderFacts, Sampled
from forsetiml.analyses.audit.part import Part
from forsetiml.analyses.audit.parts import adverse_impact
from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.metrics.assessment import Assessment, GroupPair
from forsetiml.metrics.grouped import GroupedRows, UnanswerableError
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.totals import Totals
from forsetiml.schema import Bools, Floats, Spec
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.spelling import listing, quote
from forsetiml.tables.table import Table

_CONDITIONAL = "conditional_statistical_parity"
_OF_OTHER_COLUMNS = ("change", "suggested", "consistency", "drivers", "scan", "proxies")
_NOT_COUNTED = "The scores have too many different values to be counted here."
_ABOUT_FEATURES = ("identifier", "date", "copy_of_group", "protected", "known_afterwards")


def folder_auditor(sample: Table, spec: AuditSpec, shared: Shared, counted: Counted) -> Auditor:
    kind = SampledAuditor if _cause(counted.plan) else CountedAuditor
    return kind(sample, spec, shared, counted)


def _cause(plan: CountingPlan) -> Cause | None:
    if "amounts" in plan.coarse:
        return "amounts"
    return "stages" if "stages" in plan.coarse and "people" in plan.coarse else None


class SampledAuditor(Auditor):
    """Of the counts it takes only which rows there are."""

    def __init__(self, sample: Table, spec: AuditSpec, shared: Shared, counted: Counted) -> None:
        self.plan, self.given = counted.plan, spec
        self.counts = Context(counted.table, counted.spec_for(spec, sample), shared)
        table, self.narrowed = as_sampled(sample, spec, counted.plan.complete)
        super().__init__(table, self.narrowed, shared)

    def run(self) -> Audit:
        return _of_folder(super().run(), self, self.counts, self, [])


class CountedAuditor(Auditor):
    def __init__(self, sample: Table, spec: AuditSpec, shared: Shared, counted: Counted) -> None:
        self.plan, self.given, self._sample_table = counted.plan, spec, sample
        self.narrowed = counted.spec_for(spec, sample)
        Context.__init__(self, counted.table, self.narrowed, shared)
        if "scores" in self.plan.coarse:
            self._take_scores_from_sample()
        self.check()

    @cached_property
    def sample(self) -> Context:
        """With the same cutoff and, as far as it has their rows, the same pair and reference."""
        spec = self.given.model_copy(update={"cutoff": self.cutoff and self.cutoff.value})
        sample = Context(*as_sampled(self._sample_table, spec, self.plan.complete), self.shared)
        sample.cutoff, names = self.cutoff, sample.grouped.names
        if self.reference in names:
            sample.reference = self.reference
        if self.pair.unprivileged in names and self.pair.privileged in names:
            sample.pair = self.pair
        return sample

    def _take_scores_from_sample(self) -> None:
        self.spec = self.spec.model_copy(update={"cutoff": self.given.cutoff})
        if self.cutoff and (chosen := self.plan.cutoff) and chosen.origin != "set":
            self.cutoff = self.cutoff.assumed(chosen.origin, bool(self.spec.time))
        _without_scores(self)
        self.scored, kept = self._in_own_groups(self.sample.scored)
        self.scores = np.asarray(self.sample.scores)[kept]

    def _in_own_groups(self, sampled: GroupedRows) -> tuple[GroupedRows, Bools]:
        """The sample may lack a rare group, and then name "the rest" after its only member."""
        names, own = self.grouped.names, sampled.given.groups
        rest = f"not {self.problem.unprivileged}"
        places = [names.index(rest) if known and rest in names else -1 for known in sampled.known]
        places = [
            names.index(n) if n in names else p for n, p in zip(sampled.names, places, strict=True)
        ]
        codes = np.array(places)[own.codes]
        groups = pd.Categorical.from_codes(codes, self.grouped.given.groups.categories)
        given = replace(sampled.given, groups=groups).take(np.flatnonzero(codes >= 0))
        return GroupedRows(given), codes >= 0

    @cached_property
    def decided(self) -> Context:
        if (wider := super().decided) is not self and "scores" in self.plan.coarse:
            _without_scores(wider)
        return wider

    def totals(self, slices: pd.Categorical | None = None, flags: Floats | None = None) -> Totals:
        found = super().totals(slices, flags)
        if "scores" not in self.plan.coarse or slices is not None or flags is not None:
            return found
        signed = direction(self.spec.roles) * np.asarray(self.scores)
        return replace(found, scores=Totals.of(self.scored, self.reference, None, signed).scores)

    def assess(self, given: Observations, pair: GroupPair) -> Assessment:
        return _without_people(super().assess(given, pair), self.plan)

    @cached_property
    def assessment(self) -> Assessment:
        found = _without_people(super().assessment, self.plan)
        if "legitimate" not in self.plan.coarse or self.is_neutral:
            return found
        sampled = replace(self._in_own_groups(self.sample.grouped)[0].given, scores=None)
        notions = found.notions | {
            _CONDITIONAL: self.assess(sampled, self.pair).notions[_CONDITIONAL]
        }
        absent = {name: why for name, why in found.absent.items() if name not in notions}
        return found.model_copy(update={"notions": notions, "absent": absent})

    def context_for(self, part: Part[Any]) -> Context:
        coarse = {"adjusted": "legitimate", "challenger": "challenger"}.get(part.name)
        return self.sample if part.name in _OF_OTHER_COLUMNS or coarse in self.plan.coarse else self

    def measured(self, part: Part[Any]) -> Any:
        if part.name == "suggested":
            self.sample.found["comparisons"] = self.sample.compare(self.sample.totals())[0]
        if part.name == "change" and (periods := self.found.get("periods")):
            names, groups = self.sample.decided.periods.categories, self.sample.grouped.names
            alerted = [each for each in periods.rows if each.alert]
            if any(e.name not in names or e.alerts[0].group not in groups for e in alerted[-1:]):
                raise UnanswerableError("The sample has too few rows of the latest alert.")
            sampled = [each for each in periods.rows if each.name in names]
            self.sample.found["periods"] = periods.model_copy(update={"rows": sampled})
        found = super().measured(part)
        if part is adverse_impact.PART and "scores" in self.plan.coarse:
            return adverse_impact.with_scoring_of(found, adverse_impact.measure(self.sample))
        return found

    def run(self) -> Audit:
        coarse = self.plan.coarse
        uses: dict[Sampled, object] = {
            "scores": "scores" in coarse,
            "cutoff": "scores" in coarse and self.cutoff and self.cutoff.origin != "set",
            "legitimate": "legitimate" in coarse,
            "challenger": "challenger" in coarse,
            "other_columns": not self.plan.complete,
        }
        sampled = [name for name, used in uses.items() if used]
        return _of_folder(super().run(), self, self, self.sample, sampled)


def _without_scores(context: Context) -> None:
    """Those of the counts only show on which side of the cutoff a row lies."""
    given = replace(context.grouped.given, scores=None, scores_are_probabilities=False)
    context.grouped = context.scored = GroupedRows(given)
    context.problem, context.scores = replace(context.problem, scores=None), None
    context.no_scores = _NOT_COUNTED


def _without_people(found: Assessment, plan: CountingPlan) -> Assessment:
    """Bundles do not tell how many people they hold."""
    if not plan.bundles:
        return found
    groups = [group.model_copy(update={"people": None}) for group in found.groups]
    return found.model_copy(update={"groups": groups})


def _of_folder(
    audit: Audit,
    auditor: SampledAuditor | CountedAuditor,
    counts: Context,
    sample: Context,
    sampled: list[Sampled],
) -> Audit:
    plan, account = auditor.plan, counts.problem.account
    spec = _restored(audit.spec, auditor.narrowed, auditor.given)
    roles = _restored(audit.spec.roles, auditor.narrowed.roles, auditor.given.roles)
    notices = {each.message: each for each in _notices(counts, sample, plan)}
    facts = FolderFacts(
        parts=plan.parts,
        sample_rows=len(sample.table.cells),
        seed=audit.spec.seed,
        sampled=sampled,
        all_sampled_for=_cause(plan),
        bundles=None if _cause(plan) else plan.bundles,
        banded_weights="weights" in plan.coarse and not (plan.person or _cause(plan)),
    )
    return audit.model_copy(
        update={
            "spec": spec.model_copy(update={"roles": roles}),
            "rows": account.model_copy(update={"people": None}) if plan.bundles else account,
            "notices": list(filter(auditor.is_news, notices.values())),
            "folder": facts,
        }
    )


def _restored(used: Spec, narrowed: Spec, given: Spec) -> Spec:
    return used.model_copy(update={n: own for n, own in given if own != getattr(narrowed, n)})


def _groups(context: Context) -> list[str]:
    """Before any were pooled."""
    unpooled = context.problem.unpooled
    return context.grouped.names if unpooled is None else list(unpooled.categories)


def _notices(counts: Context, sample: Context, plan: CountingPlan) -> Iterator[Notice]:
    """The counts speak of their own columns, and the sample of the features."""
    roles = counts.problem.roles
    if lacking := [name for name in _groups(counts) if name not in _groups(sample)]:
        message = f"The sample has no row of {listing(lacking)}, so its figures leave them out."
        yield Notice(kind="selection", column=roles.sensitive[0], message=message)
    for notice in counts.problem.notices:
        if notice.kind == "person" and plan.bundles:
            message = (
                f"Rows with the same {quote(notice.column)} are taken for one person or cluster. "
                "Every row counts in a rate, but a person is one piece of evidence."
            )
            yield notice.model_copy(update={"message": message})
        elif (
            notice.is_assumption
            or notice.kind == "merged_spellings"
            or (notice.column == roles.decision)
        ):
            yield notice
    for notice in sample.problem.notices:
        is_counted = notice.column in counts.table.cells
        if notice.kind == "unknown_values" and not is_counted:
            yield notice.model_copy(update={"message": f"Of the sample: {notice.message}"})
        elif not is_counted or notice.kind in (*_ABOUT_FEATURES, "determines_outcome"):
            yield notice
