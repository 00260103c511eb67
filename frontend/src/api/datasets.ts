import { useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "./client";

export type Dataset = Schemas["Dataset"];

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
    queryFn: () => unwrap(api.GET("/api/datasets/{id}", { params: { path: { id } } })),
  });
}
