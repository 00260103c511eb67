import type { Glossary } from "@/api/glossary";
import type { Run } from "@/components/runs/runs";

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
