import type { CustomSeriesRenderItem } from "echarts";

import type { Schemas } from "@/api/client";
import { estimateText, valueText } from "@/lib/estimate";
import { FORMATS } from "@/lib/format";
import { Chart } from "./Chart";
import { namesAxis, rowLabel, valueAxis } from "./options";
import { usePalette } from "./palette";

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
  const renderItem: CustomSeriesRenderItem = (params, api) => {
    const row = params.dataIndex;
    const at = (dimension: number) => api.coord([api.value(dimension), row]) as [number, number];
    const [[start, y], [end], [low], [high]] = [at(1), at(2), at(3), at(4)];
    const [, below] = api.coord([0, Math.min(row + 1, steps.length - 1)]) as [number, number];
    const { role, size } = steps[row] as (typeof steps)[number];
    return {
      type: "group",
      children: [
        {
          type: "line",
          shape: { x1: end, y1: y, x2: end, y2: below },
          style: { stroke: palette.muted, lineDash: [2, 2] },
        },
        {
          type: "rect",
          shape: {
            x: Math.min(start, end),
            y: y - BAR / 2,
            width: Math.max(Math.abs(end - start), 1),
            height: BAR,
            r: 2,
          },
          style: { fill: fills[role] },
        },
        {
          type: "line",
          shape: { x1: low, y1: y, x2: high, y2: y },
          style: { stroke: palette.text, lineWidth: 1.5 },
        },
        rowLabel([params, api], y, valueText(size.value, format), palette.text),
      ],
    };
  };
  const rows = steps.map(({ name, size }) => [name, estimateText(size, format)]);
  return (
    <Chart
      title={chart.title}
      description={chart.caption}
      rowHeight={36}
      table={{ columns: ["Part", "Size (95% interval)"], rows }}
      option={{
        grid: { right: 104 },
        xAxis: valueAxis(axis.title, format),
        yAxis: { ...namesAxis(steps.map(({ name }) => name)), axisLine: { onZero: true } },
        tooltip: {
          trigger: "axis",
          axisPointer: { type: "shadow", axis: "y" },
          formatter: (points) => rows[[points].flat()[0]?.dataIndex ?? 0]?.join("\n") ?? "",
        },
        series: [
          {
            type: "custom",
            clip: false,
            encode: { y: 0, x: [1, 2, 3, 4] },
            data: steps.map(({ size: { value, low, high } }, row) => [
              row,
              ...[0, value, low ?? value, high ?? value].map((end) => startOf(row) + (end ?? 0)),
            ]),
            renderItem,
          },
        ],
      }}
    />
  );
}
