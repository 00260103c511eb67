import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";

import { api, byId, type Schemas, unwrap } from "./client";
import { useServerLost } from "./connection";

export type Job = Schemas["Job"];

const FOLLOW_MS = 500;
const BUSY_LIST_MS = 1_500;
const IDLE_LIST_MS = 10_000;
const SILENCE_MS = 30_000;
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
    refetchInterval: ({ state: { data } }) => (data && isUnfinished(data) ? FOLLOW_MS : false),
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

/** Asked on every page, so this is also how a lost server is noticed, and found again. */
export function useUnfinishedJobs() {
  const lost = useServerLost();
  return useQuery({
    queryKey: UNFINISHED_JOBS,
    queryFn: async () =>
      (await unwrap(api.GET("/api/jobs", { signal: AbortSignal.timeout(SILENCE_MS) }))).jobs,
    retry: false,
    refetchInterval: ({ state }) => (lost || state.data?.length ? BUSY_LIST_MS : IDLE_LIST_MS),
  });
}

function useJobChange(change: (id: string) => Promise<unknown>) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: change,
    // Whatever holds the job, such as an experiment, shows its state too.
    onSuccess: () => client.invalidateQueries(),
  });
}

export const useCancelJob = () =>
  useJobChange((id) => unwrap(api.POST("/api/jobs/{id}/cancel", byId(id))));

/** Takes an analysis's id, and runs all that it lacks. */
export const useResume = () =>
  useJobChange((id) => unwrap(api.POST("/api/analyses/{id}/resume", byId(id))));
