import { Table, Text } from "@mantine/core";

import { useCurrentRun } from "@/api/runs";
import { IntervalChart } from "@/components/charts/IntervalChart";
import { ScrollTable } from "@/components/ScrollTable";
import { Section } from "@/components/Section";
import { formatCount, formatNumber, formatPercent, quoted } from "@/lib/format";
import { type Setup, useFlips } from "../api";
import { JobResult } from "../JobResult";
import { BLIND, GraphNote } from "../results";

export function FlipsSection({ setup }: { setup: Setup }) {
  const { labels, run } = useCurrentRun();
  const measure = labels ? "Share whose decision flips" : "Mean change of the prediction";
  return (
    <Section
      title="Would the result differ in another group?"
      description={`The test rows of ${quoted(run.pair.privileged)} are moved to ${quoted(run.pair.unprivileged)}, and all others to ${quoted(run.pair.privileged)}.`}
    >
      <JobResult query={useFlips()}>
        {({ groups }) => (
          <>
            <IntervalChart
              title={measure}
              description={!setup.sees_group && BLIND}
              names={groups.map(({ group, to }) => `${group} → ${to}`)}
              axisLabel={measure}
              format={labels ? formatPercent : formatNumber}
              series={[
                { name: "Only the group changed", estimates: groups.map((g) => g.alone.change) },
                {
                  name: "With its effects carried",
                  estimates: groups.map((g) => g.carried.change),
                },
              ]}
            />
            <ScrollTable label="Direction of the changes">
              <Table.Thead>
                <Table.Tr>
                  <Table.Th>Group</Table.Th>
                  <Table.Th>Rows moved</Table.Th>
                  <Table.Th>Only the group changed</Table.Th>
                  <Table.Th>With its effects carried</Table.Th>
                </Table.Tr>
              </Table.Thead>
              <Table.Tbody>
                {groups.map(({ group, to, rows, alone, carried }) => (
                  <Table.Tr key={group}>
                    <Table.Th scope="row">
                      {group} → {to}
                    </Table.Th>
                    <Table.Td>{formatCount(rows)}</Table.Td>
                    {[alone, carried].map(({ change, gained, lost }, index) => (
                      <Table.Td key={index} miw={140}>
                        {change.value === null ? (
                          <Text size="sm" c="dimmed">
                            {change.reason}
                          </Text>
                        ) : (
                          `${formatCount(gained)} ${labels ? "gain" : "rise"}, ${formatCount(lost)} ${labels ? "lose" : "fall"}`
                        )}
                      </Table.Td>
                    ))}
                  </Table.Tr>
                ))}
              </Table.Tbody>
            </ScrollTable>
            <GraphNote setup={setup}>The intervals cover only the sampling of rows.</GraphNote>
          </>
        )}
      </JobResult>
    </Section>
  );
}
