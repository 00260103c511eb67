import { Box, Button, Group, SegmentedControl, Stack } from "@mantine/core";
import { FileText } from "lucide-react";

import { TableExportMenu } from "@/components/TableExportMenu";
import { reportUrl } from "@/lib/analyses";
import { useUrlParams } from "@/lib/useUrlParams";

import type { Column } from "../datasetCalls";
import type { Audit, StoredAudit } from "./api";
import { ImpactView } from "./ImpactView";
import { MeasuresView } from "./MeasuresView";
import { Overview } from "./Overview";
import { ScoresView } from "./ScoresView";
import { SettingsButton } from "./SettingsButton";
import { SubgroupsView } from "./SubgroupsView";

export interface ViewProps {
  stored: StoredAudit;
  audit: Audit;
  columns: Column[];
}

const OVERVIEW = { value: "overview", label: "Overview", View: Overview };
const VIEWS = [
  OVERVIEW,
  { value: "measures", label: "All measures", View: MeasuresView },
  { value: "scores", label: "Scores", View: ScoresView },
  { value: "subgroups", label: "Subgroups and proxies", View: SubgroupsView },
  { value: "impact", label: "Adverse impact", View: ImpactView },
];

export function AuditViews(props: ViewProps) {
  const [params, update] = useUrlParams();
  const { value, View } = VIEWS.find((view) => view.value === params.get("view")) ?? OVERVIEW;
  return (
    <Stack>
      <Group justify="space-between">
        <Box maw="100%" style={{ overflowX: "auto" }}>
          <SegmentedControl
            aria-label="Part of the audit"
            data={VIEWS}
            value={value}
            onChange={(view) => update({ view })}
          />
        </Box>
        <Group gap="xs">
          <SettingsButton {...props} />
          <TableExportMenu analysisId={props.stored.id} />
          <Button
            component="a"
            href={reportUrl(props.stored.id)}
            download
            leftSection={<FileText size={16} />}
          >
            Report
          </Button>
        </Group>
      </Group>
      <View {...props} />
    </Stack>
  );
}
