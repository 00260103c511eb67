"""What the graph says of a method's cost and effect is what the published benchmark measured."""

import re
from pathlib import Path
from typing import NamedTuple

import pytest

from forsetiml.knowledge.shipped import shipped_graph
from forsetiml.mitigation.registry import METHODS

RESULTS = Path(__file__).parents[2] / "docs" / "benchmarks.md"


class Measured(NamedTuple):
    aim: str
    accuracy: float
    gap: float
    seconds: float


def on_adult():
    table = re.split("<!-- /?methods-adult -->", RESULTS.read_text(encoding="utf-8"))[1]
    found = {}
    for line in table.strip().splitlines()[2:]:
        name, aim, accuracy, _, gap, seconds = (cell.strip(" `") for cell in line.split("|")[1:7])
        numbers = (float(cell.split("±")[0] or "nan") for cell in (accuracy, gap, seconds))
        found[name] = Measured(aim.replace(" ", "_"), *numbers)
    return found.pop("No mitigation"), found


BASELINE, ADULT = on_adult()


def edges(method_id):
    own = (
        e for e in shipped_graph().edges if (e.source.label, e.source.id) == ("Method", method_id)
    )
    return {edge.target.id: edge for edge in own}


def test_the_benchmark_has_every_method_for_classification():
    assert set(ADULT) == {name for name, m in METHODS.items() if "classification" in m.traits.aims}


@pytest.mark.parametrize("method_id", ADULT)
def test_costly_means_over_five_seconds(method_id):
    assert ("computational_cost" in edges(method_id)) == (ADULT[method_id].seconds > 5)


@pytest.mark.parametrize("method_id", ADULT)
def test_weaker_means_about_a_point_below_the_best_at_a_like_gap(method_id):
    own = ADULT[method_id]
    rivals = [other for name, other in ADULT.items() if name != method_id and other.aim == own.aim]
    alike = [other for other in rivals if other.gap <= own.gap + 0.01] if rivals else [BASELINE]
    behind = max(other.accuracy for other in [own, *alike]) - own.accuracy
    assert behind >= 0.005 if "model_performance" in edges(method_id) else behind < 0.01


@pytest.mark.parametrize("method_id", ADULT)
def test_the_trade_off_with_accuracy_is_marked_where_it_shows(method_id):
    lost = BASELINE.accuracy - ADULT[method_id].accuracy
    assert lost > 0 if "fairness_accuracy_tradeoff" in edges(method_id) else lost < 0.005


def test_what_is_said_to_be_enforced_is_closed_on_new_rows():
    aimed = {name: edges(name).get(measured.aim) for name, measured in ADULT.items()}
    enforcing = [name for name, edge in aimed.items() if edge and edge.strength == "enforces"]
    assert max(ADULT[name].gap for name in enforcing) <= 0.04
