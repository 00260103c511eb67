import { Table } from "@mantine/core";

import { Breakable } from "./Breakable";

/** The heading of one of the user's columns, which wraps so that its cells set the width. */
export function ColumnHeading({ name, ta }: { name: string; ta?: "left" | "right" }) {
  return (
    <Table.Th ta={ta} miw={Math.min(200, 7 * name.length)} style={{ whiteSpace: "normal" }}>
      <Breakable text={name} />
    </Table.Th>
  );
}
