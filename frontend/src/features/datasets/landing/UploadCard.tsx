import { Title } from "@mantine/core";
import { useState } from "react";
import { useNavigate } from "react-router";

import { useUpload } from "@/api/datasets";
import { FileDrop } from "@/components/forms/FileDrop";
import { likelyFormat, ReadingForm } from "@/components/forms/ReadingForm";
import { Section } from "@/components/Section";
import type { ReadOptions } from "../api";

export function UploadCard() {
  const navigate = useNavigate();
  const [sent, setSent] = useState(0);
  const upload = useUpload(setSent);
  const send = (file: File, options: ReadOptions = {}) => {
    upload.mutate(
      { file, options },
      { onSuccess: ({ id }) => void navigate(`/data/${id}/review`) },
    );
  };
  const refused = upload.isError ? upload.variables : null;

  return (
    <Section
      title="Add a data set"
      description="Title rows, totals, semicolons and decimal commas are fine. Up to 2 GB."
    >
      <FileDrop
        label="Drop a file here, or click to choose one"
        sent={upload.isPending ? sent : null}
        onFile={send}
      />
      {refused && (
        <>
          <Title order={3}>{refused.file.name} could not be read</Title>
          <ReadingForm
            format={likelyFormat(refused.file)}
            options={refused.options}
            error={upload.error}
            onSubmit={(options) => send(refused.file, options)}
            onCancel={upload.reset}
          />
        </>
      )}
    </Section>
  );
}
