import {
  Anchor,
  Badge,
  Box,
  Button,
  Divider,
  Group,
  List,
  Paper,
  Select,
  Stack,
  Text,
  Title,
} from "@mantine/core";
import { ChevronDown, ChevronUp } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { fieldError } from "@/api/errors";
import { useGlossary } from "@/api/glossary";
import { FormError } from "@/components/forms/FormError";
import { schemaFields } from "@/components/forms/schemaFields";
import { SchemaForm } from "@/components/forms/SchemaForm";
import { RunBadges } from "@/components/runs/RunBadges";
import { stageLabel } from "@/lib/knowledge";
import { type Experiment, type Step, useApplyMitigations } from "./api";

/** A method that serves the experiment's problem, with the settings that it would run with. */
export interface Candidate {
  method: Schemas["MethodEntry"];
  aims: string[];
  advice: Schemas["MethodAdvice"] | undefined;
  step: Step;
  edited: boolean;
}

interface Props {
  candidate: Candidate;
  experiment: Experiment;
  excluded: boolean;
  /** Without a step, the method goes back to its defaults. */
  onChange: (step?: Step) => void;
}

export function MethodRow({ candidate, experiment, excluded, onChange }: Props) {
  const { method, advice, step } = candidate;
  const apply = useApplyMitigations(experiment.id);
  const [open, setOpen] = useState(false);
  const applied = experiment.runs.findLast(({ mitigation }) => mitigation === method.id);
  const fields = [
    "notion",
    ...schemaFields(method.parameters).map(({ name }) => `parameters.${name}`),
  ];
  return (
    <Box component="article" aria-label={method.title}>
      <Divider />
      <Stack gap="sm" py="md">
        <Group align="flex-start" justify="space-between">
          <Box flex="1 1 20rem" miw={0} maw={880}>
            <Group gap="xs">
              <Title order={3}>{method.title}</Title>
              <Badge size="sm">{stageLabel(method.traits.stage)}</Badge>
              {candidate.edited && (
                <Badge size="sm" color="yellow">
                  Your settings
                </Badge>
              )}
              {applied && (
                <Anchor
                  component={Link}
                  to={`/experiments/${experiment.id}/results?run=${applied.id}`}
                  size="xs"
                >
                  Applied: see the result
                </Anchor>
              )}
            </Group>
            <Text size="sm" mt={4}>
              {advice?.description ?? method.summary}
            </Text>
            {advice && (
              <Text size="sm" c="dimmed" mt={2}>
                {advice.why}
              </Text>
            )}
            {method.unavailable && (
              <Text size="sm" fw={600} mt={2}>
                {method.unavailable}
              </Text>
            )}
            <RunBadges
              of={{
                ...method.traits,
                randomizes: method.randomizes_in.includes(
                  experiment.spec.roles.problem ?? "classification",
                ),
              }}
            />
          </Box>
          <Group gap="xs" wrap="nowrap" flex="none">
            <Button
              size="xs"
              variant="default"
              aria-expanded={open}
              rightSection={open ? <ChevronUp size={14} /> : <ChevronDown size={14} />}
              onClick={() => setOpen(!open)}
            >
              Settings
            </Button>
            <Button
              size="xs"
              variant={excluded ? "default" : "light"}
              disabled={!experiment.runs.length || Boolean(method.unavailable)}
              loading={apply.isPending}
              onClick={() => apply.mutate([[step]])}
            >
              {excluded ? "Run anyway" : "Apply"}
            </Button>
          </Group>
        </Group>
        {open && (
          <MethodSettings
            candidate={candidate}
            error={apply.error}
            onChange={(changed) => {
              apply.reset();
              onChange(changed);
            }}
          />
        )}
        <FormError error={apply.error} fields={open ? fields : []} />
      </Stack>
    </Box>
  );
}

function MethodSettings({
  candidate,
  error,
  onChange,
}: Pick<Props, "candidate" | "onChange"> & { error: unknown }) {
  const { method, aims, advice, step } = candidate;
  const glossary = useGlossary();
  return (
    <Paper p="md" bg="var(--page-background)">
      <Stack gap="sm">
        <Select
          label="Aim at"
          maw={320}
          allowDeselect={false}
          data={aims.map((id) => ({ value: id, label: glossary.title(id) }))}
          value={step.notion ?? aims[0]}
          error={fieldError(error, "notion")}
          onChange={(notion) => onChange({ ...step, notion })}
        />
        <SchemaForm
          schema={method.parameters}
          values={step.parameters ?? {}}
          error={error}
          onChange={(parameters) => onChange({ ...step, parameters })}
        />
        {candidate.edited && (
          <Button size="xs" variant="default" mr="auto" onClick={() => onChange()}>
            Back to the defaults
          </Button>
        )}
        {Boolean(advice?.drawbacks.length) && (
          <Box>
            <Title order={4}>Drawbacks</Title>
            <List size="sm" mt={4}>
              {advice?.drawbacks.map(({ id, title, reason }) => (
                <List.Item key={id}>
                  <b>{title}.</b> {reason}
                </List.Item>
              ))}
            </List>
          </Box>
        )}
        {advice?.paper && (
          <Text size="xs" c="dimmed">
            {advice.paper}
          </Text>
        )}
      </Stack>
    </Paper>
  );
}
