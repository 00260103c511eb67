import type { ReactNode } from "react";

import { type Estimate, estimateText, valueText } from "@/lib/estimate";
import { type Format, formatNumber } from "@/lib/format";
import { valueAxis } from "./options";
import { seriesColor, usePalette } from "./palette";
import { line, type RowSeries, RowsChart } from "./RowsChart";

interface IntervalSeries {
  name: string;
  /** One for each of the chart's names. */
  estimates: (Estimate | undefined)[];
  /** Drawn hollow and gray, as the "before" of a comparison. */
  muted?: boolean;
}

interface Props {
  title: string;
  description?: ReactNode;
  names: string[];
  /** What the names are; heads their column in the table view. */
  namesLabel?: string;
  series: IntervalSeries[];
  axisLabel: string;
  format?: Format;
  reference?: { value: number; label: string };
  controls?: ReactNode;
}

const isUnbounded = (estimate?: Estimate) => estimate?.low != null && estimate.high == null;

/** A dot for each value and a whisker for its 95% interval, one row a name. */
export function IntervalChart(props: Props) {
  const { series, axisLabel, namesLabel = "Group", format = formatNumber, ...chart } = props;
  const palette = usePalette();
  const colored = series.filter(({ muted }) => !muted);
  const texts = (row: number) =>
    series.map(({ estimates }) => estimateText(estimates[row], format));
  const anchor = props.reference?.value ?? 0;
  const drawn = series.map((one): RowSeries => {
    const { name, estimates, muted } = one;
    const color = muted ? palette.neutral : seriesColor(palette, colored.indexOf(one));
    const dot = { fill: muted ? palette.surface : color, stroke: color, lineWidth: 2 };
    return {
      name,
      color,
      // The last value is never drawn: it keeps the reference inside the axis.
      values: props.names.map((_, row) => {
        const { value, low, high } = estimates[row] ?? {};
        return [value ?? anchor, low ?? value ?? anchor, high ?? value ?? anchor, anchor];
      }),
      shapes: (row, [x, low = 0, high = 0], y) =>
        estimates[row]?.value == null
          ? []
          : [
              line(low, y, high, y, {
                stroke: color,
                lineWidth: 3,
                lineCap: "round",
                opacity: 0.6,
              }),
              { type: "circle", shape: { cx: x, cy: y, r: 4 }, style: dot },
            ],
      label: (row) =>
        valueText(estimates[row]?.value, format) +
        (isUnbounded(estimates[row]) ? ", no upper limit" : ""),
      faint: (row) => muted || estimates[row]?.value == null,
    };
  });
  const unbounded = series.some(({ estimates }) => estimates.some(isUnbounded));
  return (
    <RowsChart
      {...chart}
      axis={valueAxis(`${axisLabel}, with 95% interval`, format)}
      series={drawn}
      legend={series.length > 1}
      pitch={15}
      labelRoom={unbounded ? 170 : format(0).endsWith("points") ? 104 : 88}
      tooltip={(row) => texts(row).map((text, index) => `${series[index]?.name}: ${text}`)}
      table={{
        columns: [namesLabel, ...series.map(({ name }) => `${name} (95% interval)`)],
        rows: props.names.map((name, row) => [name, ...texts(row)]),
      }}
    />
  );
}
