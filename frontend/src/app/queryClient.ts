/** What keeps a page true when its server is lost, or its records change or go elsewhere. */

import {
  focusManager,
  MutationCache,
  type Query,
  QueryCache,
  QueryClient,
} from "@tanstack/react-query";

import { isServerLost, onConnectionChange } from "@/api/connection";
import { isConflict, isGone, isUnreachable } from "@/api/errors";

/** The queries of what another tab or a command can change. The rest is computed from those. */
// prettier-ignore
const RECORDS: unknown[] = [
  "datasets", "audits", "causal", "experiments", "runs", "searches", "studies", "history", "jobs",
  "run-summaries", "pay",
];

const isRecord = ({ queryKey }: Pick<Query, "queryKey">) => RECORDS.includes(queryKey[0]);
const isLoaded = ({ state }: { state: { data: unknown } }) => state.data !== undefined;
const refreshRecords = () =>
  queryClient.invalidateQueries({ predicate: isRecord }, { cancelRefetch: false });

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, query) => {
      if (!isGone(error)) return;
      // Without its old data a page shows that it is gone.
      if (isLoaded(query)) void queryClient.resetQueries({ queryKey: query.queryKey, exact: true });
      // What held it may be gone too, even if it went before it was first read.
      void queryClient.invalidateQueries({ predicate: (held) => isRecord(held) && isLoaded(held) });
    },
  }),
  mutationCache: new MutationCache({
    onError: (error) => (isGone(error) || isConflict(error) ? refreshRecords() : undefined),
  }),
  defaultOptions: {
    queries: {
      // The server is usually on this machine, so it answers even when the browser is offline.
      networkMode: "always",
      refetchOnWindowFocus: isRecord,
      retry: (failures, error) => failures < 2 && isUnreachable(error),
    },
    mutations: { networkMode: "always" },
  },
});

// Two windows side by side are both visible, so the focus counts too.
window.addEventListener("focus", () => focusManager.onFocus());

onConnectionChange(() => {
  if (isServerLost()) return;
  void queryClient.invalidateQueries(
    { predicate: (query) => isRecord(query) || query.state.status === "error" },
    { cancelRefetch: false },
  );
});
