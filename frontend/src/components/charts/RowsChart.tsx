import type { CustomSeriesOption } from "echarts";
import type { ComponentProps } from "react";

import { Chart } from "./Chart";
import { type ChartOption, namesAxis, referenceLine } from "./options";
import { usePalette } from "./palette";

export interface RowSeries {
  name: string;
  color: string;
  /** For each row, the places on the axis that `shapes` needs. */
  values: number[][];
  /** Given those places in pixels, the row's height on the page, and the next row's. */
  shapes: (row: number, xs: number[], y: number, below: number) => object[];
  /** Stands right of the plot: at the end of a whisker it would be read as the upper bound. */
  label: (row: number) => string;
  faint?: (row: number) => boolean;
}

interface Props extends Omit<ComponentProps<typeof Chart>, "option"> {
  names: string[];
  axis: ChartOption["xAxis"];
  series: RowSeries[];
  /** The room for one series in a row, and for the labels. */
  pitch: number;
  labelRoom: number;
  /** The lines below a row's name. */
  tooltip: (row: number) => string[];
  reference?: { value: number; label: string };
}

export const line = (x1: number, y1: number, x2: number, y2: number, style: object) => ({
  type: "line",
  shape: { x1, y1, x2, y2 },
  style,
});

/** One row a name, in which each series draws shapes of its own. */
export function RowsChart(props: Props) {
  const { names, axis, series, pitch, labelRoom, tooltip, reference, ...chart } = props;
  const palette = usePalette();
  const drawn = series.map(
    ({ name, color, values, shapes, label, faint }, index): CustomSeriesOption => {
      const dimensions = values[0]?.map((_, at) => at + 1) ?? [];
      return {
        type: "custom",
        name,
        color,
        clip: false,
        z: 6,
        encode: { y: 0, x: dimensions },
        data: values.map((places, row) => [row, ...places]),
        markLine:
          reference && !index
            ? referenceLine(palette, "xAxis", reference.value, reference.label)
            : undefined,
        renderItem: ({ dataIndex: row, coordSys }, api) => {
          const heightOf = (at: number) =>
            (api.coord([0, at])[1] ?? 0) + (index - (series.length - 1) / 2) * pitch;
          const xs = dimensions.map((at) => api.coord([api.value(at), row])[0] ?? 0);
          const [y, plot] = [heightOf(row), coordSys as unknown as { x: number; width: number }];
          const fill = faint?.(row) ? palette.muted : palette.text;
          const style = {
            text: label(row),
            fill,
            font: api.font({ fontSize: 12 }),
            verticalAlign: "middle",
          };
          const own = shapes(row, xs, y, heightOf(Math.min(row + 1, names.length - 1)));
          const children = [...own, { type: "text", x: plot.x + plot.width + 12, y, style }];
          return { type: "group", children: children as never };
        },
      };
    },
  );
  return (
    <Chart
      rowHeight={pitch * series.length + 16}
      {...chart}
      option={{
        grid: { right: labelRoom, top: reference ? 24 : 6 },
        xAxis: axis,
        // A line between the rows leads from a name to its label.
        yAxis: { ...namesAxis(names), splitLine: { show: true } },
        tooltip: {
          trigger: "axis",
          axisPointer: { type: "shadow", axis: "y" },
          formatter: (points) => {
            const row = [points].flat()[0]?.dataIndex ?? 0;
            return [names[row], ...tooltip(row)].join("\n");
          },
        },
        series: drawn,
      }}
    />
  );
}
