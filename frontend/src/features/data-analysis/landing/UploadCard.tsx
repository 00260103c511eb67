import { Progress, Stack, Text, ThemeIcon, Title } from "@mantine/core";
import { Dropzone } from "@mantine/dropzone";
import { FileUp } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";

import { FormError } from "@/components/forms/FormError";
import { Section } from "@/components/Section";
import { formatPercent } from "@/lib/format";

import { type ReadOptions, useUpload } from "../datasetCalls";
import { ReadingForm } from "../ReadingForm";

const MAX_GIGABYTES = 2;

/** Only decides which corrections to offer; the server goes by the content. */
function likelyFormat({ name }: File) {
  if (/\.xls[xm]$/i.test(name)) return "xlsx";
  return /\.(parquet|pq)$/i.test(name) ? "parquet" : "csv";
}

export function UploadCard() {
  const navigate = useNavigate();
  const [sent, setSent] = useState(0);
  const [rejection, setRejection] = useState<Error | null>(null);
  const upload = useUpload(setSent);
  const send = (file: File, options: ReadOptions = {}) => {
    setRejection(null);
    upload.mutate({ file, options }, { onSuccess: ({ id }) => void navigate(`/data/${id}`) });
  };
  const refused = upload.isError ? upload.variables : null;

  return (
    <Section title="Add a data set">
      {upload.isPending ? (
        <Sending name={upload.variables.file.name} sent={sent} />
      ) : (
        <Dropzone
          multiple={false}
          maxSize={MAX_GIGABYTES * 1024 ** 3}
          inputProps={{ "aria-label": "Data file" }}
          onDrop={([file]) => file && send(file)}
          onReject={() =>
            setRejection(new Error(`Choose one file, of at most ${MAX_GIGABYTES} GB.`))
          }
        >
          <Stack align="center" justify="center" gap={6} mih={refused ? 0 : 172} ta="center">
            {!refused && (
              <ThemeIcon variant="light" size={48} radius="xl" mb={4}>
                <FileUp size={24} />
              </ThemeIcon>
            )}
            <Text fw={600}>Drop {refused ? "another" : "a"} file here, or click to choose one</Text>
            <Text size="sm" c="dimmed">
              CSV, TSV, Excel (xlsx) or Parquet, up to {MAX_GIGABYTES} GB
            </Text>
          </Stack>
        </Dropzone>
      )}
      <FormError error={rejection} />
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

function Sending({ name, sent }: { name: string; sent: number }) {
  return (
    <Stack role="status" justify="center" gap="xs" mih={206} px="xl">
      <Text fw={600}>
        {sent < 1 ? `Uploading ${name}: ${formatPercent(sent)}` : `Reading ${name}…`}
      </Text>
      <Progress aria-label="Upload" size="lg" value={100 * sent} animated={sent >= 1} />
    </Stack>
  );
}
