import { Anchor, Checkbox, Text, Title } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";

import { api, byId, type Schemas, unwrap } from "@/api/client";
import { ApiError } from "@/api/errors";
import { type Job, useJob } from "@/api/jobs";
import { upload } from "@/api/upload";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { DataTable } from "@/components/DataTable";
import { FileDrop } from "@/components/forms/FileDrop";
import { FormError } from "@/components/forms/FormError";
import { readingFields, type ReadOptions } from "@/components/forms/ReadingFields";
import { likelyFormat, ReadingForm } from "@/components/forms/ReadingForm";
import { IconButton } from "@/components/IconButton";
import { JobProgress } from "@/components/JobProgress";
import type { Run } from "@/components/runs/runs";
import { Section } from "@/components/Section";
import { formatDate, humanize } from "@/lib/format";
import { useUrlParams } from "@/lib/routing";
import { DecidedRows } from "./DecidedRows";

type Upload = Schemas["PredictionUpload"];

const REASONS = 4;

export function ScoreFile({ run, hasReasons }: { run: Run; hasReasons: boolean }) {
  const [withReasons, setWithReasons] = useState(hasReasons);
  const [params, update] = useUrlParams();
  const [sent, setSent] = useState(0);
  const stored = useQuery({
    queryKey: ["runs", run.id, "predictions"],
    queryFn: () => unwrap(api.GET("/api/runs/{id}/predictions", byId(run.id))),
  });
  const start = useMutation({
    mutationFn: ({ file, options }: { file: File; options: ReadOptions }) => {
      const form = new FormData();
      form.append("options", JSON.stringify(options));
      form.append("file", file);
      if (withReasons) form.append("reasons", String(REASONS));
      return upload<Job>(`/api/runs/${run.id}/predictions`, form, setSent);
    },
    onMutate: () => update({ file: null }),
    onSuccess: ({ analysis_id }) => {
      update({ file: analysis_id });
      return stored.refetch();
    },
  });
  const uploads = stored.data?.uploads ?? [];
  const open = uploads.find(({ id }) => id === params.get("file"));
  const job = useJob(open?.job.id, () => void stored.refetch()).data;
  const last = start.data?.id === job?.id ? start.variables : undefined;
  const failure = job?.missing[0]?.failure;
  const format = likelyFormat(open ?? { name: "" });
  const correctable = failure && readingFields(format).includes(failure.field ?? "");
  return (
    <Section
      title="Decide new rows"
      description={`The file needs the columns that the model was trained on${run.needs_group_at_decision ? ", and the sensitive columns" : ""}. It does not need the outcome. The rows stay stored until you delete them or the experiment.`}
    >
      {hasReasons && (
        <Checkbox
          label={`Give up to ${REASONS} reasons for each unfavorable decision`}
          description="The columns that counted most against the person, beside people who just pass."
          checked={withReasons}
          onChange={(event) => setWithReasons(event.currentTarget.checked)}
        />
      )}
      <FileDrop
        label="Drop a file of new rows, or click to choose one"
        sent={start.isPending ? sent : null}
        onFile={(file) => start.mutate({ file, options: {} })}
      />
      <FormError error={start.error ?? stored.error} />
      {uploads.length > 0 && <Uploads uploads={uploads} open={open} onDeleted={stored.refetch} />}
      {open && <Title order={3}>{open.name}</Title>}
      {correctable && last ? (
        <ReadingForm
          format={format}
          options={last.options}
          error={new ApiError(failure.message, 400, failure.field)}
          onSubmit={(options) => start.mutate({ file: last.file, options })}
          onCancel={start.reset}
        />
      ) : (
        <JobProgress job={job} />
      )}
      {correctable && !last && <Text size="sm">Drop the file again to be asked for this.</Text>}
      {job?.state === "done" && <DecidedRows id={job.analysis_id} />}
    </Section>
  );
}

interface UploadsProps {
  uploads: Upload[];
  open: Upload | undefined;
  onDeleted: () => Promise<unknown>;
}

function Uploads({ uploads, open, onDeleted }: UploadsProps) {
  const [doomed, setDoomed] = useState<Upload | null>(null);
  const remove = useMutation({
    mutationFn: (id: string) => unwrap(api.DELETE("/api/analyses/{id}", byId(id))),
    onSuccess: async () => {
      await onDeleted();
      setDoomed(null);
    },
  });
  return (
    <>
      <DataTable
        label="Stored files"
        maxHeight={280}
        rows={uploads}
        selected={(one) => one === open}
        columns={[
          {
            title: "Stored file",
            cell: ({ id, name }) => (
              <Anchor component={Link} to={`?file=${id}`} replace inherit>
                {name}
              </Anchor>
            ),
          },
          { title: "Added", cell: ({ created_at }) => formatDate(created_at) },
          { title: "State", cell: ({ job }) => humanize(job.state) },
          {
            cell: (one) => (
              <IconButton
                label={`Delete ${one.name}`}
                icon={Trash2}
                onClick={() => setDoomed(one)}
              />
            ),
          },
        ]}
      />
      {doomed && (
        <ConfirmDialog
          title="Delete these rows?"
          confirmLabel="Delete the rows"
          pending={remove.isPending}
          error={remove.error}
          onConfirm={() => remove.mutate(doomed.id)}
          onClose={() => setDoomed(null)}
        >
          <b>{doomed.name}</b>: the uploaded rows and their decisions are removed for good. The
          model stays.
        </ConfirmDialog>
      )}
    </>
  );
}
