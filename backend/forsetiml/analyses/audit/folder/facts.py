"""What an audit of a large folder says about where its figures come from."""

from typing import Literal

from forsetiml.metrics.wording import joined, rows
from forsetiml.present.report import Finding
from forsetiml.schema import Result

Sampled = Literal["scores", "cutoff", "legitimate", "challenger", "other_columns"]
Cause = Literal["amounts", "stages"]

_SAMPLED: dict[Sampled, str] = {
    "scores": (
        "what is measured on the scores themselves (AUC, calibration, balance, losses, "
        "distributions, standardized differences, scoring rates and the table of cutoffs)"
    ),
    "cutoff": "the choice of the cutoff",
    "legitimate": "conditional parity with the adjusted gap",
    "challenger": "the challenger",
    "other_columns": (
        "what rests on the other columns (consistency, subgroups, proxies, suggested breakdowns "
        "and the split of a gap or a change by column)"
    ),
}
_CAUSES: dict[Cause, str] = {
    "amounts": "the amounts have too many different values to count",
    "stages": "some people are listed after a stage that they failed",
}


class FolderFacts(Result):
    """Which figures are exact, and which come from the sample."""

    parts: int
    sample_rows: int
    seed: int
    sampled: list[Sampled]
    """What comes from the sample. All else is counted in every row."""
    all_sampled_for: Cause | None
    """Where only the numbers of rows read, used and dropped are exact, why."""
    bundles: int | None
    """Where people repeat, the random bundles of them on which intervals rest."""
    banded_weights: bool
    """Whether intervals take each weight for the mean of those within 9% of it."""

    def finding(self, read: int, staged: bool) -> Finding:
        whole = f"{rows(read)} in {rows(self.parts, 'part')}"
        sample = f"random sample of {rows(self.sample_rows)} (seed {self.seed})"
        if self.all_sampled_for:
            text = (
                f"Of the {whole}, the numbers of rows used and left out are exact. Every other "
                f"figure, and each group's size, is that of a {sample}, since "
                f"{_CAUSES[self.all_sampled_for]}."
            )
            return Finding(code="folder_sampled", topic="folder", level="caution", text=text)
        sentences = [
            f"All {whole} were counted, so the groups' sizes, rates and comparisons are exact, "
            "also within segments, stages and periods."
        ]
        if self.sampled:
            sentences.append(f"A {sample} gives {joined([_SAMPLED[e] for e in self.sampled])}.")
        if self.bundles:
            sentences.append(f"Intervals rest on {self.bundles:,} random bundles of people.")
        if self.bundles and staged:
            sentences.append(
                "As in the sample, nobody is taken to be listed after failing a stage."
            )
        if self.banded_weights:
            sentences.append("Intervals take each weight for the mean of those within 9% of it.")
        return Finding(code="folder_counted", topic="folder", text=" ".join(sentences))
