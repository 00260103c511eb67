import { expect, test } from "vitest";

import { parseNumber, parseNumbers, parseShare } from "./parseNumber";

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

test("a share may be a percentage", () => {
  expect(["10%", "0,7 %", "0.1", "%", "1,500%"].map(parseShare)).toEqual([
    0.1,
    0.007,
    0.1,
    undefined,
    undefined,
  ]);
});

test("a comma separates numbers, unless it could be part of one", () => {
  for (const text of ["25,40", "25, 40", "25;40", "25 40"])
    expect(parseNumbers(text)).toEqual([25, 40]);
  for (const text of ["2,5", "0,25", "10,000", "25,x"]) expect(parseNumbers(text)).toBeUndefined();
});
