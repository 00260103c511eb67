import { expect, test } from "vitest";

import { estimateText } from "./estimate";
import { formatNumber, formatPercent, formatSigned, formatSignedPoints } from "./format";

test("differences carry their sign", () => {
  expect([formatSigned(0.02), formatSigned(0), formatSignedPoints(-0.0213)]).toEqual([
    "+0.020",
    "0.000",
    "-2.1 points",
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
