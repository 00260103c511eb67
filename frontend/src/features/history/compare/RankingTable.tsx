import { Anchor, ColorSwatch, Group } from "@mantine/core";
import { Link } from "react-router";

import { useGlossary } from "@/api/glossary";
import { DataTable } from "@/components/DataTable";
import { EstimateValue } from "@/components/EstimateValue";
import { RunBadges } from "@/components/runs/RunBadges";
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
    <DataTable
      label="Ranking"
      rows={contenders}
      selected={({ rank, run }) => rank === 1 && !run.flags.includes("degenerate")}
      columns={[
        { title: "Rank", cell: ({ rank }) => <b>{rank}</b> },
        {
          title: "Run",
          names: true,
          minWidth: 180,
          cell: ({ run, name, color, pareto_optimal }) => (
            <>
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
            </>
          ),
        },
        { title: "Score", right: true, cell: ({ score }) => <b>{formatNumber(score)}</b> },
        ...criteria.map((id) => ({
          title: glossary.title(id),
          right: true,
          cell: ({ run }: Contender) => (
            <EstimateValue
              estimate={{ value: run.criteria[id] ?? null, reason: UNDEFINED_COUNTS }}
            />
          ),
        })),
      ]}
    />
  );
}
