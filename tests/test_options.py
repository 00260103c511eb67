"""An option is declared once, on its spec field."""

import inspect
from typing import Annotated

import pytest
import typer
from pydantic import Field
from typer.testing import CliRunner

import forsetiml
from forsetiml.analyses.experiment.spec import ExperimentSpec, TrainingSpec
from forsetiml.api.catalog import option_entries
from forsetiml.cli.main import application
from forsetiml.cli.option_groups import with_option_groups
from forsetiml.options import Option
from forsetiml.present.settings import list_settings
from forsetiml.tables.keywords import with_spec_keywords
from forsetiml.tables.roles.spec import Roles


class MoreRoles(Roles):
    stage: Annotated[dict[str, list[str]], Option("Stages", "COL=VALUE")] = Field(default={})
    """The steps of a process."""


class Longer(ExperimentSpec):
    roles: Annotated[MoreRoles, Option(spread=True)]
    repeats: int = Field(default=3, ge=1, le=9)
    """How often to train."""


ASKED = Longer(roles=MoreRoles(sensitive=["sex"], stage={"round": ["1"]}), repeats=5)


def test_a_new_field_is_an_option_of_the_command():
    received, tool = [], typer.Typer()

    @tool.command()
    @with_option_groups
    def train(spec: Longer):
        received.append(spec)

    CliRunner().invoke(tool, ["--sensitive", "sex", "--stage", "round=1", "--repeats", "5"])
    assert received == [ASKED]
    [repeats] = (each for each in typer.main.get_command(tool).params if each.name == "repeats")
    assert (repeats.default, repeats.help) == (3, "How often to train. From 1 to 9.")
    refused = CliRunner().invoke(tool, ["--sensitive", "sex", "--repeats", "10"])
    assert str(refused.exception).endswith("less than or equal to 9. The option is --repeats.")


def test_a_new_field_is_a_keyword_of_the_call():
    @with_spec_keywords
    def train(frame, spec: Longer):
        """Trains."""
        return spec

    assert train("loans.csv", sensitive="sex", stage={"round": 1}, repeats=5) == ASKED
    repeats = inspect.signature(train).parameters["repeats"]
    assert (repeats.annotation, repeats.default) == (int, 3)
    assert "repeats : int, default 3\n    How often to train. From 1 to 9." in train.__doc__


def test_a_new_field_is_in_the_settings_of_reports_and_the_dashboard():
    listed = list_settings(ASKED, {})
    assert (listed["Stages"], listed["Repeats"], listed["Seed"]) == ("round: 1", "5", "0")
    served = {entry.path: entry for entry in option_entries(Longer)}
    assert (served["roles.stage"].title, served["repeats"].default) == ("Stages", 3)
    assert "Rules" not in listed
    assert "roles.rules" not in served


NEW_ROLES = {"person", "no_person", "weight", "count", "reference", "unknown", "where"}
NEW_ROLES |= {"no_answer", "answer", "changeable"}


@pytest.mark.parametrize("kind", ["audit", "causal", "experiment", "study", "search"])
def test_every_analysis_offers_the_shared_options(kind, client):
    trains = kind not in ("audit", "causal")
    wanted = NEW_ROLES | (set(TrainingSpec.model_fields) - {"roles"} if trains else set())
    wanted -= {"own_model"}  # it comes as `model`
    if kind == "study":
        wanted -= {"time", "test_from", "score_cutoff", "monotone"}  # refused
    call = getattr(forsetiml, "causal_analysis" if kind == "causal" else kind)
    offered = [
        {each.name for each in typer.main.get_command(application()).commands[kind].params},
        set(inspect.signature(call).parameters),
    ]
    if kind != "causal":
        served = client.get("/api/catalog").json["options"][kind]
        offered.append({entry["path"].removeprefix("roles.") for entry in served})
    for names in offered:
        assert wanted <= names
        assert "rules" not in names
