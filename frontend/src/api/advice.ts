import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "./client";

export type Advice = Schemas["Advice"];
export type AdvisedMethod = Schemas["MethodAdvice"];

export interface Intent {
  problem: Advice["intent"]["problem"] & string;
  goals: string[];
  avoid: string[];
  notion?: string | null;
}

export function readIntent(params: URLSearchParams): Intent {
  return {
    problem: params.get("problem") === "regression" ? "regression" : "classification",
    goals: params.getAll("goal"),
    avoid: params.getAll("avoid"),
    notion: params.get("notion"),
  };
}

export function intentParams({ problem, goals, avoid, notion }: Intent): URLSearchParams {
  const params = new URLSearchParams({ problem });
  for (const goal of goals) params.append("goal", goal);
  for (const id of avoid) params.append("avoid", id);
  if (notion) params.set("notion", notion);
  return params;
}

/** With a data set, the advice also draws on its base rates and on the runs made on it. */
export function useAdvice(intent: Schemas["Intent"], datasetId?: string | null) {
  return useQuery({
    queryKey: ["advice", intent, datasetId],
    queryFn: () =>
      unwrap(api.POST("/api/graph/advice", { body: { intent, dataset_id: datasetId } })),
    enabled: intent.goals.length > 0,
    placeholderData: keepPreviousData,
  });
}

export type Vocabulary = Schemas["Vocabulary"];

export function useVocabulary() {
  return useQuery({
    queryKey: ["graph", "vocabulary"],
    queryFn: () => unwrap(api.GET("/api/graph/vocabulary")),
  });
}

export function useInterview(answers: Schemas["Answers"]) {
  return useQuery({
    queryKey: ["graph", "interview", answers],
    queryFn: () => unwrap(api.POST("/api/graph/interview", { body: answers })),
    placeholderData: keepPreviousData,
  });
}
