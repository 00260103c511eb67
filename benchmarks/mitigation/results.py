"""The tables of what each method achieves, alone and beside its peers."""

import numpy as np

from benchmarks.harness import publish
from benchmarks.mitigation import ours
from benchmarks.mitigation.cases import ROLES, Outcome
from benchmarks.mitigation.judging import Measures, default_aim, measure
from benchmarks.mitigation.peers import PEERS, Peer
from forsetiml.schema import Floats

_LEAST_ADULT_ACCURACY = 0.81
_LEAST_PARITY_CUT = 0.25
_PARITY_TARGETS = {
    "adult": dict.fromkeys(
        (
            "exponentiated_gradient",
            "grid_search",
            "group_thresholds",
            "reject_option",
            "adversarial_debiasing",
            "meta_fair",
        ),
        0.04,
    ),
    "law_school": {"quantile_matching": 0.08},
}


def publish_methods(dataset: str) -> None:
    rows: list[list[str]] = []
    for method in ours.methods_for(dataset):
        aim, cases = default_aim(dataset, method), ours.cases_for(dataset, method)
        before = measure({case: ours.baseline(case) for case in cases}, aim)
        after = measure({case: ours.mitigated(case, method) for case in cases}, aim)
        if not rows:
            rows.append(["No mitigation", "", _spread(before.quality), "", "", _time(before), ""])
        rows.append(
            [
                f"`{method}`",
                aim.replace("_", " "),
                _spread(after.quality),
                f"{before.gap.mean():.3f}",
                _spread(after.gap),
                _time(after),
                ", ".join(_misses(dataset, method, before, after)),
            ]
        )
    header = [
        "Method",
        "Aims at",
        _quality(dataset),
        "Gap before",
        "Gap after",
        "Seconds",
        "Misses",
    ]
    publish(f"methods-{dataset}", header, rows)


def publish_peers(dataset: str) -> None:
    rows = [_peer_row(dataset, peer) for peer in PEERS if peer.cases(dataset)]
    quality = _quality(dataset)
    header = ["Method", "Peer", "Seeds", quality, "Peer's", "Gap", "Peer's", "Better on both"]
    publish(f"peers-{dataset}", header, rows)


def _peer_row(dataset: str, peer: Peer) -> list[str]:
    attempts = {case: peer.run(case) for case in peer.cases(dataset)}
    outcomes = {case: done for case, done in attempts.items() if isinstance(done, Outcome)}
    names = [f"`{peer.method}`", peer.library, str(len(outcomes))]
    if not outcomes:
        return [*names, "", "", "", "", f"the peer raises {next(iter(attempts.values()))}"]
    aim = default_aim(dataset, peer.method)
    theirs = measure(outcomes, aim)
    cases = ours.cases_for(dataset, peer.method)
    own = measure({case: ours.mitigated(case, peer.method) for case in cases}, aim)
    shared = [case.seed for case in outcomes]
    quality, gap = own.quality[shared].mean(), own.gap[shared].mean()
    leads = np.array([theirs.quality.mean() - quality, gap - theirs.gap.mean()])
    spreads = np.array([own.quality.std(ddof=1), own.gap.std(ddof=1)])
    verdict = (
        "**peer**" if (leads > spreads).all() else "ours" if (-leads > spreads).all() else "neither"
    )
    if theirs.degenerate:
        verdict += f"; the peer is degenerate on {theirs.degenerate}"
    figures = (quality, theirs.quality.mean(), gap, theirs.gap.mean())
    return [*names, *(f"{figure:.3f}" for figure in figures), verdict]


def _misses(dataset: str, method: str, before: Measures, after: Measures) -> list[str]:
    left = after.gap.mean() / before.gap.mean()
    target = _PARITY_TARGETS.get(dataset, {}).get(method, np.inf)
    aims_at_parity = default_aim(dataset, method) == "statistical_parity"
    checks = {
        f"degenerate on {after.degenerate}": after.degenerate > 0,
        "accuracy": dataset == "adult" and after.quality.mean() < _LEAST_ADULT_ACCURACY,
        "no gain": not left < 1,
        f"cuts {1 - left:.0%}": aims_at_parity and 1 - _LEAST_PARITY_CUT < left < 1,
        f"over {target}": after.gap.mean() > target,
    }
    return [miss for miss, failed in checks.items() if failed]


def _quality(dataset: str) -> str:
    return "R²" if ROLES[dataset].problem == "regression" else "Accuracy"


def _spread(values: Floats) -> str:
    return f"{values.mean():.3f} ± {values.std(ddof=1):.3f}"


def _time(measures: Measures) -> str:
    return f"{np.median(measures.seconds):.1f}"
