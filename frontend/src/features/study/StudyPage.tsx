import { Alert, Stack } from "@mantine/core";
import { FileCog, TriangleAlert } from "lucide-react";
import { Suspense } from "react";

import { AnalysisHeader } from "@/components/AnalysisHeader";
import { AssumptionList } from "@/components/Assumptions";
import { DownloadButton } from "@/components/DownloadButton";
import { NextStep } from "@/components/NextStep";
import { Settings } from "@/components/runs/settings";
import { Section } from "@/components/Section";
import { LoadingState } from "@/components/states";
import { formatCount, formatList, plural } from "@/lib/format";
import { usePathParam } from "@/lib/routing";
import { type Study, useStudy } from "./api";
import { Candidates } from "./Candidates";
import { Results } from "./Results";
import { Steps } from "./Steps";

export default function StudyPage() {
  const study = useStudy(usePathParam("studyId"));
  const { id, plan, spec } = study;
  const finished = study.arms.length > 0;
  const waits = study.candidates.length > 0 && !study.baseline;
  const misleading = plan.notices.filter(({ kind }) => kind === "determines_outcome");
  return (
    <>
      <AnalysisHeader
        analysis={study}
        facts={[plural(spec.folds ?? 0, "fold"), plural(plan.test_rows, "test row")]}
        reportable={finished}
        actions={
          <DownloadButton href={`/api/studies/${id}/file`} icon={FileCog}>
            Study file
          </DownloadButton>
        }
      />
      <Stack>
        {waits && <Candidates study={study} />}
        {!finished &&
          misleading.map(({ message }) => (
            <Alert key={message} color="orange" icon={<TriangleAlert size={18} />} py="xs">
              {message}
            </Alert>
          ))}
        {finished ? (
          <Suspense fallback={<LoadingState />}>
            <Results study={study} />
          </Suspense>
        ) : (
          <AssumptionList sentences={study.assumptions} />
        )}
        <Steps study={study} />
        {study.baseline && <Candidates study={study} />}
        <Scenario study={study} />
        {finished && (
          <NextStep to={`/modelling?dataset=${study.dataset_id}`} action="Plan an experiment">
            A study keeps no model. Choose the criterion whose price you accept, and train one for
            it.
          </NextStep>
        )}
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
      <Settings
        kind="study"
        spec={spec}
        more={[
          ["Training rows", formatCount(plan.train_rows)],
          ["Dropped rows", formatList(dropped) || "None"],
        ]}
      />
    </Section>
  );
}
