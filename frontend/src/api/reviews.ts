import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { api, type Schemas, unwrap } from "./client";

export type ReviewSpec = Schemas["ReviewSpec"];

export const reviewPath = (id: string) => `/reviews/${id}`;

/** Starts a review, and opens its page. */
export function useStartReview() {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: (body: Schemas["ReviewRequest"]) => unwrap(api.POST("/api/reviews", { body })),
    onSuccess: ({ analysis_id }) => navigate(reviewPath(analysis_id)),
  });
}
