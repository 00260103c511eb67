import { useMutation, useQuery, useQueryClient, useSuspenseQuery } from "@tanstack/react-query";

import { api, byId, type Schemas, unwrap } from "@/api/client";
import { usePathParam } from "@/lib/routing";

export type Search = Schemas["Search"];
export type SearchSpec = Schemas["SearchSpec"];
export type Candidate = Schemas["Candidate"];

export const searchKey = (id: string) => ["searches", id];

export function useCurrentSearch(): Search {
  const id = usePathParam("searchId");
  return useSuspenseQuery({
    queryKey: searchKey(id),
    queryFn: () => unwrap(api.GET("/api/searches/{id}", byId(id))),
  }).data as Search; // the client's own type for an answer turns tuples into lists
}

/** Fetched again with its search. */
export function useCandidatesView(id: string) {
  return useQuery({
    queryKey: [...searchKey(id), "candidates"],
    queryFn: () => unwrap(api.GET("/api/searches/{id}/candidates", byId(id))),
  }).data as Schemas["CandidatesView"] | undefined;
}

export function useKeepCandidate(id: string) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (candidate: number) =>
      unwrap(api.POST("/api/searches/{id}/runs", { ...byId(id), body: { candidate } })),
    onSuccess: () => client.invalidateQueries({ queryKey: searchKey(id) }),
  });
}
