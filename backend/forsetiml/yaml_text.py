"""Reading the YAML that ships with the package."""

from typing import Any

import yaml

# The loader in C is ten times as fast, but not every build of PyYAML has it.
_SAFE_LOADER = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader


def parse_yaml(text: str) -> Any:
    return yaml.load(text, _SAFE_LOADER)
