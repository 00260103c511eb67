import type { Schemas } from "@/api/client";
import { distinctNames, type RunSummary } from "@/components/runs/runs";
import type { Weights } from "../api";

export type SelectedRun = Schemas["SelectedRun"];
export type Comparable = Schemas["ComparableRuns"];

/** A ranked run as the table and the charts show it. */
export type Contender = Schemas["RankedRun"] & { name: string; color: string };

export const HEAVIEST = 10;
const STARTING_WEIGHT = 5;

/** The runs, in sets that were judged on the same rows, outcomes and groups. */
export function comparableSets(runs: SelectedRun[]): SelectedRun[][] {
  const keys = [...new Set(runs.map(({ run }) => run.comparable_key))];
  return keys.map((key) => runs.filter(({ run }) => run.comparable_key === key));
}

/** Names by run id; they mention the experiment where there are several. */
export function runNames(runs: SelectedRun[]): Map<string, string> {
  const several = new Set(runs.map(({ experiment }) => experiment.id)).size > 1;
  const names = distinctNames(
    runs.map(({ run, experiment }) => (several ? `${run.title} · ${experiment.name}` : run.title)),
  );
  return new Map(runs.map(({ run }, index) => [run.id, names[index] as string]));
}

/** Those by which these runs can be ranked. */
export const criteriaOf = (runs: RunSummary[], { unlike }: Comparable) =>
  [...new Set(runs.flatMap(({ criteria }) => Object.keys(criteria)))].filter((id) => !unlike[id]);

export const withCriterion = (weights: Weights, id: string): Weights => ({
  ...weights,
  [id]: STARTING_WEIGHT,
});

export const writeWeights = (weights: Weights) =>
  Object.entries(weights).map(([id, weight]) => `${id}.${weight}`);

/** The weights in an address, without any that these runs have no criterion for. */
export function readWeights(written: string[], runs: RunSummary[], set: Comparable): Weights {
  const criteria = criteriaOf(runs, set);
  const entries = written
    .map((text) => text.split("."))
    .map(([id = "", weight]) => [id, Number(weight)] as const)
    .filter(([id, weight]) => criteria.includes(id) && weight >= 0 && weight <= HEAVIEST);
  const starting = Object.keys(set.weights).reduce(withCriterion, {});
  return entries.length ? Object.fromEntries(entries) : starting;
}
