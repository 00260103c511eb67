import type { Schemas } from "@/api/client";
import type { Glossary } from "@/api/glossary";

export type Run = Schemas["Run"];
export type RunSummary = Schemas["RunSummary"];
export type ExperimentSpec = Schemas["ExperimentSpec"];

export const FLAGS: Record<Run["flags"][number], { label: string; meaning: string }> = {
  degenerate: {
    label: "Degenerate",
    meaning:
      "It gives nearly everyone the same answer or does no better than guessing, so its small gaps mean nothing.",
  },
  leveling_down: {
    label: "Levels down",
    meaning: "It narrows the gap only by making a group worse off.",
  },
};

/** The utility metric that leads a summary. */
export const leadingUtility = (utility: object) => ("r2" in utility ? "r2" : "accuracy");

/** The same method can be run twice with other settings; repeats are numbered. */
export function distinctNames(titles: string[]): string[] {
  return titles.map((title, index) => {
    const earlier = titles.slice(0, index).filter((other) => other === title).length;
    return earlier ? `${title} (${earlier + 1})` : title;
  });
}

export const INDIVIDUAL_METRICS = ["consistency", "sensitivity", "local_lipschitz"];

/** The notions of the chosen goals, the first goal's first; all of them where the goals have none. */
export function goalNotions(run: Run, goals: string[] | undefined, glossary: Glossary): string[] {
  const all = Object.keys(run.notions);
  const chosen = (goals ?? []).flatMap((goal) =>
    all.filter((id) => glossary.term(id)?.goal === goal),
  );
  return chosen.length ? chosen : all;
}

/** The group notions that a run's methods aimed at. */
export function aimedNotions(run: Run): string[] {
  return [...new Set(run.steps.map(({ notion }) => notion))].filter((id) => id in run.notions);
}

export function pick<T>(values: Record<string, T>, ids: string[]): Record<string, T> {
  return Object.fromEntries(ids.flatMap((id) => (id in values ? [[id, values[id] as T]] : [])));
}
