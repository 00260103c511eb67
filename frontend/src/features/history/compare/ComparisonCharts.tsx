import { type Glossary, useGlossary } from "@/api/glossary";
import { Chart } from "@/components/charts/Chart";
import { axisTitle, LINE_HEIGHT, rowTooltip, valueAxis } from "@/components/charts/options";
import { seriesColor, seriesMarks, usePalette } from "@/components/charts/palette";
import type { ChartTable } from "@/components/charts/ValuesTable";
import { valueText } from "@/lib/estimate";
import { formatNumber, formatShort } from "@/lib/format";
import type { Contender } from "./comparison";

interface Props {
  contenders: Contender[];
  criteria: string[];
}

/** With more runs than this, their names no longer fit under the line chart. */
const MOST_NAMED = 7;

const valuesOf = ({ run, score }: Contender, criteria: string[]) => [
  ...criteria.map((id) => run.criteria[id] ?? null),
  score,
];

const headingsOf = (criteria: string[], glossary: Glossary) => [
  ...criteria.map(glossary.title),
  "Weighted score",
];

function tableOf({ contenders, criteria }: Props, glossary: Glossary): ChartTable {
  return {
    columns: ["Run", ...headingsOf(criteria, glossary)],
    rows: contenders.map((one) => [
      one.name,
      ...valuesOf(one, criteria).map((value) => valueText(value, formatNumber)),
    ]),
  };
}

export function ParallelCoordinates({ contenders, criteria }: Props) {
  const glossary = useGlossary();
  const palette = usePalette();
  const table = tableOf({ contenders, criteria }, glossary);
  return (
    <Chart
      title="Parallel coordinates"
      description="One line for each run. Higher is better on every axis, and each axis has its own range. A value that is not defined is drawn at 0."
      height={350}
      table={table}
      legend
      option={{
        parallel: { left: 70, right: 70, top: 56, bottom: 16 },
        parallelAxis: headingsOf(criteria, glossary).map((name, dim) => ({
          dim,
          name: axisTitle(name),
          scale: true,
          nameTextStyle: { color: palette.text, fontWeight: 500, lineHeight: LINE_HEIGHT },
          axisLine: { show: true, lineStyle: { color: palette.axis } },
          z: 3 + contenders.length,
          axisLabel: {
            inside: dim === 0, // on the side where no line runs
            color: palette.muted,
            backgroundColor: palette.surface,
            padding: 2,
            formatter: formatShort,
          },
          splitLine: { show: false },
        })),
        tooltip: rowTooltip(table.columns, ({ seriesIndex = 0 }) => table.rows[seriesIndex]),
        series: contenders.map((one, position) => ({
          type: "parallel",
          name: one.name,
          color: one.color,
          z: 2 + contenders.length - position,
          lineStyle: { color: one.color, width: one.rank === 1 ? 4 : 2, opacity: 0.9 },
          data: [valuesOf(one, criteria).map((value) => value ?? 0)],
        })),
      }}
    />
  );
}

export function CriteriaLines({ contenders, criteria }: Props) {
  const glossary = useGlossary();
  const palette = usePalette();
  const table = tableOf({ contenders, criteria }, glossary);
  const label = ({ rank, run }: Contender) =>
    contenders.length > MOST_NAMED ? String(rank) : `${rank}. ${run.title}`;
  return (
    <Chart
      title="Criteria along the ranking"
      description="One line for each criterion, from the best run to the worst. A break in a line is a value that is not defined."
      height={340}
      table={table}
      legend
      option={{
        xAxis: {
          type: "category",
          name: "Runs by rank",
          nameLocation: "middle",
          nameGap: 28,
          data: contenders.map(label),
          axisLabel: { interval: contenders.length > MOST_NAMED ? "auto" : 0, fontSize: 11 },
        },
        yAxis: { ...valueAxis("0 (worst) to 1 (best)"), min: 0, max: 1 },
        tooltip: {
          trigger: "axis",
          ...rowTooltip(table.columns, ({ dataIndex }) => table.rows[dataIndex]),
        },
        series: headingsOf(criteria, glossary).map((name, index) => ({
          type: "line",
          name,
          color: seriesColor(palette, index),
          symbolSize: 8,
          ...seriesMarks(index),
          ...(index === criteria.length && { color: palette.text, lineStyle: { type: "dashed" } }),
          data: contenders.map((one) => valuesOf(one, criteria)[index] ?? null),
        })),
      }}
    />
  );
}
