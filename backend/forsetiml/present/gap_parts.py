"""A gap and each column's part of it, as sentences, a waterfall and a table."""

from collections.abc import Sequence
from dataclasses import dataclass

from forsetiml.metrics.adjusted.features import GapDrivers
from forsetiml.metrics.adjusted.gaps import AdjustedGap, GapPart
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouping import SMALL_GROUP
from forsetiml.metrics.wording import STYLES, Unit, listed, named, number, percent, rows
from forsetiml.present.report import (
    Axis,
    Block,
    Column,
    Paragraph,
    ResultTable,
    Step,
    WaterfallChart,
)

MOST_WATERFALLS = 4
LITTLE_OVERLAP = 0.1
_MOST_STEPS = 8
_MOST_TOLD = 2
_NOTABLE_SHARE = 0.1
_TIMES = 1.5


@dataclass(frozen=True)
class GapWords:
    unit: Unit
    remainder: str = "Remains among people alike"
    reversed: bool = False
    """Whether the gaps are the reference minus the group, as pay gaps are."""

    def sentences(self, gap: AdjustedGap) -> str:
        """The parts that chance does not explain: the largest, and the largest the other way."""
        raw = gap.raw.value or 0
        clear = [
            part
            for part in gap.parts
            if excludes_zero(part.gap) and abs(part.gap.value or 0) >= _NOTABLE_SHARE * abs(raw)
        ]
        making = [part for part in clear if (part.gap.value or 0) * raw > 0]
        offsetting = [part for part in reversed(clear) if part not in making]
        told = [self._told(part, gap) for part in (*making[:_MOST_TOLD], *offsetting[:1])]
        return " ".join(told) or "No single column clearly accounts for a notable part of it."

    def _told(self, part: GapPart, gap: AdjustedGap) -> str:
        style, raw, size = STYLES[self.unit], gap.raw.value or 0, part.gap.value or 0
        amount = style(abs(size))
        if size * raw <= 0:
            claim = f"works the other way, by {amount}"
        elif abs(size) > abs(raw):
            claim = f"accounts for {amount}, more than the whole gap"
        else:
            claim = f"accounts for {amount.removesuffix(' points')} of the {style(abs(raw))}"
        return f"{named(part.column)} {claim}{_how_they_differ(part, gap)}."

    def waterfall(self, gap: AdjustedGap, what: str = "gap") -> WaterfallChart:
        largest = sorted(gap.parts, key=lambda part: -abs(part.gap.value or 0))
        lumped = largest[_MOST_STEPS - 1 :] if len(largest) > _MOST_STEPS else []
        steps = [Step(part.column, part.gap) for part in gap.parts if part not in lumped]
        if lumped:
            together = Estimate(value=sum(part.gap.value or 0 for part in lumped))
            steps.append(Step(f"{len(lumped)} other columns", together))
        sides = [named(gap.group), named(gap.reference)]
        return WaterfallChart(
            f"What makes up the {what} between {sides[0]} and {sides[1]}",
            Axis(" minus ".join(sides[::-1] if self.reversed else sides), self.unit),
            [
                *steps,
                Step(self.remainder, gap.adjusted, "remainder"),
                Step("Whole gap", gap.raw, "total"),
            ],
            f"{self.sentences(gap)} Lines are 95% intervals.",
        )

    def table(self, gaps: Sequence[AdjustedGap]) -> ResultTable:
        return ResultTable(
            "Each column's part of the gap",
            [
                *(Column("Group"), Column("Column"), Column("Part", self.unit)),
                *(
                    Column("Compared by"),
                    Column("In the group", "number"),
                    Column("In the reference", "number"),
                ),
            ],
            [
                [gap.group, part.column, part.gap, _measure(part), part.of_group, part.of_reference]
                for gap in gaps
                for part in gap.parts
            ],
        )


def _measure(part: GapPart) -> str:
    return "Mean" if part.value is None else f"Share with {named(part.value)}"


def _how_they_differ(part: GapPart, gap: AdjustedGap) -> str:
    if part.of_group is None or part.of_reference is None:
        return ""
    sides = [(part.of_group, named(gap.group)), (part.of_reference, named(gap.reference))]
    if part.value is None:
        return ": its mean is " + " and ".join(f"{number(size)} for {who}" for size, who in sides)
    (few, rarely), (many, often) = sorted(sides)
    if few and many >= _TIMES * few:
        return (
            f": it is {named(part.value)} {many / few:.1f} times as often for {often} as for "
            f"{rarely} ({percent(many)} against {percent(few)})"
        )
    return (
        f": it is {named(part.value)} for {percent(many)} of {often} and {percent(few)} of {rarely}"
    )


def excludes_zero(estimate: Estimate) -> bool:
    return (estimate.low or 0) > 0 or (estimate.high or 0) < 0


def unsigned(estimate: Estimate) -> Estimate:
    """Its size, for a sentence that gives its direction in words."""
    if (estimate.value or 0) >= 0:
        return estimate
    value, low, high = (end and -end for end in (estimate.value, estimate.high, estimate.low))
    return Estimate(value=value, low=low, high=high)


def method(gap: AdjustedGap) -> str:
    """It names the coefficients, since the parts depend on whose are taken."""
    shape = {
        "straight": "fits each number with a straight line",
        "bent": "allows for bends and for pairs of columns, which changed the answer here",
    }
    return (
        "The parts use pooled coefficients: those of one regression on all rows that includes the "
        f"group. It {shape[gap.shape]}."
    )


def widest(gaps: Sequence[AdjustedGap], sizes: dict[str, int]) -> list[AdjustedGap]:
    """Those that have parts. Small groups come last."""
    split = [gap for gap in gaps if gap.parts]
    return sorted(split, key=lambda gap: (sizes[gap.group] < SMALL_GROUP, -abs(gap.raw.value or 0)))


UNTRACED = "Not traced to a column"


def driver_blocks(drivers: GapDrivers, sizes: dict[str, int], unit: Unit, noun: str) -> list[Block]:
    """`noun` names what the model gives, such as scores."""
    words, gaps = GapWords(unit, UNTRACED), widest(drivers.gaps, sizes)[:MOST_WATERFALLS]
    text = (
        f"A regression on the columns stands in for the model, and follows "
        f"{percent(drivers.explained)} of the variation in the {noun} of {rows(drivers.rows)}. A "
        "column can get the part of another that it resembles. What is not traced comes from the "
        "group itself or from something that these columns do not hold."
    )
    if drivers.left_out:
        text += f" Left out, as they go least with the {noun}: {listed(drivers.left_out)}."
    charts = [words.waterfall(gap, f"gap in {noun}") for gap in gaps]
    return [*charts, Paragraph(text, aside=True)] if charts else []
