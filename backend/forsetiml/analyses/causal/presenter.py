"""What a causal analysis says: its findings, and its report."""

from collections.abc import Iterator

from forsetiml.causal.analysis import CausalAnalysis
from forsetiml.causal.graph import CausalEdge
from forsetiml.causal.paths import PathCheck
from forsetiml.causal.spec import CausalSpec
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.wording import STYLES, Unit, count, joined, named, number, rows
from forsetiml.present.assessment_tables import meaning_of, title_of
from forsetiml.present.report import (
    Axis,
    Block,
    Cell,
    Column,
    Figure,
    Finding,
    IntervalChart,
    Level,
    Origin,
    Paragraph,
    Report,
    ResultTable,
    Section,
    Step,
    WaterfallChart,
)
from forsetiml.present.sections import facts, provenance_section, terms_section, with_assumptions
from forsetiml.present.settings import list_settings
from forsetiml.tables.roles.spec import Roles

_HEADLINES = {
    "observed": ("Observed gap", "What the rows show, whatever the cause."),
    "total": ("Total effect", "What is left once confounders are held fixed."),
    "direct": ("Direct effect", "The part that no other column carries."),
    "indirect": ("Indirect effect", "The part that runs through other columns."),
}
_PREMISES = {
    "No cause is missing": (
        "The effects assume that every common cause of the group, the mediators and the outcome "
        "is in the table. No test can confirm that. A mediator that is missing shows up as a "
        "direct effect."
    ),
    "Directions come from you": (
        "Data can show that two columns are linked, but seldom which one causes the other. An "
        "uncertain edge could point either way, and no effect depends on it."
    ),
    "The graph is a simplification": (
        "It finds links that rise or fall steadily, and can miss others. A missing edge does not "
        "show that there is no influence."
    ),
    "It is not a verdict": (
        "Whether a path is acceptable is a question of policy and law. Neither an effect nor its "
        "absence proves how anyone was treated."
    ),
}
_PATH_CHECKS = {
    "no_proxy_discrimination": "Paths through a proxy",
    "no_unresolved_discrimination": "Paths through no resolving column",
}
_STEPS = {"direct": "Direct", "total": "Direct and indirect together", "confounded": "Confounded"}
_MOST_NAMED = 4


def causal_findings(analysis: CausalAnalysis, of_run: bool = False) -> list[Finding]:
    """The conclusion first, and last the premises that no data can test."""
    conclusion = " ".join(_conclusion(analysis, of_run))
    found = [Finding(code="conclusion", topic="total_effect", text=conclusion)]
    if analysis.revealing:
        reason = analysis.effects.direct.reason
        found.append(
            Finding(
                code="not_comparable",
                level="caution",
                title="The groups cannot be compared like for like",
                text=f"{reason} Without it, whatever runs through that column alone counts as "
                "direct.",
            )
        )
    found += [
        _about_paths(name, getattr(analysis, name))
        for name in _PATH_CHECKS
        if name != "no_proxy_discrimination" or any(node.proxy for node in analysis.nodes)
    ]
    found += [Finding(code="premise", title=title, text=text) for title, text in _PREMISES.items()]
    return with_assumptions(found, _assumed(analysis))


def _conclusion(analysis: CausalAnalysis, of_run: bool) -> Iterator[str]:
    """It claims no more than the intervals allow."""
    pair, effects = analysis.pair, analysis.effects
    if effects.observed.value is None:
        yield effects.observed.reason or "The gap is not defined."
        return

    def side(value: float) -> str:
        return f"{STYLES[_unit(analysis)](abs(value))} {'lower' if value < 0 else 'higher'}"

    what = f"mean {'prediction' if of_run else 'outcome'}"
    if analysis.binary:
        what = f"rate of favorable {'decisions' if of_run else 'outcomes'}"
    yield (
        f"The {what} is {side(effects.observed.value)} for {named(pair.unprivileged)} than for "
        f"{named(pair.privileged)}."
    )
    if effects.total.value is None:
        if not analysis.revealing:
            yield effects.total.reason or ""
        return
    if held := analysis.adjustment.covariates:
        names = f"{len(held)} other columns" if len(held) > _MOST_NAMED else joined(held)
        yield f"Among people alike in {names}, it is {side(effects.total.value)}."
    else:
        yield "No column is static, so nothing was adjusted for."
    routes = {"directly": effects.direct, "through other columns": effects.indirect}
    if clear := [route for route, effect in routes.items() if _excludes_zero(effect)]:
        yield f"The data point to an effect that runs {'both ' * (len(clear) > 1)}{joined(clear)}."
    elif not _excludes_zero(effects.total):
        yield "That could be chance."


def _excludes_zero(effect: Estimate) -> bool:
    return (effect.low or 0) > 0 or (effect.high or 0) < 0


def _unit(analysis: CausalAnalysis) -> Unit:
    return "points" if analysis.binary else "number"


