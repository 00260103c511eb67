import { Badge, Tooltip } from "@mantine/core";

/** `among` names the counts, such as "accuracy and the parity gap". */
export function ParetoBadge({ among }: { among: string }) {
  return (
    <Tooltip
      label={`No other run here is better in one of ${among} without being worse in another.`}
    >
      <Badge size="sm" color="teal" tabIndex={0} flex="none">
        Pareto-optimal
      </Badge>
    </Tooltip>
  );
}
