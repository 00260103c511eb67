import { Alert, Group, Stack, Text } from "@mantine/core";
import { Info, Scale } from "lucide-react";

import type { Advice } from "@/api/advice";
import { formatList } from "@/lib/format";

const TITLES = {
  yes: "These goals exclude each other on your data",
  unsure: "These goals may exclude each other",
  no: "These goals hardly conflict on your data",
};

export function GoalConflicts({ conflicts }: { conflicts: Advice["goal_conflicts"] }) {
  // Every pair is judged by the same base rates.
  const [first] = conflicts;
  if (!first) return null;
  const harmless = first.applies === "no";
  const Icon = harmless ? Info : Scale;
  // The icon is in the title, since a column of its own leaves the wizard's sidebar no room.
  const title = (
    <Group gap="xs" wrap="nowrap">
      <Icon size={18} style={{ flex: "none" }} />
      {TITLES[first.applies]}
    </Group>
  );
  return (
    <Alert color={harmless ? "gray" : "orange"} title={title}>
      <Stack gap={6}>
        <Text size="sm">{first.evidence}</Text>
        {conflicts.map(({ goals, reason }) => {
          const pair = formatList(goals.map(({ title }) => title));
          return (
            <Text key={pair} size="sm">
              <b>{pair}.</b> {reason}
            </Text>
          );
        })}
      </Stack>
    </Alert>
  );
}
