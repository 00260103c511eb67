const GOOD_VALUE =
  /^(approved?|accept(ed)?|hired?|good|granted|admit(ted)?|promoted|pass(ed)?|repaid|selected|>50k)$/i;
// Only where a word starts: being readmitted or a trespasser is nothing good.
const GOOD_COLUMN =
  /(^|[^a-z])(approv|accept|hired|granted|admit|promoted|pass(ed|\b)|repaid|selected)/i;
const BAD_COLUMN = /default|recid|fraud|reject|denied|declined|fail|arrest|delinq|fired/i;
const NEGATION = /(^|[^a-z])(no|not|non|never)([^a-z]|$)|^(un|dis|non|not)/i;
const YES = /^(1(\.0)?|y|yes|true)$/i;
const NO = /^(0(\.0)?|n|no|false)$/i;

/** A guess only where the words say which outcome is wanted: a 1 alone may be a default. */
export function suggestFavorable(column: string, values: string[]): string[] {
  const words = column.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ");
  const good = GOOD_COLUMN.test(words);
  const bad = BAD_COLUMN.test(words);
  if (NEGATION.test(words) || (good && bad)) return [];
  if (bad) return values.filter((value) => NO.test(value));
  return values.filter((value) => GOOD_VALUE.test(value) || (good && YES.test(value)));
}
