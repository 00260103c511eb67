import numpy as np
import pytest

from forsetiml.causal.adjustment import plan_adjustment
from forsetiml.causal.discovery import discover
from forsetiml.causal.effects import decompose
from forsetiml.causal.graph import draw_graph
from forsetiml.causal.layout import lay_out
from forsetiml.causal.sample import Sample
from forsetiml.causal.spec import CausalSpec
from forsetiml.causal.structural import StructuralModel
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.roles.preparation import prepare
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.table import ReadOptions


@pytest.fixture(scope="module")
def adult(shared_data):
    table, _ = read_table((shared_data / "adult.csv").read_bytes(), ReadOptions())
    roles = Roles(target="income", favorable=[">50K"], sensitive=["sex"], static=["age", "race"])
    return prepare(table, roles)


@pytest.fixture(scope="module")
def discovery(adult):
    return discover(adult, CausalSpec(), refits=0)


def test_the_graph_makes_sense(discovery):
    graph = draw_graph(discovery, CausalSpec())
    assert sum(edge.target == "income" for edge in graph.edges) >= 4
    assert not any(e.target in ("age", "race") or e.source == "income" for e in graph.edges)
    paths = [path.nodes for path in graph.no_unresolved_discrimination.paths]
    assert ["sex", "hours-per-week", "income"] in paths
    assert ["sex", "occupation", "income"] in paths
    assert "education" in graph.left_out


def test_relationship_hides_the_split_until_it_is_left_out(adult, discovery):
    def effects(omitted):
        layout = lay_out(adult, omitted)
        plan = plan_adjustment(discovery, CausalSpec())
        plan = plan.model_copy(update={"stages": [layout.changeable]})
        return decompose(Sample.of(adult, layout, discovery.pair, adult.outcome), plan, 0).effects

    hidden, split = effects([]), effects(["relationship"])
    assert hidden.observed.value == pytest.approx(-0.1945, abs=1e-4)
    assert hidden.direct.value is hidden.indirect.value is None
    assert "'relationship'" in hidden.direct.reason
    assert split.total.value == pytest.approx(hidden.total.value, abs=0.002)
    assert split.indirect.high < split.direct.low < 0


def test_counterfactual_women_are_no_husbands_and_no_unmarried_wives(adult):
    men = np.flatnonzero(adult.groups == "Male")[:3000]
    moved = StructuralModel.fit(adult).counterfactual(adult.columns.iloc[men], "Male", "Female")
    assert (moved.relationship == "Husband").mean() < 0.005
    assert moved["marital-status"][moved.relationship == "Wife"].str.startswith("Married").all()
    assert moved.groupby("education")["education-num"].nunique().max() == 1
