"""Fit times on Adult beside AIF360's, on the same rows and without a learner on either side."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable

from benchmarks.harness import DATA, publish, timed
from benchmarks.mitigation import ours
from benchmarks.mitigation.cache import cached, fitting_code
from benchmarks.mitigation.cases import Case, Outcome
from benchmarks.mitigation.peer_data import PeerData, timed_with_children
from benchmarks.mitigation.peers import PEERS
from forsetiml.mitigation.inprocessing.prejudice_remover import PrejudiceRemover
from forsetiml.mitigation.postprocessing.reject_option import RejectOption
from forsetiml.mitigation.preprocessing.disparate_impact_remover import DisparateImpactRemover
from forsetiml.mitigation.preprocessing.learning_fair_representations import (
    LearningFairRepresentations,
)
from forsetiml.mitigation.registry import METHODS

_CASE = Case("adult", 0)


def publish_speed() -> None:
    train = _CASE.split.train
    held, scores, _ = PeerData(_CASE).validated
    rows, held_rows = (
        RejectOption().training_rows(part.features, part.outcome, part.groups)
        for part in (train, held)
    )
    fits: dict[str, Callable[[], object]] = {
        "learning_fair_representations": lambda: LearningFairRepresentations(
            parity_weight=1.0
        ).prepare(rows),
        "prejudice_remover": lambda: PrejudiceRemover(strength=1.0).fit_rows(rows),
        "reject_option": lambda: RejectOption().fit_scores(held_rows, scores),
        "disparate_impact_remover": lambda: DisparateImpactRemover(repair_level=1.0).prepare(rows),
    }
    table = [
        _row(f"`{method}`", timed(fit, repeats=2)[1], method, ours.mitigated(_CASE, method).seconds)
        for method, fit in fits.items()
    ]
    everything = all_methods_seconds()
    table.append(_row("`--mitigation all`, against LFR", everything, next(iter(fits)), everything))
    header = ["Fit", "Seconds", "AIF360", "Times faster", "Ours with tuning and learner"]
    publish("methods-speed", header, table)


def _row(title: str, seconds: float, peer_method: str, whole_seconds: float) -> list[str]:
    [peer] = (peer for peer in PEERS if (peer.library, peer.method) == ("AIF360", peer_method))
    theirs = peer.run(_CASE)
    assert isinstance(theirs, Outcome), theirs
    figures = (seconds, theirs.seconds, theirs.seconds / seconds, whole_seconds)
    return [title, *(f"{float(f'{figure:.3g}'):g}" for figure in figures)]


def all_methods_seconds() -> float:
    every_module = (METHODS[method].__module__ for method in ours.methods_for("adult"))
    return cached("all-methods", fitting_code(*every_module), _time_the_command)


def _time_the_command() -> float:
    """The whole command with one worker: reading, every fit, judging and storing."""
    roles = ["--target", "income", "--favorable", ">50K", "--sensitive", "sex"]
    arguments = ["experiment", str(DATA / "adult.csv"), *roles, "--mitigation", "all", "--json"]
    command = [sys.executable, "-c", "from forsetiml.cli.main import main; main()", *arguments]
    with tempfile.TemporaryDirectory() as home:
        settings = os.environ | {"FORSETIML_HOME": home, "FORSETIML_WORKERS": "1"}
        return timed_with_children(
            lambda: subprocess.run(command, env=settings, check=True, stdout=subprocess.DEVNULL)
        )[1]
