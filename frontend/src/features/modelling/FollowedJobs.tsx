import { Paper } from "@mantine/core";
import { type QueryKey, useQueryClient } from "@tanstack/react-query";

import { isUnfinished, type Job, useJob } from "@/api/jobs";
import { JobProgress } from "@/components/JobProgress";

/** The progress of the jobs that are not done. `refreshes` is fetched again whenever a task ends. */
export function FollowedJobs({ jobs, refreshes }: { jobs: Job[]; refreshes: QueryKey }) {
  return jobs
    .filter(({ state }) => state !== "done")
    .map((job) => <FollowedJob key={job.id} stored={job} refreshes={refreshes} />);
}

function FollowedJob({ stored, refreshes }: { stored: Job; refreshes: QueryKey }) {
  const client = useQueryClient();
  const refresh = () => void client.invalidateQueries({ queryKey: refreshes });
  const job = useJob(stored.id, refresh).data ?? stored;
  if (job.state === "done") return null;
  return (
    <Paper withBorder={isUnfinished(job)} p={isUnfinished(job) ? "md" : 0} mb="md">
      <JobProgress job={job} />
    </Paper>
  );
}
