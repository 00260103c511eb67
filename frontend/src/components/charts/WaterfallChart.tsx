import type { Schemas } from "@/api/client";
import { estimateText, valueText } from "@/lib/estimate";
import { FORMATS } from "@/lib/format";
import { valueAxis } from "./options";
import { usePalette } from "./palette";
import { line, type RowSeries, RowsChart } from "./RowsChart";

const BAR = 20;

/** Steps that add up, each starting where the one above it ends. A total starts at zero. */
export function WaterfallChart({ chart }: { chart: Schemas["WaterfallChart"] }) {
  const palette = usePalette();
  const { steps, axis } = chart;
  const format = FORMATS[axis.unit];
  const fills = { part: palette.series[4], remainder: palette.series[1], total: palette.neutral };
  const startOf = (row: number) =>
    steps[row]?.role === "total"
      ? 0
      : steps.slice(0, row).reduce((sum, { size }) => sum + (size.value ?? 0), 0);
  const bars: RowSeries = {
    name: axis.title,
    color: fills.part,
    values: steps.map(({ size: { value, low, high } }, row) =>
      [0, value, low ?? value, high ?? value].map((end) => startOf(row) + (end ?? 0)),
    ),
    shapes: (row, [start = 0, end = 0, low = 0, high = 0], y, below) => {
      const width = Math.max(Math.abs(end - start), 1);
      const shape = { x: Math.min(start, end), y: y - BAR / 2, width, height: BAR, r: 2 };
      return [
        line(end, y, end, below, { stroke: palette.muted, lineDash: [2, 2] }),
        { type: "rect", shape, style: { fill: fills[steps[row]?.role ?? "part"] } },
        line(low, y, high, y, { stroke: palette.text, lineWidth: 1.5 }),
      ];
    },
    label: (row) => valueText(steps[row]?.size.value, format),
  };
  const rows = steps.map(({ name, size }) => [name, estimateText(size, format)]);
  return (
    <RowsChart
      title={chart.title}
      description={chart.caption}
      names={steps.map(({ name }) => name)}
      axis={valueAxis(axis.title, format)}
      series={[bars]}
      pitch={BAR}
      labelRoom={104}
      tooltip={(row) => rows[row]?.slice(1) ?? []}
      table={{ columns: ["Part", "Size (95% interval)"], rows }}
    />
  );
}
