import { Alert, Button, Stack } from "@mantine/core";
import { Folder, History, ListChecks } from "lucide-react";
import { Link, Navigate, useSearchParams } from "react-router";

import { type Dataset, type Roles, rolesPath, sameRoles, useDataset } from "@/api/datasets";
import { ApiError } from "@/api/errors";
import { useJob } from "@/api/jobs";
import { useReport } from "@/api/reports";
import { JobProgress } from "@/components/JobProgress";
import { NextStep } from "@/components/NextStep";
import { ReportActions } from "@/components/ReportActions";
import { Section } from "@/components/Section";
import { EmptyState, Loaded } from "@/components/states";
import { TextLink } from "@/components/TextLink";
import { ViewSwitch } from "@/components/ViewSwitch";
import { formatCount } from "@/lib/format";
import { usePathParam, useUrlParams } from "@/lib/routing";
import { type StoredAudit, useAudit, useCurrentAudit, type ViewProps } from "./api";
import { BreakdownsView } from "./BreakdownsView";
import { ChallengerView } from "./ChallengerView";
import { columnsOf, narrowed } from "./columns";
import { ColumnSwitch } from "./ColumnSwitch";
import { Overview } from "./Overview";
import { ProbabilitiesButton } from "./ProbabilitiesButton";
import { SettingsButton } from "./SettingsButton";
import { ImpactView, MeasuresView, ScoresView, SubgroupsView } from "./views";
import { WhyView } from "./WhyView";

export default function AuditTab() {
  const auditId = useSearchParams()[0].get("audit");
  return (
    <Loaded query={useDataset(usePathParam("datasetId"))}>
      {(dataset) => {
        if (auditId) return <OneAudit key={auditId} id={auditId} dataset={dataset} />;
        if (dataset.roles) return <CurrentAudit datasetId={dataset.id} roles={dataset.roles} />;
        return (
          <RolesNeeded
            datasetId={dataset.id}
            title="Say what to audit"
            description="Choose the outcome or decision, and the column that forms the groups."
          />
        );
      }}
    </Loaded>
  );
}

function RolesNeeded({
  datasetId,
  ...words
}: {
  datasetId: string;
  title: string;
  description: string;
}) {
  return (
    <EmptyState icon={ListChecks} {...words}>
      <Button component={Link} to={rolesPath(datasetId)} variant="default">
        Open the roles
      </Button>
      <ProbabilitiesButton datasetId={datasetId} />
    </EmptyState>
  );
}

function CurrentAudit({ datasetId, roles }: { datasetId: string; roles: Roles }) {
  const [params] = useSearchParams();
  const query = useCurrentAudit(datasetId, roles);
  if (query.error instanceof ApiError && query.error.field) {
    return (
      <RolesNeeded
        datasetId={datasetId}
        title="The roles need a look"
        description={query.error.message}
      />
    );
  }
  return (
    <Loaded query={query} label="Starting the audit">
      {({ id, notes }) => (
        <Navigate
          replace
          to={`?${new URLSearchParams([["audit", id], ...params])}`}
          state={{ notes }}
        />
      )}
    </Loaded>
  );
}

function OneAudit({ id, dataset }: { id: string; dataset: Dataset }) {
  const query = useAudit(id);
  return (
    <Loaded query={query}>
      {(stored) => {
        // Another data set's name must not stand over these numbers.
        if (stored.dataset_id !== dataset.id) return <Navigate replace to={`/audits/${id}`} />;
        if (!stored.result) return <Running stored={stored} onEnd={() => void query.refetch()} />;
        return (
          <Stack>
            {dataset.roles && !sameRoles(dataset.roles, stored.spec.roles) && (
              <Alert color="gray" icon={<History size={18} />} py="xs">
                {stored.spec.roles.rules === 1
                  ? "An earlier version made this audit, under defaults that have since changed."
                  : "This audit has other roles than the data set has now."}{" "}
                <TextLink to={`/data/${dataset.id}/audit`}>Audit with the current roles</TextLink>
              </Alert>
            )}
            {stored.result.folder && (
              <Alert color="gray" icon={<Folder size={18} />} py="xs">
                This audit read a whole folder, of which only{" "}
                {formatCount(stored.result.folder.sample_rows)} sampled rows are stored. The other
                tabs, and an audit with changed settings, use only those. To count all rows anew,
                run the command again. The overview's second finding says which figures here are
                exact.
              </Alert>
            )}
            <AuditViews stored={stored} audit={stored.result} columns={dataset.columns} />
            {(dataset.roles?.target ?? dataset.roles?.decision) ? (
              <NextStep to={`/data/${dataset.id}/causal`} action="Trace the causes">
                Download the report to share these findings, or see by which paths a gap arises.
              </NextStep>
            ) : (
              <NextStep to={rolesPath(dataset.id)} action="Name an outcome">
                With the recorded outcome, an audit can also tell whose scores are wrong more often.
              </NextStep>
            )}
          </Stack>
        );
      }}
    </Loaded>
  );
}

function Running({ stored, onEnd }: { stored: StoredAudit; onEnd: () => void }) {
  const job = useJob(stored.job.id, onEnd).data ?? stored.job;
  return (
    <Section title={stored.name} description="You can leave this page while the audit runs.">
      <JobProgress job={job} />
    </Section>
  );
}

function AuditViews(given: Omit<ViewProps, "report">) {
  const whole = { ...given, report: useReport(given.stored.id) };
  const [params, update] = useUrlParams();
  const columns = columnsOf(given.stored);
  const ofAll = ["overview", "impact"].includes(params.get("view") ?? "overview");
  const column = ofAll
    ? undefined
    : (columns.find((name) => name === params.get("column")) ?? columns[0]);
  return (
    <ViewSwitch
      label="Part of the audit"
      views={[
        { value: "overview", label: "Overview", View: Overview },
        { value: "breakdowns", label: "Breakdowns", View: BreakdownsView },
        { value: "why", label: "Why", View: WhyView },
        { value: "challenger", label: "Challenger", View: ChallengerView },
        { value: "measures", label: "All measures", View: MeasuresView },
        { value: "scores", label: "Scores", View: ScoresView },
        { value: "subgroups", label: "Subgroups and proxies", View: SubgroupsView },
        { value: "impact", label: "Adverse impact", View: ImpactView },
      ]}
      viewProps={narrowed(whole, column ?? "")}
      actions={
        <>
          <SettingsButton {...whole} />
          <ReportActions analysisId={whole.stored.id} />
        </>
      }
    >
      <ColumnSwitch
        stored={given.stored}
        column={column}
        onChange={(to) => update({ column: to })}
      />
    </ViewSwitch>
  );
}
