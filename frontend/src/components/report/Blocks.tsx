import { Code, SimpleGrid, Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import type { Block } from "@/api/reports";
import { FORMATS } from "@/lib/format";
import { BoxChart } from "../charts/BoxChart";
import { IntervalChart } from "../charts/IntervalChart";
import { LinesChart } from "../charts/LinesChart";
import { EstimateValue } from "../EstimateValue";
import { Facts } from "../Facts";
import { Stat } from "../Stat";
import { TitleLabel } from "../TermLabel";
import { ResultTable } from "./ResultTable";

/** The charts among them, side by side. */
export function Charts({ blocks }: { blocks: Block[] }) {
  return (
    <SimpleGrid minColWidth="min(100%, 420px)" autoFlow="auto-fit" spacing="xl">
      <Blocks blocks={blocks.filter(({ kind }) => kind === "intervals" || kind === "lines")} />
    </SimpleGrid>
  );
}

/** Parts of a report, in the server's words. The caller lays them out. */
export function Blocks({ blocks }: { blocks: Block[] }) {
  return blocks.map((block, index) => <OneBlock key={index} block={block} />);
}

const axisOf = ({ title, unit }: Schemas["Axis"]) => ({ label: title, format: FORMATS[unit] });

function referenceOf({ marks }: Schemas["Axis"]) {
  const [first] = Object.entries(marks);
  return first && { label: first[0], value: first[1] };
}

function OneBlock({ block }: { block: Block }) {
  switch (block.kind) {
    case "paragraph":
      return (
        <Text size="sm" c={block.aside ? "dimmed" : undefined}>
          {block.lead && <b>{block.lead} </b>}
          {block.text}
        </Text>
      );
    case "facts":
      return (
        <Facts
          facts={block.facts.map(({ label, text, is_code }) => [
            label,
            is_code ? <Code>{text}</Code> : text,
          ])}
        />
      );
    case "figure":
      return (
        <Stat label={<TitleLabel title={block.title} />} note={block.caption}>
          <EstimateValue large estimate={block.estimate} format={FORMATS[block.unit]} />
        </Stat>
      );
    case "table":
      return <ResultTable titled table={block} />;
    case "boxes":
      return <BoxChart chart={block} />;
    case "intervals":
      return (
        <IntervalChart
          title={block.title}
          description={block.caption}
          names={block.rows.map(([name]) => name)}
          namesLabel="Name"
          series={[{ name: block.axis.title, estimates: block.rows.map(([, value]) => value) }]}
          axisLabel={block.axis.title}
          format={FORMATS[block.axis.unit]}
          reference={referenceOf(block.axis)}
        />
      );
    case "lines":
      return (
        <LinesChart
          title={block.title}
          description={block.caption}
          x={axisOf(block.x)}
          y={axisOf(block.y)}
          lines={[
            ...block.lines.map(({ name, points, estimates }) => ({
              name,
              points: points.map(([x, y], at) => ({ x, y, estimate: estimates[at] })),
            })),
            ...block.dots.map(({ name, x, y }) => ({ name, points: [{ x, y }] })),
          ]}
          diagonal={block.diagonal}
          cutoff={referenceOf(block.x)?.value}
        />
      );
  }
}
