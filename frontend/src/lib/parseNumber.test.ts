import { expect, test } from "vitest";

import { parseNumber } from "./parseNumber";

test.each([
  ["1500.5", 1500.5],
  ["1500,5", 1500.5],
  [" 0,125 ", 0.125],
  ["−.5", -0.5],
  ["1e-7", 1e-7],
])("%s is read as %d", (text, number) => expect(parseNumber(text)).toBe(number));

test.each(["1.500,5", "1,500.5", "1,500", "1 500", "5%", "0x10", "1e999", ""])(
  "%j is refused rather than misread",
  (text) => expect(parseNumber(text)).toBeUndefined(),
);
