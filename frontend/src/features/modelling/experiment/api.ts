import { useMutation, useQueryClient, useSuspenseQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { api, type Schemas, unwrap } from "@/api/client";
import { usePathParam } from "@/lib/routing";

export type Experiment = Schemas["Experiment"];
export type Step = Schemas["MitigationStep"];

export const experimentKey = (id: string) => ["experiments", id];

export function useCurrentExperiment(): Experiment {
  const id = usePathParam("experimentId");
  return useSuspenseQuery({
    queryKey: experimentKey(id),
    queryFn: () => unwrap(api.GET("/api/experiments/{id}", { params: { path: { id } } })),
  }).data;
}

/** Start the chains as one job, and go to where their results appear. */
export function useApplyMitigations(id: string) {
  const client = useQueryClient();
  const navigate = useNavigate();
  return useMutation({
    mutationFn: (chains: Step[][]) =>
      unwrap(
        api.POST("/api/experiments/{id}/mitigations", {
          params: { path: { id } },
          body: { mitigations: chains.map((steps) => ({ steps })), skip_refused: true },
        }),
      ),
    onSuccess: async ({ refused }) => {
      await client.invalidateQueries({ queryKey: experimentKey(id) });
      await navigate(`/experiments/${id}/results`, { state: { refused } });
      window.scrollTo(0, 0);
    },
  });
}
