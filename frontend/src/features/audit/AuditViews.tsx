import { ReportActions } from "@/components/ReportActions";
import { ViewSwitch } from "@/components/ViewSwitch";
import type { ViewProps } from "./api";
import { ImpactView } from "./ImpactView";
import { MeasuresView } from "./MeasuresView";
import { Overview } from "./Overview";
import { ScoresView } from "./ScoresView";
import { SettingsButton } from "./SettingsButton";
import { SubgroupsView } from "./SubgroupsView";

export function AuditViews(props: ViewProps) {
  return (
    <ViewSwitch
      label="Part of the audit"
      views={[
        { value: "overview", label: "Overview", View: Overview },
        { value: "measures", label: "All measures", View: MeasuresView },
        { value: "scores", label: "Scores", View: ScoresView },
        { value: "subgroups", label: "Subgroups and proxies", View: SubgroupsView },
        { value: "impact", label: "Adverse impact", View: ImpactView },
      ]}
      viewProps={props}
      actions={
        <>
          <SettingsButton {...props} />
          <ReportActions analysisId={props.stored.id} />
        </>
      }
    />
  );
}
