import { hashKey, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";

import { api, byId, type Schemas, unwrap } from "./client";
import { upload } from "./upload";

export type Dataset = Schemas["Dataset"];
export type ListedDataset = Schemas["ListedDataset"];
export type Roles = Schemas["Roles"];
export type Column = Schemas["ColumnProfile"];

export const sameRoles = (one: unknown, other: unknown) => hashKey([one]) === hashKey([other]);

export const rolesPath = (datasetId: string) => `/data/${datasetId}/roles`;

/** The stored data sets, newest first. */
export function useDatasets() {
  return useQuery({
    queryKey: ["datasets"],
    queryFn: async () => (await unwrap(api.GET("/api/datasets"))).datasets,
  });
}

export function useDataset(id: string) {
  return useQuery({
    queryKey: ["datasets", id],
    queryFn: () => unwrap(api.GET("/api/datasets/{id}", byId(id))),
  });
}

/** A call that answers with a new or changed data set, which every screen then shows. */
export function useDatasetChange<Input = void, Answer extends Dataset = Dataset>(
  mutationFn: (input: Input) => Promise<Answer>,
) {
  const client = useQueryClient();
  return useMutation({
    mutationFn,
    onSuccess: (dataset) => {
      client.setQueryData(["datasets", dataset.id], dataset);
      void client.invalidateQueries({ queryKey: ["datasets"], exact: true });
    },
  });
}

export function useSaveRoles(id: string) {
  return useDatasetChange((body: Schemas["RolesRevision"]) =>
    unwrap(api.PATCH("/api/datasets/{id}/roles", { ...byId(id), body })),
  );
}

export function useUpload(onProgress: (share: number) => void) {
  return useDatasetChange(({ file, options }: { file: File; options: Schemas["ReadOptions"] }) => {
    const form = new FormData();
    form.set("options", JSON.stringify(options));
    form.set("file", file);
    onProgress(0);
    return upload<Dataset>("/api/datasets", form, onProgress);
  });
}
