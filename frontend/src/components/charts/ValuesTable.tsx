import { Table } from "@mantine/core";

import { ScrollTable } from "../ScrollTable";

export interface ChartTable {
  columns: string[];
  rows: string[][];
}

export function ValuesTable({ title, table }: { title: string; table: ChartTable }) {
  return (
    <ScrollTable label={title} maxHeight={520}>
      <Table.Thead>
        <Table.Tr>
          {table.columns.map((column, index) => (
            <Table.Th key={index}>{column}</Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {table.rows.map((row, position) => (
          <Table.Tr key={position}>
            {row.map((cell, index) => (
              <Table.Td key={index}>{cell}</Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </ScrollTable>
  );
}
