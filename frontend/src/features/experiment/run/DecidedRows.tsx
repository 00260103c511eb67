import { Alert, Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Info, TriangleAlert } from "lucide-react";

import { api, byId, unwrap } from "@/api/client";
import { DataTable, userColumn } from "@/components/DataTable";
import { DownloadButton } from "@/components/DownloadButton";
import { type Fact, Facts } from "@/components/Facts";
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
        const unread = `Categories that the model does not know were read as missing: ${formatList(unknown)}.`;
        const cautions = [...skipped, ...notes, ...(unknown.length ? [unread] : [])];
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
            {cautions.length > 0 && (
              <Alert color="yellow" icon={<Info size={18} />} py="xs">
                {cautions.map((note) => (
                  <div key={note}>{note}</div>
                ))}
              </Alert>
            )}
            <Group justify="space-between">
              <div style={{ flex: 1 }}>
                <Facts
                  facts={[["Rows decided", formatCount(rows - empty)], ...counts, ...undecided]}
                />
              </div>
              <DownloadButton href={`/api/predictions/${id}/csv`} variant="filled">
                Download the decisions
              </DownloadButton>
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

function Preview({ columns, rows }: { columns: string[]; rows: string[][] }) {
  // The file has the decision, the score and any reasons last; on screen they come first.
  const own = columns.lastIndexOf("decision");
  const shown = columns.map((name, at) =>
    userColumn<string[]>(
      name,
      (row) => row[at],
      () => at >= own && { fw: 600 },
    ),
  );
  return (
    <DataTable
      label="Decided rows"
      maxHeight={380}
      verticalSpacing={6}
      rows={rows}
      columns={[...shown.slice(own), ...shown.slice(0, own)]}
    />
  );
}
