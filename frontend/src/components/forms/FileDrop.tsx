import { Box, Progress, Stack, Text, ThemeIcon } from "@mantine/core";
import { Dropzone } from "@mantine/dropzone";
import { Upload } from "lucide-react";

interface Props {
  label: string;
  /** The share uploaded so far; null while nothing is being sent. */
  sent: number | null;
  onFile: (file: File) => void;
}

/** Takes one table. The server judges it by its content, so no file name is refused here. */
export function FileDrop({ label, sent, onFile }: Props) {
  return (
    <Dropzone
      multiple={false}
      disabled={sent !== null}
      inputProps={{ "aria-label": label }}
      onDrop={([file]) => file && onFile(file)}
    >
      <Stack align="center" gap={6} py="lg">
        <ThemeIcon variant="light" size="xl" radius="xl">
          <Upload size={20} />
        </ThemeIcon>
        <Text fw={600}>{sent === null ? label : sent < 1 ? "Uploading" : "Reading the file"}</Text>
        {sent === null ? (
          <Text size="sm" c="dimmed">
            CSV, Excel, Parquet, JSON, Stata, SPSS or SAS, also zipped
          </Text>
        ) : (
          <Box w={260} py={6}>
            <Progress value={sent * 100} aria-label="Upload progress" />
          </Box>
        )}
      </Stack>
    </Dropzone>
  );
}
