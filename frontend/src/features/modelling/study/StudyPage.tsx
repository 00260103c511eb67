import { Anchor, Button, Stack } from "@mantine/core";
import { FileCog } from "lucide-react";
import { Link } from "react-router";

import { Facts } from "@/components/Facts";
import { PageHeader } from "@/components/PageHeader";
import { ReportActions } from "@/components/ReportActions";
import { roleFacts } from "@/components/runs/settings";
import { Section } from "@/components/Section";
import { formatCount, formatDate, formatList, plural } from "@/lib/format";
import { usePathParam } from "@/lib/routing";

import { Notices } from "../train/PlanSummary";
import { type Study, useStudy } from "./api";
import { Candidates } from "./Candidates";
import { CriteriaTable, Findings, Measures } from "./Conclusions";
import { GroupComparison } from "./GroupComparison";
import { Steps } from "./Steps";

export default function StudyPage() {
  const study = useStudy(usePathParam("studyId"));
  const { id, name, dataset_id, dataset_name, created_at, plan, spec } = study;
  const finished = study.arms.length > 0;
  const misleading = plan.notices.filter(({ kind }) => kind === "determines_outcome");
  return (
    <>
      <PageHeader
        title={name}
        trail={[{ label: "History", to: "/history" }]}
        description={
          <>
            <Anchor component={Link} to={`/data/${dataset_id}`} inherit underline="always">
              {dataset_name}
            </Anchor>{" "}
            · {plural(spec.folds ?? 0, "fold")} · {plural(plan.test_rows, "test row")} ·{" "}
            {formatDate(created_at)}
          </>
        }
        actions={
          <>
            <Button
              component="a"
              href={`/api/studies/${id}/file`}
              download
              variant="default"
              leftSection={<FileCog size={16} />}
            >
              Study file
            </Button>
            {finished && <ReportActions analysisId={id} />}
          </>
        }
      />
      <Stack>
        <Notices plan={{ ...plan, notices: misleading }} />
        {finished && (
          <>
            <CriteriaTable study={study} />
            <Findings study={study} />
            <GroupComparison study={study} />
            <Measures study={study} />
          </>
        )}
        <Steps study={study} />
        {study.candidates.length > 0 && <Candidates study={study} />}
        <Scenario study={study} />
      </Stack>
    </>
  );
}

function Scenario({ study: { spec, plan } }: { study: Study }) {
  const dropped = Object.entries(plan.rows.dropped).map(
    ([reason, count]) => `${formatCount(count)} (${reason})`,
  );
  return (
    <Section title="Scenario and settings" description={spec.scenario}>
      <Facts
        facts={[
          ["Stakeholders", formatList(spec.stakeholders ?? []) || "None recorded"],
          ...roleFacts(spec.roles),
          ["Reads sensitive columns", spec.roles.use_sensitive ? "Yes" : "No"],
          ["Training rows", formatCount(plan.train_rows)],
          ["Dropped rows", formatList(dropped) || "None"],
          ["Seed", String(spec.seed)],
        ]}
      />
    </Section>
  );
}
