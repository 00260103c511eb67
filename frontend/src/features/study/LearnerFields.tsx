import { Accordion, Checkbox, Select, SimpleGrid, Stack, Text } from "@mantine/core";

import { asChoice, useCatalog } from "@/api/catalog";
import { SchemaForm } from "@/components/forms/SchemaForm";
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
          {learners.map(asChoice).map(({ value: id, label }) => (
            <Checkbox
              key={id}
              value={id}
              label={label}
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
