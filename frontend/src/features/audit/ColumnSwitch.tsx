import { Button, Group, SegmentedControl, Text } from "@mantine/core";

import { FormError } from "@/components/forms/FormError";
import { formatList } from "@/lib/format";
import { type StoredAudit, useAuditAgain } from "./api";
import { columnsOf } from "./columns";

interface Props {
  stored: StoredAudit;
  /** None where the view shows every column. */
  column?: string;
  onChange: (column: string) => void;
}

/** Which of several sensitive columns a view is about, and whether they are crossed. */
export function ColumnSwitch({ stored, column, onChange }: Props) {
  const again = useAuditAgain(stored);
  const { separately, roles } = stored.spec;
  if (roles.sensitive.length < 2 || stored.spec.group_probability?.length) return null;
  return (
    <>
      <Group gap="sm">
        {separately && column !== undefined ? (
          <SegmentedControl
            aria-label="Sensitive column"
            size="xs"
            data={columnsOf(stored)}
            value={column}
            onChange={onChange}
          />
        ) : (
          <Text size="sm" c="dimmed">
            {formatList(roles.sensitive)} are {separately ? "audited each on its own" : "crossed"}.
          </Text>
        )}
        <Button
          variant="subtle"
          size="compact-sm"
          loading={again.isPending}
          onClick={() => again.mutate({ separately: !separately })}
        >
          {separately ? "Cross them" : "Audit each on its own"}
        </Button>
      </Group>
      <FormError error={again.error} />
    </>
  );
}
