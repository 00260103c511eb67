import type { LineSeriesOption } from "echarts";

import { type Estimate, estimateText } from "@/lib/estimate";
import { type Format, formatPercent, formatShort } from "@/lib/format";
import { Chart } from "./Chart";
import { referenceLine, valueAxis } from "./options";
import { seriesColor, seriesMarks, usePalette } from "./palette";

interface Point {
  x: number;
  y: number | null;
  /** Of `y`, for the tooltip and the table. */
  estimate?: Estimate;
}

interface Line {
  name: string;
  points: Point[];
  /** Whether the points stand alone, and stand out. */
  dots?: boolean;
}

interface Axis {
  label: string;
  format?: Format;
  /** Of the places 0, 1, 2 and so on, such as months. */
  names?: string[];
}

interface Props {
  title: string;
  description: string;
  x: Axis;
  y: Axis;
  lines: Line[];
  /** Whether to draw the line on which both values are equal. */
  diagonal?: boolean;
  cutoff?: number;
  /** Labelled heights to compare with. */
  levels?: Record<string, number>;
}

const MOST_MARKED_POINTS = 24;

export const pointsOf = (xs: number[], ys: (number | null)[] = []): Point[] =>
  xs.map((x, index) => ({ x, y: ys[index] ?? null }));

export function LinesChart(props: Props) {
  const { title, description, x, y, lines, diagonal, cutoff, levels = {} } = props;
  const palette = usePalette();
  const formatX = (at: number) => x.names?.[at] ?? (x.format ?? formatShort)(at);
  const formatY = y.format ?? formatShort;
  const textOf = (point: Point) => estimateText(point.estimate ?? { value: point.y }, formatY);
  const xs = lines.flatMap(({ points }) => points.map((point) => point.x));
  const series = lines.map(({ name, points, dots }, index): LineSeriesOption => ({
    type: "line",
    name,
    color: seriesColor(palette, index),
    ...seriesMarks(index),
    showSymbol: points.length <= MOST_MARKED_POINTS,
    symbolSize: 6,
    ...(dots && { showSymbol: true, showAllSymbol: true, symbolSize: 13, lineStyle: { width: 0 } }),
    data: points.map((point) => [point.x, point.y]),
  }));
  const guide: LineSeriesOption = {
    type: "line",
    silent: true,
    symbol: "none",
    tooltip: { show: false },
    lineStyle: { color: palette.neutral, type: "dashed", width: 1 },
    data: diagonal ? [Math.min(...xs), Math.max(...xs)].map((at) => [at, at]) : [],
    ...(cutoff !== undefined && {
      markLine: { ...referenceLine(palette, "xAxis", cutoff, ""), precision: 12 },
    }),
  };
  // Its one unseen point keeps a level inside the axis.
  const marked = Object.entries(levels).map(([label, value]): LineSeriesOption => ({
    ...guide,
    data: [[xs[0] ?? 0, value]],
    markLine: { ...referenceLine(palette, "yAxis", value, label), precision: 12 },
  }));
  const across = { ...valueAxis(x.label, x.format), scale: true };
  return (
    <Chart
      title={title}
      description={description}
      legend
      option={{
        xAxis: x.names?.length
          ? { ...across, type: "category", data: x.names, axisLabel: { hideOverlap: true } }
          : across,
        yAxis: { ...valueAxis(y.label, formatY), nameGap: 44, scale: formatY !== formatPercent },
        tooltip: {
          trigger: "axis",
          formatter: (hovered) => {
            const found = [hovered].flat().flatMap(({ seriesIndex = -1, dataIndex }) => {
              const line = lines[seriesIndex];
              const point = line?.points[dataIndex];
              return line && point ? [{ name: line.name, point }] : [];
            });
            const heading = found[0] ? `${x.label}: ${formatX(found[0].point.x)}` : "";
            const values = found.map(({ name, point }) => `${name}: ${textOf(point)}`);
            return [heading, ...values].join("\n");
          },
        },
        series: [...series, guide, ...marked],
      }}
      table={{
        columns: ["Line", x.label, y.label],
        rows: lines.flatMap(({ name, points }) =>
          points.map((point) => [name, formatX(point.x), textOf(point)]),
        ),
      }}
    />
  );
}
