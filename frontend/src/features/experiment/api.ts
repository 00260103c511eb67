import { useMutation, useQueryClient, useSuspenseQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { api, byId, type Schemas, unwrap } from "@/api/client";
import { formatList } from "@/lib/format";
import { usePathParam } from "@/lib/routing";

export type Experiment = Schemas["Experiment"];
export type Step = Schemas["MitigationStep"];

export const experimentKey = (id: string) => ["experiments", id];

export function useCurrentExperiment(): Experiment {
  const id = usePathParam("experimentId");
  return useSuspenseQuery({
    queryKey: experimentKey(id),
    queryFn: () => unwrap(api.GET("/api/experiments/{id}", byId(id))),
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
          ...byId(id),
          body: { mitigations: chains.map((steps) => ({ steps })), skip_refused: true },
        }),
      ),
    onSuccess: async ({ refused, repeated }, [first = []]) => {
      const method = first.map((step) => step.method).join("+");
      const notes = repeated.length
        ? [`Already applied with these settings, and not trained again: ${formatList(repeated)}.`]
        : [];
      await client.invalidateQueries({ queryKey: experimentKey(id) });
      await navigate(`/experiments/${id}/results?${new URLSearchParams({ method })}`, {
        state: { refused, notes },
      });
      window.scrollTo(0, 0);
    },
  });
}
