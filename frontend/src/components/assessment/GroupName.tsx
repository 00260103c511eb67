import { Badge, Tooltip } from "@mantine/core";

export function GroupName({ group }: { group: { name: string; small: boolean } }) {
  return (
    <span style={{ overflowWrap: "anywhere" }}>
      {group.name}
      {group.small && (
        <Tooltip label="Under 30 rows, so its rates are uncertain.">
          <Badge component="span" color="gray" size="sm" ml={6} tabIndex={0}>
            Small
          </Badge>
        </Tooltip>
      )}
    </span>
  );
}
