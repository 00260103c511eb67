import { useSuspenseQuery } from "@tanstack/react-query";

import { FORMATS, humanize } from "@/lib/format";
import { api, type Schemas, unwrap } from "./client";

export type Term = Schemas["Term"];

export function glossaryOf({ terms, notation }: Schemas["Glossary"]) {
  const byId = new Map(terms.map((term) => [term.id, term]));
  return {
    terms,
    notation,
    term: (id: string) => byId.get(id),
    title: (id: string) => byId.get(id)?.title ?? humanize(id),
    format: (id: string) => FORMATS[byId.get(id)?.unit ?? "number"],
  };
}

export type Glossary = ReturnType<typeof glossaryOf>;

/** Suspends until it has arrived, so that no raw id flashes by. */
export function useGlossary(): Glossary {
  return useSuspenseQuery({
    queryKey: ["glossary"],
    queryFn: async () => glossaryOf(await unwrap(api.GET("/api/glossary"))),
    staleTime: Infinity,
  }).data;
}