def _assumed(analysis: CausalAnalysis) -> Iterator[str]:
    if analysis.account and (dropped := analysis.account.dropped):
        reasons = ", ".join(f"{count(n)} ({reason})" for reason, n in dropped.items())
        yield f"Left out, of {rows(analysis.account.read)}: {reasons}."
    yield from (notice.message for notice in analysis.notices)
    if analysis.pair.choices > 1:
        yield (
            f"The data picked these two groups from {analysis.pair.choices} pairs, and the "
            "intervals are widened for that."
        )
    yield from filter(
        None, (analysis.graph_sampling, analysis.effects_sampling, analysis.no_second_opinion)
    )


def _about_paths(name: str, check: PathCheck) -> Finding:
    said = [check.reason] if check.reason else []
    if (failing := check.failing.value) is not None:
        many = f"{count(failing)} are" if failing > 1 else "One is" if failing else "None is"
        said.insert(0, f"{many} drawn.")
    level: Level = "note" if check.holds else "caution" if check.holds is False else "inconclusive"
    return Finding(
        code="paths", level=level, topic=name, title=_PATH_CHECKS[name], text=" ".join(said)
    )


def causal_figures(analysis: CausalAnalysis, of_run: bool) -> dict[str, Figure]:
    """The four parts of the gap by name, then the causal metrics by their glossary ids."""
    effort, pair, unit = analysis.effort, analysis.pair, _unit(analysis)
    change = "How far a person's value would move in the other group, on average."
    if analysis.binary and of_run:
        change = "The share of people who would get the other decision in the other group."
    elif analysis.binary:
        change = "The least share of people whose outcome would differ in the other group."
    needs = ""
    if effort.unprivileged_needs is not None and effort.privileged_needs is not None:
        needs = (
            f"To reach the average outcome, {named(pair.unprivileged)} needs "
            f"{number(effort.unprivileged_needs)} and {named(pair.privileged)} "
            f"{number(effort.privileged_needs)} of {effort.column}."
        )
    metrics: dict[str, tuple[Unit, str]] = {
        "total_effect": (unit, "If everyone were in the one group rather than the other."),
        "effect_on_treated": (unit, f"The same, for those who are {named(pair.unprivileged)}."),
        "path_specific_effect": (unit, "Along the paths that pass through no resolving column."),
        "counterfactual_fairness": ("percent" if analysis.binary else "number", change),
        "equality_of_effort": ("number", needs),
    }
    return {
        name: Figure(title, getattr(analysis.effects, name), unit, caption)
        for name, (title, caption) in _HEADLINES.items()
    } | {
        name: Figure(title_of(name), analysis.metrics[name], *written)
        for name, written in metrics.items()
    }


def causal_waterfall(analysis: CausalAnalysis) -> WaterfallChart | None:
    steps = [
        Step(
            _STEPS.get(step.kind) or _through(step.columns),
            step.effect,
            "remainder" if step.kind == "direct" else "part",
        )
        for step in analysis.waterfall
    ]
    caption = "The parts add up to the observed gap. Lines are 95% intervals."
    if not analysis.revealing and any(len(stage) > 1 for stage in analysis.adjustment.stages):
        caption += " Mediators whose order is unknown are taken together, until each has a tier."
    whole = [*steps, Step("Observed gap", analysis.effects.observed, "total")]
    return (
        WaterfallChart("What makes up the gap", _axis(analysis), whole, caption) if steps else None
    )


def _through(mediators: list[str]) -> str:
    many = len(mediators) >= _MOST_NAMED
    return f"Through {f'{len(mediators)} mediators together' if many else joined(mediators)}"


def _axis(analysis: CausalAnalysis) -> Axis:
    compared = f"{named(analysis.pair.unprivileged)} minus {named(analysis.pair.privileged)}"
    return Axis(compared + ", in points" * analysis.binary, _unit(analysis), marks={"no gap": 0})


def causal_title(roles: Roles, of_run: bool) -> str:
    subject = f"a model's decisions on {roles.target}" if of_run else roles.target
    return f"Causal analysis of {roles.by_groups(subject)}"


