import { Box } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { type CSSProperties, useMemo, useState } from "react";

import { seriesColor, usePalette } from "@/components/charts/palette";
import { nodeKey } from "@/lib/knowledge";
import { measureIn, wrapText } from "@/lib/wrapText";
import { BACKBONE, columnOf, type Edge, type Graph, kindOf, neighbors } from "./graph";
import classes from "./GraphMap.module.css";
import { type Box as Place, edgePath, layOut } from "./layout";

const [LEAST_WIDTH, NODE_PADDING] = [800, 16];

const placed = ({ left, right, y }: Place): CSSProperties => ({
  left: `${left}%`,
  width: `${right - left}%`,
  top: y,
});

interface Props {
  graph: Graph;
  selected: string | null;
  /** The keys that a search found. */
  found: string[] | null;
  onSelect: (key: string | null) => void;
}

export function GraphMap({ graph, selected, found, onSelect }: Props) {
  const palette = usePalette();
  const { ref, width } = useElementSize();
  const layout = useMemo(() => {
    const measure = measureIn("650 12px");
    return layOut(graph, (title, share) =>
      wrapText(title, share * Math.max(width, LEAST_WIDTH) - NODE_PADDING, measure),
    );
  }, [graph, width]);
  const [hovered, setHovered] = useState<string | null>(null);
  const focus = [selected, hovered].find((key) => key && layout.nodes.has(key));
  const linked = focus ? neighbors(graph, focus) : [];
  const lit = found ?? (focus ? [focus, ...linked.map(({ node }) => nodeKey(node))] : null);
  const tint = (node: { label: string }) => seriesColor(palette, columnOf(node).color);

  function line(edge: Edge, index: number, stroke: string, strokeWidth: number) {
    const [from, to] = [edge.source, edge.target].map((end) => layout.nodes.get(nodeKey(end)));
    if (!from || !to) return null;
    return (
      <path
        key={index}
        d={edgePath(edge, from, to)}
        stroke={stroke}
        strokeWidth={strokeWidth}
        strokeDasharray={edge.type === "INCOMPATIBLE_WITH" ? "4 3" : undefined}
      />
    );
  }

  return (
    <Box style={{ overflowX: "auto" }}>
      <div
        ref={ref}
        role="group"
        aria-label="Graph"
        className={classes.map}
        style={{ height: layout.height, minWidth: LEAST_WIDTH }}
      >
        <svg
          aria-hidden
          className={classes.edges}
          viewBox={`0 0 100 ${layout.height}`}
          preserveAspectRatio="none"
        >
          <g>
            {graph.edges
              .filter(({ type }) => BACKBONE.includes(type))
              .map((edge, index) => line(edge, index, lit ? palette.grid : palette.axis, 1))}
          </g>
          <g data-focus-edges>
            {linked.map(({ edge, node }, index) => line(edge, index, tint(node), 1.5))}
          </g>
        </svg>
        {layout.titles.map((title) => (
          <div key={title.text} className={classes.title} style={placed(title)}>
            {title.text}
          </div>
        ))}
        {layout.headings.map((heading, index) => (
          <div key={index} className={classes.heading} style={placed(heading)}>
            {heading.text}
          </div>
        ))}
        {[...layout.nodes].map(([key, { node, lines, ...place }]) => (
          <button
            key={key}
            type="button"
            className={classes.node}
            style={{ ...placed(place), "--tint": tint(node) } as CSSProperties}

            aria-label={`${node.title}, ${kindOf(node).toLowerCase()}`}
            aria-pressed={key === selected}
            data-state={lit ? (lit.includes(key) ? "lit" : "faded") : undefined}
            data-parent={["Paradigm", "Goal"].includes(kindOf(node)) || undefined}
            data-team={!node.shipped || undefined}
            onClick={() => onSelect(key === selected ? null : key)}
            onMouseEnter={() => setHovered(key)}
            onMouseLeave={() => setHovered(null)}
          >
            {lines.join("\n")}
          </button>
        ))}
      </div>
    </Box>
  );
}
