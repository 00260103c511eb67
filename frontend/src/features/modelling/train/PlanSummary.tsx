import { Alert, Box, Button, Group, Spoiler, Stack, Text } from "@mantine/core";
import { Info, TriangleAlert } from "lucide-react";

import type { Schemas } from "@/api/client";
import { LoadingState } from "@/components/states";
import { formatCount, plural } from "@/lib/format";

type Plan = Schemas["ExperimentPlan"];

/** Where every row goes, and which columns the model reads. */
export function PlanSummary({ plan }: { plan: Plan | undefined }) {
  if (!plan) return <LoadingState label="Checking the settings" />;
  const counts = [
    ["Rows in the file", plan.rows.read],
    ...Object.entries(plan.rows.dropped).map(
      ([reason, count]) => [`Dropped: ${reason}`, count] as const,
    ),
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
          {plan.features.join(", ")}
        </Spoiler>
      </Box>
    </Stack>
  );
}

/** What to know about the columns before trusting a model of them. */
export function Notices({
  plan,
  onLeaveOut,
}: {
  plan: Plan;
  onLeaveOut?: (column: string) => void;
}) {
  return plan.notices.map(({ kind, column, message }) => {
    const misleads = kind === "determines_outcome" && plan.features.includes(column);
    return (
      <Alert
        key={`${kind} ${column}`}
        color={misleads ? "orange" : "gray"}
        icon={misleads ? <TriangleAlert size={18} /> : <Info size={18} />}
        py="xs"
      >
        <Group justify="space-between" wrap="nowrap">
          <Text size="sm" miw={0}>
            {message}
          </Text>
          {misleads && onLeaveOut && (
            <Button
              size="compact-sm"
              variant="default"
              flex="none"
              onClick={() => onLeaveOut(column)}
            >
              Leave it out
            </Button>
          )}
        </Group>
      </Alert>
    );
  });
}
