import type { CustomSeriesOption, CustomSeriesRenderItem } from "echarts";

import type { Schemas } from "@/api/client";
import { useGlossary } from "@/api/glossary";
import { Chart } from "@/components/charts/Chart";
import { rowLabel, ruledNamesAxis, valueAxis } from "@/components/charts/options";
import { type Palette, seriesColor, usePalette } from "@/components/charts/palette";
import { estimateText, valueText } from "@/lib/estimate";
import { formatPercent } from "@/lib/format";
import type { Study } from "./api";

type Rate = Schemas["FoldRate"] | undefined;

const MOST_GROUPS = 6;
const PITCH = 17;
const BOX_PARTS = ["Lowest", "Lower quartile", "Median", "Upper quartile", "Highest"];

const marks = (rate: Rate) =>
  [rate?.against_privileged?.mark, rate?.against_baseline?.mark].filter(Boolean).join(" ");

/** One rate's spread over the fold models, for each arm and group. */
export function FoldBoxes({ study: { arms, plan }, rate }: { study: Study; rate: string }) {
  const palette = usePalette();
  const title = useGlossary().title(rate);
  const titles = arms.map((arm) => arm.title);
  const groups = arms[0]?.groups ?? [];
  const weight = ({ name, n }: Schemas["ArmGroup"]) =>
    [plan.pair.privileged, plan.pair.unprivileged].includes(name) ? plan.test_rows : n;
  const drawn = groups.toSorted((a, b) => weight(b) - weight(a)).slice(0, MOST_GROUPS);
  const byGroup = drawn.map(({ name }) => ({
    name,
    rates: arms.map((arm) => arm.groups.find((group) => group.name === name)?.rates[rate]),
  }));
  const known = byGroup.flatMap(({ rates }) => rates.flatMap((each) => each?.box ?? []));
  const series = byGroup.map(({ name, rates }, index): CustomSeriesOption => {
    const color = seriesColor(palette, index);
    return {
      type: "custom",
      name,
      color,
      clip: false,
      encode: { y: 0, x: [1, 2, 3, 4, 5] },
      data: rates.map((each, row) => [
        row,
        ...(each?.box ?? BOX_PARTS.map(() => Math.min(1, ...known))),
      ]),
      renderItem: box(rates, color, (index - (drawn.length - 1) / 2) * PITCH, palette),
    };
  });
  const omitted = groups.length > drawn.length ? " Only the table has the smaller groups." : "";
  return (
    <Chart
      title={`${title} across the folds`}
      description={`A box spans the middle half of the fold models, and its line all of them. On the right is their mean.${omitted}`}
      legend
      rowHeight={PITCH * drawn.length + 16}
      option={{
        grid: { right: 120 },
        xAxis: { ...valueAxis(title, formatPercent), scale: true },
        yAxis: ruledNamesAxis(titles),
        tooltip: {
          trigger: "axis",
          axisPointer: { type: "shadow", axis: "y" },
          formatter: (points) => {
            const row = [points].flat()[0]?.dataIndex ?? 0;
            const lines = byGroup.map(
              ({ name, rates }) =>
                `${name}: ${estimateText(rates[row]?.mean, formatPercent)} ${marks(rates[row])}`,
            );
            return [titles[row], ...lines].join("\n");
          },
        },
        series,
      }}
      table={{
        columns: ["Arm", "Group", ...BOX_PARTS],
        rows: arms.flatMap((arm) =>
          arm.groups.map(({ name, rates }) => [
            arm.title,
            name,
            ...BOX_PARTS.map((_, part) => valueText(rates[rate]?.box?.[part], formatPercent)),
          ]),
        ),
      }}
    />
  );
}

function box(
  rates: Rate[],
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
    const [y, rate] = [center + offset, rates[row]];
    const mean = `${valueText(rate?.mean.value, formatPercent)} ${marks(rate)}`;
    const label = rowLabel([params, api], y, mean, palette.text);
    if (!rate?.box) return { type: "group", children: [label] };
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
