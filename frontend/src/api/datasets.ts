import { hashKey, useQuery } from "@tanstack/react-query";

import { api, byId, type Schemas, unwrap } from "./client";

export type Dataset = Schemas["Dataset"];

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
