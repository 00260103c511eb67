import { Box, Button, Group, Spoiler, Stack, Text, TextInput } from "@mantine/core";
import { Play } from "lucide-react";
import type { ReactNode } from "react";

import type { Schemas } from "@/api/client";
import { rolesPath } from "@/api/datasets";
import { fieldError } from "@/api/errors";
import { formatCount, plural } from "@/lib/format";
import { Breakable } from "../Breakable";
import { Form } from "../forms/Form";
import { FormError } from "../forms/FormError";
import { LinkButton } from "../LinkButton";
import { Section } from "../Section";
import { SideBySide } from "../SideBySide";
import { LoadingState } from "../states";
import type { JobFormState } from "./useJobForm";

interface Props {
  form: JobFormState;
  /** The heading of the panel that sums up the plan, and its button. */
  title: string;
  action: string;
  /** What else the plan holds. */
  summary?: ReactNode;
  /** The fields that show their own errors. */
  fields: string[];
  children: ReactNode;
}

/** A form that starts a job: its sections, beside a panel that stays in view. */
export function JobForm({ form, title, action, summary, fields, children }: Props) {
  const { plan, error } = form;
  return (
    <Form byButtonOnly onSubmit={() => form.starting.mutate()}>
      <SideBySide first={8}>
        <Stack>{children}</Stack>
        <Box pos="sticky" top={72}>
          <Section title={title}>
            {!plan.isError && (
              <>
                <PlanSummary plan={plan.data} />
                {summary}
              </>
            )}
            <TextInput
              label="Name"
              placeholder="Optional, shown in History"
              value={form.name}
              error={fieldError(error, "name")}
              onChange={(event) => form.rename(event.currentTarget.value)}
            />
            <FormError error={error} fields={["name", ...fields]} />
            <Button
              type="submit"
              size="md"
              leftSection={<Play size={16} />}
              loading={form.starting.isPending}
              disabled={!plan.data}
            >
              {action}
            </Button>
            {form.discard && (
              <Button variant="subtle" onClick={form.discard}>
                Back to the defaults
              </Button>
            )}
          </Section>
        </Box>
      </SideBySide>
    </Form>
  );
}

export function ChangeRolesButton({ datasetId }: { datasetId: string }) {
  return (
    <LinkButton to={rolesPath(datasetId)} size="xs" variant="default">
      Change the roles
    </LinkButton>
  );
}

/** Where every row goes, and which columns the model reads. */
function PlanSummary({ plan }: { plan: Schemas["ExperimentPlan"] | undefined }) {
  if (!plan) return <LoadingState label="Checking the settings" />;
  const { counted, people } = plan.rows;
  const counts = [
    ["Rows in the file", plan.rows.read],
    ...Object.entries(plan.rows.dropped).map(
      ([reason, count]) => [`Left out: ${reason}`, count] as const,
    ),
    ...(counted == null ? [] : [["Rows by their counts", counted] as const]),
    ...(people == null ? [] : [["People in the used rows", people] as const]),
    ["For training", plan.train_rows],
    ["For testing", plan.test_rows],
  ] as const;
  return (
    <Stack gap={6}>
      {counts.map(([label, count]) => (
        <Group key={label} justify="space-between" wrap="nowrap">
          <Text size="sm" c="dimmed">
            {label}
          </Text>
          <Text size="sm" fw={600}>
            {formatCount(count)}
          </Text>
        </Group>
      ))}
      <Box mt={6}>
        <Text size="sm" c="dimmed">
          The model reads {plural(plan.features.length, "column")}
        </Text>
        <Spoiler maxHeight={110} fz="sm" showLabel="Show all" hideLabel="Show fewer">
          <Breakable text={plan.features.join(", ")} />
        </Spoiler>
      </Box>
    </Stack>
  );
}
