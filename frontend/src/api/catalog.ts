import { useSuspenseQuery } from "@tanstack/react-query";

import { api, unwrap } from "./client";

/** The learners and methods, with their parameters' schemas. Suspends until it has arrived. */
export function useCatalog() {
  return useSuspenseQuery({
    queryKey: ["catalog"],
    queryFn: () => unwrap(api.GET("/api/catalog")),
    staleTime: Infinity,
  }).data;
}

/** The options of one kind of analysis, as its spec declares them. */
export const useOptions = (kind: string) => useCatalog().options[kind] ?? [];
