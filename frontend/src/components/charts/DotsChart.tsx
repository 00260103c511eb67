import type { Schemas } from "@/api/client";
import { FORMATS, formatShort } from "@/lib/format";
import { Chart } from "./Chart";
import { referenceLine, rowTooltip, valueAxis } from "./options";
import { seriesColor, seriesMarks, usePalette } from "./palette";

export type Dot = Schemas["Dot"];

interface Props {
  chart: Pick<Schemas["LineChart"], "title" | "caption" | "x" | "y" | "lines" | "dots">;
  height?: number;
  /** A dot's key. */
  selected?: string;
  onSelect?: (key: string) => void;
}

/** Named dots, with any lines through them and a mark on the horizontal axis. */
export function DotsChart({ chart, height, selected, onSelect }: Props) {
  const palette = usePalette();
  const { x, y, dots } = chart;
  const kinds = [...new Set(dots.map(({ series }) => series))];
  const drawn = kinds.map((kind) => dots.filter(({ series }) => series === kind));
  const dotAt = ({ seriesIndex = 0, dataIndex = 0 } = {}) => drawn[seriesIndex]?.[dataIndex];
  const columns = ["Name", x.title, y.title, "Kind"];
  const cells = (dot: Dot) => [
    dot.name,
    FORMATS[x.unit](dot.x),
    FORMATS[y.unit](dot.y),
    dot.series,
  ];
  const [mark] = Object.entries(x.marks);
  // A label centered on it could reach into the axis.
  const leftmost = Math.min(...dots.map((dot) => dot.x));
  const color = palette.series[0];
  const look = (dot: Dot, own: string) => {
    const picked = dot.key === selected;
    return {
      value: [dot.x, dot.y],
      symbolSize: picked ? 18 : 11,
      itemStyle: {
        opacity: 0.95,
        color: dot.filled ? own : palette.surface,
        borderWidth: picked ? 3 : 1.5,
        borderColor: picked ? palette.text : own,
      },
      label: {
        show: Boolean(dot.label),
        formatter: () => dot.label,
        ...(dot.x === leftmost && { align: "left" as const }),
      },
    };
  };
  return (
    <Chart
      title={chart.title}
      description={chart.caption}
      height={height}
      legend
      onClick={(event) => {
        const key = dotAt(event)?.key;
        if (key) onSelect?.(key);
      }}
      option={{
        grid: { top: 44, right: 60 },
        xAxis: { ...valueAxis(x.title, FORMATS[x.unit]), scale: true },
        yAxis: { ...valueAxis(y.title, FORMATS[y.unit]), scale: true },
        tooltip: rowTooltip(columns, (hovered) => {
          const dot = dotAt(hovered);
          return dot && cells(dot).slice(0, -1); // the legend tells its kind
        }),
        series: [
          ...drawn.map((own, index) => ({
            type: "scatter" as const,
            name: kinds[index],
            color: seriesColor(palette, index),
            symbol: seriesMarks(index).symbol,
            z: 3,
            label: {
              position: "top" as const,
              color: palette.text,
              textBorderColor: palette.surface,
              textBorderWidth: 3,
            },
            labelLayout: { hideOverlap: true },
            data: own.map((dot) => look(dot, seriesColor(palette, index))),
          })),
          ...chart.lines.map(({ name, points }) => ({
            type: "line" as const,
            name,
            color,
            symbol: "none",
            silent: true,
            lineStyle: { width: 1.5, opacity: 0.6 },
            data: points,
          })),
          // Never drawn: it keeps the marks inside the axis.
          {
            type: "scatter",
            symbol: "none",
            silent: true,
            data: [...x.spans, ...Object.values(x.marks)].map((at) => [at, dots[0]?.y ?? 0]),
            markLine: mark && {
              ...referenceLine(palette, "xAxis", mark[1], ""),
              precision: 6,
              label: {
                distance: 26,
                color: palette.muted,
                formatter: () => `${mark[0]} ${formatShort(mark[1])}`,
              },
            },
          },
        ],
      }}
      table={{ columns, rows: dots.map(cells) }}
    />
  );
}
