import { SimpleGrid } from "@mantine/core";

import { Chart } from "@/components/charts/Chart";
import { referenceLine, valueAxis } from "@/components/charts/options";
import { seriesColor, seriesMarks, usePalette } from "@/components/charts/palette";
import type { Run } from "@/components/runs/runs";
import { formatNumber, plural } from "@/lib/format";

type Point = Run["residuals"][number];

interface Axis {
  label: string;
  of: (point: Point) => number;
}

const OUTCOME: Axis = { label: "Recorded outcome", of: (point) => point.outcome };
const PREDICTION: Axis = { label: "Prediction", of: (point) => point.prediction };
const RESIDUAL: Axis = {
  label: "Outcome minus prediction",
  of: (point) => point.outcome - point.prediction,
};

export function ResidualPlots({ run }: { run: Run }) {
  const palette = usePalette();
  const points = run.residuals;
  const sample =
    points.length < run.test_rows ? ` A sample of ${plural(points.length, "test row")}.` : "";
  const predictions = points.map(PREDICTION.of);
  const [low, high] = [Math.min(...predictions), Math.max(...predictions)];
  const noError = referenceLine(palette, "yAxis", 0, "No error");
  const diagonal = { ...noError, data: [[{ coord: [low, low] }, { coord: [high, high] }]] };

  const plot = (title: string, description: string, y: Axis, markLine: object) => (
    <Chart
      title={title}
      description={description + sample}
      height={320}
      legend
      option={{
        xAxis: { ...valueAxis(PREDICTION.label), scale: true },
        yAxis: { ...valueAxis(y.label), scale: true },
        tooltip: {
          formatter: (shown) => {
            const { seriesName, value } = [shown].flat()[0] ?? {};
            const [across = 0, up = 0] = value as number[];
            return `${seriesName}\n${PREDICTION.label}: ${formatNumber(across)}\n${y.label}: ${formatNumber(up)}`;
          },
        },
        series: run.groups.map(({ name, share }, index) => ({
          type: "scatter",
          name,
          color: seriesColor(palette, index),
          symbol: seriesMarks(index).symbol,
          symbolSize: 6,
          // Smaller groups lie on top, where a large one cannot hide them.
          z: 3 - (share.value ?? 0),
          itemStyle: { opacity: 0.6 },
          data: points
            .filter(({ group }) => group === name)
            .map((point) => [point.prediction, y.of(point)]),
          ...(index === 0 && { markLine }),
        })),
      }}
      table={{
        columns: ["Group", PREDICTION.label, y.label],
        rows: points.map((point) => [
          point.group,
          formatNumber(point.prediction),
          formatNumber(y.of(point)),
        ]),
      }}
    />
  );

  return (
    <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xl">
      {plot(
        "Outcomes against predictions",
        "A good model keeps to the dashed line.",
        OUTCOME,
        diagonal,
      )}
      {plot(
        "Residuals",
        "A group that lies above the line is predicted too low.",
        RESIDUAL,
        noError,
      )}
    </SimpleGrid>
  );
}
