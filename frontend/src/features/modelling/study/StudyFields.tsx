import {
  Accordion,
  Badge,
  Checkbox,
  CloseButton,
  Group,
  Paper,
  Select,
  SimpleGrid,
  Stack,
  Text,
} from "@mantine/core";

import { useCatalog } from "@/api/catalog";
import type { Schemas } from "@/api/client";
import { useGlossary } from "@/api/glossary";
import { SchemaForm } from "@/components/forms/SchemaForm";
import { RunBadges } from "@/components/runs/RunBadges";
import { Section } from "@/components/Section";

import type { StudySpec } from "./api";

interface Props {
  spec: StudySpec;
  onChange: (changes: Partial<StudySpec>) => void;
}

const RULES = [
  { value: "best", label: "The best by balanced accuracy, then macro F1" },
  { value: "ask", label: "Let me choose once they are compared" },
];

export function LearnerFields({ spec, onChange }: Props) {
  const learners = useCatalog().learners.filter(({ problems }) =>
    problems.includes("classification"),
  );
  const models = spec.models ?? learners.map(({ id }) => id);
  const chosen = learners.filter(({ id }) => models.includes(id));
  const { parameters = {}, baseline = "best" } = spec;
  const choose = (ids: string[]) =>
    onChange({
      models: ids,
      parameters: Object.fromEntries(Object.entries(parameters).filter(([id]) => ids.includes(id))),
      baseline: models.includes(baseline) && !ids.includes(baseline) ? "best" : baseline,
    });
  return (
    <Section
      title="Learners"
      description="Each is cross-validated on the training rows, and one becomes the baseline."
    >
      <Checkbox.Group label="Candidates" value={models} onChange={choose}>
        <SimpleGrid minColWidth={200} verticalSpacing="xs" mt={6}>
          {learners.map(({ id, title }) => (
            <Checkbox
              key={id}
              value={id}
              label={title}
              disabled={models.length === 1 && models[0] === id}
            />
          ))}
        </SimpleGrid>
      </Checkbox.Group>
      <Select
        label="Baseline"
        maw={420}
        allowDeselect={false}
        data={[...RULES, ...chosen.map(({ id, title }) => ({ value: id, label: title }))]}
        value={baseline}
        onChange={(value) => value && onChange({ baseline: value })}
      />
      <Accordion variant="contained">
        <Accordion.Item value="parameters">
          <Accordion.Control>
            <Text size="sm">Parameters of the learners</Text>
          </Accordion.Control>
          <Accordion.Panel>
            <Stack>
              {chosen.map(({ id, title, parameters: schema }) => (
                <Stack key={id} gap={4} role="group" aria-label={title}>
                  <Text fw={600}>{title}</Text>
                  <SchemaForm
                    schema={schema}
                    values={parameters[id] ?? {}}
                    onChange={(values) => onChange({ parameters: { ...parameters, [id]: values } })}
                  />
                </Stack>
              ))}
            </Stack>
          </Accordion.Panel>
        </Accordion.Item>
      </Accordion>
    </Section>
  );
}

export function ArmFields({ spec, plan, onChange }: Props & { plan?: Schemas["StudyPlan"] }) {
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
        data={methods.map(({ id, title }) => ({ value: id, label: title }))}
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
