"""The renderers against fixture.json, which the dashboard's tests read too.

`numbers` gives each value's text in each unit. `cells` gives the text and the interval of each cell
of the report's table `groups`, and `footnotes` what stands under it.
"""

import json
from pathlib import Path
from typing import get_args

import pytest

from forsetiml.metrics.wording import STYLES, Unit, written
from forsetiml.present.report import Report

FIXTURE = json.loads(Path(__file__).with_name("fixture.json").read_text(encoding="utf-8"))
REPORT = Report.model_validate(FIXTURE["report"])


@pytest.mark.parametrize("unit", get_args(Unit))
def test_numbers_are_written_as_the_fixture_says(unit):
    numbers = FIXTURE["numbers"]
    assert [written(each["value"], STYLES[unit]) for each in numbers] == [
        each[unit] for each in numbers
    ]


def test_the_fixture_is_what_the_route_would_serve():
    assert json.loads(REPORT.model_dump_json()) == FIXTURE["report"]
