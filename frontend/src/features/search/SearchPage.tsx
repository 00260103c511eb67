import { Paper, Stack } from "@mantine/core";
import { Suspense } from "react";

import { isUnfinished } from "@/api/jobs";
import { AnalysisHeader } from "@/components/AnalysisHeader";
import { FollowedJobs } from "@/components/JobProgress";
import { NextStep } from "@/components/NextStep";
import { Settings } from "@/components/runs/settings";
import { Section } from "@/components/Section";
import { LoadingState, WorkingState } from "@/components/states";
import { useSettingsAgain } from "@/components/training/useJobForm";
import { plural } from "@/lib/format";
import { Answer } from "./Answer";
import { searchKey, useCurrentSearch } from "./api";
import { Candidates } from "./Candidates";
import { LeftOut } from "./LeftOut";

export default function SearchPage() {
  const search = useCurrentSearch();
  const { id, plan, candidates, jobs } = search;
  const keepSettings = useSettingsAgain("search", search.dataset_id, plan.spec);
  const answered = search.baseline !== null && search.findings.length > 0;

  return (
    <>
      <AnalysisHeader
        analysis={search}
        facts={[plural(candidates.length, "candidate")]}
        runIds={Object.values(search.runs).map((run) => run.id)}
        reportable={answered}
      />
      <FollowedJobs jobs={jobs} refreshes={searchKey(id)} />
      <Stack>
        <Suspense fallback={<LoadingState />}>{answered && <Answer search={search} />}</Suspense>
        {candidates.length ? (
          <Candidates search={search} />
        ) : (
          jobs.some(isUnfinished) && (
            <Paper withBorder>
              <WorkingState
                title="Searching"
                description="Each candidate appears here as soon as it has been validated."
              />
            </Paper>
          )
        )}
        <Section title="Settings">
          <Settings kind="search" spec={plan.spec} />
          <LeftOut options={plan.left_out} />
        </Section>
        {search.chosen ? (
          <NextStep to={`/runs/${search.chosen.id}/fairness`} action="Check the other notions">
            The search held one gap down. See what that did to the others before you use the model.
          </NextStep>
        ) : (
          search.findings.length > 0 && (
            <NextStep
              to={`/modelling/search?dataset=${search.dataset_id}`}
              action="Search again"
              onGo={keepSettings}
            >
              Allow a larger gap or more methods, or store the nearest candidate as a run.
            </NextStep>
          )
        )}
      </Stack>
    </>
  );
}
