import { useDebouncedValue } from "@mantine/hooks";
import {
  keepPreviousData,
  useMutation,
  useQuery,
  useQueryClient,
  useSuspenseQuery,
} from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { api, type Schemas, unwrap } from "@/api/client";
import { usePathParam } from "@/lib/routing";

import { TYPING_PAUSE_MS } from "../train/api";

export type Search = Schemas["Search"];
export type SearchSpec = Schemas["SearchSpec"];
export type Candidate = Schemas["Candidate"];
type Request = Schemas["SearchRequest"];

export const searchKey = (id: string) => ["searches", id];

export function useCurrentSearch(): Search {
  const id = usePathParam("searchId");
  return useSuspenseQuery({
    queryKey: searchKey(id),
    queryFn: () => unwrap(api.GET("/api/searches/{id}", { params: { path: { id } } })),
  }).data;
}

/** What the search may try, checked as the user edits the settings. */
export function useSearchPlan(request: Request) {
  const [settled] = useDebouncedValue(JSON.stringify(request), TYPING_PAUSE_MS);
  return useQuery({
    queryKey: ["search-plan", settled],
    queryFn: () => unwrap(api.POST("/api/searches/plan", { body: JSON.parse(settled) as Request })),
    placeholderData: keepPreviousData,
  });
}

export function useStartSearch() {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: (body: Request) => unwrap(api.POST("/api/searches", { body })),
    onSuccess: ({ analysis_id }) => navigate(`/searches/${analysis_id}`),
  });
}

export function useKeepCandidate(id: string) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (candidate: number) =>
      unwrap(
        api.POST("/api/searches/{id}/runs", { params: { path: { id } }, body: { candidate } }),
      ),
    onSuccess: () => client.invalidateQueries({ queryKey: searchKey(id) }),
  });
}
