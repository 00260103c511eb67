import { DataTable } from "../DataTable";

export interface ChartTable {
  columns: string[];
  rows: string[][];
}

export function ValuesTable({ title, table }: { title: string; table: ChartTable }) {
  return (
    <DataTable<string[]>
      label={title}
      maxHeight={520}
      rows={table.rows}
      columns={table.columns.map((title, index) => ({ title, cell: (row) => row[index] }))}
    />
  );
}
