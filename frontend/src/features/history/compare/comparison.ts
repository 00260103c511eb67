import type { Schemas } from "@/api/client";
import { distinctNames, type RunSummary } from "@/components/runs/runs";
import type { Weights } from "../api";

export type SelectedRun = Schemas["SelectedRun"];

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

export const criteriaOf = (runs: RunSummary[]) => [
  ...new Set(runs.flatMap(({ criteria }) => Object.keys(criteria))),
];

/** One utility metric, and the notion that most of the runs aimed at, weighed alike. */
function startingWeights(runs: RunSummary[]): Weights {
  const criteria = criteriaOf(runs);
  const aims = runs.flatMap(({ steps }) => steps.map(({ notion }) => notion));
  const popularity = (id: string) => aims.filter((aim) => aim === id).length;
  const candidates = [
    ["balanced_accuracy", "r2"],
    [...aims.toSorted((a, b) => popularity(b) - popularity(a)), "statistical_parity"],
  ];
  const chosen = candidates.flatMap((ids) => ids.find((id) => criteria.includes(id)) ?? []);
  return Object.fromEntries(chosen.map((id) => [id, STARTING_WEIGHT]));
}

export const withCriterion = (weights: Weights, id: string): Weights => ({
  ...weights,
  [id]: STARTING_WEIGHT,
});

export const writeWeights = (weights: Weights) =>
  Object.entries(weights).map(([id, weight]) => `${id}.${weight}`);

/** The weights in an address, without any that these runs have no criterion for. */
export function readWeights(written: string[], runs: RunSummary[]): Weights {
  const criteria = criteriaOf(runs);
  const entries = written
    .map((text) => text.split("."))
    .map(([id = "", weight]) => [id, Number(weight)] as const)
    .filter(([id, weight]) => criteria.includes(id) && weight >= 0 && weight <= HEAVIEST);
  return entries.length ? Object.fromEntries(entries) : startingWeights(runs);
}
