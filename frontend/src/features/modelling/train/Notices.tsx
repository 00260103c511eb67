import { Alert, Button, Group, Text } from "@mantine/core";
import { Info, TriangleAlert } from "lucide-react";

import type { Schemas } from "@/api/client";

/** What to know about the columns before trusting a model of them. */
export function Notices({
  plan,
  onLeaveOut,
}: {
  plan: Schemas["ExperimentPlan"];
  onLeaveOut?: (column: string) => void;
}) {
  return plan.notices.map(({ kind, column, message }) => {
    const misleads = kind === "determines_outcome" && plan.features.includes(column);
    return (
      <Alert
        key={`${kind} ${column}`}
        color={misleads ? "orange" : "gray"}
        icon={misleads ? <TriangleAlert size={18} /> : <Info size={18} />}
        py="xs"
      >
        <Group justify="space-between" wrap="nowrap">
          <Text size="sm" miw={0}>
            {message}
          </Text>
          {misleads && onLeaveOut && (
            <Button
              size="compact-sm"
              variant="default"
              flex="none"
              onClick={() => onLeaveOut(column)}
            >
              Leave it out
            </Button>
          )}
        </Group>
      </Alert>
    );
  });
}
