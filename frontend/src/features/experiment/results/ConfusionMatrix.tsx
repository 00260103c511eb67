import { useMatches } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { Chart } from "@/components/charts/Chart";
import { namesAxis } from "@/components/charts/options";
import { usePalette } from "@/components/charts/palette";
import { formatCount, formatPercent, plural } from "@/lib/format";

interface Props {
  title: string;
  confusion: Schemas["Confusion"];
  /** The counts are then weighted shares of the rows. */
  weighted: boolean;
  labels?: Schemas["OutcomeLabels"] | null;
}

export function ConfusionMatrix({ title, confusion, weighted, labels }: Props) {
  const palette = usePalette();
  const names = labels ? [labels.favorable, labels.unfavorable] : ["Favorable", "Unfavorable"];
  const cells = [
    { outcome: 0, decision: 0, count: confusion.true_positives, meaning: "Rightly favorable" },
    { outcome: 0, decision: 1, count: confusion.false_negatives, meaning: "Wrongly unfavorable" },
    { outcome: 1, decision: 0, count: confusion.false_positives, meaning: "Wrongly favorable" },
    { outcome: 1, decision: 1, count: confusion.true_negatives, meaning: "Rightly unfavorable" },
  ];
  const total = cells.reduce((sum, { count }) => sum + count, 0);
  const texts = cells.map(
    ({ count, meaning }) => `${meaning}\n${formatCount(count)} (${formatPercent(count / total)})`,
  );
  const space = useMatches({ base: "\n", xs: " " });
  const text = ({ dataIndex }: { dataIndex: number }) =>
    texts[dataIndex]?.replaceAll(" ", space) ?? "";
  const axis = {
    ...namesAxis(names),
    nameLocation: "middle",
    nameGap: 28,
    axisLine: { show: false },
  } as const;
  return (
    <Chart
      title={title}
      description={`How the decisions on ${plural(total, "test row")} meet the recorded outcomes.${weighted ? " The rows count by their weights." : ""}`}
      option={{
        xAxis: { ...axis, name: "Model's decision", inverse: false },
        yAxis: { ...axis, name: "Recorded outcome" },
        visualMap: { show: false, min: 0, max: total, inRange: { color: [...palette.ramp] } },
        tooltip: { formatter: (point) => text([point].flat()[0] ?? { dataIndex: 0 }) },
        series: {
          type: "heatmap",
          data: cells.map(({ decision, outcome, count }) => [decision, outcome, count]),
          label: { show: true, formatter: text, color: palette.text, fontSize: 13, lineHeight: 20 },
          itemStyle: { borderColor: palette.surface, borderWidth: 4, borderRadius: 8 },
        },
      }}
      table={{
        columns: ["Recorded outcome", "Model's decision", "Rows"],
        rows: cells.map(({ outcome, decision, count }) => [
          names[outcome] ?? "",
          names[decision] ?? "",
          formatCount(count),
        ]),
      }}
    />
  );
}
