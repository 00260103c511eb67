import { useSuspenseQuery } from "@tanstack/react-query";

import { type Format, formatCount, formatNumber, formatPercent, humanize } from "@/lib/format";
import { api, type Schemas, unwrap } from "./client";

export type Term = Schemas["Term"];

const COUNTS = /^(true|false)_(positives|negatives)$/;
const SHARES = /_rate$|^(balanced_)?accuracy$|_predictive_value$|^precision$|^recall$/;

/** Rates read as percentages, and everything else as a decimal number. */
export function metricFormat(id: string): Format {
  if (COUNTS.test(id)) return formatCount;
  return SHARES.test(id) ? formatPercent : formatNumber;
}

async function fetchGlossary() {
  const { terms, notation } = await unwrap(api.GET("/api/glossary"));
  const byId = new Map(terms.map((term) => [term.id, term]));
  return {
    terms,
    notation,
    term: (id: string) => byId.get(id),
    title: (id: string) => byId.get(id)?.title ?? humanize(id),
  };
}

export type Glossary = Awaited<ReturnType<typeof fetchGlossary>>;

/** Suspends until it has arrived, so that no raw id flashes by. */
export function useGlossary(): Glossary {
  return useSuspenseQuery({ queryKey: ["glossary"], queryFn: fetchGlossary, staleTime: Infinity })
    .data;
}
