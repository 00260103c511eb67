"""What a mitigation method declares, and how it wraps the model inside it."""

import inspect
import textwrap
from dataclasses import replace
from typing import Any, ClassVar, Self

from sklearn.base import clone

from forsetiml.errors import InputError
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.limits import Limit
from forsetiml.mitigation.rows import TrainingRows, row_draws
from forsetiml.mitigation.shared_draws import defeated_group
from forsetiml.mitigation.unmitigated import Unmitigated
from forsetiml.mitigation.wrapped import is_frozen
from forsetiml.models.encoding import MAX_ONE_HOT_CATEGORIES
from forsetiml.schema import ProblemKind, Result, Stage

_FITTED = """\
chosen_ : dict
    After `fit`, what the method picked: its strength, thresholds or columns.
limit_ : Limit | None
    The limit that it was held to, if any, and whether validation rows met it.
distortion_ : float | None
    Pre-processors: the share of training cells, labels or rows changed, or weight moved.
cutoff_ : float | None
    `predict` gives 1, the favorable decision, where `predict_score` reaches this. None for
    regression, and where no single cutoff decides."""


class Traits(Result):
    """What the graph, the forms and the contract tests go by; true under default parameters."""

    stage: Stage
    aims: dict[ProblemKind, tuple[str, ...]]
    """For each problem type served, the notions that it can aim at, the default first."""
    needs_group_at_decision: bool = False
    infers_group: bool = False
    """True where the fitted model holds a model of the group."""
    randomizes: bool = False
    uses_learner: bool = True
    """False where the method brings its own model."""
    exports: bool = False
    """True where the fitted method is no more than a learner and fixed cutoffs."""
    keeps_monotone: bool = False
    """True where a better value of a monotone column can never lower a score or lose a favorable
    decision. A draw could, since a changed row draws anew."""
    decides_batch: bool = False
    """True where a row's decision depends on the other rows."""


