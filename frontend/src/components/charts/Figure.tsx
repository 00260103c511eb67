import { Box, Group, Text, Title } from "@mantine/core";
import { ChartColumn, ImageDown, Table2 } from "lucide-react";
import { type ReactNode, useState } from "react";

import { Breakable } from "../Breakable";
import { IconButton } from "../IconButton";

interface Props {
  title: string;
  description?: ReactNode;
  controls?: ReactNode;
  /** The same values, shown instead of the drawing on request. */
  table: ReactNode;
  onSave: () => void;
  children: ReactNode;
}

/** The frame of every drawing: its title, its table view and saving it. */
export function Figure({ title, description, controls, table, onSave, children }: Props) {
  const [asTable, setAsTable] = useState(false);
  return (
    <Box component="figure" m={0} miw={0} aria-label={title}>
      <Group justify="space-between" align="flex-start" gap="xs" mb={6}>
        <Box flex="1 1 12rem" miw={0}>
          <Title order={3}>
            <Breakable text={title} />
          </Title>
          {description && (
            <Text component="div" size="sm" c="dimmed">
              {description}
            </Text>
          )}
        </Box>
        <Group gap={4} wrap="nowrap">
          {controls}
          <IconButton
            label={asTable ? "Show as chart" : "Show as table"}
            icon={asTable ? ChartColumn : Table2}
            onClick={() => setAsTable(!asTable)}
          />
          <IconButton label="Save as image" icon={ImageDown} onClick={onSave} />
        </Group>
      </Group>
      <div hidden={asTable}>{children}</div>
      {asTable && table}
    </Box>
  );
}
