import { Group, Select, Table, Text } from "@mantine/core";

import { useGlossary } from "@/api/glossary";
import { GroupName } from "@/components/assessment/GroupRatesTable";
import { EstimateValue } from "@/components/EstimateValue";
import { ScrollTable } from "@/components/ScrollTable";
import { Section } from "@/components/Section";
import { TermLabel } from "@/components/TermLabel";
import { formatPercent, quoted } from "@/lib/format";
import { useUrlParams } from "@/lib/routing";
import type { Study } from "./api";
import { FoldBoxes } from "./FoldBoxes";
import { LEVELS_NOTE, Mark } from "./Marked";

export function GroupComparison({ study }: { study: Study }) {
  const glossary = useGlossary();
  const [params, update] = useUrlParams();
  const { arms, plan } = study;
  const { privileged } = plan.pair;
  const rates = Object.keys(arms[0]?.groups[0]?.rates ?? {});
  const rate = rates.find((id) => id === params.get("rate")) ?? "selection_rate";
  return (
    <Section
      title="Groups"
      description={`* differs from ${quoted(privileged)}, and † from the baseline. ${LEVELS_NOTE} They come from resampling the test rows, which all folds share.`}
      actions={
        <Select
          aria-label="Rate"
          w={240}
          allowDeselect={false}
          data={rates.map((id) => ({ value: id, label: glossary.title(id) }))}
          value={rate}
          onChange={(id) => update({ rate: id })}
        />
      }
    >
      <FoldBoxes study={study} rate={rate} />
      <ScrollTable label="Rates by group" maxHeight={640}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Arm</Table.Th>
            <Table.Th miw={200}>Group</Table.Th>
            {rates.map((id) => (
              <Table.Th key={id}>
                <TermLabel id={id} />
              </Table.Th>
            ))}
            <Table.Th>Outscores</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {arms.flatMap((arm) =>
            arm.groups.map((group, index) => (
              <Table.Tr key={`${arm.id} ${group.name}`}>
                {index === 0 && (
                  <Table.Th
                    scope="row"
                    rowSpan={arm.groups.length}
                    style={{ verticalAlign: "top" }}
                  >
                    {arm.title}
                  </Table.Th>
                )}
                <Table.Td>
                  <GroupName group={group} />
                </Table.Td>
                {Object.entries(group.rates).map(([id, each]) => (
                  <Table.Td key={id}>
                    <Group gap={6} wrap="nowrap" align="flex-start">
                      <EstimateValue estimate={each.mean} format={formatPercent} />
                      <Mark test={each.against_privileged} against={privileged} />
                      <Mark test={each.against_baseline} against="the baseline" />
                    </Group>
                  </Table.Td>
                ))}
                <Table.Td>
                  {group.scores && formatPercent(group.scores.outscores)}{" "}
                  <Mark test={group.scores} against={privileged} />
                </Table.Td>
              </Table.Tr>
            )),
          )}
        </Table.Tbody>
      </ScrollTable>
      <Text size="xs" c="dimmed">
        The last column is how often a person of the group has a higher score than one of{" "}
        {quoted(privileged)}; 50% is even (Mann-Whitney U).
      </Text>
    </Section>
  );
}
