import pytest

import forsetiml


def test_the_json_has_the_keys_that_scripts_rely_on(cli):
    done = cli("recommend", "--goal", "independence", "--avoid", "needs_retraining", "--json")
    assert done.status == 0
    assert {"id", "limitations", "conflicts", "why"} <= set(done.json["methods"][0])
    assert "disparate_impact" in [metric["id"] for metric in done.json["metrics"]]
    because = {method["id"]: method["because"] for method in done.json["excluded"]}
    assert because["reweighing"] == ["needs_retraining"]


def test_the_library_gives_the_commands_advice(cli):
    advice = forsetiml.recommend(["loss"], ["transparency"], problem="regression")
    options = ["--goal", "loss", "--avoid", "transparency", "--problem", "regression"]
    assert cli("recommend", *options, "--json").json == advice.model_dump(mode="json")
    with pytest.raises(forsetiml.InputError, match="problem"):
        forsetiml.recommend(["loss"], problem="ranking")


def test_people_get_reasons_and_the_conflict_between_their_goals(cli):
    done = cli("recommend", "--goal", "independence", "--goal", "separation")
    assert done.out.index("group_thresholds") < done.out.index("Left out")
    assert "The goals independence and separation can conflict." in done.out


def test_no_method_left_is_an_answer_that_names_the_option_to_drop(cli):
    done = cli("recommend", "--goal", "loss", "--avoid", "reliance_on_estimator")
    assert done.status == 0
    assert "No method remains for loss." in done.out
    assert "drop --avoid reliance_on_estimator." in done.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["recommend", "--goal", "equality"], "'equality'"),
        (["recommend", "--goal", "loss", "--avoid", "cost"], "'cost'"),
        (["recommend", "--goal", "loss", "--dataset", "gone"], "'gone'"),
        (["graph", "load"], "FORSETIML_NEO4J_URI"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(cli, arguments, cause):
    done = cli(*arguments)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


def test_a_password_in_the_neo4j_address_is_not_repeated(cli, monkeypatch):
    monkeypatch.setenv("FORSETIML_NEO4J_URI", "bolt://neo4j:hunter2@neo4j.invalid")
    done = cli("recommend", "--goal", "loss")
    assert done.status == 1
    assert "FORSETIML_NEO4J_URI" in done.err
    assert "hunter2" not in done.err