class Method(Decider):
    """A fitted method reports `distortion_`, `limit_` and `chosen_`, the settings it picked.

    Methods chain by nesting: post(estimator=pre(estimator=in(estimator=learner))).
    """

    traits: ClassVar[Traits]

    notion: str | None = None
    """The notion to aim at; None is the method's default."""

    @classmethod
    def _usage(cls) -> dict[str, str]:
        groups = ', sensitive_features=loans["gender"]'
        aims = (
            f"In {problem}, `notion` may be: {', '.join(notions)}. The first is the default."
            for problem, notions in cls.traits.aims.items()
        )
        return {
            "Attributes": _FITTED,
            "Notes": textwrap.fill(" ".join([f"Its id is `{cls.id}`.", *aims]), 88),
            "Examples": cls._example(
                "mitigation", groups, groups * cls.traits.needs_group_at_decision
            ),
        }

    @classmethod
    def summary(cls) -> str:
        """What the method does, in a plain sentence: the first paragraph of its docstring."""
        return " ".join((inspect.getdoc(cls) or "").split("\n\n")[0].split())

    @classmethod
    def variants(cls) -> tuple[str, ...]:
        schema = cls.parameter_model().model_json_schema().get("properties", {}).get("variant", {})
        options = schema.get("anyOf", [schema])
        return tuple(name for option in options for name in option.get("enum", ()))

    @property
    def aim(self) -> str:
        return self.notion or self.traits.aims[self.problem][0]

    @property
    def needs_group_at_decision(self) -> bool:
        return self.traits.needs_group_at_decision or self.inner().needs_group_at_decision

    @property
    def infers_group(self) -> bool:
        return self.traits.infers_group or self.inner().infers_group

    @property
    def randomizes(self) -> bool:
        return self.traits.randomizes or self.inner().randomizes

    @property
    def exports(self) -> bool:
        """Of this method alone, whatever it wraps."""
        return self.traits.exports

    @property
    def most_categories(self) -> int | None:
        return self.inner().most_categories if self.traits.uses_learner else MAX_ONE_HOT_CATEGORIES

    @property
    def keeps_monotone(self) -> bool:
        """Whether a monotone learner stays so, in every score and decision."""
        return self.traits.keeps_monotone and not (self.randomizes or self.infers_group)

    def choose_learner_parameters(self, train: TrainingRows) -> dict[str, Any]:
        return self.inner().choose_learner_parameters(train) if self.traits.uses_learner else {}

    def inner(self) -> Decider:
        """A new, unfitted copy of what this method wraps."""
        if isinstance(self.estimator, Decider):
            chained: Decider = clone(self.estimator).set_params(**self._shared_settings())
            return chained
        return self.core()

    def core(self) -> Unmitigated:
        """The learner at the heart of the chain, unfitted and without any method around it."""
        return Unmitigated(estimator=self.innermost, **self._shared_settings())

    def _shared_settings(self) -> dict[str, Any]:
        return {"problem": self.problem, "cutoff": self.cutoff, "random_state": self.random_state}

    def check_parameters(self) -> None:
        """Refuse what cannot work whatever the data."""
        super().check_parameters()
        if self.problem not in self.traits.aims:
            raise InputError(f"{self.title} does not serve {self.problem}.", field="mitigation")
        aims = self.traits.aims[self.problem]
        if self.aim not in aims:
            raise InputError(
                f"{self.title} cannot aim at {self.aim!r} in {self.problem}. "
                f"Choose from: {', '.join(aims)}.",
                field="notion",
            )
        if isinstance(self.estimator, Method) and self.estimator.traits.stage == "post":
            self._check_wraps_post_processor(self.estimator)
        if isinstance(self.estimator, Decider):
            self.inner().check_parameters()
        elif self.traits.uses_learner:
            self.core().check_parameters()
        if self.monotone and not self.keeps_monotone:
            raise InputError(self._why_not_monotone(), field="monotone")
        retrains = self.traits.stage != "post" and self.traits.uses_learner
        if retrains and is_frozen(self.core().estimator):
            raise InputError(
                f"{self.title} works by training the model anew, and a frozen model cannot be "
                "trained. Pass the model itself, or choose a post-processor.",
                field="estimator",
            )

    def _why_not_monotone(self) -> str:
        if self.randomizes:
            how = "it decides by chance, and a changed row may draw anew"
        elif self.infers_group:
            how = "a changed value can change its guess of the group"
        elif not self.traits.uses_learner:
            how = "it brings a model of its own, which takes no such constraint"
        else:
            how = "it does not keep the order of the learner's scores and inputs"
        columns = ", ".join(map(repr, self.monotone or ()))
        return f"{self.title} cannot keep the result monotone in {columns}: {how}."

    def _check_wraps_post_processor(self, wrapped: "Method") -> None:
        """It would close its gap on changed rows, or have its shortlist taken apart again."""
        if self.traits.stage != "post" or wrapped.traits.decides_batch:
            raise InputError(
                f"{wrapped.title} must come after {self.title}, as the outer of the two.",
                field="mitigation",
            )

    def check_rows(self, train: TrainingRows) -> None:
        """Refuse, quickly and before any fitting, rows on which the method cannot work."""
        if not self._checks_draws(train):
            return
        if defeated := defeated_group(train, train.draws):
            group, rows, draws = defeated
            link = self
            while isinstance(inner := link.inner(), Method) and inner.randomizes:
                link = inner
            raise InputError(
                f"{link.title} decides by chance, and rows that it cannot tell apart share one "
                f"draw. The {rows:,} training rows of {group!r} would share {draws:,} draws, too "
                "few for it to work. Add a column that identifies each person, or choose a "
                "method that does not randomize.",
                field="mitigation",
            )

    def _checks_draws(self, train: TrainingRows) -> bool:
        return train.rules > 1 and not train.draws_checked and self.randomizes

    def fit_rows(self, train: TrainingRows) -> Self:
        self.check_parameters()
        self.check_rows(train)
        super().fit_rows(replace(train, draws_checked=True))
        if self._checks_draws(train):
            unnamed = row_draws(self.schema_.conform(train.features), self.random_state)
            self.needs_identifiers_ = defeated_group(train, unnamed) is not None
        return self

    def _start_fit(self, train: TrainingRows) -> None:
        super()._start_fit(train)
        self.limit_: Limit | None = None
        self.distortion_: float | None = None
        self.chosen_: dict[str, float | str | list[str]] = {}
