"""Work outlives a change of roles, a corrected reading, and a write from an older version."""

import io

import pandas as pd
import pytest

from forsetiml.workbench.jobs import wait_for
from tests.causal.worlds import World

FRAME = World(binary=True).draw(400, 0)[["age", "group", "skill", "hours", "noise", "y"]]
ROLES = {"target": "y", "favorable": ["1"], "sensitive": ["group"]}


def stored(client, content, roles, **form):
    form["file"] = (io.BytesIO(content), "people.csv")
    url = f"/api/datasets/{client.post('/api/datasets', data=form).json['id']}"
    assert client.put(f"{url}/roles", json=roles).status_code == 200
    return url


@pytest.fixture
def url(client):
    return stored(client, FRAME.to_csv(index=False).encode(), ROLES)


def revise(client, url, **change):
    return client.patch(f"{url}/roles", json={"base": ROLES, "roles": ROLES | change})


def test_changes_from_one_version_of_the_roles_merge(client, url):
    revise(client, url, static=["noise"], legitimate=["skill"])
    roles = revise(client, url, static=["hours"], missing="drop").json["roles"]
    assert (roles["static"], roles["legitimate"]) == (["noise", "hours"], ["skill"])
    assert roles["missing"] == "drop"


def test_roles_that_belong_together_are_changed_by_one_side_only(client, url):
    saved = revise(client, url, unprivileged="u").json
    refused = revise(client, url, sensitive=["age"], cuts={"age": [0]})
    assert refused.status_code == 409
    assert "Unprivileged group" in refused.json["error"]["message"]
    assert client.get(url).json == saved


def test_a_refused_graph_saves_none_of_its_static_columns(client, url):
    spec = {"constraints": {"required": [{"source": "skill", "target": "noise"}]}}
    roles = {"base": ROLES, "roles": ROLES | {"static": ["noise"]}}
    refused = client.patch(f"{url}/causal", json={"base": None, "spec": spec, "roles": roles})
    assert refused.status_code == 400
    assert client.get(url).json["roles"]["static"] == []


def test_ignoring_a_marked_column_costs_only_what_was_said_about_it(client, url):
    link = {"source": "group", "target": "skill"}
    tiers = [["hours"], ["noise", "skill"]]
    spec = {"proxies": ["hours", "skill"], "added": [link], "constraints": {"tiers": tiers}}
    client.put(f"{url}/causal", json=spec)
    revise(client, url, ignore=["hours"])
    repair = client.get(f"{url}/causal").json["repair"]
    assert repair["dropped"] == ["the tier of 'hours'", "the proxy mark on 'hours'"]
    view = client.put(f"{url}/causal", json=repair["spec"]).json
    assert (view["conflict"], view["spec"]["proxies"]) == (None, ["skill"])
    assert (view["spec"]["added"], view["spec"]["constraints"]["tiers"]) == ([link], tiers[1:])


def test_roles_types_and_marks_follow_their_columns_to_another_encoding(client):
    frame = FRAME.rename(columns={"group": "płeć", "y": "kredyt", "noise": "część"})
    frame["kredyt"] = frame["kredyt"].map({1: "udzielić", 0: "nie"})
    frame["część"] = (frame["część"] > 0) * 1

    def misread(text):
        return text.encode("cp1250").decode("cp1252")

    roles = {"target": "kredyt", "favorable": [misread("udzielić")], "sensitive": [misread("płeć")]}
    url = stored(client, frame.to_csv(index=False).encode("cp1250"), roles)
    assert client.put(f"{url}/causal", json={"proxies": [misread("część")]}).status_code == 200
    options = {"encoding": "cp1250", "column_kinds": {misread("część"): "categorical"}}
    copy = client.put(f"{url}/reading", json=options).json
    assert (copy["roles"]["sensitive"], copy["roles"]["favorable"]) == (["płeć"], ["udzielić"])
    assert copy["options"]["column_kinds"] == {"część": "categorical"}
    assert client.get(f"/api/datasets/{copy['id']}/causal").json["spec"]["proxies"] == ["część"]


def test_on_another_sheet_roles_follow_names_and_not_places(client):
    with pd.ExcelWriter(file := io.BytesIO()) as workbook:
        FRAME.to_excel(workbook, sheet_name="first", index=False)
        FRAME.iloc[:, ::-1].to_excel(workbook, sheet_name="turned", index=False)
        FRAME.rename(columns={"y": "z"}).to_excel(workbook, sheet_name="other", index=False)
    url = stored(client, file.getvalue(), ROLES, options='{"sheet": "first"}')
    assert client.put(f"{url}/reading", json={"sheet": "turned"}).json["roles"]["target"] == "y"
    other = client.put(f"{url}/reading", json={"sheet": "other"}).json
    left = other["unsettled_roles"]
    assert (other["roles"], left["target"], left["sensitive"]) == (None, None, ["group"])


def test_roles_that_no_longer_fit_are_cleared_and_handed_back(client, url):
    revise(client, url, sensitive=["age"], cuts={"age": [FRAME.age.median()]})
    corrected = client.put(f"{url}/reading", json={"column_kinds": {"age": "categorical"}}).json
    assert (corrected["roles"], corrected["unsettled_roles"]["target"]) == (None, "y")
    assert "'age'" in corrected["roles_cleared"]


def test_an_audits_settings_outlive_a_change_of_roles_as_far_as_they_fit(bench, client, url):
    scored = {"score": "skill", "favorable_score": "high"}
    roles, cutoff = revise(client, url, **scored).json["roles"], FRAME.skill.median()
    spec = {"roles": roles, "cutoff": cutoff, "scan": False, "tolerances": {"gap": 0.2}}
    request = {"dataset_id": url.rsplit("/", 1)[1], "spec": spec}
    first = client.post("/api/audits", json=request).json
    wait_for(bench, first["id"])

    def current(**change):
        client.put(f"{url}/roles", json=roles | change)
        found = client.post(f"{url}/audit").json
        return found, client.get(f"/api/audits/{found['id']}").json["spec"]

    found, spec = current(ignore=["noise"])
    assert (found["notes"], spec["cutoff"], spec["roles"]["ignore"]) == ([], cutoff, ["noise"])
    assert current()[0]["id"] == first["analysis_id"]
    found, spec = current(score="hours")
    assert "Cutoff" in found["notes"][0]
    assert (spec["cutoff"], spec["scan"], spec["tolerances"]["gap"]) == (None, False, 0.2)
