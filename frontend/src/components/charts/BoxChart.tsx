import type { CustomSeriesOption, CustomSeriesRenderItem } from "echarts";

import type { Schemas } from "@/api/client";
import { valueText } from "@/lib/estimate";
import { type Format, FORMATS } from "@/lib/format";
import { Chart } from "./Chart";
import { rowLabel, ruledNamesAxis, valueAxis } from "./options";
import { type Palette, seriesColor, usePalette } from "./palette";

type Box = Schemas["Box"] | undefined;

const PITCH = 17;
const PARTS = ["Lowest", "Lower quartile", "Median", "Upper quartile", "Highest"];

const meanText = (box: Box, format: Format) => `${valueText(box?.mean, format)} ${box?.mark ?? ""}`;

/** Each row has a box for each of the series, with its mean on the right. */
export function BoxChart({ chart }: { chart: Schemas["BoxChart"] }) {
  const { title, axis, series: names, rows } = chart;
  const palette = usePalette();
  const format = FORMATS[axis.unit];
  const least = Math.min(1, ...rows.flatMap(([, boxes]) => boxes.flatMap((b) => b.spread ?? [])));
  const series = names.map((name, index): CustomSeriesOption => {
    const color = seriesColor(palette, index);
    const boxes = rows.map(([, all]) => all[index]);
    const offset = (index - (names.length - 1) / 2) * PITCH;
    return {
      type: "custom",
      name,
      color,
      clip: false,
      encode: { y: 0, x: [1, 2, 3, 4, 5] },
      data: boxes.map((each, row) => [row, ...(each?.spread ?? PARTS.map(() => least))]),
      renderItem: box(boxes, format, color, offset, palette),
    };
  });
  return (
    <Chart
      title={title}
      legend
      rowHeight={PITCH * names.length + 16}
      option={{
        grid: { right: 120 },
        xAxis: { ...valueAxis(axis.title, format), scale: true },
        yAxis: ruledNamesAxis(rows.map(([label]) => label)),
        tooltip: {
          trigger: "axis",
          axisPointer: { type: "shadow", axis: "y" },
          formatter: (points) => {
            const [label, boxes] = rows[[points].flat()[0]?.dataIndex ?? 0] ?? [];
            const lines = names.map((name, at) => `${name}: ${meanText(boxes?.[at], format)}`);
            return [label, ...lines].join("\n");
          },
        },
        series,
      }}
      table={{
        columns: ["Name", "Series", ...PARTS, "Mean"],
        rows: rows.flatMap(([label, boxes]) =>
          names.map((name, at) => [
            label,
            name,
            ...PARTS.map((_, part) => valueText(boxes[at]?.spread?.[part], format)),
            meanText(boxes[at], format),
          ]),
        ),
      }}
    />
  );
}

function box(
  boxes: Box[],
  format: Format,
  color: string,
  offset: number,
  palette: Palette,
): CustomSeriesRenderItem {
  return (params, api) => {
    const row = params.dataIndex;
    const at = (dimension: number) => api.coord([api.value(dimension), row]) as [number, number];
    const [[least, center], [lower], [median], [upper], [most]] = [
      at(1),
      at(2),
      at(3),
      at(4),
      at(5),
    ];
    const y = center + offset;
    const label = rowLabel([params, api], y, meanText(boxes[row], format), palette.text);
    if (!boxes[row]?.spread) return { type: "group", children: [label] };
    const stroke = { stroke: color, lineWidth: 1.5 };
    return {
      type: "group",
      children: [
        { type: "line", shape: { x1: least, y1: y, x2: most, y2: y }, style: stroke },
        {
          type: "rect",
          shape: { x: lower, y: y - 6, width: upper - lower, height: 12 },
          style: { ...stroke, fill: color, fillOpacity: 0.3 },
        },
        {
          type: "line",
          shape: { x1: median, y1: y - 6, x2: median, y2: y + 6 },
          style: { ...stroke, lineWidth: 2.5 },
        },
        label,
      ],
    };
  };
}
