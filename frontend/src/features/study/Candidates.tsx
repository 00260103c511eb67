import { Badge, Button, Table } from "@mantine/core";

import { useGlossary } from "@/api/glossary";
import { EstimateValue } from "@/components/EstimateValue";
import { FormError } from "@/components/forms/FormError";
import { ScrollTable } from "@/components/ScrollTable";
import { Section } from "@/components/Section";
import { TermLabel } from "@/components/TermLabel";

import { type Study, useChooseBaseline } from "./api";

const QUALITIES = ["balanced_accuracy", "f1_macro", "accuracy", "auc"];

export function Candidates({ study: { id, baseline, candidates } }: { study: Study }) {
  const glossary = useGlossary();
  const choose = useChooseBaseline(id);
  return (
    <Section
      title={baseline ? "Learners" : "Choose the baseline"}
      description="Cross-validated on the training rows, the best first. The test rows take no part in this choice."
    >
      <ScrollTable label="Candidate learners">
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Learner</Table.Th>
            {QUALITIES.map((name) => (
              <Table.Th key={name}>
                <TermLabel id={name} />
              </Table.Th>
            ))}
            <Table.Td />
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {candidates.map(({ model, title, utility }) => (
            <Table.Tr key={model}>
              <Table.Th scope="row">{title}</Table.Th>
              {QUALITIES.map((name) => (
                <Table.Td key={name}>
                  <EstimateValue estimate={utility[name]} format={glossary.format(name)} />
                </Table.Td>
              ))}
              <Table.Td ta="right">
                {model === baseline && <Badge>Baseline</Badge>}
                {!baseline && (
                  <Button
                    size="xs"
                    disabled={choose.isPending}
                    onClick={() => choose.mutate(model)}
                  >
                    Use {title}
                  </Button>
                )}
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </ScrollTable>
      <FormError error={choose.error} />
    </Section>
  );
}
