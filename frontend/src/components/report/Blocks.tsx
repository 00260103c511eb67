import { Code, Group, SimpleGrid, Text } from "@mantine/core";
import { ArrowRight } from "lucide-react";

import type { Schemas } from "@/api/client";
import type { Block, Report } from "@/api/reports";
import { valueText } from "@/lib/estimate";
import { FORMATS } from "@/lib/format";
import { BoxChart } from "../charts/BoxChart";
import { IntervalChart } from "../charts/IntervalChart";
import { LinesChart } from "../charts/LinesChart";
import { WaterfallChart } from "../charts/WaterfallChart";
import { EstimateValue } from "../EstimateValue";
import { Facts } from "../Facts";
import { LevelBadge } from "../LevelBadge";
import { Section } from "../Section";
import { Stat } from "../Stat";
import { TitleLabel } from "../TermLabel";
import { ResultTable } from "./ResultTable";

/** A card for each section with one of these ids; by default for those that no screen places. */
export function Sections({ report, ids = [""] }: { report: Report; ids?: string[] }) {
  return report.sections
    .filter(({ id, blocks }) => ids.includes(id) && blocks.length)
    .map(({ title, blocks }) => (
      <Section key={title} title={title}>
        {blocks.length === 1 && blocks[0]?.kind === "table" ? (
          <ResultTable table={blocks[0]} />
        ) : (
          <Blocks blocks={blocks} />
        )}
      </Section>
    ));
}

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

const axisOf = ({ title, unit, labels }: Schemas["Axis"]) => ({
  label: title,
  format: FORMATS[unit],
  names: labels,
});

function referenceOf({ marks }: Schemas["Axis"]) {
  const [first] = Object.entries(marks);
  return first && { label: first[0], value: first[1] };
}

function HeadlineFigure({ title, estimate, unit, caption, level, before }: Schemas["Figure"]) {
  const note = (level || caption) && (
    <>
      {level && <LevelBadge level={level} />} {caption}
    </>
  );
  return (
    <Stat label={<TitleLabel title={title} />} note={note}>
      <Group gap={8} align="baseline">
        {before && (
          <Text span fz="lg" c="dimmed">
            {valueText(before.value, FORMATS[unit])}{" "}
            <ArrowRight size={16} role="img" aria-label="became" />
          </Text>
        )}
        <EstimateValue large estimate={estimate} format={FORMATS[unit]} />
      </Group>
    </Stat>
  );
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
      return <HeadlineFigure {...block} />;
    case "table":
      return <ResultTable titled table={block} />;
    case "boxes":
      return <BoxChart chart={block} />;
    case "waterfall":
      return <WaterfallChart chart={block} />;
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
            ...[...new Set(block.dots.map(({ name }) => name))].map((name) => ({
              name,
              points: block.dots.filter((dot) => dot.name === name),
              dots: true,
            })),
          ]}
          levels={block.y.marks}
          diagonal={block.diagonal}
          cutoff={referenceOf(block.x)?.value}
        />
      );
  }
}
