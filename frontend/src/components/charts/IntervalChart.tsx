import type { CustomSeriesOption, CustomSeriesRenderItem } from "echarts";
import type { ReactNode } from "react";

import { type Estimate, estimateText, valueText } from "@/lib/estimate";
import { type Format, formatNumber } from "@/lib/format";
import { Chart } from "./Chart";
import { type ChartOption, referenceLine, rowLabel, ruledNamesAxis, valueAxis } from "./options";
import { type Palette, seriesColor, usePalette } from "./palette";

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
  const { names, series, reference, namesLabel = "Group", format = formatNumber } = props;
  const palette = usePalette();
  const colored = series.filter(({ muted }) => !muted);
  const texts = (row: number) =>
    series.map(({ estimates }) => estimateText(estimates[row], format));
  const drawn = series.map((one, index): CustomSeriesOption => {
    const color = one.muted ? palette.neutral : seriesColor(palette, colored.indexOf(one));
    const offset = (index - (series.length - 1) / 2) * 15;
    return {
      type: "custom",
      name: one.name,
      color,
      clip: false,
      z: 6,
      encode: { y: 0, x: [1, 2, 3, 4] },
      // The last value is never drawn: it keeps the reference inside the axis.
      data: names.map((_, row) => {
        const anchor = reference?.value ?? 0;
        const { value, low, high } = one.estimates[row] ?? {};
        return [row, value ?? anchor, low ?? value ?? anchor, high ?? value ?? anchor, anchor];
      }),
      renderItem: whisker(one, color, offset, format, palette),
      ...(reference &&
        index === 0 && {
          markLine: referenceLine(palette, "xAxis", reference.value, reference.label),
        }),
    };
  });
  const unbounded = series.some(({ estimates }) => estimates.some(isUnbounded));
  const labelRoom = format(0).endsWith("points") ? 104 : 88;
  const option: ChartOption = {
    grid: { right: unbounded ? 170 : labelRoom, top: reference ? 24 : 6 },
    xAxis: valueAxis(`${props.axisLabel}, with 95% interval`, format),
    yAxis: ruledNamesAxis(names),
    tooltip: {
      trigger: "axis",
      axisPointer: { type: "shadow", axis: "y" },
      formatter: (points) => {
        const row = [points].flat()[0]?.dataIndex ?? 0;
        const lines = texts(row).map((text, index) => `${series[index]?.name}: ${text}`);
        return [names[row], ...lines].join("\n");
      },
    },
    series: drawn,
  };
  return (
    <Chart
      title={props.title}
      description={props.description}
      controls={props.controls}
      option={option}
      legend={series.length > 1}
      rowHeight={15 * series.length + 16}
      table={{
        columns: [namesLabel, ...series.map(({ name }) => `${name} (95% interval)`)],
        rows: names.map((name, row) => [name, ...texts(row)]),
      }}
    />
  );
}

function whisker(
  series: IntervalSeries,
  color: string,
  offset: number,
  format: Format,
  palette: Palette,
): CustomSeriesRenderItem {
  return (params, api) => {
    const row = params.dataIndex;
    const at = (dimension: number) => api.coord([api.value(dimension), row]) as [number, number];
    const [[x, center], [low], [high]] = [at(1), at(2), at(3)];
    const y = center + offset;
    const estimate = series.estimates[row];
    const value = estimate?.value;

    const label = rowLabel(
      [params, api],
      y,
      valueText(value, format) + (isUnbounded(estimate) ? ", no upper limit" : ""),
      value == null || series.muted ? palette.muted : palette.text,
    );
    if (value == null) return { type: "group", children: [label] };
    return {
      type: "group",
      children: [
        {
          type: "line",
          shape: { x1: low, y1: y, x2: high, y2: y },
          style: { stroke: color, lineWidth: 3, lineCap: "round", opacity: 0.6 },
        },
        {
          type: "circle",
          shape: { cx: x, cy: y, r: 4 },
          style: { fill: series.muted ? palette.surface : color, stroke: color, lineWidth: 2 },
        },
        label,
      ],
    };
  };
}
