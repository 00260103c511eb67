import numpy as np
import pytest

import forsetiml
from forsetiml.analyses.audit import excerpt
from tests.analyses.audit.people import DECISION, OUTCOME, applicants


def test_a_large_table_is_explored_on_a_sample_and_counted_in_full(monkeypatch):
    frame = applicants(6_000).sort_values("group")
    frame.loc[(frame.group == "A") & (frame.sex == "F"), "approved"] = "no"
    frame.iloc[::50, frame.columns.get_loc("repaid")] = None
    roles = {"sensitive": "group", "ignore": "score", **OUTCOME, **DECISION}
    whole = forsetiml.audit(frame, **roles)
    monkeypatch.setattr(excerpt, "LARGE_TABLE_ROWS", 2_000)
    sampled = forsetiml.audit(frame, **roles)

    assert (sampled.groups, sampled.notions) == (whole.groups, whole.notions)
    assert (sampled.scan.confirming_rows, sampled.proxies.held_out_rows) == (1_000, 1_000)
    widest = sampled.scan.subgroups[0].description
    assert widest.startswith("group is A")
    assert "sex is F" in widest
    assert np.isclose(
        sampled.proxies.columns[0].auc.value, whole.proxies.columns[0].auc.value, atol=0.05
    )
    assert sampled.metrics["consistency"].value == pytest.approx(
        whole.metrics["consistency"].value, abs=0.03
    )
    said = [each.text for each in sampled.findings if "random sample" in each.text]
    assert "2,000 of the 5,880 rows" in said[0]
    assert not any("random sample" in each.text for each in whole.findings)
