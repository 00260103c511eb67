import { Alert, Box, Button, Stack, Text } from "@mantine/core";

import type { Advice } from "@/api/advice";
import { formatList } from "@/lib/format";

import type { Choices, Choose } from "./choices";

const OFFERED = 3;
const NAMED = 3;

const titles = (items: { title: string }[]) => formatList(items.map(({ title }) => title));

function someTitles(items: { title: string }[]): string {
  const rest = items.length - NAMED;
  return titles(rest > 1 ? [...items.slice(0, NAMED), { title: `${rest} more` }] : items);
}

interface Props {
  advice: Advice;
  choices: Choices;
  choose: Choose;
}

/** Says that a goal has no method left, and offers the smallest ways to get one. */
export function SmallestChanges({ advice, choices, choose }: Props) {
  if (advice.unserved_goals.length === 0) return null;
  return (
    <Alert
      color="orange"
      title={
        advice.methods.length === 0
          ? "No method remains"
          : `No method remains for ${titles(advice.unserved_goals)}`
      }
    >
      <Stack gap="sm">
        {advice.changes.length === 0 && (
          <Text size="sm">No method serves this in {choices.problem}, whatever you allow.</Text>
        )}
        {advice.changes.slice(0, OFFERED).map(({ allow, add_goal, methods, action }) => (
          <Box key={action}>
            <Button
              size="xs"
              variant="default"
              h="auto"
              py={7}
              styles={{ label: { whiteSpace: "normal", textAlign: "left", lineHeight: 1.3 } }}
              onClick={() =>
                choose({
                  avoid: choices.avoid.filter((id) => !allow.some((one) => one.id === id)),
                  goals: add_goal ? [...choices.goals, add_goal.id] : choices.goals,
                })
              }
            >
              {action}
            </Button>
            <Text size="xs" mt={4}>
              Brings back {someTitles(methods)}.
            </Text>
          </Box>
        ))}
      </Stack>
    </Alert>
  );
}
