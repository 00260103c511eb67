import { useDebouncedValue } from "@mantine/hooks";
import {
  keepPreviousData,
  useMutation,
  useQuery,
  useQueryClient,
  useSuspenseQuery,
} from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { api, type Schemas, unwrap } from "@/api/client";
import { isUnfinished, useJob } from "@/api/jobs";

import { TYPING_PAUSE_MS } from "../train/api";

export type Study = Schemas["Study"];
export type StudySpec = Schemas["StudySpec"];
export type Arm = Schemas["StudyArm"];
type Request = Schemas["StudyRequest"];

const FOLLOW_MS = 2_000;

/** What the settings mean for the data, checked as the user edits them. */
export function useStudyPlan(request: Request) {
  const [settled] = useDebouncedValue(JSON.stringify(request), TYPING_PAUSE_MS);
  return useQuery({
    queryKey: ["study-plan", settled],
    queryFn: () => unwrap(api.POST("/api/studies/plan", { body: JSON.parse(settled) as Request })),
    placeholderData: keepPreviousData,
  });
}

export function useStartStudy() {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: (body: Request) => unwrap(api.POST("/api/studies", { body })),
    onSuccess: ({ id }) => navigate(`/studies/${id}`),
  });
}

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
    queryFn: () => unwrap(api.GET("/api/studies/{id}", { params: { path: { id } } })),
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

const at = (id: string) => ({ params: { path: { id } } });

export const useChooseBaseline = (id: string) =>
  useSteering((model: string) =>
    unwrap(api.POST("/api/studies/{id}/baseline", { ...at(id), body: { model } })),
  );

export const useLeaveOut = (id: string) =>
  useSteering((step: string) =>
    unwrap(api.POST("/api/studies/{id}/leave-out", { ...at(id), body: { step } })),
  );

export const useResume = (id: string) =>
  useSteering(() => unwrap(api.POST("/api/studies/{id}/resume", at(id))));
