import { AnalysisHeader } from "@/components/AnalysisHeader";
import { FollowedJobs } from "@/components/JobProgress";
import { RouteTabs } from "@/components/RouteTabs";
import { plural } from "@/lib/format";
import { experimentKey, useCurrentExperiment } from "./api";

export default function ExperimentPage() {
  const experiment = useCurrentExperiment();
  const { id, plan, runs, jobs } = experiment;
  return (
    <>
      <AnalysisHeader
        analysis={experiment}
        facts={[plural(plan.train_rows, "training row"), plural(plan.test_rows, "test row")]}
        runIds={runs.map((run) => run.id)}
        reportable={runs.length > 0}
      />
      <FollowedJobs jobs={jobs} refreshes={experimentKey(id)} />
      <RouteTabs />
    </>
  );
}
