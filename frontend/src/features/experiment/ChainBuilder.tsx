import { Button, Select, SimpleGrid } from "@mantine/core";

import { asChoice } from "@/api/catalog";
import { FormError } from "@/components/forms/FormError";
import { Section } from "@/components/Section";
import { STAGES } from "@/lib/knowledge";
import { useDraft } from "@/lib/useDraft";
import { type Experiment, useApplyMitigations } from "./api";
import type { Candidate } from "./MethodRow";

interface Props {
  candidates: Candidate[];
  isRecommended: (candidate: Candidate) => boolean;
  experiment: Experiment;
}

export function ChainBuilder({ candidates, isRecommended, experiment }: Props) {
  const apply = useApplyMitigations(experiment.id);
  const [byStage, setByStage] = useDraft<Record<string, string | null>>("chain", experiment.id);
  const steps = candidates
    .filter(({ method }) => byStage?.[method.traits.stage] === method.id)
    .map(({ step }) => step);
  const options = (stage: string, recommended: boolean) =>
    candidates
      .filter((one) => one.method.traits.stage === stage && isRecommended(one) === recommended)
      .map(({ method }) => asChoice(method));
  return (
    <Section
      title="Chain methods"
      description="Combine methods of two or three stages in one run. Each keeps the settings that it has on this page."
      actions={
        <Button
          variant="light"
          disabled={steps.length < 2 || !experiment.runs.length}
          loading={apply.isPending}
          onClick={() => apply.mutate([steps])}
        >
          Apply the chain
        </Button>
      }
    >
      <SimpleGrid cols={{ base: 1, sm: 3 }}>
        {Object.entries(STAGES).map(([stage, label]) => (
          <Select
            key={stage}
            label={label}
            placeholder="None"
            clearable
            clearButtonProps={{ "aria-label": `No method ${label.toLowerCase()}` }}
            data={[
              ...options(stage, true),
              { group: "Not recommended", items: options(stage, false) },
            ]}
            value={byStage?.[stage] ?? null}
            onChange={(id) => {
              apply.reset();
              setByStage({ ...byStage, [stage]: id });
            }}
          />
        ))}
      </SimpleGrid>
      <FormError error={apply.error} />
    </Section>
  );
}
