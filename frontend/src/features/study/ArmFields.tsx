import { Badge, CloseButton, Group, Paper, Select, SimpleGrid, Stack, Text } from "@mantine/core";

import { asChoice, useCatalog } from "@/api/catalog";
import type { Schemas } from "@/api/client";
import { useGlossary } from "@/api/glossary";
import { SchemaForm } from "@/components/forms/SchemaForm";
import { RunBadges } from "@/components/runs/RunBadges";
import { Section } from "@/components/Section";
import type { StudySpec } from "./api";

interface Props {
  spec: StudySpec;
  plan: Schemas["StudyPlan"] | undefined;
  onChange: (changes: Partial<StudySpec>) => void;
}

export function ArmFields({ spec, plan, onChange }: Props) {
  const glossary = useGlossary();
  const methods = useCatalog().methods.filter(({ traits }) => traits.aims.classification);
  const added = spec.added_arms ?? [];
  const replace = (index: number, ...arms: Schemas["Mitigation"][]) =>
    onChange({ added_arms: added.flatMap((arm, at) => (at === index ? arms : [arm])) });
  return (
    <Section title="Interventions" description="Each is applied to the baseline on every fold.">
      <SimpleGrid minColWidth={280} spacing="sm">
        {plan?.arms.slice(1).map((arm) => (
          <Paper key={arm.id} withBorder p="sm">
            <Group justify="space-between" wrap="nowrap">
              <Text size="sm" fw={600}>
                {arm.title}
              </Text>
              {arm.criterion && <Badge flex="none">{glossary.title(arm.criterion)}</Badge>}
            </Group>
            <RunBadges of={arm} />
          </Paper>
        ))}
      </SimpleGrid>
      {plan?.refused.map(({ title, reason }) => (
        <Text key={title} size="sm" c="dimmed">
          {title} is left out. {reason}
        </Text>
      ))}
      {added.map(({ steps }, index) => (
        <Group key={index} align="flex-start" wrap="nowrap">
          <Stack flex={1} gap="xs">
            {steps.map((step) => (
              <StepFields
                key={step.method}
                step={step}
                method={methods.find(({ id }) => id === step.method)}
                onChange={(next) =>
                  replace(index, { steps: steps.map((old) => (old === step ? next : old)) })
                }
              />
            ))}
          </Stack>
          <CloseButton
            aria-label={`Remove added arm ${index + 1}`}
            onClick={() => replace(index)}
          />
        </Group>
      ))}
      <Select
        label="Add another method"
        placeholder="Choose one"
        maw={420}
        searchable
        data={methods.map(asChoice)}
        value={null}
        key={added.length}
        onChange={(method) =>
          method && onChange({ added_arms: [...added, { steps: [{ method }] }] })
        }
      />
    </Section>
  );
}

interface StepProps {
  step: Schemas["MitigationStep"];
  method: Schemas["MethodEntry"] | undefined;
  onChange: (step: Schemas["MitigationStep"]) => void;
}

function StepFields({ step, method, onChange }: StepProps) {
  const glossary = useGlossary();
  const aims = method?.traits.aims.classification ?? [];
  return (
    <>
      <Text fw={600}>{method?.title ?? step.method}</Text>
      {aims.length > 1 && (
        <Select
          label="Aims at"
          placeholder="The method's default"
          maw={420}
          data={aims.map((id) => ({ value: id, label: glossary.title(id) }))}
          value={step.notion ?? null}
          onChange={(notion) => onChange({ ...step, notion })}
        />
      )}
      <SchemaForm
        schema={method?.parameters ?? {}}
        values={step.parameters ?? {}}
        onChange={(parameters) => onChange({ ...step, parameters })}
      />
    </>
  );
}
