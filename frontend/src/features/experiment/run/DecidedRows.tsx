import { Alert, Button, Group, Table, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Download, Info, TriangleAlert } from "lucide-react";

import { api, byId, unwrap } from "@/api/client";
import { ColumnHeading, DataCell } from "@/components/dataCells";
import { type Fact, Facts } from "@/components/Facts";
import { ScrollTable } from "@/components/ScrollTable";
import { Loaded } from "@/components/states";
import { formatCount, formatList, formatPercent, plural } from "@/lib/format";

export function DecidedRows({ id }: { id: string }) {
  const query = useQuery({
    queryKey: ["predictions", id],
    queryFn: () => unwrap(api.GET("/api/predictions/{id}", byId(id))),
  });
  return (
    <Loaded query={query}>
      {({ rows, decisions, unseen, empty = 0, notes = [], skipped, refit, columns, preview }) => {
        const counts = Object.entries(decisions).map(([decision, count]): Fact => [
          `Decision: ${decision}`,
          `${formatCount(count)} (${formatPercent(count / (rows - empty))})`,
        ]);
        const undecided: Fact[] = empty ? [["No decision", formatCount(empty)]] : [];
        const unknown = Object.entries(unseen).map(
          ([column, count]) => `${plural(count, "cell")} of ${column}`,
        );
        return (
          <>
            {refit && (
              <Alert
                color={refit.matches ? "gray" : "orange"}
                icon={<TriangleAlert size={18} />}
                py="xs"
              >
                {refit.message}
              </Alert>
            )}
            {skipped.length > 0 && (
              <Alert color="yellow" icon={<Info size={18} />} py="xs">
                {skipped.join(" ")}
              </Alert>
            )}
            {notes.length > 0 && (
              <Alert color="yellow" icon={<Info size={18} />} py="xs">
                {notes.map((note) => (
                  <div key={note}>{note}</div>
                ))}
              </Alert>
            )}
            {unknown.length > 0 && (
              <Alert color="yellow" icon={<Info size={18} />} py="xs">
                Categories that the model does not know were read as missing: {formatList(unknown)}.
              </Alert>
            )}
            <Group justify="space-between">
              <div style={{ flex: 1 }}>
                <Facts
                  facts={[["Rows decided", formatCount(rows - empty)], ...counts, ...undecided]}
                />
              </div>
              <Button
                component="a"
                href={`/api/predictions/${id}/csv`}
                download
                leftSection={<Download size={16} />}
              >
                Download the decisions
              </Button>
            </Group>
            <Preview columns={columns} rows={preview} />
            {preview.length < rows && (
              <Text size="xs" c="dimmed">
                The first {preview.length} rows; the download has them all.
              </Text>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

const ADDED_COLUMNS = 2;

/** The file has the decision and the score last; on screen they come first. */
const addedFirst = (cells: string[]) => [
  ...cells.slice(-ADDED_COLUMNS),
  ...cells.slice(0, -ADDED_COLUMNS),
];

function Preview({ columns, rows }: { columns: string[]; rows: string[][] }) {
  return (
    <ScrollTable
      label="Decided rows"
      maxHeight={380}
      verticalSpacing={6}
      style={{ whiteSpace: "nowrap" }}
    >
      <Table.Thead>
        <Table.Tr>
          {addedFirst(columns).map((column) => (
            <ColumnHeading key={column} name={column} />
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map((row, position) => (
          <Table.Tr key={position}>
            {addedFirst(row).map((cell, index) => (
              <DataCell key={index} text={cell} fw={index < ADDED_COLUMNS ? 600 : undefined} />
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </ScrollTable>
  );
}
