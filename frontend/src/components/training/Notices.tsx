import { Alert, Button, Group, Text } from "@mantine/core";
import { Info, TriangleAlert } from "lucide-react";

import type { Schemas } from "@/api/client";
import { Assumptions } from "../Assumptions";

/** What to know about the rows and columns before trusting a model of them. */
export function Notices({
  plan,
  onLeaveOut,
}: {
  plan: Schemas["ExperimentPlan"];
  onLeaveOut?: (column: string) => void;
}) {
  const aboutColumns = plan.notices
    .filter(({ is_assumption }) => !is_assumption)
    .map(({ kind, column, message }) => {
      const misleads = kind === "determines_outcome" && plan.features.includes(column);
      return (
        <Alert
          key={message}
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
  return (
    <>
      <Assumptions {...plan} />
      {aboutColumns}
    </>
  );
}
