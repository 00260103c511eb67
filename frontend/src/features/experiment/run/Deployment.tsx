import { Box, Group, Paper, SimpleGrid, Text, ThemeIcon } from "@mantine/core";
import { Dices, Users } from "lucide-react";

import { TRAITS } from "@/components/runs/RunBadges";
import type { Run } from "@/components/runs/runs";

const QUESTIONS = [
  {
    trait: "needs_group_at_decision",
    icon: Users,
    yes: "Needs the group at decision time",
    no: "Does not need the group at decision time",
    otherwise: "It decides without reading the sensitive columns.",
  },
  {
    trait: "randomizes",
    icon: Dices,
    yes: "Randomizes",
    no: "Does not randomize",
    otherwise: "No decision depends on a draw.",
  },
] as const;

/** The two things that may make a model unlawful to use, whatever its figures. */
export function Deployment({ run }: { run: Run }) {
  return (
    <Paper withBorder p="md">
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        {QUESTIONS.map(({ trait, icon: Icon, yes, no, otherwise }) => (
          <Group key={trait} wrap="nowrap" align="flex-start" gap="sm">
            <ThemeIcon variant="light" size="lg" color={run[trait] ? "orange" : "gray"}>
              <Icon size={18} />
            </ThemeIcon>
            <Box>
              <Text size="sm" fw={600}>
                {run[trait] ? yes : no}
              </Text>
              <Text size="sm" c="dimmed">
                {run[trait] ? TRAITS[trait].meaning : otherwise}
                {trait === "needs_group_at_decision" &&
                  run.infers_group &&
                  " It holds a model that guesses the group, which the law may treat as using it."}
                {trait === "randomizes" &&
                  run.needs_identifier &&
                  ` The draw comes from ${run.needs_identifier}, so new rows must have that column.`}
              </Text>
            </Box>
          </Group>
        ))}
      </SimpleGrid>
    </Paper>
  );
}
