import { useCurrentRun } from "@/api/runs";
import { DataTable, userColumn } from "@/components/DataTable";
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
    <DataTable
      label={label}
      rows={rows}
      selected={(one) => one === reference}
      columns={[
        { title: "Row", cell: ({ row }) => <RowLink row={row} /> },
        {
          title: labels ? "Decision and score" : "Prediction",
          cell: ({ result }) => <ResultLine result={result} />,
        },
        reference && {
          title: "Distance",
          cell: ({ distance }) => (distance === undefined ? "" : formatNumber(distance)),
        },
        ...ordered.map(({ name, use }) =>
          userColumn<Person>(
            name,
            ({ cells }) => cells[name],
            ({ cells }) =>
              reference && use !== "unused" && cells[name] !== reference.cells[name] && { fw: 700 },
          ),
        ),
      ]}
    />
  );
}
