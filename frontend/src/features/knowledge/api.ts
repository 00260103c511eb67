import { useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/api/client";

export function useGraph() {
  return useQuery({ queryKey: ["graph"], queryFn: () => unwrap(api.GET("/api/graph")) });
}
