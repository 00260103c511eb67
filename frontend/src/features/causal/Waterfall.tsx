import type { CustomSeriesRenderItem } from "echarts";

import { Chart } from "@/components/charts/Chart";
import { namesAxis, rowLabel, valueAxis } from "@/components/charts/options";
import { usePalette } from "@/components/charts/palette";
import { estimateText, valueText } from "@/lib/estimate";
import { formatList, formatNumber, formatPoints, quoted } from "@/lib/format";
import type { Analysis } from "./api";
import { roleColor } from "./drawing";

const BAR = 24;
const ROLE_OF = {
  direct: "sensitive",
  total: "sensitive",
  indirect: "mediator",
  confounded: "confounder",
} as const;

export function Waterfall({ analysis }: { analysis: Analysis }) {
  const palette = usePalette();
  const { waterfall, pair, binary } = analysis;
  const format = binary ? formatPoints : formatNumber;
  const scale = binary ? 100 : 1;
  const bars = [
    ...waterfall.map((step, index) => ({
      ...step,
      name: stepName(step),
      color: roleColor(ROLE_OF[step.kind], palette),
      start: waterfall.slice(0, index).reduce((sum, { effect }) => sum + (effect.value ?? 0), 0),
    })),
    {
      name: "Observed gap",
      columns: [],
      effect: analysis.effects.observed,
      color: palette.neutral,
      start: 0,
    },
  ];
  const renderItem: CustomSeriesRenderItem = (params, api) => {
    const row = params.dataIndex;
    const at = (dimension: number) => api.coord([api.value(dimension), row]) as [number, number];
    const [[start, y], [end], [low], [high]] = [at(1), at(2), at(3), at(4)];
    const [, below] = api.coord([0, Math.min(row + 1, bars.length - 1)]) as [number, number];
    const { color, effect } = bars[row] as (typeof bars)[number];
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
          style: { fill: color },
        },
        {
          type: "line",
          shape: { x1: low, y1: y, x2: high, y2: y },
          style: { stroke: palette.text, lineWidth: 1.5 },
        },
        rowLabel([params, api], y, valueText(effect.value, format), palette.text),
      ],
    };
  };
  const rows = bars.map(({ name, effect, columns }) => [
    name,
    estimateText(effect, format),
    columns.join(", "),
  ]);
  return (
    <Chart
      title="What makes up the gap"
      description="The parts add up to the observed gap. Lines are 95% intervals."
      rowHeight={52}
      table={{ columns: ["Part", "Size (95% interval)", "Columns"], rows }}
      option={{
        grid: { right: 104 },
        xAxis: valueAxis(
          `${quoted(pair.unprivileged)} minus ${quoted(pair.privileged)}${binary ? ", in percentage points" : ""}`,
        ),
        yAxis: {
          ...namesAxis(bars.map(({ name }) => name)),
          axisLine: { onZero: true },
        },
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
            data: bars.map(({ start, effect: { value, low, high } }, row) => [
              row,
              ...[0, value, low, high].map((part) => scale * (start + (part ?? 0))),
            ]),
            renderItem,
          },
        ],
      }}
    />
  );
}

function stepName({ kind, columns }: Analysis["waterfall"][number]): string {
  if (kind === "indirect") {
    return columns.length > 3
      ? `Through ${columns.length} mediators together`
      : `Through ${formatList(columns)}`;
  }
  return { direct: "Direct", total: "Direct and indirect together", confounded: "Confounded" }[
    kind
  ];
}
