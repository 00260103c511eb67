"""Results that show as their report in a notebook."""

from html import escape
from os import PathLike
from pathlib import Path

import pandas as pd

from forsetiml.present.export import plain_columns
from forsetiml.present.report import Report


class ShowsReport:
    def _report(self) -> Report:
        raise NotImplementedError

    def to_html(self) -> str:
        """The report, as one self-contained page."""
        from forsetiml.present.html import to_html

        return to_html(self._report())

    def to_word(self, path: str | PathLike[str]) -> None:
        """Write the report as a Word file, whose tables and charts can be edited."""
        from forsetiml.present.word import to_word

        Path(path).write_bytes(to_word(self._report()))

    def table(self, name: str) -> pd.DataFrame:
        """One of the report's tables, such as `groups` or `notions`."""
        return pd.DataFrame(plain_columns(self._report().table(name)))

    def _repr_html_(self) -> str:
        # A frame of its own keeps the report's styles out of the notebook.
        return (
            f'<iframe title="Report" sandbox srcdoc="{escape(self.to_html())}" '
            'style="width: 100%; height: 720px; border: 1px solid #d5dae1"></iframe>'
        )

    def __repr__(self) -> str:
        report = self._report()
        findings = (f"- [{finding.level}] {finding}" for finding in report.findings)
        return "\n".join([report.origin.title, *findings])

    def __str__(self) -> str:
        return repr(self)
