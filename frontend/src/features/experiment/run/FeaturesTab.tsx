import { Paper, Stack } from "@mantine/core";

import { useRunReport } from "@/api/reports";
import { useCurrentRun } from "@/api/runs";
import { Chart } from "@/components/charts/Chart";
import { bars, valueAxis } from "@/components/charts/options";
import { beforeAndAfter, usePalette } from "@/components/charts/palette";
import { NextStep } from "@/components/NextStep";
import { Sections } from "@/components/report/Blocks";
import { formatNumber, formatPercent } from "@/lib/format";

const MOST_DRAWN = 25;

export default function FeaturesTab() {
  const { run, baseline } = useCurrentRun();
  const report = useRunReport(run.id);
  const palette = usePalette();
  const sides = beforeAndAfter(palette, baseline, run, "Importance").map(
    ({ name, color, side }) => ({
      name,
      color,
      byColumn: new Map(side.importance.map(({ column, importance }) => [column, importance])),
    }),
  );
  const largest = (column: string) =>
    Math.max(...sides.map(({ byColumn }) => byColumn.get(column) ?? 0));
  const columns = run.importance
    .map(({ column }) => column)
    .toSorted((first, second) => largest(second) - largest(first));
  const drawn = columns.slice(0, MOST_DRAWN);
  const series = sides.map(({ name, color, byColumn }) => ({
    name,
    color,
    data: drawn.map((column) => byColumn.get(column) ?? 0),
  }));
  const format = run.confusion ? formatPercent : formatNumber;
  const measure = run.confusion
    ? "Share of decisions that change"
    : "Mean change of the prediction";
  return (
    <Stack>
      <Paper withBorder p="lg">
        <Chart
          title={baseline ? "Feature importance before and after" : "Feature importance"}
          description={`${measure} when a column is shuffled among the test rows. Columns that carry the same information share their importance.${run.needs_group_at_decision ? " The group that a method reads is held fixed." : ""}${columns.length > MOST_DRAWN ? ` The table lists more than these ${MOST_DRAWN}.` : ""}`}
          legend={Boolean(baseline)}
          rowHeight={14 * sides.length + 20}
          option={bars(palette, drawn, valueAxis(measure, format), format, series)}
          table={{
            columns: ["Column", ...sides.map(({ name }) => name)],
            rows: columns.map((column) => [
              column,
              ...sides.map(({ byColumn }) => format(byColumn.get(column) ?? 0)),
            ]),
          }}
        />
      </Paper>
      <Sections report={report} ids={["drivers"]} />
      <NextStep to={`/runs/${run.id}/use`} action="Decide new rows">
        If you can defend a decision that rests on these columns, put the model to use.
      </NextStep>
    </Stack>
  );
}
