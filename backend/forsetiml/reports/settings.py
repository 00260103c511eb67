"""The settings that a report lists, so that someone can repeat the work."""

from collections.abc import Mapping

from forsetiml.experiments.planning import ExperimentPlan
from forsetiml.metrics.assessment import Tolerances
from forsetiml.tables.numerals import spell_number
from forsetiml.tables.roles import Roles

_ROLE_TITLES = {
    "problem": "Problem",
    "target": "Outcome column",
    "favorable": "Favorable outcome",
    "decision": "Decision column",
    "favorable_decision": "Favorable decision",
    "score": "Score column",
    "favorable_score": "Favorable scores",
    "sensitive": "Sensitive columns",
    "cuts": "Cut points",
    "unprivileged": "Unprivileged group",
    "legitimate": "Legitimate columns",
    "static": "Static columns",
    "categorical": "Columns of codes",
    "ignore": "Ignored columns",
    "keep": "Kept identifiers and dates",
    "missing": "Rows with missing values",
}


def spell(value: object) -> str:
    if isinstance(value, Mapping):
        return "; ".join(f"{name}: {spell(item)}" for name, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(spell, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return spell_number(value)
    return "none" if value is None else str(value)


def training_settings(roles: Roles, plan: ExperimentPlan) -> dict[str, object]:
    return {
        "Models read the sensitive columns": roles.use_sensitive,
        "Features": plan.features,
        "Split": f"{plan.train_rows:,} training rows, {plan.test_rows:,} test rows",
    }


def list_settings(
    roles: Roles, more: Mapping[str, object], tolerances: Tolerances, seed: int
) -> dict[str, str]:
    """Whatever is not set is left out."""
    given = {
        **{title: getattr(roles, role) for role, title in _ROLE_TITLES.items()},
        **more,
        "Tolerances": f"a gap of {tolerances.gap:g}, a ratio of {tolerances.ratio:g}",
        "Seed": seed,
    }
    return {title: spell(value) for title, value in given.items() if value not in (None, [], {})}
