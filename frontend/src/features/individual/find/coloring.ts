import type { Schemas } from "@/api/client";
import { type Palette, seriesColor } from "@/components/charts/palette";
import { formatShort } from "@/lib/format";

export type Point = Schemas["MapPoint"];
type Labels = Schemas["OutcomeLabels"] | null;

export const COLORINGS = ["cluster", "group", "decision", "error"] as const;
type Coloring = (typeof COLORINGS)[number];

interface Layer {
  name: string;
  color: string;
  points: Point[];
}

export const clusterName = (index: number) => `Cluster ${index + 1}`;

/** The map's points, split into what its legend lists. */
export function layers(by: Coloring, points: Point[], labels: Labels, palette: Palette): Layer[] {
  const layer = (name: string, color: string, holds: (point: Point) => boolean) => ({
    name,
    color,
    points: points.filter(holds),
  });
  const [blue, orange, , , sky, red] = palette.series;
  if (by === "cluster" || by === "group") {
    const nameOf = (point: Point) => (by === "group" ? point.group : clusterName(point.cluster));
    return [...new Set(points.map(nameOf))]
      .toSorted()
      .map((name, index) => layer(name, seriesColor(palette, index), (p) => nameOf(p) === name));
  }
  if (labels && by === "decision") {
    return [
      layer(labels.favorable, blue, ({ decision }) => decision === 1),
      layer(labels.unfavorable, orange, ({ decision }) => decision === 0),
    ];
  }
  if (labels) {
    return [
      layer("Right", palette.neutral, ({ decision, outcome }) => decision === outcome),
      layer("Wrongly favorable", blue, ({ decision, outcome }) => decision > outcome),
      layer("Wrongly unfavorable", red, ({ decision, outcome }) => decision < outcome),
    ];
  }
  const of = ({ decision, outcome }: Point) => (by === "error" ? decision - outcome : decision);
  const sorted = points.map(of).toSorted((a, b) => a - b);
  const colors = [red, orange, palette.neutral, sky, blue];
  const cuts = [1, 2, 3, 4].map((fifth) => sorted[Math.floor((sorted.length * fifth) / 5)] ?? 0);
  return colors.flatMap((color, index) => {
    const members = points.filter((p) => cuts.filter((cut) => cut <= of(p)).length === index);
    const values = members.map(of);
    const name = `${formatShort(Math.min(...values))} to ${formatShort(Math.max(...values))}`;
    return members.length ? [{ name, color, points: members }] : [];
  });
}
