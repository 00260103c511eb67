import { useMutation, useQuery } from "@tanstack/react-query";

import { api, byId, type Schemas, unwrap } from "@/api/client";

export type PaySpec = Schemas["PaySpec"];
export type StoredPay = Schemas["StoredPay"];

export function usePay(id: string) {
  return useQuery({
    queryKey: ["pay", id],
    queryFn: () => unwrap(api.GET("/api/pay/{id}", byId(id))),
  });
}

/** The id of the data set's newest pay analysis, or null. */
export function useLatestPay(dataset_id: string) {
  return useQuery({
    queryKey: ["latest-pay", dataset_id],
    queryFn: async () => {
      const query = { kind: "pay", dataset_id, limit: 1 };
      const { entries } = await unwrap(api.GET("/api/history", { params: { query } }));
      return { id: entries[0]?.id ?? null };
    },
    gcTime: 0,
  });
}

export function useStartPay(dataset_id: string) {
  return useMutation({
    mutationFn: (spec: PaySpec) => unwrap(api.POST("/api/pay", { body: { dataset_id, spec } })),
  });
}
