import { Text } from "@mantine/core";

import { useCurrentRun } from "@/api/runs";
import { TextLink } from "@/components/TextLink";
import type { Setup } from "./api";

/** What counterfactuals assume, and where the user can change it. */
export function GraphNote({ setup, children }: { setup: Setup; children?: string }) {
  const { experiment } = useCurrentRun();
  return (
    <Text size="sm" c="dimmed" maw={900}>
      Carried effects are estimates that data cannot confirm. {setup.graph_note} {children}{" "}
      <TextLink to={`/data/${experiment.dataset_id}/causal`}>Open the causal graph</TextLink>
    </Text>
  );
}

export const BLIND =
  "This model never sees the group, so changing it alone cannot change any result. That says nothing about whether the group matters through other columns.";
