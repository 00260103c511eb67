import { expect, test } from "vitest";

import type { RunSummary } from "@/components/runs/runs";

import {
  comparableSets,
  readWeights,
  runNames,
  type SelectedRun,
  writeWeights,
} from "./comparison";

const criteria = { balanced_accuracy: 0.8, statistical_parity: 0.4, equalized_odds: null };
const runs = [{ criteria } as unknown as RunSummary];
const set = { weights: { balanced_accuracy: 1, equalized_odds: 1 }, unlike: {} };
const selected = (id: string, experiment: string, comparable_key = "") =>
  ({
    experiment: { id: experiment, name: experiment },
    run: { id, title: "Reweighing", comparable_key },
  }) as SelectedRun;

test("weights survive the address, zero included", () => {
  const weights = { balanced_accuracy: 0, equalized_odds: 7 };
  expect(readWeights(writeWeights(weights), runs, set)).toEqual(weights);
});

test("unusable weights give way to those that the server starts from", () => {
  expect(readWeights(["r2.5", "balanced_accuracy.x", "statistical_parity.-1"], runs, set)).toEqual({
    balanced_accuracy: 5,
    equalized_odds: 5,
  });
});

test("runs of different splits fall into different sets", () => {
  const sets = comparableSets([
    selected("a", "x", "one"),
    selected("b", "y", "two"),
    selected("c", "z", "one"),
  ]);
  expect(sets.map((set) => set.map(({ run }) => run.id))).toEqual([["a", "c"], ["b"]]);
});

test("no two runs share a name", () => {
  const names = runNames([selected("a", "x"), selected("b", "x"), selected("c", "y")]);
  expect([...names.values()]).toEqual(["Reweighing · x", "Reweighing · x (2)", "Reweighing · y"]);
});
