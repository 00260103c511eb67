import {
  keepPreviousData,
  queryOptions,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { api, byId, type Schemas, unwrap } from "@/api/client";
import { type Dataset, type Roles, rolesPath, useDatasetChange } from "@/api/datasets";
import { copyDrafts, leaveDraft } from "@/lib/useDraft";
import type { Edits } from "@/lib/useEdits";

export type ReadOptions = Schemas["ReadOptions"];

export function useAddSample() {
  return useDatasetChange(() => unwrap(api.POST("/api/datasets/sample")));
}

const DOWNLOAD_POLL_MS = 500;

/** Followed while a download is under way, also one that began before a reload. */
export function usePublicSources(downloading: boolean) {
  return useQuery({
    queryKey: ["public-data"],
    queryFn: () => unwrap(api.GET("/api/public-data")),
    refetchInterval: ({ state }) =>
      (downloading || Object.keys(state.data?.downloads ?? {}).length > 0) && DOWNLOAD_POLL_MS,
  });
}

export function useAddPublic() {
  return useDatasetChange((name: string) =>
    unwrap(api.POST("/api/datasets/public", { body: { name } })),
  );
}

export function useCorrectReading(id: string) {
  return useDatasetChange((body: ReadOptions) =>
    unwrap(api.PUT("/api/datasets/{id}/reading", { ...byId(id), body })),
  );
}

export function useDeleteDataset(id: string) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/datasets/{id}", byId(id))),
    onSuccess: () => {
      // Whatever was made from it is gone too, so no other screen's copy can be trusted.
      client.removeQueries({ type: "inactive" });
      void client.invalidateQueries({ queryKey: ["datasets"], exact: true });
    },
  });
}

export function useDependents(id: string) {
  return useQuery({
    queryKey: ["dataset-dependents", id],
    queryFn: () => unwrap(api.GET("/api/datasets/{id}/dependents", byId(id))),
    gcTime: 0,
  });
}

export function useRows({ id, data_hash }: Dataset, offset: number, limit: number) {
  return useQuery({
    queryKey: ["dataset-rows", id, data_hash, offset, limit],
    queryFn: () =>
      unwrap(
        api.GET("/api/datasets/{id}/rows", { params: { path: { id }, query: { offset, limit } } }),
      ),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  });
}

export const useRolesCheck = (dataset: Dataset, roles: Roles) =>
  useQuery(rolesCheck(dataset, roles));

export function rolesCheck({ id, data_hash }: Dataset, roles: Roles) {
  return queryOptions({
    queryKey: ["roles-check", id, data_hash, roles],
    queryFn: () => unwrap(api.POST("/api/datasets/{id}/roles/check", { ...byId(id), body: roles })),
    enabled: roles.sensitive.length > 0,
    placeholderData: roles.sensitive.length > 0 ? keepPreviousData : undefined,
    staleTime: Infinity,
  });
}

/** A draft of the roles holds as long as the columns keep their names. */
export const rolesDraft = ({ id, columns }: Dataset) => [
  "roles",
  id,
  columns.map(({ name }) => name),
];

/** Reads the file again, and says what became of the work that was done on it. */
export function useCorrection(id: string) {
  const navigate = useNavigate();
  const correction = useCorrectReading(id);
  const correct = (options: ReadOptions, onDone?: () => void) =>
    correction.mutate(options, {
      onSuccess: (dataset) => {
        onDone?.();
        const { copied, roles_cleared, unsettled_roles } = dataset;
        if (copied) copyDrafts(id, dataset.id);
        if (unsettled_roles)
          leaveDraft(rolesDraft(dataset), { now: unsettled_roles, was: {} } satisfies Edits<Roles>);
        const notes = [copied, roles_cleared].filter(Boolean);
        const path = roles_cleared ? rolesPath(dataset.id) : `/data/${dataset.id}`;
        if (notes.length) void navigate(path, { state: { notes } });
      },
    });
  return { ...correction, correct };
}

/** Gives the roles with what the columns' names and values suggest for the empty ones. */
export function useSuggestRoles(id: string) {
  return useMutation({
    mutationFn: (body: Roles) =>
      unwrap(api.POST("/api/datasets/{id}/roles/suggestions", { ...byId(id), body })),
  });
}
