import { expect, test } from "vitest";

import { suggestFavorable } from "./suggestFavorable";

test.each([
  ["loan_status", ["denied", "approved"], ["approved"]],
  ["Promoted", ["0", "1"], ["1"]],
  ["two_year_recid", ["1", "0"], ["0"]],
  ["label", ["1", "0"], []],
  ["not_hired", ["yes", "no"], []],
  ["unapproved", ["yes", "no"], []],
  ["loan_disapproved", ["yes", "no"], []],
  ["LoanNotRepaid", ["0", "1"], []],
  ["readmitted", ["0", "1"], []],
  ["isApproved", ["0", "1"], ["1"]],
  ["pass_bar", ["0", "1"], ["1"]],
])("%s with %j suggests %j", (column, values, expected) => {
  expect(suggestFavorable(column, values)).toEqual(expected);
});
