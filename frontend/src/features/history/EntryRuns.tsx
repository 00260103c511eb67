import { Anchor, Checkbox, Group, Table, Text } from "@mantine/core";
import { Link } from "react-router";

import { useGlossary } from "@/api/glossary";
import { NumberHeadings } from "@/components/NumberHeadings";
import { RunBadges } from "@/components/runs/RunBadges";
import {
  distinctNames,
  INDIVIDUAL_METRICS,
  leadingUtility,
  type RunSummary,
} from "@/components/runs/runs";
import { StepLine } from "@/components/runs/settings";
import { ScrollTable } from "@/components/ScrollTable";
import { valueText } from "@/lib/estimate";
import { type Format, formatNumber } from "@/lib/format";
import type { Entry } from "./api";
import { ParetoBadge } from "./ParetoBadge";

interface Props {
  /** With at least its baseline run. */
  entry: Entry;
  selected: string[];
  onSelect: (runIds: string[], on: boolean) => void;
}

interface Column {
  heading: string;
  format: Format;
  of: (run: RunSummary) => number | null | undefined;
}

export function EntryRuns({ entry: { runs, trade_off }, selected, onSelect }: Props) {
  const glossary = useGlossary();
  const baseline = runs[0] as RunSummary;
  const names = distinctNames(runs.map(({ title }) => title));
  const utility = leadingUtility(baseline.utility);
  const aims = runs.flatMap(({ steps }) => steps.map(({ notion }) => notion));
  const notions = [
    ...new Set([trade_off?.notion ?? "", ...aims, "statistical_parity", "equalized_odds"]),
  ].filter((id) => id in baseline.gaps);
  const columns: Column[] = [
    {
      heading: glossary.title(utility),
      format: glossary.format(utility),
      of: (run) => run.utility[utility],
    },
    ...notions.map((id) => ({
      heading: `${glossary.title(id)} gap`,
      format: formatNumber,
      of: (run: RunSummary) => run.gaps[id],
    })),
    ...INDIVIDUAL_METRICS.map((id) => ({
      heading: glossary.title(id),
      format: formatNumber,
      of: (run: RunSummary) => run.metrics[id],
    })),
  ];
  return (
    <ScrollTable label="Runs, before and after">
      <Table.Thead>
        <Table.Tr>
          <Table.Td w={40} />
          <Table.Th miw={260}>Run</Table.Th>
          <NumberHeadings titles={columns.map(({ heading }) => heading)} />
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {runs.map((run, index) => (
          <Table.Tr key={run.id}>
            <Table.Td>
              <Checkbox
                aria-label={`Select ${names[index]}`}
                checked={selected.includes(run.id)}
                onChange={(event) => onSelect([run.id], event.currentTarget.checked)}
              />
            </Table.Td>
            <Table.Th scope="row">
              <Group gap="xs">
                <Anchor component={Link} to={`/runs/${run.id}`} inherit>
                  {names[index]}
                </Anchor>
                {trade_off?.pareto_optimal.includes(run.id) && (
                  <ParetoBadge
                    among={`${glossary.title(trade_off.utility)} and the ${glossary.title(trade_off.notion)} gap`}
                  />
                )}
              </Group>
              {run.steps.map((step) => (
                <StepLine key={step.method} step={step} />
              ))}
              <RunBadges of={run} />
            </Table.Th>
            {columns.map(({ heading, format, of }) => (
              <Table.Td key={heading} ta="right" fw={500} style={{ whiteSpace: "nowrap" }}>
                {run !== baseline && (
                  <Text span size="sm" c="dimmed">
                    {valueText(of(baseline), format)} →{" "}
                  </Text>
                )}
                {valueText(of(run), format)}
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </ScrollTable>
  );
}
