import type { ComponentProps } from "react";

import { Figure } from "@/components/charts/Figure";
import { type Palette, seriesColor, usePalette } from "@/components/charts/palette";
import { type Picture, saveImage, setFont } from "@/components/charts/saveImage";
import { ValuesTable } from "@/components/charts/ValuesTable";
import { nodeKey } from "@/lib/knowledge";
import { BACKBONE, columnOf, type Graph, READINGS } from "./graph";
import { GraphMap } from "./GraphMap";
import { type Box, edgePath, layOut } from "./layout";

const TITLE = "Metrics, notions, methods and drawbacks";
const IMAGE_WIDTH = 1300;

export function GraphFigure(props: ComponentProps<typeof GraphMap>) {
  const palette = usePalette();
  const { graph } = props;
  const titles = new Map(graph.nodes.map((node) => [nodeKey(node), node.title]));
  const rows = graph.edges.map(({ source, type, target, reason }) => [
    titles.get(nodeKey(source)) ?? "",
    READINGS[type][0],
    titles.get(nodeKey(target)) ?? "",
    reason ?? "",
  ]);
  return (
    <Figure
      title={TITLE}
      table={
        <ValuesTable title={TITLE} table={{ columns: ["From", "Link", "To", "Reason"], rows }} />
      }
      onSave={() => saveImage(pictureOf(graph, palette), palette)}
    >
      <GraphMap {...props} />
    </Figure>
  );
}

function pictureOf(graph: Graph, palette: Palette): Picture {
  const { height, titles, headings, nodes } = layOut(graph);
  const scale = IMAGE_WIDTH / 100;
  const paint = (pen: CanvasRenderingContext2D) => {
    pen.strokeStyle = palette.axis;
    for (const edge of graph.edges.filter(({ type }) => BACKBONE.includes(type))) {
      const [from, to] = [edge.source, edge.target].map((end) => nodes.get(nodeKey(end)));
      const line = new Path2D();
      if (from && to) line.addPath(new Path2D(edgePath(edge, from, to)), { a: scale });
      pen.setLineDash(edge.type === "INCOMPATIBLE_WITH" ? [4, 3] : []);
      pen.stroke(line);
    }
    pen.textBaseline = "middle";
    const write = (text: string, { left, right, y }: Box) =>
      pen.fillText(text, scale * left + 8, y, scale * (right - left) - 12);
    setFont(pen, "600 14px", palette.text);
    for (const title of titles) write(title.text, title);
    setFont(pen, "600 11px", palette.muted);
    for (const heading of headings) write(heading.text, heading);
    for (const { node, ...box } of nodes.values()) {
      pen.fillStyle = `${seriesColor(palette, columnOf(node).color)}30`;
      pen.fillRect(scale * box.left, box.y - 10, scale * (box.right - box.left), 20);
      setFont(pen, "12px", palette.text);
      write(node.title, box);
    }
  };
  return {
    title: TITLE,
    note: "The links that ship with ForsetiML are model-labelled.",
    legend: [],
    width: IMAGE_WIDTH,
    height,
    paint,
  };
}
