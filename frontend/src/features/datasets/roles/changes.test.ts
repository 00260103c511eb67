import { expect, test } from "vitest";

import type { Column, Roles } from "@/api/datasets";
import { alsoMarking, grouping, naming } from "./changes";

const column = (name: string, ...values: string[]) =>
  ({ name, cuts: [] as number[], values: values.map((value) => ({ value, count: 1 })) }) as Column;

test("a column has one of the exclusive roles at a time", () => {
  const roles: Roles = { sensitive: ["sex"], weight: "n", person: "id", keep: ["n", "day"] };
  expect(naming(roles, "count", "n")).toMatchObject({
    count: "n",
    weight: null,
    person: "id",
    keep: ["day"],
  });
});

test("an unknown value and the named groups go with their column", () => {
  const columns = [column("sex", "F", "U"), column("race", "A", "X")];
  const roles: Roles = { sensitive: ["sex", "race"], unknown: ["U", "X"], reference: ["F & A"] };
  expect(grouping(roles, columns, ["sex"])).toMatchObject({ unknown: ["U"], reference: [] });
});

test("a value is an answer or none, never both", () => {
  const roles: Roles = { sensitive: [], no_answer: { status: ["open", "held"], age: ["99"] } };
  expect(alsoMarking(roles, "answer", "status", "open")).toEqual({
    answer: { status: ["open"] },
    no_answer: { status: ["held"], age: ["99"] },
  });
});
