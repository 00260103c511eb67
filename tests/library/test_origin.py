import pickle

import pandas as pd

import forsetiml
from forsetiml.library.origin import frame_origin
from forsetiml.tables.reading.frames import table_from_frame


def test_an_audit_names_the_rows_that_it_had_and_its_pickle_holds_none():
    frame = pd.DataFrame(
        {"sex": ["F", "M"] * 20, "hired": [1, 1, 0, 0, 1] * 8, "name": "Secret", "pay": 1.5}
    )
    data_hash = frame_origin("", table_from_frame(frame), "").data_hash
    roles = {"target": "hired", "favorable": 1, "sensitive": "sex"}
    audits = [forsetiml.audit(frame, **roles, scan=False, proxies=False) for _ in range(2)]
    frame.loc[0, ["hired", "pay"]] = 0, 2.5
    pickled = pickle.dumps(audits[0])
    assert b"Secret" not in pickled
    for audit in (pickle.loads(pickled), audits[1]):
        assert data_hash in audit.to_html()
