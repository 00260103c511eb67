import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { type Job, useJob } from "@/api/jobs";
import { JobProgress } from "@/components/JobProgress";
import { Loaded, LoadingState } from "@/components/states";

interface Props<T> {
  query: UseQueryResult<{ job: Job; result: T | null }>;
  children: (result: T) => ReactNode;
}

/** A job's progress, and then what it made. */
export function JobResult<T>({ query, children }: Props<T>) {
  const awaited = query.data?.result ? undefined : query.data?.job;
  const job = useJob(awaited?.id, () => void query.refetch()).data ?? awaited;
  return (
    <Loaded query={query}>
      {({ result }) =>
        result ? (
          children(result)
        ) : job?.state === "done" ? (
          <LoadingState />
        ) : (
          <JobProgress job={job} />
        )
      }
    </Loaded>
  );
}
