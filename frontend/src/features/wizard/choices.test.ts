import { expect, test } from "vitest";

import { type Choices, choiceParams, readChoices, trainingParams } from "./choices";

const choices: Choices = {
  dataset: "d1",
  problem: "regression",
  goals: ["sufficiency", "independence"],
  avoid: ["transparency"],
  notion: "test_fairness",
  step: "review",
  guided: true,
  answers: { trust: "facts", score: "read" },
};

test("choices survive the URL, with the goals in order", () => {
  expect(readChoices(new URLSearchParams(choiceParams(choices).toString()))).toEqual(choices);
});

test("the training screen gets the intent and the data set alone", () => {
  expect(trainingParams({ ...choices, notion: null }).toString()).toBe(
    "dataset=d1&problem=regression&goal=sufficiency&goal=independence&avoid=transparency",
  );
});

test("a later step without a goal falls back to the goals", () => {
  expect(readChoices(new URLSearchParams("step=review")).step).toBe("goals");
});
