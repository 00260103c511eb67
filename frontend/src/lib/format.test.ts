import { expect, test } from "vitest";

import { estimateText } from "./estimate";
import { formatNumber, formatPercent, formatPoints, formatSigned } from "./format";

test.each([
  [0.35966, "0.360"],
  [-0.19452, "−0.195"],
  [0.00004, "0.00004"],
  [-1e-17, "0.000"],
  [12345.678, "12,346"],
])("the number %d is written %s", (value, text) => expect(formatNumber(value)).toBe(text));

test.each([
  [0, "0.0%"],
  [0.0001, "<0.1%"],
  [0.9999, ">99.9%"],
  [1, "100.0%"],
])("only an exact share looks exact: %d", (value, text) => expect(formatPercent(value)).toBe(text));

test("differences carry their sign", () => {
  expect([formatSigned(0.02), formatSigned(0), formatPoints(-0.0213)]).toEqual([
    "+0.020",
    "0.000",
    "−2.1 pts",
  ]);
});

test("an undefined estimate gives its reason, and zero is a value", () => {
  expect(estimateText({ value: null, reason: "No rows." }, formatNumber)).toBe(
    "Not defined: No rows.",
  );
  expect(estimateText({ value: 0, low: 0, high: 0.43 }, formatPercent)).toBe(
    "0.0% (0.0% to 43.0%)",
  );
});
