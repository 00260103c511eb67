import { useGlossary } from "@/api/glossary";
import { Chart } from "@/components/charts/Chart";
import { referenceLine, valueAxis } from "@/components/charts/options";
import { usePalette } from "@/components/charts/palette";
import { valueText } from "@/lib/estimate";
import { formatNumber, formatShort } from "@/lib/format";
import type { Candidate } from "./api";
import { type CandidatesProps, numberedTitle, qualityOf, standingLabel } from "./standing";

const place = ({ gap, quality }: Candidate) => [gap ?? 0, quality ?? 0];

export function FrontierChart({ search, selected, onSelect }: CandidatesProps) {
  const glossary = useGlossary();
  const palette = usePalette();
  const { candidates, frontier, chosen_number, plan } = search;
  const { notion, max_gap } = plan.spec;
  const quality = qualityOf(search);
  const [gapLabel, qualityLabel] = [`${glossary.title(notion)} gap`, glossary.title(quality)];
  const texts = (one: Candidate) => [
    valueText(one.gap, formatNumber),
    valueText(one.quality, glossary.format(quality)),
    standingLabel(one),
  ];
  const sides = [
    { standing: "meets_limit", color: palette.series[0], symbol: "circle" },
    { standing: "lacks_margin", color: palette.series[3], symbol: "triangle" },
    { standing: "over_limit", color: palette.neutral, symbol: "diamond" },
  ].flatMap((side) => {
    const points = candidates.filter(({ standing }) => standing === side.standing);
    return points[0] ? { ...side, points, name: standingLabel(points[0]) } : [];
  });
  const drawn = sides.flatMap(({ points }) => points);
  const pointed = (seriesIndex = 0, dataIndex = 0) => sides[seriesIndex]?.points[dataIndex];
  const tag = ({ number }: Candidate) =>
    number === chosen_number ? "Chosen" : number === 1 ? "Baseline" : "";
  return (
    <Chart
      title={`${qualityLabel} against the gap`}
      description="On validation rows; toward the top left is better. Select a point to see it, or to store it as a run."
      height={380}
      onClick={({ seriesIndex, dataIndex }) =>
        onSelect(pointed(seriesIndex, dataIndex)?.number ?? selected.number)
      }
      legend
      option={{
        grid: { top: 28, right: 36 },
        xAxis: {
          ...valueAxis(gapLabel),
          min: 0,
          ...(drawn.every(({ gap }) => (gap ?? 0) < max_gap) && { max: max_gap * 1.2 }),
        },
        yAxis: { ...valueAxis(qualityLabel, glossary.format(quality)), scale: true },
        tooltip: {
          formatter: (shown) => {
            const [first] = [shown].flat();
            const one = pointed(first?.seriesIndex, first?.dataIndex) ?? selected;
            const [gap, useful] = texts(one);
            return `${numberedTitle(one)}\n${one.settings}\n${gapLabel}: ${gap}\n${qualityLabel}: ${useful}`;
          },
        },
        series: [
          ...sides.map(({ name, color, symbol, points }) => ({
            type: "scatter" as const,
            name,
            color,
            symbol,
            z: 3,
            data: points.map((one) => ({
              value: place(one),
              symbolSize: one === selected ? 18 : 11,
              itemStyle: {
                opacity: 0.9,
                borderWidth: one === selected ? 3 : 1,
                borderColor: one === selected ? palette.series[1] : palette.surface,
              },
              label: {
                show: Boolean(tag(one)),
                position: "top" as const,
                color: palette.text,
                fontWeight: 600,
                textBorderColor: palette.surface,
                textBorderWidth: 3,
                formatter: () => tag(one),
              },
            })),
          })),
          {
            type: "line",
            name: "Frontier",
            color: palette.series[0],
            symbol: "none",
            silent: true,
            lineStyle: { width: 1.5, opacity: 0.6 },
            data: frontier.flatMap((at) => drawn.filter(({ number }) => number === at).map(place)),
            markLine: {
              ...referenceLine(palette, "xAxis", max_gap, ""),
              precision: 6,
              label: { color: palette.muted, formatter: () => `Limit ${formatShort(max_gap)}` },
            },
            markArea: {
              silent: true,
              itemStyle: { color: palette.series[0], opacity: 0.07 },
              data: [[{ xAxis: 0 }, { xAxis: max_gap }]],
            },
          },
        ],
      }}
      table={{
        columns: ["Candidate", gapLabel, qualityLabel, "Standing"],
        rows: drawn.map((one) => [numberedTitle(one), ...texts(one)]),
      }}
    />
  );
}
