import { Paper } from "@mantine/core";

import { useCurrentRun } from "@/api/runs";
import { Chart } from "@/components/charts/Chart";
import { bars, valueAxis } from "@/components/charts/options";
import { usePalette } from "@/components/charts/palette";
import { formatNumber, formatSigned, plural } from "@/lib/format";
import type { Inspection } from "../api";
import { spelled } from "../results";

const MOST_DRAWN = 8;

export function DriversChart({ person }: { person: Inspection }) {
  const { labels, run } = useCurrentRun();
  const palette = usePalette();
  const { columns, typical_score, references } = person.drivers;
  const noun = labels ? "score" : "prediction";
  const drawn = columns.slice(0, MOST_DRAWN);
  const names = drawn.map(({ column }) => `${column} = ${spelled(person.cells[column])}`);
  const data = drawn.map(({ contribution: value }) => ({
    value,
    itemStyle: { color: palette.series[value < 0 ? 1 : 0] },
  }));
  const unlisted = run.needs_group_at_decision
    ? " The group that a method reads is held fixed."
    : "";
  return (
    <Paper withBorder p="lg" miw={0}>
      <Chart
        title={`What drove the ${noun}`}
        description={`Each value's part in the step from ${formatNumber(typical_score)}, the mean of ${plural(references, "sampled training row")}, to ${formatNumber(person.result.score)}.${unlisted}`}
        rowHeight={34}
        option={bars(palette, names, valueAxis(`Change in the ${noun}`), formatSigned, [{ data }])}
        table={{
          columns: ["Column", "Value", "Contribution"],
          rows: columns.map(({ column, contribution }) => [
            column,
            spelled(person.cells[column]),
            formatSigned(contribution),
          ]),
        }}
      />
    </Paper>
  );
}
