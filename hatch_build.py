"""Builds the dashboard into a wheel or source archive, so that a git URL installs all of it."""

import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class DashboardHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # A source archive holds the built dashboard in place of its source.
        if version != "editable" and Path(self.root, "frontend").is_dir():
            subprocess.run(["make", "dashboard"], cwd=self.root, check=True)
