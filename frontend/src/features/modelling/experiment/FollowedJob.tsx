import { Paper } from "@mantine/core";
import { type QueryKey, useQueryClient } from "@tanstack/react-query";

import { isUnfinished, type Job, useJob } from "@/api/jobs";
import { JobProgress } from "@/components/JobProgress";

/** A job's progress. `refreshes` is fetched again whenever one of its tasks ends. */
export function FollowedJob({ stored, refreshes }: { stored: Job; refreshes: QueryKey }) {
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
