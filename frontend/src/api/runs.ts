import { useSuspenseQuery } from "@tanstack/react-query";

import { usePathParam } from "@/lib/routing";
import { api, byId, unwrap } from "./client";

/** The run of the page /runs/:runId, with its baseline and its experiment. */
export function useCurrentRun() {
  const id = usePathParam("runId");
  return useSuspenseQuery({
    queryKey: ["runs", id],
    queryFn: () => unwrap(api.GET("/api/runs/{id}", byId(id))),
  }).data;
}
