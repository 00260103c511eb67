const GOOD_VALUE =
  /^(approved?|accept(ed)?|hired?|good|granted|admit(ted)?|promoted|pass(ed)?|repaid|selected|>50k)$/i;
const GOOD_COLUMN = /approv|accept|hired|granted|admit|promoted|pass|repaid|selected/i;
const BAD_COLUMN = /default|recid|fraud|reject|denied|declined|fail|arrest|delinq|fired/i;
const NEGATION = /(^|[^a-z])(no|not|non|never)([^a-z]|$)|^(un|dis|non|not)/i;
const YES = /^(1(\.0)?|y|yes|true)$/i;
const NO = /^(0(\.0)?|n|no|false)$/i;

/** A guess only where the words say which outcome is wanted: a 1 alone may be a default. */
export function suggestFavorable(column: string, values: string[]): string[] {
  const good = GOOD_COLUMN.test(column);
  const bad = BAD_COLUMN.test(column);
  if (NEGATION.test(column) || (good && bad)) return [];
  if (bad) return values.filter((value) => NO.test(value));
  return values.filter((value) => GOOD_VALUE.test(value) || (good && YES.test(value)));
}
