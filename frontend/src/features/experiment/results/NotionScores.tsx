import { SegmentedControl, useMatches } from "@mantine/core";
import { useState } from "react";

import { useGlossary } from "@/api/glossary";
import { Chart } from "@/components/charts/Chart";
import {
  axisTitle,
  bars,
  type ChartOption,
  LINE_HEIGHT,
  valueAxis,
} from "@/components/charts/options";
import { beforeAndAfter, type Palette, usePalette } from "@/components/charts/palette";
import type { Run } from "@/components/runs/runs";
import { estimateText } from "@/lib/estimate";
import { formatList, formatNumber } from "@/lib/format";

const SHAPES = ["Radar", "Bar", "Line"] as const;
type Shape = (typeof SHAPES)[number];

const FEWEST_RADAR_AXES = 3;
const MOST_AT_A_GLANCE = 10;

/** Whether the charts of a run's notions and groups are small enough to share a row. */
export const sideBySide = (run: Run, notions: string[]) =>
  Math.max(notions.length, run.groups.length) <= MOST_AT_A_GLANCE;

interface Scores {
  name: string;
  color: string;
  values: (number | null)[];
}

export function NotionScores({
  notions,
  run,
  before,
}: {
  notions: string[];
  run: Pick<Run, "notions">;
  before?: Pick<Run, "notions">;
}) {
  const glossary = useGlossary();
  const palette = usePalette();
  const [picked, setPicked] = useState<Shape>(notions.length > MOST_AT_A_GLANCE ? "Bar" : "Radar");
  const sides = beforeAndAfter(palette, before, run, "Score");
  const score = ({ side }: { side: typeof run }, id: string) => side.notions[id]?.score;
  // A radar would draw an undefined score at its center, as if it were 0.
  const defined = notions.filter((id) => sides.every((side) => score(side, id)?.value != null));
  const radarFits = useMatches(
    { base: false, xs: defined.length >= FEWEST_RADAR_AXES },
    { getInitialValueInEffect: false },
  );
  const shape = picked === "Radar" && !radarFits ? "Bar" : picked;
  const drawn = shape === "Radar" ? defined : notions;
  const titles = drawn.map(glossary.title);
  const series = sides.map((side) => ({
    ...side,
    values: drawn.map((id) => score(side, id)?.value ?? null),
  }));
  const missing = notions.filter((id) => !defined.includes(id)).map(glossary.title);
  return (
    <Chart
      title="Notion scores"
      description={`From 0 (not met) to 1 (met)${shape === "Radar" ? ", with a ring at each quarter" : ""}.${missing.length ? ` Not defined here: ${formatList(missing)}.` : ""}`}
      legend={Boolean(before)}
      {...(shape === "Radar"
        ? { height: Math.max(360, 32 * drawn.length), option: radar(titles, series, palette) }
        : { rowHeight: 14 * series.length + 16, option: rows(titles, series, shape, palette) })}
      table={{
        columns: ["Notion", ...sides.map(({ name }) => `${name} (95% interval)`)],
        rows: notions.map((id) => [
          glossary.title(id),
          ...sides.map((side) => estimateText(score(side, id), formatNumber)),
        ]),
      }}
      controls={
        <SegmentedControl
          aria-label="Kind of chart"
          size="xs"
          data={SHAPES.map((value) => ({
            value,
            label: value,
            disabled: value === "Radar" && !radarFits,
          }))}
          value={shape}
          onChange={(value) => setPicked(value as Shape)}
        />
      }
    />
  );
}

function radar(titles: string[], series: Scores[], palette: Palette): ChartOption {
  return {
    radar: {
      indicator: titles.map((name) => ({ name, min: 0, max: 1 })),
      center: ["50%", "52%"],
      radius: "66%",
      clockwise: true,
      splitNumber: 4,
      axisName: {
        color: palette.text,
        fontSize: 12,
        lineHeight: LINE_HEIGHT,
        formatter: axisTitle,
      },
      axisNameGap: 8,
      splitArea: { show: false },
      splitLine: { lineStyle: { color: palette.axis, opacity: 0.7 } },
      axisLine: { lineStyle: { color: palette.grid } },
    },
    series: series.map(({ name, color, values }) => ({
      type: "radar",
      name,
      color,
      symbolSize: 5,
      areaStyle: { opacity: 0.14 },
      lineStyle: { type: color === palette.neutral ? "dashed" : "solid" },
      data: [{ name, value: values as number[], itemStyle: { color } }],
    })),
  };
}

function rows(titles: string[], series: Scores[], shape: Shape, palette: Palette): ChartOption {
  const line = { type: "line", label: {}, symbol: "circle", symbolSize: 8, showAllSymbol: true };
  const drawn = series.map(({ name, color, values }) => ({
    name,
    color,
    data: values,
    ...(shape === "Line" && line),
  }));
  return bars(palette, titles, { ...valueAxis("Score"), min: 0, max: 1 }, formatNumber, drawn);
}
