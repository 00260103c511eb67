import { useSuspenseQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "./client";

/** The learners and methods, with their parameters' schemas. Suspends until it has arrived. */
export function useCatalog() {
  return useSuspenseQuery({
    queryKey: ["catalog"],
    queryFn: () => unwrap(api.GET("/api/catalog")),
    staleTime: Infinity,
  }).data;
}

/** A learner or method in a list. One that lacks an extra can be chosen, to learn which. */
export const asChoice = (entry: Schemas["LearnerEntry"] | Schemas["MethodEntry"]) => ({
  value: entry.id,
  label: entry.unavailable ? `${entry.title} (not installed)` : entry.title,
});

/** The options of one kind of analysis, as its spec declares them. */
export const useOptions = (kind: string) => useCatalog().options[kind] ?? [];
