import { Button } from "@mantine/core";

import { FormError } from "@/components/forms/FormError";
import { type Audit, type StoredAudit, useAuditAgain } from "./api";

interface Props {
  stored: StoredAudit;
  views: Audit["suggested"];
}

/** A button for each breakdown that the audit found worth a look. */
export function SuggestedViews({ stored, views }: Props) {
  const column = views[0]?.pooled.column ?? "";
  const again = useAuditAgain(stored, { view: "breakdowns", column });
  return (
    <>
      {views.map(({ column, every }) => (
        <Button
          key={column}
          variant="light"
          size="compact-sm"
          mr={6}
          disabled={again.isPending}
          onClick={() => again.mutate(every ? { time: column, every } : { within: [column] })}
        >
          {every ? `Show by ${every}` : `Show within ${column}`}
        </Button>
      ))}
      <FormError error={again.error} />
    </>
  );
}
