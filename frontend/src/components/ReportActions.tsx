import { Button, Loader, Menu } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Download, FilePenLine, FileText } from "lucide-react";
import { useState } from "react";

import { api, byId, unwrap } from "@/api/client";
import { errorMessage } from "@/api/errors";
import { reportUrl } from "@/lib/analyses";
import { DownloadButton } from "./DownloadButton";

/** Downloads an analysis's tables and its report. */
export function ReportActions({ analysisId }: { analysisId: string }) {
  return (
    <>
      <TableExportMenu analysisId={analysisId} />
      <DownloadButton href={reportUrl(analysisId)} icon={FileText}>
        Report
      </DownloadButton>
      <DownloadButton href={`${reportUrl(analysisId)}.docx`} icon={FilePenLine}>
        Word
      </DownloadButton>
    </>
  );
}

const FORMATS = { xlsx: "Excel", csv: "CSV", json: "JSON" };

/** Downloads any table of an analysis's report. */
function TableExportMenu({ analysisId: id }: { analysisId: string }) {
  const [opened, setOpened] = useState(false);
  const [format, setFormat] = useState("xlsx");
  const { data, error, isPending } = useQuery({
    queryKey: ["exportable-tables", id],
    queryFn: () => unwrap(api.GET("/api/analyses/{id}/tables", byId(id))),
    enabled: opened,
  });
  return (
    <Menu
      opened={opened}
      onChange={setOpened}
      position="bottom-end"
      shadow="md"
      // A long list reaches below the window, and must stay while the page is scrolled to its end.
      hideDetached={false}
    >
      <Menu.Target>
        <Button variant="default" leftSection={<Download size={16} />}>
          Export
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah="70vh" style={{ overflowY: "auto" }}>
        <Menu.Label>Format</Menu.Label>
        <Menu.RadioGroup value={format} onChange={setFormat}>
          {Object.entries(FORMATS).map(([name, title]) => (
            <Menu.RadioItem key={name} value={name} closeMenuOnClick={false}>
              {title}
            </Menu.RadioItem>
          ))}
        </Menu.RadioGroup>
        <Menu.Divider />
        <Menu.Label>{error ? errorMessage(error) : "Table"}</Menu.Label>
        {isPending && <Loader size="xs" m="sm" data-loading-state />}
        {data?.tables.map(({ name, title }) => (
          <Menu.Item
            key={name}
            component="a"
            href={`/api/analyses/${id}/tables/${name}?format=${format}`}
            download
          >
            {title}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
