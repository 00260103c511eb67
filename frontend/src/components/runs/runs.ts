import type { Schemas } from "@/api/client";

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

/** The figures to go by: across folds where a run has them, else those of its test rows. */
export const leading = (run: Run) => run.across_folds ?? run;
