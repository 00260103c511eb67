import { Anchor, ColorSwatch, Group, Table } from "@mantine/core";
import { Link } from "react-router";

import { useGlossary } from "@/api/glossary";
import { EstimateValue } from "@/components/EstimateValue";
import { NumberHeadings } from "@/components/NumberHeadings";
import { RunBadges } from "@/components/runs/RunBadges";
import { ScrollTable } from "@/components/ScrollTable";
import { formatNumber } from "@/lib/format";
import { ParetoBadge } from "../ParetoBadge";
import type { Contender } from "./comparison";

const UNDEFINED_COUNTS = "This run has no value here, which counts as 0, the worst.";

export function RankingTable({
  contenders,
  criteria,
}: {
  contenders: Contender[];
  criteria: string[];
}) {
  const glossary = useGlossary();
  return (
    <ScrollTable label="Ranking">
      <Table.Thead>
        <Table.Tr>
          <Table.Th w={48}>Rank</Table.Th>
          <Table.Th miw={180}>Run</Table.Th>
          <NumberHeadings titles={["Score", ...criteria.map(glossary.title)]} />
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {contenders.map(({ run, rank, score, name, color, pareto_optimal }) => (
          <Table.Tr
            key={run.id}
            bg={
              rank === 1 && !run.flags.includes("degenerate")
                ? "var(--selected-background)"
                : undefined
            }
          >
            <Table.Td fw={650}>{rank}</Table.Td>
            <Table.Th scope="row">
              <Group gap={8} wrap="nowrap">
                <ColorSwatch color={color} size={10} withShadow={false} />
                <Anchor component={Link} to={`/runs/${run.id}`} inherit>
                  {name}
                </Anchor>
                {pareto_optimal && contenders.length > 1 && (
                  <ParetoBadge among="the weighted criteria" />
                )}
              </Group>
              <RunBadges of={run} />
            </Table.Th>
            <Table.Td ta="right" fw={700}>
              {formatNumber(score)}
            </Table.Td>
            {criteria.map((id) => (
              <Table.Td key={id} ta="right">
                <EstimateValue
                  estimate={{ value: run.criteria[id] ?? null, reason: UNDEFINED_COUNTS }}
                />
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </ScrollTable>
  );
}
