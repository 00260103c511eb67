import { keepPreviousData, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "@/api/client";

export type View = Schemas["CausalView"];
export type Spec = Schemas["CausalSpec"];
export type Graph = Schemas["CausalGraph"];
export type Analysis = Schemas["CausalAnalysis"];
export type GraphNode = Schemas["CausalNode"];
export type GraphEdge = Schemas["CausalEdge"];
export type Link = Schemas["ColumnLink"];

export interface Subject {
  datasetId: string;
  /** Null for the recorded outcome. */
  runId: string | null;
}

const keyOf = ({ datasetId, runId }: Subject) => ["causal", datasetId, runId];
const paramsOf = ({ datasetId, runId }: Subject) => ({
  path: { id: datasetId },
  query: { run_id: runId ?? undefined },
});

/** The stored analysis. Fetching it also starts whichever step has no result yet. */
export function useCausalView(subject: Subject) {
  return useQuery({
    queryKey: keyOf(subject),
    queryFn: () =>
      unwrap(api.POST("/api/datasets/{id}/causal/advance", { params: paramsOf(subject) })),
    placeholderData: keepPreviousData,
    // Another subject's cached view would hold an older spec, which a change would then save.
    gcTime: 0,
  });
}

/** Changes run one after another, each on the spec that the one before it left. */
function useChange<T>(subject: Subject, send: (change: T, spec: Spec | null) => Promise<View>) {
  const client = useQueryClient();
  const queryKey = keyOf(subject);
  return useMutation({
    scope: { id: "causal" },
    mutationFn: async (change: T) => {
      const { spec } = await client.ensureQueryData<View>({ queryKey });
      const view = await send(change, spec);
      await client.cancelQueries({ queryKey });
      client.setQueryData(queryKey, view);
    },
  });
}

type Revision = Schemas["CausalRevision"];

/** The server merges a revision with what other tabs have saved since its base. */
const revise = (subject: Subject, body: Revision) =>
  unwrap(api.PATCH("/api/datasets/{id}/causal", { params: paramsOf(subject), body }));

export const useSaveSpec = (subject: Subject) =>
  useChange(subject, (patch: Spec, base) => revise(subject, { base, spec: { ...base, ...patch } }));

export function useRevision(subject: Subject) {
  const client = useQueryClient();
  return useChange(subject, async (revision: Revision) => {
    const view = await revise(subject, revision);
    if (revision.roles) await client.invalidateQueries({ queryKey: ["datasets"] });
    return view;
  });
}

export const useEditGraph = (subject: Subject) =>
  useChange(subject, (body: Schemas["EdgeEdit"]) =>
    unwrap(
      api.POST("/api/datasets/{id}/causal/edits", {
        params: { path: { id: subject.datasetId } },
        body,
      }),
    ),
  );

export type Editor = ReturnType<typeof useEditGraph>;

export const linkId = ({ source, target }: Link) => JSON.stringify([source, target]);
export const linkText = ({ source, target }: Link) => `${source} → ${target}`;
