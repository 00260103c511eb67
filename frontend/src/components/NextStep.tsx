import { Group, Paper, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { LinkButton } from "./LinkButton";

interface Props {
  to: string;
  action: string;
  /** Why to go there. */
  children: ReactNode;
  onGo?: () => void;
}

/** Ends a screen that has no button of its own to go on with. */
export function NextStep({ to, action, children, onGo }: Props) {
  return (
    <Paper component="nav" aria-label="Next step" withBorder p="md" bg="var(--selected-background)">
      <Group justify="space-between">
        <Text size="sm" flex="1 1 20rem">
          <b>Next step.</b> {children}
        </Text>
        <LinkButton to={to} onClick={onGo} onward>
          {action}
        </LinkButton>
      </Group>
    </Paper>
  );
}
