import pytest

from forsetiml.metrics.wording import number, percent, points


@pytest.mark.parametrize(
    ("style", "value", "text"),
    [
        (percent, 0.5725, "57.3%"),
        (percent, 0.0002, "0.020%"),
        (percent, 0.9998, "99.980%"),
        (percent, 1, "100.0%"),
        (points, -0.00001, "-0.001 points"),
        (points, -1e-17, "0.0 points"),
        (number, 0.0625, "0.063"),
        (number, -0.00004, "-0.00004"),
        (number, -1e-17, "0.000"),
        (number, 52_340.5, "52,341"),
    ],
)
def test_halves_round_up_and_small_numbers_are_not_hidden(style, value, text):
    assert style(value) == text
