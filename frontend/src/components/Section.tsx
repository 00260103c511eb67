import { Box, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { type ReactNode, useId } from "react";

interface Props {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** A titled card, the unit that pages are made of. */
export function Section({ title, description, actions, children }: Props) {
  const titleId = useId();
  return (
    <Paper component="section" aria-labelledby={titleId} withBorder p="lg" miw={0}>
      <Stack>
        <Group justify="space-between" align="flex-start">
          <Box flex="1 1 16rem" miw={0}>
            <Title order={2} id={titleId}>
              {title}
            </Title>
            {description && (
              <Text component="div" size="sm" c="dimmed" mt={2} maw={820}>
                {description}
              </Text>
            )}
          </Box>
          {actions && (
            <Group gap="xs" align="flex-start">
              {actions}
            </Group>
          )}
        </Group>
        {children}
      </Stack>
    </Paper>
  );
}
