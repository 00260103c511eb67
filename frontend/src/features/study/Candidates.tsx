import { Badge, Button } from "@mantine/core";

import { useGlossary } from "@/api/glossary";
import { DataTable } from "@/components/DataTable";
import { EstimateValue } from "@/components/EstimateValue";
import { FormError } from "@/components/forms/FormError";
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
      <DataTable
        label="Candidate learners"
        rows={candidates}
        columns={[
          { title: "Learner", cell: ({ title }) => title },
          {
            cell: ({ model, title }) =>
              baseline ? (
                model === baseline && <Badge>Baseline</Badge>
              ) : (
                <Button size="xs" disabled={choose.isPending} onClick={() => choose.mutate(model)}>
                  Use {title}
                </Button>
              ),
          },
          ...QUALITIES.map((name) => ({
            title: <TermLabel id={name} />,
            right: true,
            cell: ({ utility }: Study["candidates"][number]) => (
              <EstimateValue estimate={utility[name]} format={glossary.format(name)} />
            ),
          })),
        ]}
      />
      <FormError error={choose.error} />
    </Section>
  );
}
