import { expect, test } from "vitest";

import { analysisPath } from "./analyses";

test.each([
  ["map of people", "/runs/r/individuals"],
  ["recourse by group", "/runs/r/individuals?view=groups"],
  ["prediction", "/runs/r/use?file=a"],
  ["causal effects", "/data/d/causal"],
])("a job of the kind %s leads to %s", (kind, path) => {
  expect(analysisPath({ kind, id: "a", dataset_id: "d", run_id: "r" })).toBe(path);
});
