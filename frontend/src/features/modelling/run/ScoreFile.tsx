import { Alert, Button, Group, Table, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Download, Info, Trash2, TriangleAlert } from "lucide-react";
import { useState } from "react";

import { api, unwrap } from "@/api/client";
import { type Job, useJob } from "@/api/jobs";
import { upload } from "@/api/upload";
import { type Fact, Facts } from "@/components/Facts";
import { FileDrop } from "@/components/forms/FileDrop";
import { FormError } from "@/components/forms/FormError";
import { JobProgress } from "@/components/JobProgress";
import type { Run } from "@/components/runs/runs";
import { ScrollTable } from "@/components/ScrollTable";
import { Section } from "@/components/Section";
import { Loaded } from "@/components/states";
import { formatCount, formatList, formatPercent, plural } from "@/lib/format";
import { useUrlParams } from "@/lib/useUrlParams";

export function ScoreFile({ run }: { run: Run }) {
  const [params, update] = useUrlParams();
  const [sent, setSent] = useState(0);
  const start = useMutation({
    mutationFn: (file: File) => {
      const form = new FormData();
      form.append("file", file);
      return upload<Job>(`/api/runs/${run.id}/predictions`, form, setSent);
    },
    onMutate: () => update({ job: null }),
    onSuccess: ({ id }) => update({ job: id }),
  });
  const followed = useJob(params.get("job"));
  const job = followed.data;
  const remove = useMutation({
    mutationFn: (id: string) =>
      unwrap(api.DELETE("/api/analyses/{id}", { params: { path: { id } } })),
    onSuccess: () => update({ job: null }),
  });
  return (
    <Section
      title="Decide new rows"
      description={`The file needs the columns that the model was trained on${run.needs_group_at_decision ? ", and the sensitive columns" : ""}. It does not need the outcome. The rows stay stored until you delete them or the experiment.`}
      actions={
        job && (
          <Button
            variant="default"
            leftSection={<Trash2 size={16} />}
            loading={remove.isPending}
            onClick={() => remove.mutate(job.analysis_id)}
          >
            Delete these rows
          </Button>
        )
      }
    >
      <FileDrop
        label="Drop a file of new rows, or click to choose one"
        sent={start.isPending ? sent : null}
        onFile={start.mutate}
      />
      <FormError error={start.error ?? followed.error ?? remove.error} />
      <JobProgress job={job} />
      {job?.state === "done" && <DecidedRows id={job.analysis_id} />}
    </Section>
  );
}

function DecidedRows({ id }: { id: string }) {
  const query = useQuery({
    queryKey: ["predictions", id],
    queryFn: () => unwrap(api.GET("/api/predictions/{id}", { params: { path: { id } } })),
  });
  return (
    <Loaded query={query}>
      {({ rows, decisions, unseen, skipped, refit, columns, preview }) => {
        const counts = Object.entries(decisions).map(([decision, count]): Fact => [
          `Decision: ${decision}`,
          `${formatCount(count)} (${formatPercent(count / rows)})`,
        ]);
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
            {unknown.length > 0 && (
              <Alert color="yellow" icon={<Info size={18} />} py="xs">
                Categories that no training row had were read as missing: {formatList(unknown)}.
              </Alert>
            )}
            <Group justify="space-between">
              <div style={{ flex: 1 }}>
                <Facts facts={[["Rows decided", formatCount(rows)], ...counts]} />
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
            <Table.Th key={column}>{column}</Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map((row, position) => (
          <Table.Tr key={position}>
            {addedFirst(row).map((cell, index) => (
              <Table.Td key={index} fw={index < ADDED_COLUMNS ? 600 : undefined}>
                {cell}
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </ScrollTable>
  );
}
