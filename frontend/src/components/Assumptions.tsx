import { Alert, List } from "@mantine/core";
import { Info } from "lucide-react";

import type { Schemas } from "@/api/client";
import { formatCount, formatList, plural } from "@/lib/format";

interface Props {
  rows: Schemas["RowAccount"];
  notices: Schemas["Notice"][];
}

/** Which rows the results count, and how. Nothing, where every row counts once. */
export function Assumptions({ rows, notices }: Props) {
  const used = `${formatCount(rows.used)} of ${plural(rows.read, "row")} are used.`;
  const sentences = [
    ...(rows.used < rows.read ? [`${used} ${leftOutText(rows)}`] : []),
    ...notices.filter(({ is_assumption }) => is_assumption).map(({ message }) => message),
  ];
  return <AssumptionList sentences={sentences} />;
}

export function AssumptionList({ sentences }: { sentences: string[] }) {
  if (!sentences.length) return null;
  return (
    <Alert role="note" color="gray" icon={<Info size={18} />} title="Assumed and left out" py="xs">
      <List size="sm" spacing={2} listStyleType="none" p={0}>
        {sentences.map((sentence) => (
          <List.Item key={sentence}>{sentence}</List.Item>
        ))}
      </List>
    </Alert>
  );
}

/** A sentence with each reason and its rows; empty where all rows are used. */
export function leftOutText({ dropped }: Schemas["RowAccount"]): string {
  const parts = Object.entries(dropped).map(
    ([reason, count]) =>
      `${formatCount(count)} ${reason.startsWith("not ") ? "for" : "with"} ${reason}`,
  );
  return parts.length ? `Left out: ${formatList(parts)}.` : "";
}
