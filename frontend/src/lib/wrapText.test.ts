import { expect, test } from "vitest";

import { wrapText } from "./wrapText";

test.each([
  ["Female", ["Female"]],
  ["two words and more", ["two words", "and more"]],
  ["hours_per_week", ["hours_per_", "week"]],
  ["abcdefghijklmnop", ["abcdefghij", "klmnop"]],
  ["first line 2nd line 3rd line 4th line last line", ["first line", "2nd line", "…", "last line"]],
])("%s in four lines of ten letters", (text, lines) => {
  expect(wrapText(text, 10, ({ length }) => length, 4)).toEqual(lines);
});
