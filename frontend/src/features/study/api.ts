import { useMutation, useQueryClient, useSuspenseQuery } from "@tanstack/react-query";

import { api, byId, type Schemas, unwrap } from "@/api/client";
import { isUnfinished, useJob } from "@/api/jobs";

export type Study = Schemas["Study"];
export type StudySpec = Schemas["StudySpec"];

const FOLLOW_MS = 2_000;

export function useReadStudyFile() {
  return useMutation({
    mutationFn: async (file: File) =>
      unwrap(api.POST("/api/studies/read", { body: { toml: await file.text() } })),
  });
}

/** Fetched again whenever one of its tasks ends or is started again. */
export function useStudy(id: string): Study {
  const { data, refetch } = useSuspenseQuery({
    queryKey: ["studies", id],
    queryFn: () => unwrap(api.GET("/api/studies/{id}", byId(id))),
    refetchInterval: ({ state }) =>
      state.data && isUnfinished(state.data.job) && !state.error ? FOLLOW_MS : false,
  });
  const job = useJob(data.job.id, () => void refetch({ cancelRefetch: false })).data;
  return { ...data, job: job ?? data.job };
}

function useSteering<T = void>(send: (value: T) => Promise<Study>) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: send,
    onSuccess: (study) => {
      client.setQueryData(["studies", study.id], study);
      return client.invalidateQueries({ queryKey: ["jobs"] });
    },
  });
}

export const useChooseBaseline = (id: string) =>
  useSteering((model: string) =>
    unwrap(api.POST("/api/studies/{id}/baseline", { ...byId(id), body: { model } })),
  );

export const useLeaveOut = (id: string) =>
  useSteering((step: string) =>
    unwrap(api.POST("/api/studies/{id}/leave-out", { ...byId(id), body: { step } })),
  );
