import { Paper, Text } from "@mantine/core";

import { useGlossary } from "@/api/glossary";
import type { Weights } from "../api";

/** The score with the user's weights filled in, and the server's general rule. */
export function Formula({ weights, rule }: { weights: Weights; rule: string }) {
  const glossary = useGlossary();
  const weighed = Object.entries(weights).filter(([, weight]) => weight > 0);
  const total = weighed.reduce((sum, [, weight]) => sum + weight, 0);
  return (
    <Paper p="sm" bg="var(--page-background)">
      <Text size="sm" fw={600}>
        Score = ({weighed.map(([id, weight]) => `${weight} × ${glossary.title(id)}`).join(" + ")}) /{" "}
        {total}
      </Text>
      <Text size="xs" c="dimmed" mt={4}>
        In general, {rule}
      </Text>
    </Paper>
  );
}
