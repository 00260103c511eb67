import { Alert, Button, List, Text } from "@mantine/core";
import { Info, SlidersHorizontal } from "lucide-react";
import { useState } from "react";

import type { Schemas } from "@/api/client";
import type { Dataset } from "@/api/datasets";
import { DELIMITERS } from "@/components/forms/ReadingFields";
import { ReadingForm } from "@/components/forms/ReadingForm";
import { Section } from "@/components/Section";
import { formatCount, formatList, plural } from "@/lib/format";
import { useCorrection } from "../api";

const FORMATS = {
  csv: "Text file",
  xlsx: "Excel workbook",
  xls: "Excel workbook",
  parquet: "Parquet file",
  json: "JSON file",
  stata: "Stata file",
  spss: "SPSS file",
  sas: "SAS file",
};
const SKIPPED = {
  title: "title row",
  heading: "heading",
  units: "units row",
  blank: "blank row",
  repeated_header: "repeated header",
  totals: "totals row",
  footer: "footnote",
};

function describeReading(report: Dataset["report"]): string {
  const { sheet, delimiter, encoding, header_row, decimal } = report;
  return [
    FORMATS[report.format],
    sheet && `Sheet ${sheet}`,
    encoding?.replaceAll("_", "-").toUpperCase(),
    delimiter && `${DELIMITERS[delimiter] ?? delimiter} between cells`,
    header_row && `Names on line ${header_row}`,
    decimal && `Decimal ${decimal === "." ? "point" : "comma"}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function describeSkipped({ reason, count, lines }: Schemas["SkippedRows"]): string {
  const more = count > lines.length ? [`${formatCount(count - lines.length)} more`] : [];
  const where = formatList([...lines.map(String), ...more]);
  return `Skipped ${plural(count, SKIPPED[reason])}, on ${count === 1 ? "line" : "lines"} ${where}.`;
}

export function ReadingSection({ dataset }: { dataset: Dataset }) {
  const { report } = dataset;
  const [editing, setEditing] = useState(false);
  const correction = useCorrection(dataset.id);
  const remarks = [...report.skipped.map(describeSkipped), ...report.notes];
  const close = () => {
    correction.reset();
    setEditing(false);
  };
  return (
    <Section
      title="How the file was read"
      description={describeReading(report)}
      actions={
        !editing && (
          <Button
            variant="default"
            leftSection={<SlidersHorizontal size={16} />}
            onClick={() => setEditing(true)}
          >
            Make corrections
          </Button>
        )
      }
    >
      {remarks.length > 0 && (
        <Alert icon={<Info size={18} />} py="xs">
          <List size="sm" listStyleType="none" p={0}>
            {remarks.map((remark) => (
              <List.Item key={remark}>{remark}</List.Item>
            ))}
          </List>
        </Alert>
      )}
      {editing && (
        <>
          <Text size="sm">
            If this table has been analysed, the corrected one is stored beside it, so that earlier
            results stay true.
          </Text>
          <ReadingForm
            format={report.format}
            sheets={report.sheets}
            options={dataset.options}
            error={correction.error}
            pending={correction.isPending}
            onSubmit={(options) => correction.correct(options, () => setEditing(false))}
            onCancel={close}
          />
        </>
      )}
    </Section>
  );
}
