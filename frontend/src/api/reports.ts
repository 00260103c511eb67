import { useSuspenseQuery } from "@tanstack/react-query";

import { api, byId, type Schemas, unwrap } from "./client";

export type Report = Schemas["Report"];
export type Finding = Schemas["Finding"];
export type Block = Report["lead"][number];

/** What a finished analysis says, as data. Suspends until it has arrived, also for a new `version`. */
export function useReport(id: string, version?: number, of: "analyses" | "runs" = "analyses") {
  return useSuspenseQuery({
    queryKey: ["reports", id, version],
    queryFn: async () =>
      // The client's own type for an answer turns tuples into lists.
      (await unwrap(api.GET(`/api/${of}/{id}/presentation`, byId(id)))) as Report,
  }).data;
}

export const useRunReport = (id: string) => useReport(id, undefined, "runs");

export const sectionOf = ({ sections }: Report, id: string) =>
  sections.find((section) => section.id === id)?.blocks ?? [];
