import { Badge } from "@mantine/core";

import { useServerLost } from "@/api/connection";
import { humanize, plural } from "@/lib/format";
import { type Entry, isRunning } from "./api";

const COLORS = {
  waiting: "brand",
  running: "brand",
  paused: "yellow",
  failed: "red",
  cancelled: "gray",
};

/** Nothing for an analysis that is whole. */
export function StateBadge({ entry }: { entry: Entry }) {
  const { state, asks, missing } = entry;
  if (useServerLost() && isRunning(entry)) return <Badge color="gray">Not known</Badge>;
  if (state !== "done") return <Badge color={COLORS[state]}>{asks ?? humanize(state)}</Badge>;
  return missing.length > 0 && <Badge color="gray">{plural(missing.length, "run")} missing</Badge>;
}
