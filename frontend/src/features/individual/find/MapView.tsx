import { Box, ColorSwatch, Group, Paper, SegmentedControl, Stack, Text } from "@mantine/core";
import { Map as MapIcon } from "lucide-react";

import type { Schemas } from "@/api/client";
import { useCurrentRun } from "@/api/runs";
import { Breakable } from "@/components/Breakable";
import { Chart } from "@/components/charts/Chart";
import { rowTooltip } from "@/components/charts/options";
import { seriesColor, seriesMarks, usePalette } from "@/components/charts/palette";
import { Section } from "@/components/Section";
import { SideBySide } from "@/components/SideBySide";
import { EmptyState } from "@/components/states";
import { formatCount, formatNumber, formatPercent, humanize, plural } from "@/lib/format";
import { useUrlParams } from "@/lib/routing";
import { rowName, useOpenRow } from "../address";
import { useMap } from "../api";
import { JobResult } from "../JobResult";
import { clusterName, COLORINGS, layers, type Point } from "./coloring";
import { SimilarPairs } from "./SimilarPairs";

interface Props {
  map: Schemas["PeopleMap"];
}

function useColoring() {
  const [params, update] = useUrlParams();
  const by = COLORINGS.find((name) => name === params.get("color")) ?? "cluster";
  return [by, (color: string) => update({ color })] as const;
}

export function MapView() {
  return (
    <JobResult query={useMap()}>
      {(map) => (
        <>
          {map.points.length ? (
            <SideBySide first={8} level>
              <PeopleMap map={map} />
              <Clusters map={map} />
            </SideBySide>
          ) : (
            <EmptyState
              icon={MapIcon}
              title="No map can be drawn"
              description="There are too few test rows, or no feature varies among them. Use the filter instead."
            />
          )}
          <SimilarPairs similar={map.similar} />
        </>
      )}
    </JobResult>
  );
}

function PeopleMap({ map: { points, test_rows, seed } }: Props) {
  const { labels } = useCurrentRun();
  const [by, colorBy] = useColoring();
  const [palette, open] = [usePalette(), useOpenRow()];
  const drawn = layers(by, points, labels, palette);
  const pointAt = ({ seriesIndex = 0, dataIndex = 0 } = {}) =>
    drawn[seriesIndex]?.points[dataIndex];
  const word = (value: number) =>
    labels ? (value ? labels.favorable : labels.unfavorable) : formatNumber(value);
  const headings = ["Row", "Group", "Cluster", labels ? "Decision" : "Prediction", "Recorded"];
  const facts = ({ row, group, cluster, decision, outcome }: Point) => [
    rowName(row),
    group,
    String(cluster + 1),
    word(decision),
    word(outcome),
  ];
  const shown =
    points.length < test_rows
      ? `A sample of ${formatCount(points.length)} of the ${formatCount(test_rows)} test rows, drawn with seed ${seed}.`
      : `All ${formatCount(test_rows)} test rows.`;
  const errors =
    !labels && by === "error" ? " Error is the prediction minus the recorded value." : "";
  const axis = { type: "value", show: false, min: "dataMin", max: "dataMax" } as const;
  return (
    <Paper withBorder p="lg" miw={0}>
      <Chart
        title="Map of people"
        description={`${shown} Similar people lie close together (t-SNE, without the sensitive columns); longer distances mean little. Click a point to open it.${errors}`}
        height={450}
        onClick={(event) => {
          const point = pointAt(event);
          if (point) open(point.row);
        }}
        legend
        option={{
          grid: { left: 10, right: 10, top: 10, bottom: 10 },
          xAxis: axis,
          yAxis: axis,
          tooltip: rowTooltip(headings, (hovered) => {
            const point = pointAt(hovered);
            return point && facts(point);
          }),
          series: drawn.map(({ name, color, points: own }, index) => ({
            type: "scatter",
            name,
            color,
            symbol: seriesMarks(index).symbol,
            symbolSize: points.length > 500 ? 7 : 10,
            clip: false,
            data: own.map(({ x, y }) => [x, y]),
          })),
        }}
        table={{ columns: headings, rows: points.map(facts) }}
      />
      <Group gap="xs" mt="sm">
        <Text size="sm" c="dimmed">
          Color by
        </Text>
        <SegmentedControl
          size="xs"
          aria-label="Color by"
          value={by}
          data={COLORINGS.map((value) => ({
            value,
            label: value === "decision" && !labels ? "Prediction" : humanize(value),
          }))}
          onChange={colorBy}
        />
      </Group>
    </Paper>
  );
}

function Clusters({ map: { clusters } }: Props) {
  const { labels } = useCurrentRun();
  const palette = usePalette();
  const [by] = useColoring();
  return (
    <Section title="Clusters" description="Found by K-Means among the rows on the map.">
      <Stack
        gap="sm"
        mah={510}
        tabIndex={0}
        role="group"
        aria-label="Descriptions"
        style={{ overflowY: "auto" }}
      >
        {clusters.map(({ rows, traits, mean_decision }, index) => (
          <Group key={index} gap="xs" wrap="nowrap" align="flex-start">
            {by === "cluster" && (
              <ColorSwatch
                color={seriesColor(palette, index)}
                size={10}
                mt={5}
                withShadow={false}
              />
            )}
            <Box miw={0} style={{ overflowWrap: "anywhere" }}>
              <Text size="sm">
                <b>{clusterName(index)}</b> · {plural(rows, "row")} ·{" "}
                {labels
                  ? `${formatPercent(mean_decision)} ${labels.favorable}`
                  : `mean prediction ${formatNumber(mean_decision)}`}
              </Text>
              {(traits.length ? traits : ["Close to the average in every column"]).map((trait) => (
                <Text key={trait} size="xs" c="dimmed">
                  <Breakable text={trait} />
                </Text>
              ))}
            </Box>
          </Group>
        ))}
      </Stack>
    </Section>
  );
}
