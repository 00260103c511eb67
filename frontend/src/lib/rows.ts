import type { Schemas } from "@/api/client";
import { formatCount, formatList } from "./format";

/** A sentence with each reason and its rows; empty where all rows are used. */
export function leftOutText({ dropped }: Schemas["RowAccount"]): string {
  const parts = Object.entries(dropped).map(
    ([reason, count]) =>
      `${formatCount(count)} ${reason.startsWith("not ") ? "for" : "with"} ${reason}`,
  );
  return parts.length ? `Left out: ${formatList(parts)}.` : "";
}
