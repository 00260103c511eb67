import { Badge, Code, Group, Table, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

import type { Schemas } from "@/api/client";
import { capitalize, FORMATS } from "@/lib/format";
import { Breakable } from "../Breakable";
import { EstimateValue } from "../EstimateValue";
import { ScrollTable } from "../ScrollTable";
import { TitleLabel } from "../TermLabel";

type Content = Schemas["ResultTable"];

const MOST_UNSCROLLED = 20;
const COLORS = { better: "teal", worse: "orange" };

interface Props {
  table: Content | undefined;
  /** Whether to show its title, which no heading above it gives. */
  titled?: boolean;
  /** Badges to follow a row's name. */
  marks?: (row: number) => ReactNode;
}

/** A table of a report. Its first column names the rows. */
export function ResultTable({ table, titled, marks }: Props) {
  if (!table?.rows.length) return null;
  const { title, columns, rows, notes } = table;
  const align = (index: number) => (columns[index]?.unit ? "right" : undefined);
  return (
    <div>
      {titled && <Title order={3}>{title}</Title>}
      <ScrollTable label={title} maxHeight={rows.length > MOST_UNSCROLLED ? 640 : undefined}>
        <Table.Thead>
          <Table.Tr>
            {columns.map((column, index) => (
              <Table.Th key={index} ta={align(index)} miw={index ? undefined : 180}>
                <TitleLabel title={column.title} />
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((cells, row) => (
            <Table.Tr key={row}>
              {columns.map((column, index) => {
                const cell = <Cell cell={cells[index]} column={column} />;
                return index ? (
                  <Table.Td key={index} ta={align(index)}>
                    {cell}
                  </Table.Td>
                ) : (
                  <Table.Th key={index} scope="row" ta={align(index)}>
                    {cell} {marks?.(row)}
                  </Table.Th>
                );
              })}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </ScrollTable>
      {notes.map((note) => (
        <Text key={note} size="xs" c="dimmed" mt="xs">
          {note}
        </Text>
      ))}
    </div>
  );
}

function Cell({ cell, column }: { cell?: Content["rows"][0][0]; column: Schemas["Column"] }) {
  const format = FORMATS[column.unit ?? "exact"];
  if (cell == null) return null;
  if (typeof cell === "number") return format(cell);
  if (typeof cell === "string") {
    return column.is_code ? <Code>{cell}</Code> : <Breakable text={cell} />;
  }
  return (
    <Group gap={6} wrap="nowrap" justify="flex-end">
      {"mark" in cell && (
        <Badge color={cell.effect ? COLORS[cell.effect] : "gray"} flex="none">
          {capitalize(cell.effect ?? "")} {cell.mark}
        </Badge>
      )}
      <EstimateValue estimate={cell} format={format} />
    </Group>
  );
}
