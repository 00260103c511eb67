import re
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs" / "mitigation.md"


def test_the_manuals_examples_run():
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)), names)
    assert set(names["decisions"]) == {0, 1}
    assert names["chain"].inner_.distortion_ > 0
