"""Which peer stands against which method, and on how many seeds.

`python -m benchmarks.mitigation.peers [DATASET ...]` runs them ahead of the tables.
"""

import contextlib
import inspect
import io
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version

from benchmarks.mitigation import aif360_peers, fairlearn_peers
from benchmarks.mitigation.cache import cached
from benchmarks.mitigation.cases import ROLES, SEEDS, Case, Outcome
from benchmarks.mitigation.peer_data import PeerData

_CLASSIFICATION = ("adult", "german", "compas")
_SLOW_SEEDS = 2


@dataclass(frozen=True)
class Peer:
    fit: Callable[[PeerData], Outcome]
    """Named after the method of ours that it stands against."""
    adult_seeds: int = SEEDS
    """Fewer for a slow peer, which runs once on the other data sets."""
    datasets: tuple[str, ...] = _CLASSIFICATION

    @property
    def method(self) -> str:
        return self.fit.__name__

    @property
    def library(self) -> str:
        return "AIF360" if self.fit.__module__ == aif360_peers.__name__ else "Fairlearn"

    def cases(self, dataset: str) -> list[Case]:
        slow = self.adult_seeds < SEEDS
        seeds = 1 if slow and dataset != "adult" else self.adult_seeds
        return [Case(dataset, seed) for seed in range(seeds) if dataset in self.datasets]

    def run(self, case: Case) -> Outcome | str:
        """Its outcome, or the name of the error that it raised."""

        def attempt() -> Outcome | str:
            with (
                warnings.catch_warnings(action="ignore"),
                contextlib.redirect_stdout(io.StringIO()),
            ):
                try:
                    return self.fit(PeerData(case))
                except ImportError:
                    raise
                except Exception as error:
                    print(f"{self.library} {self.method}: {error!r}", file=sys.stderr)
                    return type(error).__name__

        name = f"{self.library}-{self.method}-{case.dataset}-{case.seed}"
        code = "".join(inspect.getsource(self.fit).split())
        return cached(name, case.fingerprint + version(self.library.lower()) + code, attempt)


PEERS = (
    Peer(aif360_peers.reweighing),
    Peer(aif360_peers.disparate_impact_remover, _SLOW_SEEDS),
    Peer(aif360_peers.learning_fair_representations, 1),
    Peer(fairlearn_peers.feature_suppression, datasets=tuple(ROLES)),
    Peer(aif360_peers.optimized_preprocessing, _SLOW_SEEDS, ("adult",)),
    Peer(aif360_peers.adversarial_debiasing, _SLOW_SEEDS),
    Peer(fairlearn_peers.adversarial_debiasing, _SLOW_SEEDS, tuple(ROLES)),
    Peer(aif360_peers.prejudice_remover, 1),
    Peer(fairlearn_peers.exponentiated_gradient, _SLOW_SEEDS, tuple(ROLES)),
    Peer(fairlearn_peers.grid_search, _SLOW_SEEDS, tuple(ROLES)),
    Peer(aif360_peers.gerryfair, _SLOW_SEEDS),
    Peer(aif360_peers.meta_fair, _SLOW_SEEDS),
    Peer(aif360_peers.equalized_odds),
    Peer(fairlearn_peers.threshold_optimizer),
    Peer(aif360_peers.calibrated_equalized_odds),
    Peer(aif360_peers.reject_option, _SLOW_SEEDS),
    Peer(fairlearn_peers.group_thresholds),
    Peer(aif360_peers.deterministic_reranking, _SLOW_SEEDS),
)

if __name__ == "__main__":
    for dataset in sys.argv[1:] or ROLES:
        for peer in PEERS:
            for case in peer.cases(dataset):
                peer.run(case)
