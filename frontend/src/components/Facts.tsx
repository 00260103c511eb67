import { Box, SimpleGrid, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { Breakable } from "./Breakable";

export type Fact = [label: string, value: ReactNode];

/** Labeled settings or properties, in as many columns as fit. */
export function Facts({ facts }: { facts: Fact[] }) {
  return (
    <SimpleGrid component="dl" minColWidth={170} verticalSpacing="sm" m={0}>
      {facts.map(([label, value]) => (
        <Box key={label} miw={0}>
          <Text component="dt" size="xs" c="dimmed">
            {label}
          </Text>
          <Text component="dd" size="sm" fw={500}>
            {typeof value === "string" ? <Breakable text={value} /> : value}
          </Text>
        </Box>
      ))}
    </SimpleGrid>
  );
}
