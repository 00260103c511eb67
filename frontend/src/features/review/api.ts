import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";

import { api, byId, type Schemas, unwrap } from "@/api/client";

export type Review = Schemas["StoredReview"];

export const reviewKey = (id: string) => ["reviews", id];

export function useReview(id: string) {
  return useQuery({
    queryKey: reviewKey(id),
    // The client's own type for an answer turns tuples into lists.
    queryFn: async () => (await unwrap(api.GET("/api/reviews/{id}", byId(id)))) as Review,
  });
}

function useReviewChange<Input = void>(id: string, change: (input: Input) => Promise<unknown>) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: change,
    onSuccess: async () => {
      // Its job may run again, under the same id.
      await client.invalidateQueries({ queryKey: ["jobs"], refetchType: "all" });
      await client.invalidateQueries({ queryKey: reviewKey(id) });
    },
  });
}

export const useSaveMemo = (id: string) =>
  useReviewChange(id, (body: Schemas["MemoRevision"]) =>
    unwrap(api.PATCH("/api/reviews/{id}/memo", { ...byId(id), body })),
  );

export const useFindAlternative = (id: string) =>
  useReviewChange(id, () => unwrap(api.POST("/api/reviews/{id}/alternative", byId(id))));
