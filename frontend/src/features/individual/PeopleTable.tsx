import { Table } from "@mantine/core";

import { useCurrentRun } from "@/api/runs";
import { ColumnHeading, DataCell } from "@/components/dataCells";
import { ScrollTable } from "@/components/ScrollTable";
import { formatNumber } from "@/lib/format";
import type { Column, Person } from "./api";
import { ResultLine, RowLink } from "./results";

interface Props {
  label: string;
  people: (Person & { distance?: number })[];
  columns: Column[];
  /** Listed first; the cells that differ from this row's are marked. */
  reference?: Person;
}

export function PeopleTable({ label, people, columns, reference }: Props) {
  const { labels } = useCurrentRun();
  const rows: Props["people"] = reference ? [reference, ...people] : people;
  const ordered = columns.toSorted(
    (a, b) => Number(a.use === "unused") - Number(b.use === "unused"),
  );
  return (
    <ScrollTable label={label} style={{ whiteSpace: "nowrap" }}>
      <Table.Thead>
        <Table.Tr>
          <Table.Th>Row</Table.Th>
          <Table.Th>{labels ? "Decision and score" : "Prediction"}</Table.Th>
          {reference && <Table.Th>Distance</Table.Th>}
          {ordered.map(({ name }) => (
            <ColumnHeading key={name} name={name} />
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map(({ row, result, cells, distance }) => (
          <Table.Tr
            key={row}
            bg={row === reference?.row ? "var(--selected-background)" : undefined}
          >
            <Table.Th scope="row">
              <RowLink row={row} />
            </Table.Th>
            <Table.Td>
              <ResultLine result={result} />
            </Table.Td>
            {reference && (
              <Table.Td>{distance === undefined ? "" : formatNumber(distance)}</Table.Td>
            )}
            {ordered.map(({ name, use }) => {
              const differs =
                reference && use !== "unused" && cells[name] !== reference.cells[name];
              return <DataCell key={name} text={cells[name]} fw={differs ? 700 : undefined} />;
            })}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </ScrollTable>
  );
}
