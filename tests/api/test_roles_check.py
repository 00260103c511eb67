"""What the Roles tab is told, against values that are counted by hand."""

import pytest

from tests.api.test_datasets import upload

ROLES = {"target": "status", "favorable": ["approved"], "sensitive": ["sex"]}
APPLICATIONS = """applicant_id,sex,region,w,status
a,F,North,1,approved
a,F,North,1,denied
b,F,North,2,denied
c,M,North,4,approved
d,M,North,1,withdrawn
e,Declined,North,2,denied
f,X,South,1,approved
g,U,North,10,denied
"""
TOTALS = "sex,status,n\nF,approved,30\nF,denied,70\nM,approved,200\nM,denied,100\n"


@pytest.fixture
def check(client):
    def ask(table, **roles):
        dataset = upload(client, table.encode()).json["id"]
        return client.post(f"/api/datasets/{dataset}/roles/check", json=ROLES | roles).json

    return ask


def sizes(groups):
    return {group["value"]: group["count"] for group in groups}


def test_the_effect_has_people_weights_and_the_selection(check):
    answer = check(APPLICATIONS, weight="w", where={"region": ["North"]}, unknown=["U"])
    effect = answer["effect"]
    dropped = {"not being selected": 1, "no decision yet": 1}
    assert effect["rows"] == {"read": 8, "used": 6, "dropped": dropped, "people": 5}
    assert effect["identifier"] == "applicant_id"
    assert effect["favorable_share"] == pytest.approx(5 / 20)
    assert sizes(effect["groups"]) == {"F": 3, "M": 1, "(blank)": 2}
    assert [group["share"] for group in effect["groups"]] == pytest.approx([0.2, 0.2, 0.6])
    assert effect["assumed_non_answers"] == {"sex": ["Declined"], "status": ["withdrawn"]}
    assert sizes(answer["choices"]) == {"F": 3, "M": 1}


@pytest.mark.parametrize("others", [{"unprivileged": "F & North"}, {"favorable": []}])
def test_choices_are_the_known_groups_whatever_the_other_roles(check, others):
    answer = check(APPLICATIONS, sensitive=["sex", "region"], unknown=["U"], **others)
    assert list(sizes(answer["choices"])) == ["F & North", "M & North", "X & South"]


def test_choices_follow_the_selection_before_there_is_a_target(check):
    answer = check(APPLICATIONS, target=None, favorable=[], where={"region": ["North"]})
    assert sizes(answer["choices"]) == {"F": 3, "M": 2, "U": 1}


def test_a_table_of_counts_is_asked_about_and_then_counted(check):
    fault = check(TOTALS)["fault"]
    assert (fault["field"], fault["column"]) == ("count", "n")
    effect = check(TOTALS, count="n")["effect"]
    assert (sizes(effect["groups"]), effect["rows"]["counted"]) == ({"F": 100, "M": 300}, 400)
    assert effect["favorable_share"] == pytest.approx(230 / 400)
    assert sizes(check(TOTALS, count="n", favorable=[])["choices"]) == {"F": 100, "M": 300}


def test_a_question_names_its_values(check):
    fault = check(APPLICATIONS.replace("withdrawn", "cancelled"))["fault"]
    assert (fault["column"], fault["values"]) == ("status", ["cancelled"])
