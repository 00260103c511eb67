import type { Schemas } from "@/api/client";
import { valueText } from "@/lib/estimate";
import { FORMATS } from "@/lib/format";
import { valueAxis } from "./options";
import { seriesColor, usePalette } from "./palette";
import { line, type RowSeries, RowsChart } from "./RowsChart";

const PARTS = ["Lowest", "Lower quartile", "Median", "Upper quartile", "Highest"];

/** Each row has a box for each of the series, with its mean on the right. */
export function BoxChart({ chart }: { chart: Schemas["BoxChart"] }) {
  const { title, axis, series: names, rows } = chart;
  const palette = usePalette();
  const format = FORMATS[axis.unit];
  const least = Math.min(1, ...rows.flatMap(([, boxes]) => boxes.flatMap((b) => b.spread ?? [])));
  const meanText = (box?: Schemas["Box"]) => `${valueText(box?.mean, format)} ${box?.mark ?? ""}`;
  const series = names.map((name, index): RowSeries => {
    const color = seriesColor(palette, index);
    const boxes = rows.map(([, all]) => all[index]);
    const stroke = { stroke: color, lineWidth: 1.5 };
    return {
      name,
      color,
      values: boxes.map((each) => each?.spread ?? PARTS.map(() => least)),
      shapes: (row, [lowest = 0, lower = 0, median = 0, upper = 0, highest = 0], y) =>
        boxes[row]?.spread
          ? [
              line(lowest, y, highest, y, stroke),
              {
                type: "rect",
                shape: { x: lower, y: y - 6, width: upper - lower, height: 12 },
                style: { ...stroke, fill: color, fillOpacity: 0.3 },
              },
              line(median, y - 6, median, y + 6, { ...stroke, lineWidth: 2.5 }),
            ]
          : [],
      label: (row) => meanText(boxes[row]),
    };
  });
  return (
    <RowsChart
      title={title}
      legend
      names={rows.map(([label]) => label)}
      axis={{ ...valueAxis(axis.title, format), scale: true }}
      series={series}
      pitch={17}
      labelRoom={120}
      tooltip={(row) => series.map(({ name, label }) => `${name}: ${label(row)}`)}
      table={{
        columns: ["Name", "Series", ...PARTS, "Mean"],
        rows: rows.flatMap(([label, boxes]) =>
          names.map((name, at) => [
            label,
            name,
            ...PARTS.map((_, part) => valueText(boxes[at]?.spread?.[part], format)),
            meanText(boxes[at]),
          ]),
        ),
      }}
    />
  );
}
