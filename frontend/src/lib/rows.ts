/** The account of an analysis's rows, in sentences. Each is empty where there is nothing to say. */

import type { Schemas } from "@/api/client";
import { formatCount, formatList, plural } from "./format";

type Rows = Schemas["RowAccount"];

/** How many people the used rows are, where that is not their number. */
export function peopleText({ counted, people }: Rows): string {
  const number = people ?? counted;
  return number == null ? "" : `They stand for ${plural(number, "person", "people")}.`;
}

export function leftOutText({ dropped }: Rows): string {
  const parts = Object.entries(dropped).map(
    ([reason, count]) =>
      `${formatCount(count)} ${reason.startsWith("not ") ? "for" : "with"} ${reason}`,
  );
  return parts.length ? `Left out: ${formatList(parts)}.` : "";
}
