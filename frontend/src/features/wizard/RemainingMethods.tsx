import { List, Paper, Progress, Stack, Text } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";

import type { Advice } from "@/api/advice";
import { Loaded } from "@/components/states";

import type { Choices, Choose } from "./choices";
import { SmallestChanges } from "./SmallestChanges";

const LISTED = 8;

interface Props {
  query: UseQueryResult<Advice>;
  choices: Choices;
  choose: Choose;
}

/** The live count beside the goals and the limitations. */
export function RemainingMethods({ query, choices, choose }: Props) {
  return (
    <Paper component="aside" aria-label="Remaining methods" withBorder p="lg">
      {choices.goals.length === 0 ? (
        <Text size="sm" c="dimmed">
          Choose a goal to see which methods serve it.
        </Text>
      ) : (
        <Loaded query={query}>
          {(advice) => {
            const { methods, excluded } = advice;
            const all = methods.length + excluded.filter(({ runnable }) => runnable).length;
            return (
              <Stack gap="sm">
                <Text role="status" size="sm" c="dimmed">
                  <Text span fz={34} fw={650} lh={1} c="var(--mantine-color-text)">
                    {methods.length}
                  </Text>{" "}
                  of {all} methods {methods.length === 1 ? "remains" : "remain"}
                </Text>
                <Progress value={(100 * methods.length) / all} aria-label="Share that remains" />
                <List type="ordered" size="sm" spacing={4}>
                  {methods.slice(0, LISTED).map(({ id, title }) => (
                    <List.Item key={id}>{title}</List.Item>
                  ))}
                </List>
                {methods.length > LISTED && (
                  <Text size="xs" c="dimmed">
                    and {methods.length - LISTED} more
                  </Text>
                )}
                <SmallestChanges advice={advice} choices={choices} choose={choose} />
              </Stack>
            );
          }}
        </Loaded>
      )}
    </Paper>
  );
}
