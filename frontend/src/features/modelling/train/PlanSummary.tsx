import { Box, Group, Spoiler, Stack, Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { Breakable } from "@/components/Breakable";
import { LoadingState } from "@/components/states";
import { formatCount, plural } from "@/lib/format";

/** Where every row goes, and which columns the model reads. */
export function PlanSummary({ plan }: { plan: Schemas["ExperimentPlan"] | undefined }) {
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
