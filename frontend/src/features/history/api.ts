import { keepPreviousData, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { api, byId, type Schemas, unwrap } from "@/api/client";
import { isUnfinished } from "@/api/jobs";

export type Entry = Schemas["HistoryEntry"];
export type Weights = Record<string, number>;

export const PAGE_SIZE = 20;
const RUNNING_REFRESH_MS = 2_000;

export const isRunning = ({ state }: Entry) => state !== "paused" && isUnfinished({ state });

export function useHistory(
  search: string,
  kind: string | null,
  dataset: string | null,
  page: number,
) {
  const query = {
    search,
    kind: kind ?? undefined,
    dataset_id: dataset ?? undefined,
    offset: (page - 1) * PAGE_SIZE,
    limit: PAGE_SIZE,
  };
  return useQuery({
    queryKey: ["history", query],
    queryFn: () => unwrap(api.GET("/api/history", { params: { query } })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) =>
      state.data?.entries.some(isRunning) ? RUNNING_REFRESH_MS : false,
  });
}

/** `onDeleted` runs before the list is fetched again and the entry unmounts. */
export function useDelete(id: string, onDeleted: () => void) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/analyses/{id}", byId(id))),
    onSuccess: () => {
      onDeleted();
      // Pages visited earlier must not show what is gone.
      client.removeQueries({ type: "inactive" });
      return client.invalidateQueries({ queryKey: ["history"] });
    },
  });
}

export function useRerun(id: string) {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: () => unwrap(api.POST("/api/experiments/{id}/rerun", byId(id))),
    onSuccess: (started) => navigate(`/experiments/${started.id}`),
  });
}

export function useSelectedRuns(runIds: string[]) {
  return useQuery({
    queryKey: ["run-summaries", runIds],
    queryFn: () =>
      runIds.length
        ? unwrap(api.POST("/api/run-summaries", { body: { run_ids: runIds } }))
        : ({ runs: [], sets: {} } as Schemas["SelectedRuns"]),
  });
}

/** The last order stays on screen while the next is fetched, so that a slider moves smoothly. */
export function useRanking(runIds: string[], weights: Weights) {
  return useQuery({
    queryKey: ["ranking", runIds, weights],
    enabled: Object.values(weights).some((weight) => weight > 0),
    queryFn: () => unwrap(api.POST("/api/ranking", { body: { run_ids: runIds, weights } })),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  });
}

export function useRunDifference(body: Schemas["RunPair"]) {
  return useQuery({
    queryKey: ["run-difference", body],
    queryFn: () => unwrap(api.POST("/api/run-differences", { body })),
    staleTime: Infinity,
  });
}
