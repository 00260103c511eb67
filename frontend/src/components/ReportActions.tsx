import { Button } from "@mantine/core";
import { FileText } from "lucide-react";

import { reportUrl } from "@/lib/analyses";

import { TableExportMenu } from "./TableExportMenu";

/** Downloads an analysis's tables and its report. */
export function ReportActions({ analysisId }: { analysisId: string }) {
  return (
    <>
      <TableExportMenu analysisId={analysisId} />
      <Button
        component="a"
        href={reportUrl(analysisId)}
        download
        variant="default"
        leftSection={<FileText size={16} />}
      >
        Report
      </Button>
    </>
  );
}
