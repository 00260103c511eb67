import { Paper, SimpleGrid, Text } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  label: ReactNode;
  /** Text, or `<EstimateValue large />`. */
  children: ReactNode;
  note?: ReactNode;
}

/** A headline figure with its plain sentence. */
export function Stat({ label, children, note }: Props) {
  return (
    <Paper withBorder p="md" miw={0}>
      <Text component="div" size="sm" c="dimmed" fw={500} mb={4}>
        {label}
      </Text>
      <Text component="div" fz={26} fw={650} lh={1.3}>
        {children}
      </Text>
      {note && (
        <Text component="div" size="sm" mt={6}>
          {note}
        </Text>
      )}
    </Paper>
  );
}

export function StatGrid({ children }: { children: ReactNode }) {
  return (
    <SimpleGrid minColWidth={190} autoFlow="auto-fit">
      {children}
    </SimpleGrid>
  );
}
