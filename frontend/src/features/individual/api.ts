import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { api, byId, type Schemas, unwrap } from "@/api/client";
import { usePathParam } from "@/lib/routing";

export type Setup = Schemas["IndividualsSetup"];
export type Column = Schemas["ColumnChoice"];
export type Person = Schemas["Person"];
export type Inspection = Schemas["Inspection"];
export type RowResult = Schemas["RowResult"];
export type RecourseSpec = Schemas["RecourseSpec"];
export type Changes = Schemas["RowEdit"]["changes"];
export type Distance = Schemas["DistanceChoice"]["distance"];

/** A question to the current run. With `steady`, the last answer stays while the next one loads. */
function useAsked<T>(key: unknown[], ask: (id: string) => Promise<T>, steady = false) {
  const id = usePathParam("runId");
  return useQuery({
    queryKey: ["individuals", id, ...key],
    queryFn: () => ask(id),
    ...(steady && { placeholderData: keepPreviousData }),
  });
}

const ofRow = (id: string, row: number) => ({ params: { path: { id, row } } });

export const useSetup = () =>
  useAsked(["setup"], (id) => unwrap(api.GET("/api/runs/{id}/individuals", byId(id))));

export const useMap = () =>
  useAsked(["map"], (id) => unwrap(api.POST("/api/runs/{id}/individuals/map", byId(id))));

export const usePeople = (body: Schemas["PeopleQuery"]) =>
  useAsked(
    ["people", body],
    (id) => unwrap(api.POST("/api/runs/{id}/individuals/search", { ...byId(id), body })),
    true,
  );

export const useMetrics = (distance: Distance) =>
  useAsked(["metrics", distance], (id) =>
    unwrap(api.POST("/api/runs/{id}/individuals/metrics", { ...byId(id), body: { distance } })),
  );

export const useFlips = () =>
  useAsked(["flips"], (id) =>
    unwrap(api.POST("/api/runs/{id}/individuals/counterfactuals", byId(id))),
  );

export const useGroupRecourse = (body: RecourseSpec) =>
  useAsked(["group recourse", body], (id) =>
    unwrap(api.POST("/api/runs/{id}/individuals/recourse", { ...byId(id), body })),
  );

export const useInspection = (row: number) =>
  useAsked(["row", row], (id) => unwrap(api.GET("/api/runs/{id}/rows/{row}", ofRow(id, row))));

export const useEdited = (row: number, changes: Changes) =>
  useAsked(
    ["edited", row, changes],
    (id) =>
      unwrap(
        api.POST("/api/runs/{id}/rows/{row}/edited", { ...ofRow(id, row), body: { changes } }),
      ),
    true,
  );

export const useCounterfactual = (row: number, to: string | undefined) =>
  useAsked(["counterfactual", row, to], (id) =>
    unwrap(
      api.GET("/api/runs/{id}/rows/{row}/counterfactual", {
        params: { path: { id, row }, query: { to } },
      }),
    ),
  );

export const useRecourse = (row: number, body: RecourseSpec) =>
  useAsked(["recourse", row, body], (id) =>
    unwrap(api.POST("/api/runs/{id}/rows/{row}/recourse", { ...ofRow(id, row), body })),
  );
