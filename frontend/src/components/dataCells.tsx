/** The cells of a table that shows the user's own rows. */
import { Table, type TableTdProps } from "@mantine/core";

import { Breakable } from "./Breakable";

/** The heading of one of the user's columns, which wraps so that its cells set the width. */
export function ColumnHeading({ name, ta }: { name: string; ta?: "left" | "right" }) {
  return (
    <Table.Th ta={ta} miw={Math.min(200, 7 * name.length)} style={{ whiteSpace: "normal" }}>
      <Breakable text={name} />
    </Table.Th>
  );
}

const MOST_LETTERS_ON_A_LINE = 32;

/** Only a long value wraps, so that it does not push the other columns out of view. */
export function DataCell({ text, children, ...cell }: TableTdProps & { text?: string | null }) {
  const long = (text?.length ?? 0) > MOST_LETTERS_ON_A_LINE;
  return (
    <Table.Td {...cell} {...(long && { miw: 260, style: { whiteSpace: "normal" } })}>
      {children ?? text}
    </Table.Td>
  );
}
