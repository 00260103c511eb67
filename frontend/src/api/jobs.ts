import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";

import { api, byId, type Schemas, unwrap } from "./client";
import { ApiError } from "./errors";

export type Job = Schemas["Job"];

const FOLLOW_MS = 500;
const BUSY_LIST_MS = 1_500;
const IDLE_LIST_MS = 10_000;
const UNFINISHED_JOBS = ["jobs", "unfinished"];

export const isUnfinished = ({ state }: Pick<Job, "state">) =>
  state === "waiting" || state === "running";

/** Follow a job until it ends. `onTaskEnd` is the moment to fetch what it has produced. */
export function useJob(jobId: string | null | undefined, onTaskEnd?: (job: Job) => void) {
  const client = useQueryClient();
  const query = useQuery({
    queryKey: ["jobs", jobId],
    enabled: Boolean(jobId),
    queryFn: () => unwrap(api.GET("/api/jobs/{id}", { params: { path: { id: jobId as string } } })),
    refetchInterval: ({ state: { data, error } }) => {
      const deleted = error instanceof ApiError && error.status === 404;
      return data && isUnfinished(data) && !deleted ? FOLLOW_MS : false;
    },
  });
  const job = query.data;
  const ended = job?.tasks.filter((task) => !isUnfinished(task)).length;
  const report = useEffectEvent(() => {
    if (job && ended) onTaskEnd?.(job);
    if (job) void client.invalidateQueries({ queryKey: UNFINISHED_JOBS });
  });
  useEffect(() => report(), [job?.id, ended]);
  return query;
}

export function useUnfinishedJobs() {
  return useQuery({
    queryKey: UNFINISHED_JOBS,
    queryFn: async () => (await unwrap(api.GET("/api/jobs"))).jobs,
    refetchInterval: ({ state }) => (state.data?.length ? BUSY_LIST_MS : IDLE_LIST_MS),
  });
}

function useJobChange(change: (id: string) => Promise<Job>) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: change,
    // Whatever holds the job, such as an experiment, shows its state too.
    onSuccess: () => client.invalidateQueries(),
  });
}

export const useCancelJob = () =>
  useJobChange((id) => unwrap(api.POST("/api/jobs/{id}/cancel", byId(id))));

export const useRetryTask = () =>
  useJobChange((id) => unwrap(api.POST("/api/tasks/{id}/retry", byId(id))));
