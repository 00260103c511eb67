import { Badge, Group, Table, Text, Tooltip } from "@mantine/core";

import { useGlossary } from "@/api/glossary";
import { EstimateValue } from "@/components/EstimateValue";
import { RunBadges } from "@/components/runs/RunBadges";
import { ScrollTable } from "@/components/ScrollTable";
import { Section } from "@/components/Section";
import { TermLabel } from "@/components/TermLabel";
import { plural } from "@/lib/format";
import { type Arm, measure, type Study } from "./api";
import { LEVELS_NOTE, testText } from "./Marked";

export function CriteriaTable({ study: { arms, plan, spec } }: { study: Study }) {
  const glossary = useGlossary();
  const criteria = Object.entries(plan.criteria);
  return (
    <Section
      title="Criteria by interventions"
      description={`Means of ${plural(spec.folds ?? 0, "fold model")} on the same test rows, with 95% intervals. A gap is the largest difference between two groups, so lower is more even.`}
    >
      <ScrollTable label="Criteria by interventions">
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Arm</Table.Th>
            {criteria.map(([criterion, notion]) => (
              <Table.Th key={criterion} w="19%" style={{ verticalAlign: "top" }}>
                <TermLabel id={criterion} suffix=" gap" />
                <Text size="xs" c="dimmed">
                  {glossary.title(notion)}
                </Text>
              </Table.Th>
            ))}
            <Table.Th w="19%" style={{ verticalAlign: "top" }}>
              <TermLabel id="balanced_accuracy" />
            </Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {arms.map((arm) => (
            <Table.Tr key={arm.id}>
              <Table.Th scope="row">
                <Text size="sm" fw={600}>
                  {arm.title}
                </Text>
                <Text size="xs" c="dimmed">
                  {arm.criterion && `Aims at ${arm.criterion}`}
                </Text>
                <RunBadges of={arm} />
              </Table.Th>
              {[...criteria.map(([, notion]) => notion), "balanced_accuracy"].map((id) => (
                <Table.Td key={id}>
                  <Group gap="sm" wrap="nowrap">
                    <EstimateValue estimate={measure(arm, id)} format={glossary.format(id)} />
                    <Effect arm={arm} id={id} />
                  </Group>
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </ScrollTable>
      <Text size="xs" c="dimmed">
        Better and worse compare with the baseline on the same people. {LEVELS_NOTE} A change
        without a mark could be noise.
      </Text>
    </Section>
  );
}

function Effect({ arm, id }: { arm: Arm; id: string }) {
  const change = arm.changes[id];
  if (!change?.mark) return null;
  const rose = (change.difference.value ?? 0) > 0;
  const better = id in arm.gaps ? !rose : rose;
  return (
    <Tooltip label={testText(change)}>
      <Badge color={better ? "teal" : "orange"} flex="none" tabIndex={0}>
        {better ? "Better" : "Worse"} {change.mark}
      </Badge>
    </Tooltip>
  );
}
