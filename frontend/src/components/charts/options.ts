/** Pieces of an ECharts option that keep every chart labeled and legible. */

import type { EChartsOption } from "echarts";

import { type Format, formatPercent, formatPoints, formatShort } from "@/lib/format";

import type { Palette } from "./palette";

export type ChartOption = EChartsOption;

const HUNDREDTHS = new Map([
  [formatPercent, "%"],
  [formatPoints, " pts"],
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

/** Names down the side, wrapped where they are long. Give the chart `rowsHeight`. */
export function namesAxis(names: string[], widest = 170) {
  const width = Math.min(widest, 16 + 8 * Math.max(0, ...names.map(({ length }) => length)));
  return {
    type: "category",
    data: names,
    inverse: true,
    axisLabel: { interval: 0, width, overflow: "break", lineHeight: 14, formatter: shorten },
  } as const;
}

const LONGEST_LABEL = 72;

/** Keeps both ends, where names differ; the tooltip and the table hold the whole name. */
export function shorten(name: string): string {
  const end = LONGEST_LABEL / 2;
  const short = name.length > LONGEST_LABEL ? `${name.slice(0, end)}…${name.slice(-end)}` : name;
  // ECharts wraps at spaces only, and would cut a name such as hours_per_week anywhere.
  return short.length > 24 ? short.replaceAll("_", "_ ") : short;
}

/** Short lines, for a title where ECharts does not wrap by itself. */
export function wrap(title = ""): string {
  return title.replace(/(?=.{17})(.{1,16}|\S+) /g, "$1\n");
}

const LEAST_PLOT_HEIGHT = 100;

export function rowsHeight(names: string[], seriesCount = 1): number {
  const lines = Math.ceil(Math.max(1, ...names.map((name) => shorten(name).length)) / 22);
  const row = Math.max(
    34,
    14 * lines + 10,
    14 * seriesCount + 14,
    LEAST_PLOT_HEIGHT / (names.length || 1),
  );
  return names.length * row + (seriesCount > 1 ? 92 : 70);
}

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

type Formatter = (...parts: unknown[]) => unknown;

/** ECharts reads what a formatter returns as HTML; a text node keeps it text. */
function asText(formatter: Formatter): Formatter {
  return (...parts) => {
    const lines = String(formatter(...parts) ?? "").split("\n");
    const box = document.createElement("div");
    lines.forEach((line, index) => {
      const row = box.appendChild(document.createElement("div"));
      row.textContent = line;
      if (index === 0 && lines.length > 1) row.style.fontWeight = "600";
    });
    return box;
  };
}

function withTextTooltips(node: unknown, key?: string): unknown {
  if (Array.isArray(node)) return node.map((item) => withTextTooltips(item, key));
  if (node === null || typeof node !== "object" || ArrayBuffer.isView(node)) return node;
  return Object.fromEntries(
    Object.entries(node).map(([name, value]) =>
      key === "tooltip" && name === "formatter"
        ? [name, asText(typeof value === "function" ? value : () => value)]
        : [name, withTextTooltips(value, name)],
    ),
  );
}

/** The option as drawn: with a legend on top if it asks for one, and room for every label. */
export function completeOption(option: ChartOption): ChartOption {
  const legend = option.legend && {
    type: "scroll",
    top: 0,
    itemHeight: 10,
    itemWidth: 18,
    formatter: (name: string) =>
      name.length > 40 ? `${name.slice(0, 19)}…${name.slice(-19)}` : name,
    tooltip: { show: true, formatter: ({ name }: { name: string }) => name },
    ...option.legend,
  };
  const grid = {
    left: 4,
    right: 16,
    top: legend ? 36 : 10,
    bottom: 4,
    outerBoundsMode: "same",
    outerBoundsContain: "all",
  };
  return withTextTooltips({
    ...option,
    ...(legend && { legend }),
    ...(option.xAxis && { grid: { ...grid, ...option.grid } }),
    tooltip: {
      valueFormatter: (value: unknown) =>
        typeof value === "number" ? formatShort(value) : String(value ?? "–"),
      ...option.tooltip,
    },
  }) as ChartOption;
}
