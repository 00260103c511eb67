"""`forsetiml causal`"""

from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from forsetiml.causal.spec import CausalSpec
from forsetiml.cli.options import AsJson, TableFile
from forsetiml.cli.output import print_json, print_table, say, show_estimate
from forsetiml.cli.session import follow, open_workbench
from forsetiml.tables.roles.spec import OutcomeRoles

if TYPE_CHECKING:
    from forsetiml.causal.analysis import CausalAnalysis

_PATHS_SHOWN = 5


def causal(
    source: TableFile,
    roles: OutcomeRoles,
    spec: CausalSpec,
    run: Annotated[
        str | None, Option(metavar="ID", help="Explain this run's decisions instead.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find the paths from the sensitive column to the outcome, and how much goes through each."""
    from forsetiml.workbench.causal import analyze_dataset

    with open_workbench() as bench:
        dataset_id = source.store(bench, roles)
        result = analyze_dataset(bench, dataset_id, roles, spec, run, partial(follow, bench))
    if as_json:
        print_json(result)
    else:
        _print_graph(result)
        _print_effects(result)


def _print_graph(result: "CausalAnalysis") -> None:
    print_table(
        f"Edges of weight {result.threshold:g} or more",
        ["From", "To", "Weight", "Stability", "Direction", "PC agrees"],
        [
            [
                edge.source,
                edge.target,
                f"{edge.weight:+.2f}" if edge.signed else f"{abs(edge.weight):.2f}",
                f"{edge.stability:.0%}",
                "fixed" if edge.certain else "uncertain",
                {True: "yes", False: "no", None: "not asked"}[edge.pc_agrees],
            ]
            for edge in result.edges
        ],
    )
    if result.no_second_opinion:
        say(result.no_second_opinion)
    say(f"Mediators: {', '.join(result.mediators) or 'none'}")
    say(f"Confounders: {', '.join(result.confounders) or 'none'}")
    for name, reason in result.left_out.items():
        say(f"{name} takes no part. {reason}")
    for title, check in (
        ("Paths through a proxy", result.no_proxy_discrimination),
        ("Paths through no resolving column", result.no_unresolved_discrimination),
    ):
        count = "" if check.failing.value is None else f" {check.failing.value:,.0f}."
        say(f"\n{title}:{count} {check.reason or ''}".rstrip())
        for path in check.paths[:_PATHS_SHOWN]:
            say(f"  {' -> '.join(path.nodes)}{'' if path.certain else ' (uncertain direction)'}")


def _print_effects(result: "CausalAnalysis") -> None:
    effects, pair = result.effects, result.pair
    ordered = [step for step in result.waterfall if step.kind == "indirect"]
    rows = {
        "Observed gap": effects.observed,
        "Confounded part": effects.confounded,
        "Total effect": effects.total,
        "Direct effect": effects.direct,
        "Indirect effect": effects.indirect,
        **{f"  through {', '.join(s.columns)}": s.effect for s in ordered if len(ordered) > 1},
        "Effect on the treated": effects.on_treated,
        "Effect along unresolved paths": effects.path_specific,
        "Counterfactual change": result.counterfactual_fairness,
        f"Extra effort ({result.effort.column or 'no column'})": result.effort.difference,
    }
    say("")
    print_table(
        f"{pair.unprivileged} minus {pair.privileged}, on {result.rows:,} rows",
        ["Measure", "Value [95% interval]"],
        [[title, show_estimate(estimate)] for title, estimate in rows.items()],
    )
    for sentence in result.assumed():
        say(sentence)
    for reason in dict.fromkeys(estimate.reason for estimate in rows.values() if estimate.reason):
        say(f"Undefined: {reason}")
    if result.revealing:
        say(f"To redo the analysis without it, add --omit {result.revealing.column!r}.")
    if not result.adjustment.covariates:
        say("No column is static, so nothing was adjusted for as a confounder.")
    for note in filter(None, (result.graph_sampling, result.effects_sampling)):
        say(note)
    say("These figures assume that the table holds every common cause. Data cannot show that.")
