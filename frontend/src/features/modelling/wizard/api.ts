import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";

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
