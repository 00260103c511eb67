import { Group, Table } from "@mantine/core";

import { useGlossary } from "@/api/glossary";
import { EstimateValue } from "@/components/EstimateValue";
import { ScrollTable } from "@/components/ScrollTable";
import { Section } from "@/components/Section";
import { TermLabel } from "@/components/TermLabel";
import { quoted } from "@/lib/format";
import { measure, type Study } from "./api";
import { Mark } from "./Marked";

const MEASURES = [
  "disparate_impact",
  "statistical_parity_difference",
  "average_odds_difference",
  "average_predictive_value_difference",
  "test_fairness",
  "accuracy",
  "auc",
];

export function Measures({ study: { arms, plan } }: { study: Study }) {
  const glossary = useGlossary();
  return (
    <Section
      title="More measures"
      description={`Signed metrics compare ${quoted(plan.pair.unprivileged)} with ${quoted(plan.pair.privileged)}. † marks a change against the baseline; the ratio and the measures of scores are not tested. Export has every measure.`}
    >
      <ScrollTable label="More measures">
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Arm</Table.Th>
            {MEASURES.map((id) => (
              <Table.Th key={id}>
                <TermLabel id={id} suffix={id === "test_fairness" ? " gap" : ""} />
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {arms.map((arm) => (
            <Table.Tr key={arm.id}>
              <Table.Th scope="row">{arm.title}</Table.Th>
              {MEASURES.map((id) => (
                <Table.Td key={id}>
                  <Group gap={6} wrap="nowrap" align="flex-start">
                    <EstimateValue estimate={measure(arm, id)} format={glossary.format(id)} />
                    <Mark test={arm.changes[id]} against="the baseline" />
                  </Group>
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </ScrollTable>
    </Section>
  );
}
