import { useGlossary } from "@/api/glossary";
import { Chart } from "@/components/charts/Chart";
import { valueAxis } from "@/components/charts/options";
import { usePalette } from "@/components/charts/palette";
import { FLAGS, leading, leadingUtility } from "@/components/runs/runs";
import { estimateText } from "@/lib/estimate";
import { formatNumber } from "@/lib/format";

import type { RunsProps } from "./RunsTable";

/** Each run's utility against its gap. */
export function TradeOffChart({ runs, names, notion, gaps, selected, onSelect }: RunsProps) {
  const glossary = useGlossary();
  const palette = usePalette();
  const utility = leadingUtility(runs[0]?.utility ?? {});
  const [gapLabel, utilityLabel] = [`${glossary.title(notion)} gap`, glossary.title(utility)];
  const points = runs.map((run, index) => {
    const [gap, useful] = [gaps[index], leading(run).utility[utility]];
    return {
      run,
      name: [names[index], ...run.flags.map((flag) => FLAGS[flag].label.toLowerCase())].join(", "),
      value: [gap?.value ?? null, useful?.value ?? null],
      texts: [estimateText(gap, formatNumber), estimateText(useful, glossary.format(utility))],
    };
  });
  return (
    <Chart
      title="What each run trades"
      description="Toward the top left, a run is more useful with a smaller gap. Point at a dot for its name."
      height={320}
      onClick={({ dataIndex }) => dataIndex > 0 && onSelect(runs[dataIndex]?.id ?? selected)}
      option={{
        grid: { top: 26, right: 60 },
        xAxis: { ...valueAxis(gapLabel), min: 0 },
        yAxis: { ...valueAxis(utilityLabel, glossary.format(utility)), scale: true },
        tooltip: {
          formatter: (shown) => {
            const point = points[[shown].flat()[0]?.dataIndex ?? 0];
            return `${point?.name}\n${gapLabel}: ${point?.texts[0]}\n${utilityLabel}: ${point?.texts[1]}`;
          },
        },
        series: {
          type: "scatter",
          label: {
            show: true,
            position: "right",
            color: palette.text,
            fontSize: 11,
            formatter: ({ name }) => name,
          },
          labelLayout: { hideOverlap: true },
          data: points.map(({ run, name, value }, index) => ({
            name,
            value,
            symbol: index === 0 ? "rect" : run.flags.length ? "triangle" : "circle",
            symbolSize: run.id === selected ? 16 : 11,
            itemStyle: {
              color: index === 0 ? palette.neutral : palette.series[run.id === selected ? 1 : 0],
              opacity: 0.9,
            },
          })),
        },
      }}
      table={{
        columns: ["Run", gapLabel, utilityLabel],
        rows: points.map(({ name, texts }) => [name, ...texts]),
      }}
    />
  );
}
