import { SimpleGrid, Table } from "@mantine/core";

import { IntervalChart } from "@/components/charts/IntervalChart";
import { EstimateValue } from "@/components/EstimateValue";
import { NumberHeadings } from "@/components/NumberHeadings";
import type { Run } from "@/components/runs/runs";
import { ScrollTable } from "@/components/ScrollTable";
import { Section } from "@/components/Section";
import { formatCount, formatSigned, formatSignedPoints } from "@/lib/format";

const CLASSIFICATION = {
  gained: "Turned favorable",
  lost: "Turned unfavorable",
  decision: "Change in selection rate",
  error: "Change in error rate",
  format: formatSignedPoints,
};

const REGRESSION = {
  gained: "Predicted higher",
  lost: "Predicted lower",
  decision: "Change in mean prediction",
  error: "Change in mean error",
  format: formatSigned,
};

const MOST_SIDE_BY_SIDE = 5;

export function GroupChanges({ run }: { run: Run }) {
  const words = run.confusion ? CLASSIFICATION : REGRESSION;
  return (
    <Section
      title="Who gained and who lost"
      description="Each test row under this run, against the same row under the baseline."
    >
      <SimpleGrid
        cols={{ base: 1, md: run.changes.length > MOST_SIDE_BY_SIDE ? 1 : 2 }}
        spacing="xl"
      >
        <IntervalChart
          title={words.decision}
          names={run.changes.map(({ name }) => name)}
          series={[
            {
              name: words.decision,
              estimates: run.changes.map((change) => change.decision_change),
            },
          ]}
          axisLabel={words.decision}
          format={words.format}
          reference={{ value: 0, label: "No change" }}
        />
        <ScrollTable label="Changes by group">
          <Table.Thead>
            <Table.Tr>
              <Table.Th>Group</Table.Th>
              <NumberHeadings titles={["Rows", words.gained, words.lost, words.error]} />
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {run.changes.map(({ name, n, gained, lost, error_change }) => (
              <Table.Tr key={name}>
                <Table.Th scope="row">{name}</Table.Th>
                {[n, gained, lost].map((count, index) => (
                  <Table.Td key={index} ta="right">
                    {formatCount(count)}
                  </Table.Td>
                ))}
                <Table.Td ta="right">
                  <EstimateValue estimate={error_change} format={words.format} />
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </ScrollTable>
      </SimpleGrid>
    </Section>
  );
}
