/** Pieces of an ECharts option that keep every chart labeled and legible. */

import type { CustomSeriesRenderItem, EChartsOption } from "echarts";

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

/** With a line between the rows, which leads from a name to its `rowLabel`. */
export const ruledNamesAxis = (names: string[]) =>
  ({ ...namesAxis(names), splitLine: { show: true } }) as const;

/** Short lines, for the title of a radar's or a parallel axis. */
export const axisTitle = (title = "") => wrapText(title, 110, measureIn("12px")).join("\n");

/** A horizontal bar's value at its end. Leave it room with `grid.right`. */
export function barLabel(palette: Palette, format: Format) {
  return {
    show: true,
    position: "right",
    color: palette.text,
    fontSize: 11,
    formatter: ({ value }: { value: unknown }) => format(value as number),
  } as const;
}

/**
 * A row's value in a custom series, in a column right of the plot: at the end of its whisker it
 * would be read as the upper bound. Leave it room with `grid.right`.
 */
export function rowLabel(
  [params, api]: Parameters<CustomSeriesRenderItem>,
  y: number,
  text: string,
  fill: string,
) {
  const plot = params.coordSys as unknown as { x: number; width: number };
  return {
    type: "text",
    x: plot.x + plot.width + 12,
    y,
    style: { text, fill, font: api.font({ fontSize: 12 }), verticalAlign: "middle" },
  } as const;
}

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