def causal_report(
    analysis: CausalAnalysis, roles: Roles, spec: CausalSpec, run_id: str | None, origin: Origin
) -> Report:
    of_run = run_id is not None
    edits = {"Edges added": spec.added, "Edges removed": spec.removed, "Explained run": run_id}
    settings = list_settings(roles, {"Models read the sensitive columns": None})
    settings |= list_settings(spec, edits)
    effects, figures = _effects(analysis), causal_figures(analysis, of_run)
    tables = {
        "effects": _effects_table(analysis, effects, of_run),
        "individuals": _individuals(analysis, figures),
        "edges": _edges(analysis, roles.target if of_run else None),
        "paths": _paths(analysis, of_run),
    }
    sizes: list[Block] = [
        *(figures[name] for name in _HEADLINES),
        IntervalChart("The gap and its parts", _axis(analysis), list(effects.items())),
        tables["effects"],
        tables["individuals"],
    ]
    columns = {
        "Mediators": ", ".join(analysis.mediators) or "none",
        "Confounders": ", ".join(analysis.confounders) or "none",
        "Held fixed": ", ".join(analysis.adjustment.covariates) or "none",
        "In the effects, but not drawn": ", ".join(analysis.undrawn),
        "Left out": "\n".join(f"{name}: {why}" for name, why in analysis.left_out.items()),
    }
    graph: list[Block] = [facts({label: text for label, text in columns.items() if text})]
    graph.append(tables["edges"] if analysis.edges else Paragraph("No edge is strong enough."))
    return Report(
        kind="causal",
        origin=origin,
        rows=analysis.rows,
        findings=causal_findings(analysis, of_run),
        caveat="",
        sections=[
            Section("How much goes through each path", sizes),
            Section("The graph", [*graph, tables["paths"]] if tables["paths"].rows else graph),
            terms_section({title_of(name): meaning_of(name) for name in analysis.metrics}),
            provenance_section(origin, analysis.account, [], settings, {}),
        ],
        tables=tables,
    )


def _effects(analysis: CausalAnalysis) -> dict[str, Estimate]:
    effects = analysis.effects
    stages = [step for step in analysis.waterfall if step.kind == "indirect"]
    return {
        "Observed gap": effects.observed,
        "Confounded part": effects.confounded,
        "Total effect": effects.total,
        "Direct effect": effects.direct,
        "Indirect effect": effects.indirect,
        **{f"Through {joined(step.columns)}": step.effect for step in stages if len(stages) > 1},
        "Effect on the treated": effects.on_treated,
        "Effect along unresolved paths": effects.path_specific,
    }


def _effects_table(
    analysis: CausalAnalysis, effects: dict[str, Estimate], of_run: bool
) -> ResultTable:
    pair = analysis.pair
    return ResultTable(
        "Effects",
        [Column("Measure"), Column("Value", _unit(analysis))],
        [[title, effect] for title, effect in effects.items()],
        [
            f"{named(pair.unprivileged)} minus {named(pair.privileged)}, on "
            f"{rows(analysis.rows, 'test row' if of_run else 'row')}. The effects are estimated "
            "from the rows, so an edge too weak to be drawn still counts."
        ],
    )


def _individuals(analysis: CausalAnalysis, figures: dict[str, Figure]) -> ResultTable:
    effort = analysis.effort
    change, needs = figures["counterfactual_fairness"], figures["equality_of_effort"]
    notes = list(filter(None, (f"Counterfactual change: {change.caption}", needs.caption)))
    return ResultTable(
        "What it means for one person",
        [
            Column("Counterfactual change", change.unit),
            Column(f"Extra effort ({effort.column or 'no column'})", "number"),
        ],
        [[analysis.counterfactual_fairness, effort.difference]],
        notes,
    )


def _edges(analysis: CausalAnalysis, decided: str | None) -> ResultTable:
    """`decided` is the target, where a run's decisions take its place."""
    notes = ["Weights are in standard deviations, and have no sign where categories have no order."]
    if only_pc := [f"{link.source} with {link.target}" for link in analysis.pc_only]:
        notes.append(f"Only PC links {joined(only_pc)}.")
    return ResultTable(
        f"Edges of weight {analysis.threshold:g} or more",
        [
            Column("From"),
            Column("To"),
            Column("Weight", "number"),
            Column("Stability", "percent"),
            Column("Direction"),
            Column("PC agrees"),
        ],
        [_edge(edge, decided) for edge in analysis.edges],
        notes,
    )


def _edge(edge: CausalEdge, decided: str | None) -> list[Cell]:
    direction = "fixed" if edge.certain else "uncertain"
    return [
        edge.source,
        "decision" if edge.target == decided else edge.target,
        edge.weight if edge.signed else abs(edge.weight),
        edge.stability,
        direction if edge.origin == "learned" else "set by you",
        {True: "yes", False: "no", None: "not asked"}[edge.pc_agrees],
    ]


def _paths(analysis: CausalAnalysis, of_run: bool) -> ResultTable:
    listed: list[list[Cell]] = []
    notes = []
    for name, title in _PATH_CHECKS.items():
        check: PathCheck = getattr(analysis, name)
        for path in check.paths:
            nodes = [*path.nodes[:-1], "decision"] if of_run else path.nodes
            listed.append([" → ".join(nodes), title, "fixed" if path.certain else "uncertain"])
        if len(check.paths) < (check.failing.value or 0):
            notes.append(f"{title}: the {len(check.paths)} shortest are listed.")
    columns = [Column("Path"), Column("Among"), Column("Direction")]
    return ResultTable("Failing paths", columns, listed, notes)
