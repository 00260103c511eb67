import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { api, type Schemas, unwrap } from "@/api/client";

type Request = Schemas["ExperimentRequest"];

export const TYPING_PAUSE_MS = 400;

/** What the settings mean for the data, checked as the user edits them. */
export function usePlan(request: Request) {
  const [settled] = useDebouncedValue(JSON.stringify(request), TYPING_PAUSE_MS);
  return useQuery({
    queryKey: ["experiment-plan", settled],
    queryFn: () =>
      unwrap(api.POST("/api/experiments/plan", { body: JSON.parse(settled) as Request })),
    placeholderData: keepPreviousData,
  });
}

export function useStartExperiment() {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: (body: Request) => unwrap(api.POST("/api/experiments", { body })),
    onSuccess: ({ id }) => navigate(`/experiments/${id}`),
  });
}
