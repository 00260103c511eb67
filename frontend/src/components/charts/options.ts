/** Pieces of an ECharts option that keep every chart labeled and legible. */

import type { BarSeriesOption, EChartsOption, TooltipComponentOption } from "echarts";

import {
  type Format,
  formatPercent,
  formatPoints,
  formatShort,
  formatSignedPoints,
} from "@/lib/format";
import { measureIn, wrapText } from "@/lib/wrapText";
import type { Palette } from "./palette";

export type ChartOption = EChartsOption;

/** Of labels on several lines, which ECharts would let touch. */
export const LINE_HEIGHT = 14;

const HUNDREDTHS = new Map([
  [formatPercent, "%"],
  [formatPoints, " pts"],
  [formatSignedPoints, " pts"],
]);

export function valueAxis(name: string, format: Format = formatShort) {
  const unit = HUNDREDTHS.get(format);
  const tick = unit ? (share: number) => formatShort(share * 100) + unit : formatShort;

  return {
    type: "value",
    name,
    nameLocation: "middle",
    nameGap: 28,
    axisLabel: { formatter: tick, hideOverlap: true },
  } as const;
}

/** Names down the side. Give the chart a `rowHeight`, and it grows to show them in full. */
export const namesAxis = (names: string[]) =>
  ({ type: "category", data: names, inverse: true }) as const;

/** Short lines, for the title of a radar's or a parallel axis. */
export const axisTitle = (title = "") => wrapText(title, 110, measureIn("12px")).join("\n");

interface Bars {
  name?: string;
  color?: string;
  data: BarSeriesOption["data"];
}

/** Horizontal bars, one row a name, each with its value at its end. */
export function bars(
  palette: Palette,
  names: string[],
  axis: ChartOption["xAxis"],
  format: Format,
  series: Bars[],
): ChartOption {
  const text = (value: unknown) => (value == null ? "–" : format(value as number));
  const label = { show: true, position: "right", color: palette.text, fontSize: 11 } as const;
  return {
    grid: { right: 60 },
    xAxis: axis,
    yAxis: namesAxis(names),
    tooltip: { trigger: "axis", valueFormatter: text },
    series: series.map((one) => ({
      type: "bar",
      label: { ...label, formatter: ({ value }) => text(value) },
      ...one,
    })),
  };
}

/** A tooltip with a row of the chart's table. The first cell is its heading. */
export const rowTooltip = (
  columns: string[],
  rowAt: (point: { seriesIndex?: number; dataIndex: number }) => string[] | undefined,
): TooltipComponentOption => ({
  formatter: (hovered) => {
    const [point] = [hovered].flat();
    const cells = (point && rowAt(point)) ?? [];
    return cells.map((cell, at) => (at ? `${columns[at]}: ${cell}` : cell)).join("\n");
  },
});

/** A series' `markLine`, for a value such as "no difference". */
export function referenceLine(
  palette: Palette,
  axis: "xAxis" | "yAxis",
  value: number,
  label: string,
) {
  return {
    silent: true,
    symbol: "none",
    lineStyle: { color: palette.muted, type: "dashed" as const },
    label: {
      color: palette.muted,
      formatter: () => label,
      position: axis === "xAxis" ? ("start" as const) : ("insideEndTop" as const),
    },
    data: [{ [axis]: value }],
  };
}
