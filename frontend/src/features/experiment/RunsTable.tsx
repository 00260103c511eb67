import { Radio, Table, Text } from "@mantine/core";

import { useGlossary } from "@/api/glossary";
import { changeText } from "@/components/assessment/MetricsTable";
import { EstimateValue } from "@/components/EstimateValue";
import { RunBadges } from "@/components/runs/RunBadges";
import { leadingUtility, type Run } from "@/components/runs/runs";
import { ScrollTable } from "@/components/ScrollTable";
import { VerdictBadge } from "@/components/VerdictBadge";
import { formatList } from "@/lib/format";

export interface RunsProps {
  /** The baseline first. */
  runs: Run[];
  names: string[];
  notion: string;
  selected: string;
  onSelect: (runId: string) => void;
}

export function RunsTable({ runs, names, notion, selected, onSelect }: RunsProps) {
  const glossary = useGlossary();
  const baseline = runs[0] as Run;
  const utility = leadingUtility(baseline.utility);
  return (
    <ScrollTable label="Runs">
      <Table.Thead>
        <Table.Tr>
          <Table.Th pl={42}>Run</Table.Th>
          <Table.Th ta="right">{glossary.title(utility)}</Table.Th>
          <Table.Th ta="right">Change</Table.Th>
          <Table.Th ta="right">{glossary.title(notion)} gap</Table.Th>
          <Table.Th ta="right">Change</Table.Th>
          <Table.Th pl="lg">Verdict</Table.Th>
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {runs.map((run, index) => {
          const result = run.notions[notion];
          const aims = formatList([
            ...new Set(run.steps.map((step) => glossary.title(step.notion))),
          ]);
          return (
            <Table.Tr
              key={run.id}
              bg={run.id === selected ? "var(--selected-background)" : undefined}
            >
              <Table.Th scope="row">
                {run !== baseline && (
                  <Radio
                    name="run"
                    label={names[index]}
                    checked={run.id === selected}
                    onChange={() => onSelect(run.id)}
                  />
                )}
                <Text component="div" size="sm" pl={32}>
                  {run === baseline ? (
                    names[index]
                  ) : (
                    <Text size="xs" c="dimmed">
                      Aimed at: {aims}
                    </Text>
                  )}
                  <RunBadges of={run} />
                </Text>
              </Table.Th>
              <Table.Td ta="right">
                <EstimateValue estimate={run.utility[utility]} format={glossary.format(utility)} />
              </Table.Td>
              <Table.Td ta="right" style={{ whiteSpace: "nowrap" }}>
                {run !== baseline &&
                  changeText(
                    glossary.format(utility),
                    baseline.utility[utility],
                    run.utility[utility],
                  )}
              </Table.Td>
              <Table.Td ta="right">
                <EstimateValue estimate={result?.gap} />
              </Table.Td>
              <Table.Td ta="right">
                {run !== baseline &&
                  changeText(glossary.format(notion), baseline.notions[notion]?.gap, result?.gap)}
              </Table.Td>
              <Table.Td pl="lg">{result && <VerdictBadge {...result} />}</Table.Td>
            </Table.Tr>
          );
        })}
      </Table.Tbody>
    </ScrollTable>
  );
}
